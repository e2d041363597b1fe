"""Which seats are connected where. A node holds one lease, whatever its number of sessions.

Its seats count only while the lease runs. A lapsed lease is never renewed: the node takes a new name
and writes its seats again, so anyone may safely clear away what a lapsed name left behind.
"""

import asyncio
import secrets
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Protocol

import msgspec

from estoc_protocol.errors import Refusal
from estoc_server.phrases import phrase
from estoc_server.stores.interface import SessionKey

LEASE_SECONDS = 10.0
_RENEWALS_PER_LEASE = 5
_WRITES_AT_ONCE = 200
_NAME_PREFIX = "2-"
"""Tells a lease from those of release 1.0.0, whose names have no prefix."""


class PresenceRecords(Protocol):
    """Where a store keeps leases and seats."""

    async def lease(self, node: str, seconds: float, *, new: bool) -> set[str]:
        """Take or renew a lease, and return the living nodes. Zero seconds ends the lease."""

    async def living(self) -> set[str]: ...

    async def write_seats(self, session: SessionKey, node: str, seats: bytes | None) -> None: ...

    async def read_seats(self, session: SessionKey) -> dict[str, bytes]: ...


class Presence:
    def __init__(self, records: PresenceRecords, lease_seconds: float, wake: Callable[[], None]) -> None:
        self._records = records
        self._lease_seconds = lease_seconds
        self._wake = wake
        self._node: str | None = None
        self._seats: dict[SessionKey, frozenset[str]] = {}
        self._unwritten: set[SessionKey] = set()
        self._others_seen: set[str] = set()
        self._leasing = asyncio.Lock()

    async def set(self, session: SessionKey, seats: Collection[str]) -> None:
        if seats:
            self._seats[session] = frozenset(seats)
        elif self._seats.pop(session, None) is None:
            return
        self._unwritten.add(session)
        with suppress(Refusal):
            await self._write(session)

    async def others(self, session: SessionKey) -> dict[str, frozenset[str]]:
        written = await self._records.read_seats(session)
        written.pop(self._node or "", None)
        if not written:
            return {}
        living = await self._records.living()
        for node in written.keys() - living:
            del written[node]
            with suppress(Refusal):
                await self._records.write_seats(session, node, None)
        self._others_seen.update(written)
        seated = {}
        for node, seats in written.items():
            # Damage to one node's seats must not keep anyone from joining.
            with suppress(msgspec.MsgspecError, UnicodeDecodeError):
                seated[node] = msgspec.json.decode(seats, type=frozenset[str])
        return seated

    async def old_nodes(self) -> int:
        return sum(not node.startswith(_NAME_PREFIX) for node in await self._records.living())

    def rewrite_soon(self, session: SessionKey) -> None:
        """Write this session's seats again soon: a failover may have lost them."""
        if session in self._seats:
            self._unwritten.add(session)

    async def keep_alive(self) -> None:
        while True:
            await asyncio.sleep(self._lease_seconds / _RENEWALS_PER_LEASE)
            with suppress(Refusal):
                await self._renew()

    async def leave(self) -> None:
        if self._node:
            with suppress(Refusal, TimeoutError):
                async with asyncio.timeout(1):
                    await self._records.lease(self._node, 0, new=False)

    async def _renew(self) -> None:
        if self._node:
            living = await self._records.lease(self._node, self._lease_seconds, new=False)
            if self._node not in living:
                self._node = None
                self._unwritten.update(self._seats)
        elif self._others_seen:
            living = await self._records.living()
        else:
            living = set()
        if self._others_seen - living:
            self._others_seen &= living
            self._wake()
        sessions = list(self._unwritten)
        for start in range(0, len(sessions), _WRITES_AT_ONCE):
            await asyncio.gather(*map(self._write, sessions[start : start + _WRITES_AT_ONCE]))

    async def _take_lease(self) -> str:
        waited = self._leasing.locked()
        async with self._leasing:
            if self._node is None:
                if waited:
                    # The attempt ahead failed. Trying in turn would make the last caller wait for all.
                    raise Refusal("unavailable", phrase("no_lease"))
                node = _NAME_PREFIX + secrets.token_hex(8)
                await self._records.lease(node, self._lease_seconds, new=True)
                self._node = node
            return self._node

    async def _write(self, session: SessionKey) -> None:
        node = self._node or await self._take_lease()
        seats = self._seats.get(session)
        await self._records.write_seats(session, node, msgspec.json.encode(seats) if seats else None)
        # Writes can overtake each other on a retry: one that is out of date has the session written again.
        if seats == self._seats.get(session) and node == self._node:
            self._unwritten.discard(session)
        else:
            self._unwritten.add(session)

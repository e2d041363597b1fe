"""A blob store that bears its store's id, so that the wrong one is never written to or taken for empty.

A mistyped `--blobs` or a missing volume would get sessions that no other node can read, and would hide the
copies that an erasure must delete. Two stores that shared a blob store would delete each other's files.
"""

import secrets
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import structlog

from estoc_protocol.errors import Refusal
from estoc_server.phrases import phrase
from estoc_server.stores.blobs import Blobs
from estoc_server.stores.records import NO_TENANT, Record, Records

OWNER_FILE = "owner.txt"
"""Holds the store's id, or nothing if an operator hands it over. No tenant's folder has a dot in its name."""

_TABLE = "blobs"
_ID = "owner"
_CLAIMED = "claimed"
log = structlog.get_logger()


class _Ownership(NamedTuple):
    claimed: bool
    """Whether the store has written to a blob store that all its nodes share."""
    owner: bytes | None
    """What the owner file holds. None if there is no such file."""
    is_anothers: bool


class OwnedBlobs(Blobs):
    """Refuses to list, put, delete or find a blob missing, unless it belongs to the store of these `records`.

    `shared`: every node is meant to use this one, so that after the first put no other is accepted.
    """

    def __init__(self, url: str | Path | None, records: Records, *, shared: bool) -> None:
        super().__init__(url)
        self._records, self._shared = records, shared

    async def put(self, name: str, content: bytes) -> None:
        await self._claim()
        await super().put(name, content)

    async def get(self, name: str, start: int = 0, size: int | None = None) -> bytes | None:
        content = await super().get(name, start, size)
        if content is None:
            await self._check_if_in_use()  # Missing from the wrong blob store is not lost.
        return content

    async def sizes(self, prefix: str) -> dict[str, int]:
        return await super().sizes(prefix) if await self._check_if_in_use() else {}

    async def delete(self, names: Collection[str]) -> None:
        if names and await self._check_if_in_use():
            await super().delete(names)

    async def check_owner(self) -> bool:
        """Refuse if it is the wrong blob store. True if it bears the store's id, False if it has none yet."""
        self._check(found := await self._ownership())
        return bool(found.owner)

    async def durable_id(self) -> bytes:
        """The store's id, made if it has none. One that it has is written again: the replicas may lack it."""
        while True:
            kept = Record(_TABLE, _ID, await self._record(_ID))
            value = kept.value or secrets.token_hex(16).encode()
            if await self._records.edit(NO_TENANT, [kept._replace(value=value)], [kept]):
                return value

    async def _check_if_in_use(self) -> bool:
        """Refuse like `check_owner`. False instead if none was named or claimed, and this one is another's.

        `--store` alone has a data folder by default, which may be any store's. None of this one's files are
        there, so its backups, deletions and erasures need nothing from it.
        """
        found = await self._ownership()
        if found.is_anothers and not (self._shared or found.claimed):
            return False
        self._check(found)
        return True

    def _check(self, found: _Ownership) -> None:
        if found.owner is None and found.claimed:
            raise self._wrong(phrase("blobs_not_found", file=OWNER_FILE))
        if found.is_anothers:
            raise self._wrong(phrase("blobs_of_another", file=OWNER_FILE))

    def _wrong(self, cause: str) -> Refusal:
        # The refusal may go to a player, so only the log names the place.
        log.warning("the blob store is the wrong one", blobs=self.description, cause=str(cause))
        return Refusal("unavailable", cause)

    async def _ownership(self) -> _Ownership:
        # A claim writes the id, the file, then the record. Reading them backwards never sees half of one.
        claimed = bool(await self._record(_CLAIMED))
        content = await super().get(OWNER_FILE)
        owner = content and content.strip()
        return _Ownership(claimed, owner, bool(owner) and owner != await self._record(_ID))

    async def _claim(self) -> None:
        """Each step may be done again, by another node or after a crash."""
        self._check(found := await self._ownership())
        if not found.owner:
            await super().put(OWNER_FILE, await self.durable_id() + b"\n")
        if self._shared and not found.claimed:
            await self._records.edit(NO_TENANT, [Record(_TABLE, _CLAIMED, b"yes")], durable=False)

    async def _record(self, name: str) -> bytes | None:
        [value] = await self._records.get(NO_TENANT, _TABLE, name)
        return value

"""Which Redis is the primary for a slot."""

import asyncio
from bisect import bisect_right
from typing import Any

from redis.exceptions import RedisError

from estoc_server.stores.redis.link import Command, Link, NoAnswer, NotSent
from estoc_server.stores.redis.url import Address, Target, place

_ASK_SECONDS = 2


class Topology:
    def __init__(self, target: Target) -> None:
        self._target = target
        self._first_slots = [0]
        self._owners: list[Address | None] = [target.addresses[0] if target.mode == "standalone" else None]
        self._informants = list(target.addresses)
        self._links: dict[Address, Link] = {}
        self._refreshing: asyncio.Task[str | None] | None = None

    def owner(self, slot: int) -> Address | None:
        return self._owners[bisect_right(self._first_slots, slot) - 1]

    def primaries(self) -> list[Address]:
        return sorted({owner for owner in self._owners if owner})

    async def refresh(self) -> None:
        """Ask again who the primaries are. Callers at the same moment share one question."""
        if self._target.mode == "standalone":
            return
        if self._refreshing is None or self._refreshing.done():
            self._refreshing = asyncio.create_task(self._ask_around())
        if failure := await asyncio.shield(self._refreshing):
            raise NotSent(failure)

    async def close(self) -> None:
        if self._refreshing:
            self._refreshing.cancel()
            await asyncio.wait([self._refreshing])
        for link in self._links.values():
            await link.close()

    async def _ask_around(self) -> str | None:
        learn = self._learn_from_sentinel if self._target.mode == "sentinel" else self._learn_from_cluster
        failure = None
        for informant in list(self._informants):
            try:
                await learn(informant)
            except (NotSent, NoAnswer) as error:
                failure = str(error)
                self._informants.remove(informant)
                self._informants.append(informant)
            else:
                return None
        return failure

    async def _ask(self, informant: Address, command: Command) -> Any:
        link = self._links.get(informant)
        try:
            async with asyncio.timeout(_ASK_SECONDS):
                if link is None or not link.alive:
                    link = await Link.open(informant, self._target, sentinel=self._target.mode == "sentinel")
                    self._links[informant] = link
                [reply] = await link.send([command])
        except TimeoutError:
            raise NotSent(f"{place(informant)} gave no answer in {_ASK_SECONDS} s") from None
        if isinstance(reply, RedisError):
            raise NotSent(f"{place(informant)} does not answer as a Redis {self._target.mode} ({reply})")
        return reply

    async def _learn_from_sentinel(self, sentinel: Address) -> None:
        reply = await self._ask(sentinel, ("SENTINEL", "MASTER", self._target.service))
        primary = dict(zip(reply[::2], reply[1::2], strict=True))
        address = (primary[b"ip"].decode(), int(primary[b"port"]))
        if b"s_down" in primary[b"flags"]:
            # This Sentinel may be the one that is cut off: another may know of a new primary.
            raise NotSent(f"the Sentinels see the primary at {place(address)} as down")
        self._owners = [address]

    async def _learn_from_cluster(self, node: Address) -> None:
        if b"cluster_state:ok" not in await self._ask(node, ("CLUSTER", "INFO")):
            raise NotSent("the Redis Cluster is down")
        owners: dict[int, Address | None] = {0: None}
        members = set(self._target.addresses)
        for first, last, *servers in sorted(await self._ask(node, ("CLUSTER", "SLOTS")), key=lambda r: r[0]):
            # A node that does not know its own address gives none.
            addresses = [(host.decode() if host else node[0], port) for host, port, *_ in servers]
            owners[first], owners[last + 1] = addresses[0], None
            members.update(addresses)
        self._first_slots, self._owners = list(owners), list(owners.values())
        kept = [informant for informant in self._informants if informant in members]
        self._informants = kept + sorted(members.difference(kept))

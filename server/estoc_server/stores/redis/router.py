"""Takes a request to the right primary, and says truthfully what became of it.

redis-py's own Sentinel and Cluster clients choose connections and retry by themselves. Here `WAIT` must
follow its write on one connection, and "nothing was written" must be told from "no answer".
"""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from msgspec import Struct
from redis.exceptions import AskError, ReadOnlyError, RedisError

from estoc_protocol.errors import Refusal
from estoc_server.stores.redis.link import Command, Link, NoAnswer, NotSent
from estoc_server.stores.redis.scripts import Script
from estoc_server.stores.redis.topology import Topology
from estoc_server.stores.redis.url import Address, Target
from estoc_server.stores.refusals import outcome_unknown, unavailable

REPLICA_WAIT_MS = 2000
_RETRY_PAUSES = (0, 0, 0.01, 0.05, 0.1, 0.2, 0.4, 0.8)
_REDIRECTIONS = {"NOSCRIPT", "MOVED", "ASK", "TRYAGAIN"}
# Redis gives these before it runs a command, or any line of a script that starts with a shebang.
_NOT_RUN = {
    "OOM": "Redis is full",
    "READONLY": "this Redis is a read-only replica",
    "LOADING": "Redis is loading its data",
    "CLUSTERDOWN": "the Redis Cluster is down",
    "MASTERDOWN": "this Redis has lost its primary",
    "NOREPLICAS": "Redis has too few replicas",
    "MISCONF": "Redis cannot write to its disk",
    "BUSY": "Redis is busy with a script",
    "NOPERM": "the Redis user lacks a permission",
    "NOSCRIPT": "Redis keeps dropping its scripts",
    "MOVED": "the session's slot is being moved (a Cluster needs a redis+cluster:// URL)",
    "ASK": "the session's slot is being moved",
    "TRYAGAIN": "the session's slot is being moved",
}


class Request(Struct, gc=False):
    """A command, or a script's arguments. A `durable` one is a write that waits for the replicas."""

    slot: int
    arguments: Command
    script: Script | None = None
    durable: bool = False

    def command(self, *, cached: bool = True) -> Command:
        if self.script is None:
            return self.arguments
        start = (b"EVALSHA", self.script.sha) if cached else (b"EVAL", self.script.source)
        return start + self.arguments


class Router:
    def __init__(self, target: Target, wait_replicas: int) -> None:
        self.target = target
        self.topology = Topology(target)
        self.wait_replicas = wait_replicas
        # Durable writes have their own link to each primary, since `WAIT` holds up all that follows it.
        self._links: dict[tuple[Address, bool], Link] = {}
        self._opening: dict[tuple[Address, bool], asyncio.Task[Link | str]] = {}
        self._closed = False
        self.demotions = 0

    async def call(self, request: Request) -> Any:
        [reply] = await self.call_many([request])
        if isinstance(reply, Refusal):
            raise reply
        return reply

    async def call_many(self, requests: Sequence[Request]) -> list[Any]:
        """The reply or the `Refusal` of each request. Those for the first one's primary share a trip."""
        try:
            replies = await self._exchange(await self._owner(requests[0].slot), requests)
        except (NotSent, NoAnswer) as error:
            return [self._refusal(error, request) for request in requests]
        failed = [index for index, reply in enumerate(replies) if isinstance(reply, Exception)]
        if failed:
            mended = await asyncio.gather(*(self._follow(requests[i], replies[i]) for i in failed))
            for index, reply in zip(failed, mended, strict=True):
                replies[index] = reply
        return replies

    async def ask_primaries(self, *commands: Command) -> dict[Address, list[Any]]:
        """Every primary's replies, errors included."""
        try:
            await self._owner(0)
            return {
                address: await (await self._link(address, durable=False)).send(commands)
                for address in self.topology.primaries()
            }
        except (NotSent, NoAnswer) as error:
            raise unavailable(error) from None

    async def follow_failovers(self) -> None:
        """A deposed primary may go on taking writes, so waiting for an error is not enough."""
        while True:
            await asyncio.sleep(1)
            with suppress(NotSent):
                await self.topology.refresh()
            primaries = self.topology.primaries()
            for key in [key for key in self._links if key[0] not in primaries]:
                self._links.pop(key).cut("is no longer a primary")

    async def close(self) -> None:
        self._closed = True
        for opening in self._opening.values():
            opening.cancel()
        await asyncio.gather(*self._opening.values(), return_exceptions=True)
        for link in list(self._links.values()):
            await link.close()
        await self.topology.close()

    async def _owner(self, slot: int) -> Address:
        if self._closed:
            raise NotSent("it was closed")
        if self.topology.owner(slot) is None:
            await self.topology.refresh()
        if address := self.topology.owner(slot):
            return address
        raise NotSent(f"no node of the Redis Cluster serves slot {slot}")

    async def _link(self, address: Address, *, durable: bool) -> Link:
        key = (address, durable)
        if (link := self._links.get(key)) and link.alive:
            return link
        if key not in self._opening:
            self._opening[key] = asyncio.create_task(self._open(key))
        opened = await asyncio.shield(self._opening[key])
        if isinstance(opened, str):
            raise NotSent(opened)
        return opened

    async def _open(self, key: tuple[Address, bool]) -> Link | str:
        try:
            link = self._links[key] = await Link.open(key[0], self.target)
        except NotSent as error:
            return str(error)
        finally:
            del self._opening[key]
        return link

    def _hang_up(self, address: Address) -> None:
        """This Redis has become a replica. Its name may lead to the new primary by now, so dial again."""
        self.demotions += 1
        for durable in (False, True):
            if link := self._links.pop((address, durable), None):
                link.cut("is no longer a primary")

    async def _exchange(
        self, address: Address, requests: Sequence[Request], *, cached: bool = True, asking: bool = False
    ) -> list[Any]:
        durable = requests[0].durable
        commands: list[Command] = [("ASKING",)] if asking else []
        commands += [request.command(cached=cached) for request in requests]
        waits = durable and self.wait_replicas
        if waits:
            commands.append(("WAIT", self.wait_replicas, REPLICA_WAIT_MS))
        replies = await (await self._link(address, durable=durable)).send(commands)
        if isinstance(replies[0], ReadOnlyError):
            self._hang_up(address)
        if waits:
            copies = replies.pop()
            if isinstance(copies, RedisError) or copies < self.wait_replicas:
                short = NoAnswer(f"fewer than {self.wait_replicas} of the Redis replicas answered in time")
                replies = [reply if isinstance(reply, RedisError) else short for reply in replies]
        return replies[1:] if asking else replies

    async def _follow(self, request: Request, reply: Any) -> Any:
        """Send a request again for as long as Redis answers that it did not run it, and where to go."""
        try:
            for pause in _RETRY_PAUSES:
                code = reply.status_code if isinstance(reply, RedisError) else None
                if code not in _REDIRECTIONS or (code != "NOSCRIPT" and self.target.mode != "cluster"):
                    break
                await asyncio.sleep(pause)
                address = await self._owner(request.slot)
                if isinstance(reply, AskError):  # MOVED is one too.
                    address = (reply.host or address[0], reply.port)
                    if code == "MOVED":
                        await self.topology.refresh()
                [reply] = await self._exchange(address, [request], cached=False, asking=code == "ASK")
        except (NotSent, NoAnswer) as error:
            reply = error
        return self._refusal(reply, request) if isinstance(reply, Exception) else reply

    def _refusal(self, error: Exception, request: Request) -> Refusal:
        if isinstance(error, RedisError) and error.status_code in _NOT_RUN:
            return unavailable(explain(error))
        if request.durable and not isinstance(error, NotSent):
            return outcome_unknown(error)
        return unavailable(error)


def explain(error: RedisError) -> str:
    return _NOT_RUN.get(error.status_code or "") or f"Redis says: {error}"

"""Wake-up calls over sharded pub/sub, on one connection to each primary.

Messages are lost while a subscription is down, so whenever one is made again its watcher is woken.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from redis.exceptions import RedisError

from estoc_server.stores.redis.link import Command, Link, NoAnswer, NotSent
from estoc_server.stores.redis.router import Router
from estoc_server.stores.redis.url import Address

_CHECK_SECONDS = 0.5
_WATCH_SECONDS = 1


class Watch(NamedTuple):
    """`hear` gets a message's first byte, or `None` when some may have been missed."""

    slot: int
    hear: Callable[[bytes | None], None]


class _Line(Link):
    """A link that carries subscriptions. Only PING gets a reply: it tells that all before it is done."""

    hear: Callable[["_Line", list[bytes]], None] | None = None
    """None until Redis has been greeted."""

    def _receive(self, reply: Any) -> None:
        if self.hear is None:
            super()._receive(reply)
        elif isinstance(reply, list) and reply[0] != b"pong":
            self.hear(self, reply)
        elif not isinstance(reply, RedisError):
            super()._receive(reply)


class Subscriber:
    def __init__(self, router: Router, node: bytes) -> None:
        self._router = router
        self._node = node
        self._watches: dict[bytes, Watch] = {}
        self._placed: dict[bytes, _Line] = {}
        self._unplaced: set[bytes] = set()
        self._missed: set[bytes] = set()
        self._lines: dict[Address, _Line] = {}
        self._placing: dict[bytes, asyncio.Event] = {}
        self._work = asyncio.Event()
        self._doubts: set[bytes] = set()
        self._demotions = 0

    async def watch(self, channel: bytes, watch: Watch) -> None:
        self._watches[channel] = watch
        if channel in self._placed:
            return
        self._unplaced.add(channel)
        self._work.set()
        tried = self._placing.setdefault(channel, asyncio.Event())
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(_WATCH_SECONDS):
                    await tried.wait()
        finally:
            self._placing.pop(channel, None)
            if channel in self._unplaced:
                self._missed.add(channel)

    def unwatch(self, channel: bytes) -> None:
        self._watches.pop(channel, None)
        self._unplaced.discard(channel)
        self._missed.discard(channel)
        self._doubts.discard(channel)
        if line := self._placed.pop(channel, None):
            self._unsubscribe(line, channel)

    def doubt(self, channel: bytes) -> None:
        """Wake this channel's watcher once its Redis answers again."""
        if channel in self._watches:
            self._doubts.add(channel)

    async def run(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(_CHECK_SECONDS):
                    await self._work.wait()
            self._work.clear()
            self._drop_dead_lines()
            if self._watches:
                await self._place_all()

    async def close(self) -> None:
        for line in self._lines.values():
            await line.close()

    def _both(self, channel: bytes) -> tuple[bytes, bytes]:
        return channel, b"%b:%b" % (channel, self._node)

    def _unsubscribe(self, line: _Line, channel: bytes) -> None:
        if line.alive:
            line.send([("SUNSUBSCRIBE", *self._both(channel)), ("PING",)], replies=1).cancel()

    def _hear(self, line: _Line, message: list[bytes]) -> None:
        kind, channel, content = message
        watch = self._watches.get(channel)
        if watch is None:
            if kind == b"ssubscribe" and not channel.endswith(b":" + self._node):
                self._unsubscribe(line, channel)  # Unwatched while it was being placed.
        elif kind == b"smessage":
            if content[1:] != self._node:
                watch.hear(content[:1])
        elif kind == b"ssubscribe":
            self._placed[channel] = line
            self._unplaced.discard(channel)
            if channel in self._missed:
                self._missed.discard(channel)
                watch.hear(None)
        elif self._placed.get(channel) is line:  # Redis ended it: the slot has moved.
            self._displace(channel)

    def _displace(self, channel: bytes) -> None:
        del self._placed[channel]
        self._unplaced.add(channel)
        self._missed.add(channel)

    def _drop_dead_lines(self) -> None:
        primaries = self._router.topology.primaries()
        demoted, self._demotions = self._router.demotions > self._demotions, self._router.demotions
        for address, line in list(self._lines.items()):
            if demoted or not line.alive or address not in primaries:
                self._lines.pop(address).cut("is no longer a primary")
                for channel in [channel for channel, holder in self._placed.items() if holder is line]:
                    self._displace(channel)

    async def _place_all(self) -> None:
        topology = self._router.topology
        if not topology.primaries():
            with suppress(NotSent):
                await topology.refresh()
        channels = list(self._unplaced)
        # Lines with nothing to place are pinged all the same, which finds out a dead one.
        plan: dict[Address, list[bytes]] = {address: [] for address in self._lines}
        for channel in channels:
            if owner := topology.owner(self._watches[channel].slot):
                plan.setdefault(owner, []).append(channel)
        await asyncio.gather(*(self._place(address, group) for address, group in plan.items()))

    async def _place(self, address: Address, channels: list[bytes]) -> None:
        commands: list[Command] = [("SSUBSCRIBE", *self._both(channel)) for channel in channels]
        with suppress(NotSent, NoAnswer, TimeoutError):
            if address not in self._lines:
                self._lines[address] = await _Line.open(address, self._router.target)
                self._lines[address].hear = self._hear
            line = self._lines[address]
            async with asyncio.timeout(_CHECK_SECONDS):  # A stalled primary must not hold up the others.
                await line.send([*commands, ("PING",)], replies=1)
            for channel in list(self._doubts):
                if self._placed.get(channel) is line:
                    self._watches[channel].hear(None)
                elif channel in self._placed:
                    continue
                self._doubts.discard(channel)
        for channel in channels:
            if tried := self._placing.get(channel):
                tried.set()

"""One connection to one Redis, shared by any number of callers. It never sends anything twice.

It reads with hiredis, straight from the socket: each of redis-py's tasks and streams would cost a commit
one more pass of the event loop.
"""

import asyncio
import socket
import ssl
from collections import deque
from collections.abc import Sequence
from typing import Any, Self, cast

from hiredis import Reader, pack_command
from redis import exceptions
from redis.connection import DefaultParser

from estoc_server.stores.redis.url import Address, Target, Tls, place

Command = tuple[bytes | str | int, ...]

CONNECT_SECONDS = 3
SILENCE_SECONDS = 5
_KEEPALIVE_SECONDS = 30


class NotSent(Exception):
    """Redis has seen nothing of the request."""


class NoAnswer(Exception):
    """Redis may have run the request."""


class Link(asyncio.Protocol):
    """Replies come in the order of requests; an error is a reply like any other. A broken link stays so."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self._connected = False
        self._loop = asyncio.get_running_loop()
        self._reader = Reader(protocolError=exceptions.InvalidResponse, replyError=DefaultParser.parse_error)
        self._waiting: deque[tuple[asyncio.Future[list[Any]], int]] = deque()
        self._replies: list[Any] = []
        self._silent_seconds = 0
        self._closed = asyncio.Event()

    @classmethod
    async def open(cls, address: Address, target: Target, *, sentinel: bool = False) -> Self:
        link = cls(address)
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                await _dial(link, target.tls)
                await _greet(link, target, sentinel)
        except BaseException as error:
            link.cut("could not be greeted")
            if isinstance(error, exceptions.RedisError | OSError | NoAnswer):
                cause = str(error) or f"no answer in {CONNECT_SECONDS} s"
                raise NotSent(f"cannot connect to Redis at {place(address)} ({cause.rstrip('.')})") from None
            raise
        return link

    @property
    def alive(self) -> bool:
        # A transport closes one pass of the event loop before it says so.
        return self._connected and not self._transport.is_closing()

    def send(self, commands: Sequence[Command], replies: int = 0) -> asyncio.Future[list[Any]]:
        """Send commands together. There is one reply to each, unless `replies` says otherwise."""
        if not self.alive:
            raise NotSent(f"the connection to Redis at {place(self.address)} was lost")
        packed = b"".join(map(pack_command, commands))  # type: ignore[arg-type]
        answer: asyncio.Future[list[Any]] = self._loop.create_future()
        self._waiting.append((answer, replies or len(commands)))
        self._transport.write(packed)
        return answer

    def cut(self, cause: str) -> None:
        if self._connected:
            self._connected = False
            self._tick.cancel()
            self._transport.abort()
        while self._waiting:
            answer, _ = self._waiting.popleft()
            if not answer.done():
                answer.set_exception(NoAnswer(f"Redis at {place(self.address)} {cause}"))

    async def close(self) -> None:
        self.cut("was disconnected")
        await self._closed.wait()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._tick = self._loop.call_later(1, self._mind_silence)
        self._connected = True

    def connection_lost(self, exc: Exception | None) -> None:
        self.cut("closed the connection")
        self._closed.set()

    def data_received(self, data: bytes) -> None:
        self._silent_seconds = 0
        self._reader.feed(data)
        try:
            while self._connected and (reply := self._reader.gets()) is not False:
                if isinstance(reply, exceptions.ConnectionError) and not isinstance(
                    reply, exceptions.BusyLoadingError
                ):
                    raise reply
                self._receive(reply)
        except exceptions.RedisError as error:
            self.cut(f"ended the connection ({str(error).rstrip('.')})")

    def _receive(self, reply: Any) -> None:
        if not self._waiting:
            raise exceptions.InvalidResponse(f"it sent what no one asked for: {reply}")
        self._replies.append(reply)
        answer, expected = self._waiting[0]
        if len(self._replies) == expected:
            self._waiting.popleft()
            if not answer.done():
                answer.set_result(self._replies)
            self._replies = []

    def _mind_silence(self) -> None:
        # Ticks are counted rather than the clock read, so that a pause of this process blames no one.
        self._silent_seconds = self._silent_seconds + 1 if self._waiting else 0
        if self._silent_seconds > SILENCE_SECONDS:
            self.cut(f"gave no answer in {SILENCE_SECONDS} s")
        else:
            self._tick = self._loop.call_later(1, self._mind_silence)


async def _dial(link: Link, tls: Tls | None) -> None:
    loop, (host, port) = asyncio.get_running_loop(), link.address
    if not port:
        await loop.create_unix_connection(lambda: link, host)
        return
    transport, _ = await loop.create_connection(lambda: link, host, port, ssl=_context(tls) if tls else None)
    # An idle link must not be forgotten by a router on the way, only to fail the next commit.
    line = transport.get_extra_info("socket")
    line.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    if hasattr(socket, "TCP_KEEPIDLE"):
        line.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE, _KEEPALIVE_SECONDS)


def _context(tls: Tls) -> ssl.SSLContext:
    context = ssl.create_default_context()
    if tls.ca_file:
        context.load_verify_locations(tls.ca_file)
    if tls.cert_file:
        context.load_cert_chain(tls.cert_file, tls.key_file)
    return context


async def _greet(link: Link, target: Target, sentinel: bool) -> None:
    login = target.sentinel_login if sentinel else target.login
    commands: list[Command] = []
    if login.username or login.password:
        commands.append(("AUTH", *filter(None, [login.username]), login.password or ""))
    if target.db and not sentinel:
        commands.append(("SELECT", target.db))
    # The kernel accepts connections for a frozen Redis, and a Sentinel's word may be out of date.
    *replies, role = await link.send([*commands, ("ROLE",)])
    for reply in replies:
        if isinstance(reply, exceptions.RedisError):
            raise reply
    # A user may not be allowed to ask for the role.
    if isinstance(role, list) and role[0] != b"master" and target.mode == "sentinel" and not sentinel:
        raise exceptions.RedisError("it is not a primary")

"""One connection to one Redis, shared by any number of callers. It never sends anything twice."""

import asyncio
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Self

from hiredis import pack_command
from redis.asyncio.connection import AbstractConnection, Connection, SSLConnection, UnixDomainSocketConnection
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import BusyLoadingError, RedisError, ResponseError

from estoc_server.stores.redis.url import Address, Login, Target, place

Command = tuple[bytes | str | int, ...]

CONNECT_SECONDS = 3
SILENCE_SECONDS = 5


class NotSent(Exception):
    """Redis has seen nothing of the request."""


class NoAnswer(Exception):
    """Redis may have run the request."""


def _connection(address: Address, target: Target, login: Login, db: int) -> AbstractConnection:
    options: dict[str, Any] = {
        "username": login.username,
        "password": login.password,
        "db": db,
        "protocol": 2,
        "driver_info": None,
        "retry": Retry(NoBackoff(), 0),
        "socket_timeout": None,
        "socket_connect_timeout": None,
    }
    host, port = address
    if not port:
        return UnixDomainSocketConnection(path=host, **options)
    if tls := target.tls:
        options |= {"ssl_ca_certs": tls.ca_file, "ssl_certfile": tls.cert_file, "ssl_keyfile": tls.key_file}
        return SSLConnection(host=host, port=port, **options)
    return Connection(host=host, port=port, **options)


async def _greet(connection: AbstractConnection, target: Target) -> None:
    """The kernel accepts connections for a frozen Redis, and a Sentinel's word may be out of date."""
    await connection.send_command("ROLE")
    with suppress(ResponseError):  # The user may not be allowed to ask.
        role, *_ = await connection.read_response(disconnect_on_error=False)
        if role != b"master" and target.mode == "sentinel":
            raise RedisError("it is not a primary")


class Link:
    """Replies come in the order of requests; an error is a reply like any other. A broken link stays so."""

    def __init__(self, connection: AbstractConnection, address: Address) -> None:
        self.address = address
        self.alive = True
        self._connection = connection
        self._unsent: list[bytes] = []
        self._to_send = asyncio.Event()
        self._waiting: deque[tuple[asyncio.Future[list[Any]], int]] = deque()
        self._replies: list[Any] = []
        self._silent_seconds = 0
        self._running = asyncio.create_task(self._run())

    @classmethod
    async def open(cls, address: Address, target: Target, *, sentinel: bool = False) -> Self:
        login, db = (target.sentinel_login, 0) if sentinel else (target.login, target.db)
        connection = _connection(address, target, login, db)
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                await connection.connect()  # type: ignore[no-untyped-call]
                if not sentinel:
                    await _greet(connection, target)
        except BaseException as error:
            await connection.disconnect(nowait=True)
            if isinstance(error, RedisError | OSError):
                cause = str(error) or f"no answer in {CONNECT_SECONDS} s"
                raise NotSent(f"cannot connect to Redis at {place(address)} ({cause.rstrip('.')})") from None
            raise
        return cls(connection, address)

    def send(self, commands: Sequence[Command], replies: int = 0) -> asyncio.Future[list[Any]]:
        """Queue commands, to leave together. There is one reply to each, unless `replies` says otherwise."""
        if not self.alive:
            raise NotSent(f"the connection to Redis at {place(self.address)} was lost")
        self._unsent += [pack_command(command) for command in commands]  # type: ignore[arg-type]
        answer: asyncio.Future[list[Any]] = asyncio.get_running_loop().create_future()
        self._waiting.append((answer, replies or len(commands)))
        self._to_send.set()
        return answer

    def cut(self, cause: str) -> None:
        self.alive = False
        while self._waiting:
            answer, _ = self._waiting.popleft()
            if not answer.done():
                answer.set_exception(NoAnswer(f"Redis at {place(self.address)} {cause}"))
        self._to_send.set()

    async def close(self) -> None:
        self.cut("was disconnected")
        await asyncio.wait([self._running])

    def _receive(self, reply: Any) -> None:
        self._replies.append(reply)
        answer, expected = self._waiting[0]
        if len(self._replies) == expected:
            self._waiting.popleft()
            if not answer.done():
                answer.set_result(self._replies)
            self._replies = []

    async def _run(self) -> None:
        jobs = [asyncio.create_task(job) for job in (self._write(), self._read(), self._mind_silence())]
        try:
            await asyncio.wait(jobs, return_when=asyncio.FIRST_COMPLETED)
        finally:
            self.cut("closed the connection")
            for job in jobs:
                job.cancel()
            await asyncio.gather(*jobs, return_exceptions=True)
            await self._connection.disconnect(nowait=True)

    async def _write(self) -> None:
        while True:
            await self._to_send.wait()
            self._to_send.clear()
            # redis-py would connect again by itself, and replies would go to the wrong requests.
            if not (self.alive and self._connection.is_connected):
                return
            unsent, self._unsent = self._unsent, []
            await self._connection.send_packed_command(b"".join(unsent), check_health=False)

    async def _read(self) -> None:
        while self.alive:
            try:
                reply = await self._connection.read_response(disconnect_on_error=False)
            except (ResponseError, BusyLoadingError) as error:
                reply = error
            except RedisError as error:
                self.cut(f"ended the connection ({str(error).rstrip('.')})")
                return
            self._silent_seconds = 0
            self._receive(reply)

    async def _mind_silence(self) -> None:
        # Ticks are counted rather than the clock read, so that a pause of this process blames no one.
        while self._silent_seconds <= SILENCE_SECONDS:
            await asyncio.sleep(1)
            self._silent_seconds = self._silent_seconds + 1 if self._waiting else 0
        self.cut(f"gave no answer in {SILENCE_SECONDS} s")

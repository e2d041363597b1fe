"""A connection that outlives its sockets: it reconnects, and asks again what was not answered."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from random import uniform
from ssl import SSLContext
from typing import Protocol, TypeVar

from estoc_client.channel import SILENCE_SECONDS, Channel, Dropped, new_id
from estoc_client.http import fetch
from estoc_protocol import wire
from estoc_protocol.errors import INCONCLUSIVE, PASSING, Refusal
from estoc_protocol.views import Lang

A = TypeVar("A", bound=wire.Message)

DELAY_SECONDS_MIN = 0.05
DELAY_SECONDS_MAX = 3.0
ID_CHARACTERS_MAX = 64

_COMMANDS = (wire.Submit, wire.ImportRoster)
_WRITES = (
    *_COMMANDS,
    wire.Create,
    wire.Fork,
    wire.Delete,
    wire.Erase,
    wire.SetQuota,
    wire.AddWebhook,
    wire.UpdateWebhook,
    wire.RetryWebhook,
    wire.RemoveWebhook,
)

_log = logging.getLogger("estoc_client")


class Owner(Protocol):
    """What a connection tells its client."""

    def hear(self, message: wire.Message) -> None: ...

    def lost(self, reason: str) -> None: ...

    def regained(self) -> None: ...

    def ended(self, refusal: Refusal) -> None: ...


def delays() -> Iterator[float]:
    """The pauses between attempts. They double, with jitter, so that clients do not all return at once."""
    ceiling = DELAY_SECONDS_MIN
    while True:
        yield uniform(ceiling / 2, ceiling)
        ceiling = min(ceiling * 2, DELAY_SECONDS_MAX)


def _safe_twice(request: wire.Request) -> bool:
    if isinstance(request, wire.Create):
        return request.external_id is not None
    return not isinstance(request, wire.Fork | wire.Delete | wire.RemoveWebhook)


def _outcome_unknown(request: wire.Request, cause: str) -> Refusal:
    return Refusal("outcome_unknown", f"request {request.id} may have been carried out: {cause}")


class Connection:
    def __init__(
        self,
        urls: Sequence[str],
        token: Callable[[], str],
        lang: Lang,
        ssl: SSLContext | None,
        patience_seconds: float | None,
        owner: Owner,
    ) -> None:
        self.patience_seconds = patience_seconds
        self.welcome: wire.Welcome | None = None
        self._urls = deque(urls)
        """The one in use comes first."""
        self._token = token
        self._lang: Lang = lang
        self._ssl = ssl
        self._owner = owner
        self._channel: Channel | None = None
        self._settled = asyncio.Event()
        """Set while there is a channel, and for good once there will never be another."""
        self._end: Refusal | None = None
        self._keeper: asyncio.Task[None] | None = None

    @property
    def online(self) -> bool:
        return self._channel is not None

    async def open(self) -> None:
        """Make the first connection. Each address is tried only once: a wrong one should fail, not hang."""
        causes = []
        for _ in range(len(self._urls)):
            try:
                channel = await self._greeted()
                break
            except Dropped as dropped:
                causes.append(str(dropped))
                self._urls.rotate(-1)
        else:
            raise Refusal("unavailable", "; ".join(causes))
        self._end, self._channel = None, channel
        self._settled.set()
        self._keeper = asyncio.create_task(self._keep(channel))

    async def close(self) -> None:
        channel, keeper = self._channel, self._keeper
        self._finish(Refusal("closed", "the client is closed"))
        if keeper is not None:
            keeper.cancel()
            await asyncio.wait([keeper])
        if channel is not None:
            await channel.close()

    async def channel(self) -> Channel:
        """The open channel, once there is one."""
        if self._keeper is None:
            raise RuntimeError("the client is not connected: use `async with Client(...)`")
        while self._channel is None:
            if self._end is not None:
                raise self._end
            await self._settled.wait()
        return self._channel

    async def fetch(self, path: str, body: bytes | None = None) -> bytes:
        """One HTTP request to the node in use, with this client's token: a GET, or a POST of `body`."""
        headers = {"Authorization": f"Bearer {self._token()}", "Accept-Language": self._lang}
        return await asyncio.to_thread(fetch, self._urls[0], self._ssl, path, headers, body)

    async def ask(self, request: wire.Request, kind: type[A]) -> A:
        """Send a request, under the same id, until it has a final answer or patience runs out."""
        # A refusal that does not name its request reaches no one, and the server cannot name every bad id.
        if not isinstance(request.id, str) or len(request.id) > ID_CHARACTERS_MAX:
            raise Refusal("invalid", f"an id is a string of 1 to {ID_CHARACTERS_MAX} characters", "id")
        in_doubt, cause, waits = False, "the server did not answer", delays()
        try:
            async with asyncio.timeout(self.patience_seconds):
                while True:
                    doubted_before = in_doubt
                    try:
                        channel = await self.channel()
                        in_doubt = isinstance(request, _WRITES)
                        answer = await channel.ask(request)
                    except Dropped as dropped:
                        cause = str(dropped)
                    except Refusal as refusal:
                        is_inconclusive = refusal.code in INCONCLUSIVE and isinstance(request, _COMMANDS)
                        if doubted_before and (is_inconclusive or refusal is self._end):
                            raise _outcome_unknown(request, refusal.message) from refusal
                        if refusal.code not in PASSING:
                            raise
                        in_doubt, cause = doubted_before or refusal.code == "outcome_unknown", refusal.message
                    else:
                        if not isinstance(answer, kind):
                            raise Refusal("unreadable", f"the server's answer is not a {kind.__name__}")
                        return answer
                    if in_doubt and not _safe_twice(request):
                        break
                    if self._end is None:  # Or a blocking client's loop would stop before the verdict.
                        await asyncio.sleep(next(waits))
        except TimeoutError:
            pass
        if in_doubt:
            raise _outcome_unknown(request, cause)
        raise Refusal("unavailable", cause)

    async def _greeted(self) -> Channel:
        channel = await Channel.open(self._urls[0], self._ssl, self._owner.hear)
        try:
            async with asyncio.timeout(SILENCE_SECONDS):
                welcome = await channel.ask(wire.Hello(new_id(), self._token(), self._lang))
        except BaseException as error:
            await channel.close()
            if isinstance(error, TimeoutError):
                raise Dropped(f"{self._urls[0]} does not answer as Estoc does") from None
            raise
        assert isinstance(welcome, wire.Welcome)
        self.welcome = welcome
        return channel

    async def _keep(self, channel: Channel) -> None:
        try:
            while True:
                reason = await channel.ended()
                self._channel = None
                self._settled.clear()
                self._owner.lost(reason)
                channel = self._channel = await self._reopened()
                # The rejoins are started first, so that they go out before the commands that were waiting.
                self._owner.regained()
                self._settled.set()
        except Refusal as refusal:
            self._finish(refusal)
        except Exception as error:
            self._finish(Refusal("internal", f"the client stopped: {error!r}"))
            await channel.close()
            raise

    async def _reopened(self) -> Channel:
        waits = delays()
        while True:
            await asyncio.sleep(next(waits))
            self._urls.rotate(-1)
            try:
                return await self._greeted()
            except Dropped:
                pass
            except Refusal as refusal:
                if refusal.code not in (*PASSING, "limit"):
                    raise
            except Exception as error:  # The token function is the program's, and may work next time.
                _log.warning("the client cannot reconnect, and will try again: %r", error)

    def _finish(self, refusal: Refusal) -> None:
        if self._end is None:
            self._end, self._channel = refusal, None
            self._settled.set()
            self._owner.ended(refusal)

"""A client's WebSocket: its handshake, its hello, and its time limits."""

import asyncio
from typing import Any

from websockets.frames import CloseCode
from websockets.http11 import Request

from estoc_protocol.errors import Refusal
from estoc_protocol.wire import Hello, Welcome
from estoc_server.gateway.dispatcher import Dispatcher
from estoc_server.gateway.origins import may_connect
from estoc_server.gateway.socket import Socket
from estoc_server.logs import as_refusal
from estoc_server.messages import encode, error_of
from estoc_server.metrics import DropCause
from estoc_server.phrases import phrase
from estoc_server.requests.caller import Caller
from estoc_server.requests.decoding import id_in, read_request, values_in
from estoc_server.settings import BYTES_A_FRAME, BYTES_BEFORE_HELLO_MAX, FRAME_VALUES_MAX, VALUES_A_FRAME
from estoc_server.tokens import expired

PINGS_MISSED_MAX = 3


class Connection(Socket):
    """uvicorn makes one for each request to upgrade to a WebSocket, and feeds it that request."""

    def __init__(self, *, app_state: dict[str, Any], **_: object) -> None:
        super().__init__(app_state["node"])
        self._sockets: set[Connection] = app_state["sockets"]
        self._dispatcher: Dispatcher | None = None
        """None until the client has said hello."""
        self._made_at = self._pinged_at = self.heard_at
        self._bytes_before_hello = 0

    @property
    def busy(self) -> bool:
        """Whether a request is waiting for its answer."""
        return bool(self._dispatcher and self._dispatcher.pending)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._sockets.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._sockets.discard(self)
        if self._dispatcher:
            caller, self._dispatcher = self._dispatcher.caller, None
            caller.disconnect()
            if (left := self.node.seat_connections.pop(caller.rate_limit_key) - 1) > 0:
                self.node.seat_connections[caller.rate_limit_key] = left

    def on_bytes(self, count: int) -> None:
        if self._dispatcher is None:
            self._bytes_before_hello += count
            if self._bytes_before_hello > BYTES_BEFORE_HELLO_MAX:
                reason = Refusal("limit", f"at most {BYTES_BEFORE_HELLO_MAX} bytes may come before a hello")
                self.close(CloseCode.POLICY_VIOLATION, reason, "no_hello")
                self.transport.close()

    def on_request(self, request: Request) -> None:
        origin, host = (", ".join(request.headers.get_all(name)) for name in ("Origin", "Host"))
        if self.node.stopping:
            self._reject(503, "This node is stopping.", "stopping")
        elif self.node.standby.active:
            self._reject(503, "This node is standing by until every node of 1.0.0 has stopped.", "standby")
        elif len(self._sockets) > (most := self.node.limits.connections_max):
            self._reject(503, f"This node is at its limit of {most} connections.", "connections")
        elif not may_connect(self.node.settings, origin, host):
            self._reject(403, "Pages of this origin may not connect.", "origin")
        else:
            self.respond(self.protocol.accept(request))

    def _reject(self, status: int, text: str, cause: DropCause) -> None:
        self.node.metrics.count_drop(cause)
        self.respond(self.protocol.reject(status, text + "\n"))

    def on_message(self, data: bytes, allowed: bool) -> None:
        try:
            if not allowed:
                raise Refusal("rate_limited", phrase("too_fast", most=self.frames_per_second))
            if len(data) > BYTES_A_FRAME:
                self._charge_for_values(data)
            request = read_request(data)
            if self._dispatcher:
                self._dispatcher.dispatch(request)
            elif isinstance(request, Hello):
                self._greet(request)
            else:
                raise Refusal("unauthenticated", "the first request must be a `hello`, with a token")
        except Exception as error:
            refusal = as_refusal(error)
            self.node.metrics.refusals.labels(refusal.code).inc()
            self.send(encode(error_of(refusal, self.lang, request_id=id_in(data))))

    def _charge_for_values(self, data: bytes) -> None:
        values = values_in(data)
        self.allowance -= min(values, FRAME_VALUES_MAX) / VALUES_A_FRAME
        if values > FRAME_VALUES_MAX:
            raise Refusal("limit", phrase("too_many_values", most=FRAME_VALUES_MAX))

    def _greet(self, hello: Hello) -> None:
        self.lang = hello.lang
        try:
            claims = self.node.keyring.verify(hello.token)
        except Refusal as refusal:
            self.node.metrics.refusals.labels(refusal.code).inc()
            self.close(CloseCode.POLICY_VIOLATION, refusal, "token", hello.id)
            return
        caller = Caller(self.node, self, claims, hello.lang)
        limits, watches = self.node.limits, claims.role == "spectator"
        most = limits.spectator_connections_max if watches else limits.seat_connections_max
        if self.node.seat_connections[caller.rate_limit_key] >= most:
            reason = Refusal(
                "limit", phrase("spectator_connections" if watches else "seat_connections", most=most)
            )
            self.close(CloseCode.TRY_AGAIN_LATER, reason, "seat_connections", hello.id)
            return
        self.node.seat_connections[caller.rate_limit_key] += 1
        if claims.is_backend:
            factor = limits.backend_factor
            self.frames_per_second *= factor
            self.backlog_bytes_max *= factor
            self.allowance *= factor
        self._dispatcher = Dispatcher(caller)
        self.send(encode(Welcome(claims.role, claims.tenant, claims.session, claims.seat, id=hello.id)))

    def inspect(self, now: float) -> None:
        """Ping the client, or end the connection if it is past a time limit. Called about once a second."""
        limits, silence = self.node.limits, now - self.heard_at
        if silence > limits.ping_seconds * PINGS_MISSED_MAX:
            self.node.metrics.count_drop("silence")
            self.transport.abort()
        elif self._dispatcher is None:
            if now - self._made_at > limits.hello_seconds:
                self._end_unauthenticated(silence)
        elif not self.open:
            self._dispatcher.caller.disconnect()
        elif self._dispatcher.caller.claims.seconds_left <= 0:
            self.close(CloseCode.POLICY_VIOLATION, expired(), "token")
        elif silence > limits.ping_seconds and now - self._pinged_at > limits.ping_seconds:
            self._pinged_at = now
            self.ping()

    def _end_unauthenticated(self, silence: float) -> None:
        seconds = self.node.limits.hello_seconds
        if self.open:
            reason = Refusal("unauthenticated", f"no `hello` came within {seconds:g} seconds")
            self.close(CloseCode.POLICY_VIOLATION, reason, "no_hello")
        elif silence > seconds or not (self.protocol.eof_sent or self.protocol.close_sent):
            self.transport.close()  # What is left of a refused handshake is still sent.

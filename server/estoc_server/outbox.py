"""Frames written in one pass of the event loop leave together, just after it.

A system call between one table's work and the next keeps emptying the processor's caches.
"""

import asyncio
from collections.abc import Callable

_SOCKETS_MAX = 128
"""Past this many, they leave at once, so that clients are not left idle while a long pass goes on."""


class Outbox:
    def __init__(self) -> None:
        self._senders: list[Callable[[], None]] = []

    def add(self, send: Callable[[], None]) -> None:
        if not self._senders:
            asyncio.get_running_loop().call_soon(self._empty)
        self._senders.append(send)
        if len(self._senders) >= _SOCKETS_MAX:
            self._empty()

    def _empty(self) -> None:
        senders, self._senders = self._senders, []
        for send in senders:
            send()

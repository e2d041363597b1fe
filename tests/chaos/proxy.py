"""A loopback TCP proxy that can cut a connection after a request has gone through, and before its answer."""

import asyncio
from contextlib import suppress

from tests.support.ports import HOST


class Proxy:
    """`upstream()` gives the port for each new connection.

    While `cuts_due` is above zero, data from upstream is dropped, with its connection, if
    `is_answer(asked, data)`. `asked` is what the connection last sent up.
    """

    def __init__(self, upstream, is_answer):
        self.upstream = upstream
        self.is_answer = is_answer
        self.cuts_due = 0
        self.ends = set()

    async def __aenter__(self):
        self._listener = await asyncio.get_running_loop().create_server(lambda: _Near(self), HOST, 0)
        self.port = self._listener.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self._listener.close()
        for end in list(self.ends):
            end.transport.abort()

    async def cut_answers(self, count):
        self.cuts_due = count
        async with asyncio.timeout(120):
            while self.cuts_due:
                await asyncio.sleep(0.02)


class _End(asyncio.Protocol):
    def __init__(self, proxy, other=None):
        self.proxy = proxy
        self.other = other

    def connection_made(self, transport):
        self.transport = transport
        self.proxy.ends.add(self)

    def connection_lost(self, error):
        self.proxy.ends.discard(self)
        if self.other:
            self.other.transport.close()

    def pass_on(self, data):
        if not self.other.transport.is_closing():
            self.other.transport.write(data)


class _Near(_End):
    asked = b""
    early = b""

    def connection_made(self, transport):
        super().connection_made(transport)
        self._dialling = asyncio.create_task(self._dial())

    async def _dial(self):
        with suppress(OSError):
            _, self.other = await asyncio.get_running_loop().create_connection(
                lambda: _Far(self.proxy, self), HOST, self.proxy.upstream()
            )
        if self.other is None:
            self.transport.abort()
        elif self.transport.is_closing():
            self.other.transport.abort()
        else:
            self.pass_on(self.early)

    def data_received(self, data):
        self.asked = data
        if self.other:
            self.pass_on(data)
        else:
            self.early += data


class _Far(_End):
    def data_received(self, data):
        if self.proxy.cuts_due and self.proxy.is_answer(self.other.asked, data):
            self.proxy.cuts_due -= 1
            self.other.transport.abort()
            self.transport.abort()
        else:
            self.pass_on(data)

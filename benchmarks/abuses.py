"""What one client can do to a node with a GM's token for its own table. Each goes on until cancelled."""

import asyncio
from contextlib import asynccontextmanager, suppress
from itertools import cycle
from secrets import token_hex

from msgspec.json import encode
from websockets import ConnectionClosed, connect


@asynccontextmanager
async def joined(url, token, session, reading=True):
    async def discard():
        with suppress(ConnectionClosed):
            while True:
                await socket.recv(decode=False)

    socket = await connect(url, proxy=None, compression=None, max_size=None, ping_interval=None)
    try:
        for request in ({"type": "hello", "token": token}, {"type": "join", "session": session}):
            await socket.send(encode(request | {"id": "0"}), text=True)
            await socket.recv()
        async with asyncio.TaskGroup() as group:
            reader = group.create_task(discard() if reading else asyncio.sleep(0))
            yield socket
            reader.cancel()
    finally:
        socket.transport.abort()


def flood(*requests, reading=True):
    """Send these in turn, as fast as the socket takes them. When it is closed, connect again."""

    async def abuse(url, token, session):
        bodies = cycle([encode(request | {"session": session})[1:] for request in requests])
        while True:
            async with joined(url, token, session, reading) as socket:
                with suppress(ConnectionClosed):
                    for body in bodies:
                        await socket.send(b'{"id":"%b",%b' % (token_hex(8).encode(), body), text=True)
                        await asyncio.sleep(0)

    return abuse


async def rejoin(url, token, session):
    while True:
        async with joined(url, token, session):
            pass


def command(kind, **fields):
    return {"type": "command", "command": {"type": kind, **fields}}


ABUSES = {
    "bad frames": flood({"type": "no such request"}),
    "huge frames": flood(command("note", text=[[0]] * 700_000)),
    "commands": flood(command("roll", expression="1d20")),
    "huge rolls": flood(command("roll", expression="1000d100")),
    "huge rosters": flood(command("add", entries=[{"stock": "orque", "count": 200}]), command("undo")),
    "costly readings": flood(*({"type": kind} for kind in ("ask_audit", "export", "read_history", "join"))),
    "never reading": flood({"type": "seek"}, reading=False),
    "reconnecting": rejoin,
}

"""A real node on a durable Redis, and tables of five sockets that play on it."""

import resource
import tempfile
from contextlib import asynccontextmanager, contextmanager
from itertools import cycle
from pathlib import Path

from estoc_client import Client
from estoc_rules.table import bots
from estoc_rules.table.registry import engine_for
from tests.support.redis import Standalone
from tests.support.server import ServerProcess

SEATS = {"gm": "gm", "ann": "player", "bob": "player", "cid": "player", "eve": "spectator"}
MB = 10**6


@contextmanager
def node_on_redis(**flags):
    _, files_max = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (files_max, files_max))
    with (
        tempfile.TemporaryDirectory() as folder,
        Standalone(Path(folder, "redis")) as redis,
        ServerProcess(Path(folder, "node"), redis.url, **flags) as node,
    ):
        yield node, redis


def resident_bytes(node):
    """Linux only."""
    found = node.metric("process_resident_memory_bytes")
    assert found, "This benchmark reads /proc."
    return found


async def create(admin, game):
    """A session that holds the game's first sample encounter."""
    return (await admin.create(game, sample=next(iter(engine_for(game).rules.samples)))).session


async def connect(session, *nodes):
    """One client for each seat, the GM's first, dealt out among the nodes."""
    clients = [
        Client(node.url, node.mint(role, session=session, seat=seat))
        for node, (seat, role) in zip(cycle(nodes), SEATS.items())
    ]
    for client in clients:
        await client.connect()
    return clients


@asynccontextmanager
async def seated(session, *nodes):
    """The GM's table, with every seat following it."""
    clients = await connect(session, *nodes)
    try:
        gm, *_ = [await client.join() for client in clients]
        yield gm
    finally:
        for client in clients:
            await client.close()


def next_command(gm, random):
    """The GM moves for everyone. Once the fight is over, the table rolls dice."""
    return bots.choose(gm.view, gm.actions, random) or {"type": "roll", "expression": "2d10"}


async def fight(gm, commands, random):
    await gm.send({"type": "start_fight"})
    for _ in range(commands):
        await gm.send(next_command(gm, random))


def cpu_seconds(node):
    return node.metric("process_cpu_seconds_total")

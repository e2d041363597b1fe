"""The CPU of a command when a table's five seats are on five nodes, against all five on one."""

import asyncio
from contextlib import AsyncExitStack, ExitStack
from random import Random

import uvloop

from benchmarks.tables import SEATS, cpu_seconds, create, fight, node_on_redis, seated
from estoc_client import Client
from tests.support.server import ServerProcess

TABLES, COMMANDS = 100, 30


async def measure(nodes, redis):
    """The nodes' seconds and Redis's, for one command."""

    def spent():
        cpu = redis.info("cpu")
        return sum(map(cpu_seconds, nodes)), float(cpu["used_cpu_user"]) + float(cpu["used_cpu_sys"])

    async with Client(nodes[0].url, nodes[0].admin_token) as admin, AsyncExitStack() as stack:
        sessions = [await create(admin, "warhammer") for _ in range(TABLES)]
        tables = [await stack.enter_async_context(seated(session, *nodes)) for session in sessions]
        before = spent()
        await asyncio.gather(*(fight(gm, COMMANDS - 1, Random(n)) for n, gm in enumerate(tables)))
        return [(end - start) / TABLES / COMMANDS for start, end in zip(before, spent(), strict=True)]


def main():
    with node_on_redis() as (first, redis), ExitStack() as stack:
        others = [
            stack.enter_context(ServerProcess(first.folder / str(n), redis.url))
            for n in range(len(SEATS) - 1)
        ]
        uvloop.run(measure([first, *others], redis))  # Fills the caches.
        together, apart = (uvloop.run(measure(nodes, redis)) for nodes in ([first], [first, *others]))
    for name, one, five in zip(("Estoc", "Redis"), together, apart, strict=True):
        print(f"{name}: {one * 1e6:.0f} µs on one node, {five * 1e6:.0f} µs on five: {five / one:.1f} x")


if __name__ == "__main__":
    main()

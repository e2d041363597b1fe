"""Requests to a real server on a durable Redis, in a long log and in one a hundredth of its length."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter

import click

from benchmarks.history.long_log import LongLog
from estoc_client import Client, Table
from estoc_server.stores.opening import open_store
from tests.support.redis import Standalone
from tests.support.server import ServerProcess

ROSTER_ROWS = 200
_SESSION = "local"

Trial = Callable[[int], Awaitable[float]]
"""Given a log's length, the seconds that one request takes in it."""


async def _seconds(request: Awaitable[object]) -> float:
    started = perf_counter()
    await request
    return perf_counter() - started


async def _report(name: str, trial: Trial, sizes: tuple[int, int], samples: int) -> None:
    # In turns, so that both logs meet the same noise.
    times = [[await trial(size) for size in sizes] for _ in range(samples)]
    short, long = (median(column) * 1000 for column in zip(*times, strict=True))
    click.echo(
        f"  {name}: {long:.2f} ms at {sizes[1]} commits, {short:.2f} ms at {sizes[0]}, {long / short:.2f} x"
    )


async def _play(server: ServerProcess, clients: dict[int, Client], commits: int, samples: int) -> None:
    tables: dict[int, Table] = {}
    random = Random(1)

    async def cold_join(size: int) -> float:
        while server.metric("estoc_sessions"):
            await asyncio.sleep(0.01)
        started = perf_counter()
        table = await clients[size].join(_SESSION)
        seconds = perf_counter() - started
        await table.leave()
        return seconds

    async def command(size: int) -> float:
        return await _seconds(tables[size].send(tables[size].actions[0].command))

    async def seek(size: int) -> float:
        return await _seconds(tables[size].seek(random.randint(1, size)))

    async def undo(size: int) -> float:
        await command(size)
        return await _seconds(tables[size].send({"type": "undo"}))

    sizes = commits // 100, commits
    await _report("cold join", cold_join, sizes, samples)
    tables |= {size: await client.join(_SESSION) for size, client in clients.items()}
    if not server.metric("estoc_sessions"):
        raise click.ClickException("the server does not count its sessions, so the joins were not cold")
    for name, trial in (("command", command), ("seek", seek), ("undo", undo)):
        await _report(name, trial, sizes, samples * 5)
    await _report("undo", undo, (commits // 200, commits // 2), samples * 5)


async def _roster(client: Client) -> None:
    rows = (f"Soldat {n};Humain;{30 + n % 20};chemise de mailles, casque" for n in range(ROSTER_ROWS))
    content = "\n".join(["Nom;Profil;CC;Armure", *rows]).encode()
    for side_process in ("starting", "ready"):
        table = await client.join((await client.create("warhammer")).session)
        before = table.seq
        seconds = await _seconds(table.import_roster("army.csv", content))
        click.echo(
            f"  a roster of {len(table.view.combatants)}: {table.seq - before} commit, "
            f"{seconds * 1000:.0f} ms with the side process {side_process}"
        )


async def _compare(log: LongLog, samples: int, scratch: Path) -> None:
    async with AsyncExitStack() as stack:
        redis = stack.enter_context(Standalone(scratch))
        async with open_store(redis.url) as store:
            sizes = [log.commits // part for part in (200, 100, 2, 1)]
            sessions = {size: await log.first(size).put_in(store) for size in sizes}
        server = stack.enter_context(ServerProcess(scratch / "server", redis.url, idle_seconds=0.02))
        clients = {
            size: await stack.enter_async_context(Client(server.url, server.mint("admin", tenant=key.tenant)))
            for size, key in sessions.items()
        }
        click.echo("Through a server, as medians")
        await _play(server, clients, log.commits, samples)
        # The first server lets its side process go as soon as it is idle.
        server = stack.enter_context(ServerProcess(scratch / "usual", redis.url))
        await _roster(await stack.enter_async_context(Client(server.url, server.admin_token)))


def compare(log: LongLog, samples: int, scratch: Path) -> None:
    (scratch / "play").mkdir()
    asyncio.run(_compare(log, samples, scratch / "play"))

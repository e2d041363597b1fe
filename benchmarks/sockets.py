"""The memory of one node, for each socket and for each table in mid-fight. It fails at 500 MB."""

import asyncio
import gc
import sys
from itertools import cycle, islice
from random import Random

import click
import uvloop
from rich.progress import track

from benchmarks.tables import MB, SEATS, connect, create, fight, node_on_redis, resident_bytes
from estoc_client import Client
from estoc_rules.table.registry import ruleset_names

BYTES_MAX = 500 * MB
COMMANDS = 10
AT_ONCE = 50


async def for_each(items, work, description):
    results = []
    for start in track(range(0, len(items), AT_ONCE), description, transient=True):
        results += await asyncio.gather(*map(work, items[start : start + AT_ONCE]))
    return results


async def play(clients):
    gm, *others = [await client.join() for client in clients]
    await fight(gm, COMMANDS, Random(gm.id))
    for table in others:
        await table.reach(gm.seq)


async def measure(node, tables):
    sockets = tables * len(SEATS)
    async with Client(node.url, node.admin_token) as admin:
        games = list(islice(cycle(ruleset_names()), tables))
        sessions = await for_each(games, lambda game: create(admin, game), "Creating")
    idle = resident_bytes(node)
    parties = await for_each(sessions, lambda session: connect(session, node), "Connecting")
    connected = resident_bytes(node)
    await for_each(parties, play, "Playing")
    playing = resident_bytes(node)
    assert node.metric("estoc_connections") >= sockets and node.metric("estoc_sessions") == tables
    print(f"No socket: {idle / MB:.0f} MB")
    print(
        f"{sockets:,} sockets: {connected / MB:.0f} MB, or {(connected - idle) / sockets / 1000:.1f} kB each"
    )
    print(
        f"At {tables:,} tables, {COMMANDS} commands into their fights: {playing / MB:.0f} MB, "
        f"or {(playing - connected) / tables / 1000:.0f} kB more a table"
    )
    await for_each([client for clients in parties for client in clients], Client.close, "Leaving")
    return playing


@click.command(help=__doc__)
@click.option("--tables", default=2000, show_default=True, help="Of five sockets each.")
def main(tables):
    gc.set_threshold(200_000)  # Or this process spends its time walking its 10,000 clients.
    with node_on_redis() as (node, _):
        if uvloop.run(measure(node, tables)) >= BYTES_MAX:
            sys.exit(f"FAILED: over {BYTES_MAX // MB} MB")


if __name__ == "__main__":
    main()

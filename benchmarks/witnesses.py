"""A blow before four witnesses, against the same blow at a plain table: round trips, CPU and bytes.

Round trips are a blow's time on a line that is made slow, over the time of one trip on that line.
"""

import asyncio
import sys
from collections import defaultdict
from contextlib import AsyncExitStack, suppress
from statistics import median
from time import perf_counter

import click

from benchmarks.tables import cpu_seconds, node_on_redis
from estoc_client import Client
from tests.support.ports import HOST

PLAYERS = ("ann", "bob", "cid", "dot")
FIGHTER = {
    "stock": "humain",
    "sheet": {"CC": 40, "A": 2, "B": 100_000, "skills": ["esquive"], "armour": ["chemise_de_mailles"]},
    "orders": {"defence": "best"},
}
TRIP_SECONDS = 0.2
PAUSE_SECONDS = 1.2
"""Long enough for a client to wonder whether it has slept, as it does between the moves of people."""
EXTRA_TRIPS_MAX = 2


class Line:
    """A loopback proxy that counts its bytes, and delays them by `trip_seconds` there and back."""

    def __init__(self, port):
        self.port = port
        self.trip_seconds = 0.0
        self.bytes = 0

    async def carry(self, reader, writer):
        far_reader, far_writer = await asyncio.open_connection(HOST, self.port)
        await asyncio.gather(self._pump(reader, far_writer), self._pump(far_reader, writer))

    async def _pump(self, reader, writer):
        with suppress(ConnectionError):
            while data := await reader.read(2**16):
                self.bytes += len(data)
                if self.trip_seconds:
                    asyncio.get_running_loop().call_later(self.trip_seconds / 2, writer.write, data)
                else:
                    writer.write(data)
        writer.close()


async def seated(node, url, stack, witnessed):
    """A GM and four players, whose six fighters have declared a melee for good. Returns their tables."""
    admin = await stack.enter_async_context(Client(url, node.admin_token))
    options = {"turn_by_turn": True, "witnessed_dice": witnessed}
    gm = await admin.join((await admin.create("warhammer", options=options)).session)
    tables = [gm]
    for seat in PLAYERS:
        table = await (await stack.enter_async_context(Client(url, await gm.invite(seat)))).join()
        await table.until(lambda table=table: table.is_witness == witnessed)
        tables.append(table)
    owners = [*PLAYERS, None, None]
    entries = [FIGHTER | {"id": f"f{n}", "side": "ab"[n % 2], "owner": o} for n, o in enumerate(owners)]
    await gm.send({"type": "add", "entries": entries})
    await gm.send({"type": "start_fight"})
    for n in range(len(owners)):
        await gm.send({"type": "melee", "who": f"f{n}", "target": f"f{n ^ 1}", "repeat": True})
    return tables


async def strike(tables):
    """Play the next blow, and return how long its sender waited."""
    for table in tables:
        await table.reach(max(each.seq for each in tables))
    sender = next(table for table in tables if table.awaited)
    started = perf_counter()
    update = await sender.send(sender.awaited[0].command)
    assert any(event.get("role") == "attack" for event in update.events), "a command rolled no attack"
    return perf_counter() - started


async def measure(node, line, tables, blows):
    log_before = len(await tables[0].export())
    cpu_before, bytes_before = cpu_seconds(node), line.bytes
    for _ in range(blows):
        await strike(tables)
    figures = {
        "server CPU, µs": (cpu_seconds(node) - cpu_before) / blows * 1e6,
        "bytes on the five sockets": (line.bytes - bytes_before) / blows,
        "bytes in the log": (len(await tables[0].export()) - log_before) / blows,
    }
    line.trip_seconds = TRIP_SECONDS
    figures["round trips"] = median([await strike(tables) for _ in range(5)]) / TRIP_SECONDS
    await asyncio.sleep(PAUSE_SECONDS)
    figures["round trips after a pause"] = await strike(tables) / TRIP_SECONDS
    await asyncio.sleep(TRIP_SECONDS)
    line.trip_seconds = 0
    return figures


async def compare(node, blows, runs):
    line, figures = Line(node.port), defaultdict(lambda: ([], []))
    async with await asyncio.start_server(line.carry, HOST, 0) as proxy, AsyncExitStack() as stack:
        url = f"ws://{HOST}:{proxy.sockets[0].getsockname()[1]}/"
        both = [await seated(node, url, stack, witnessed) for witnessed in (False, True)]
        for _ in range(runs):
            for index, tables in enumerate(both):
                for name, figure in (await measure(node, line, tables, blows)).items():
                    figures[name][index].append(figure)
        checks = [check for table in both[1][1:] for check in table.dice_checks.values()]
        assert {(check.status, check.witnesses) for check in checks} == {("witnessed", PLAYERS)}
    return {name: (median(plain), median(witnessed)) for name, (plain, witnessed) in figures.items()}


@click.command(help=__doc__)
@click.option("--blows", default=300, show_default=True, help="In each run.")
@click.option("--runs", default=5, show_default=True)
def main(blows: int, runs: int) -> None:
    with node_on_redis(frames_per_second=10_000) as (node, _):
        figures = asyncio.run(compare(node, blows, runs))
    click.echo(f"{'A blow':<28}{'plain':>10}{'witnessed':>12}")
    for name, (plain, witnessed) in figures.items():
        click.echo(f"{name:<28}{plain:>10.1f}{witnessed:>12.1f}{witnessed / plain:>8.2f} x")
    plain, witnessed = figures["round trips after a pause"]
    if round(witnessed - plain) > EXTRA_TRIPS_MAX:
        sys.exit(f"FAILED: witnesses add more than {EXTRA_TRIPS_MAX} round trips")


if __name__ == "__main__":
    main()

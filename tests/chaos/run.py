"""Bots play on real processes while faults rain on them. Then what they were told is held against the store.

The seed fixes the order of the faults and the bots' choices, but not how the processes interleave.

Each topology is run once with each seed, in a process of its own.

Example: python -m tests.chaos.run sentinel --seed 1 --faults 20 --wait-replicas 0
"""

import asyncio
import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from itertools import product
from pathlib import Path
from random import Random

import click
import uvloop

from estoc_server import logs
from tests.chaos.archive_faults import ArchiveFaults
from tests.chaos.checker import check_journal, check_store
from tests.chaos.deliveries import receiving
from tests.chaos.faults import NodeFaults
from tests.chaos.players import STUCK_SECONDS, Club
from tests.chaos.stage import OWN_MOUNTS, TOPOLOGIES, staged
from tests.support.ports import HOST


@dataclass(frozen=True)
class Plan:
    """For one topology and seed. A run goes on until it has both its faults and its commands."""

    seed: int
    tables: int
    faults: int
    commands: int
    wait_replicas: int = 1
    stretch: float = 1.0
    pause_seconds: float = 0.03
    """How long a bot thinks, on average."""


async def run(topology, folder, plan, tell=lambda text: None):
    seed = f"{plan.seed}/{topology}"
    async with staged(topology, folder, Random(seed), plan.wait_replicas) as stage:
        record = stage.record
        club = Club(
            f"ws://{HOST}:{stage.front.port}/", stage.nodes[0].admin_token, record, seed, plan.pause_seconds
        )
        async with receiving(stage, Random(f"{seed}/receiver")), asyncio.TaskGroup() as tables:
            for number in range(plan.tables):
                tables.create_task(club.host(number))
            # Side by side, so that a node also dies in the midst of a failover.
            *others, store_faults = (
                family(stage, Random(f"{seed}/{family.__name__}"), plan.stretch)
                for family in (NodeFaults, ArchiveFaults, TOPOLOGIES[topology][1])
            )
            async with asyncio.TaskGroup() as storms:
                for faults in (*others, store_faults):
                    storms.create_task(_storm(faults, plan, tell))
            await store_faults.leave_a_commit_flipped()
            await _played(record, plan.commands)
            club.closing = True
        for node in stage.nodes:
            if not node.running:
                record.violate("crash", f"{node.log_file}: it ended by itself")
            check_journal(node, record)
        tell("auditing")
        await check_store(stage.opening | {"blobs_url": stage.blobs}, record)
    return record


async def _storm(faults, plan, tell):
    """A third of the plan's faults, and each kind at least once. They are dealt like cards."""
    record, share, deck = faults.stage.record, max((plan.faults + 2) // 3, len(faults.kinds())), []
    for _ in range(share):
        # Play must come back after each fault, or the next would fall on an idle server.
        await _played(record, record.counts["commands"] + plan.commands // (share + 1))
        deck = deck or faults.random.sample(faults.kinds(), len(faults.kinds()))
        fault = deck.pop()
        record.faults[fault.__name__] += 1
        tell(f"fault {record.faults.total()}, at {record.counts['commands']:,} commands: {fault.__name__}")
        await fault()


async def _played(record, commands):
    while (so_far := record.counts["commands"]) < commands:
        async with asyncio.timeout(STUCK_SECONDS):
            while record.counts["commands"] == so_far:
                await asyncio.sleep(0.02)


def _listed(counts):
    return ", ".join(f"{count:,} {name}" for name, count in sorted(counts.items()))


def _run_and_report(topology, folder, plan):
    """One run, in this process. Its findings go to `folder/report.json`."""
    logs.configure("critical")
    name = f"{topology}, seed {plan.seed}"
    record = uvloop.run(run(topology, folder, plan, lambda text: click.echo(f"{name}: {text}")))
    report = {"counts": record.counts, "faults": record.faults, "violations": record.violations}
    (folder / "report.json").write_text(json.dumps(report))


def _run_apart(topology, folder, plan):
    """One run, in a process of its own. Returns its report."""
    options = {"topology": topology, "folder": str(folder), "plan": asdict(plan)}
    command = [sys.executable, "-m", "tests.chaos.run", "--one", json.dumps(options)]
    subprocess.run(command if TOPOLOGIES[topology][0] else [*OWN_MOUNTS, *command], check=False)
    if not (folder / "report.json").exists():
        return {
            "counts": {},
            "faults": {},
            "violations": {"unfinished": ["the run ended on the error above"]},
        }
    return json.loads((folder / "report.json").read_text())


@click.command(help=__doc__)
@click.argument("topologies", nargs=-1, type=click.Choice(list(TOPOLOGIES)))
@click.option(
    "--seed", "seeds", default=[1, 2, 3], multiple=True, show_default=True, help="Repeat for several."
)
@click.option("--jobs", default=3, show_default=True, help="Runs at a time. A run mostly waits.")
@click.option("--tables", default=20, show_default=True)
@click.option("--faults", default=34, show_default=True, help="For each run.")
@click.option("--commands", default=3000, show_default=True, help="For each run, at least.")
@click.option("--wait-replicas", default=1, show_default=True, help="At 0, a failover loses commits.")
@click.option("--one", type=json.loads, hidden=True)
def main(topologies, seeds, jobs, one, **plan):
    if one:
        _run_and_report(one["topology"], Path(one["folder"]), Plan(**one["plan"]))
        return
    folder = Path(tempfile.mkdtemp(prefix="chaos-"))
    counts, faults, violations = Counter(), Counter(), Counter()
    runs = [
        (name, folder / f"{name}{seed}", Plan(seed, **plan))
        for seed, name in product(seeds, topologies or TOPOLOGIES)
    ]
    with ThreadPoolExecutor(jobs) as pool:
        reports = list(pool.map(lambda arguments: _run_apart(*arguments), runs))
    for (name, _, each), report in zip(runs, reports, strict=True):
        click.echo(
            f"{name}, seed {each.seed}: {sum(report['faults'].values())} faults, {_listed(report['counts'])}"
        )
        counts.update(report["counts"])
        faults.update(report["faults"])
        for kind, found in report["violations"].items():
            violations[kind] += len(found)
            click.echo("\n".join(f"  {kind}: {what}" for what in found[:5]))
    click.echo(f"{faults.total()} faults: {_listed(faults)}\n{_listed(counts)}")
    if violations:
        sys.exit(f"FAILED: {_listed(violations)}. The journals and the stores are in {folder}")
    shutil.rmtree(folder)
    click.echo("Nothing lost, doubled or silently changed, no fork, and all damage was named.")


if __name__ == "__main__":
    main()

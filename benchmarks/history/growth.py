"""`estoc export` and `estoc audit` on a log, and on one ten times as long. Medians, without start-up."""

import asyncio
import re
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter

import click
from click.testing import CliRunner
from msgspec import json

from benchmarks.history.long_log import LongLog
from estoc_rules.table.registry import engine_for
from estoc_server.stores.opening import open_store
from tests.support.redis import Standalone


def _timed(name: str, arguments: list[str]) -> tuple[float, float, str]:
    command = import_module(f"estoc_cli.commands.{name}").command
    engine_for("warhammer")
    started = perf_counter()
    result = CliRunner().invoke(command, arguments, catch_exceptions=False)
    seconds = perf_counter() - started
    # getrusage would count the peak of the parent, which holds the whole log.
    (peak_kib,) = re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())
    return seconds, int(peak_kib) / 1024, result.stdout


def _alone(name: str, *arguments: object) -> tuple[float, float, str]:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(_timed, name, list(map(str, arguments))).result()


def _median(name: str, *arguments: object) -> tuple[float, float, str]:
    return sorted(_alone(name, *arguments) for _ in range(3))[1]


async def _stored(log: LongLog, url: str) -> tuple[str, str]:
    async with open_store(url) as store:
        return await log.put_in(store)


def compare(log: LongLog, commits: int, scratch: Path) -> None:
    exports, audits = [], []
    (scratch / "growth").mkdir()
    with Standalone(scratch / "growth") as redis:
        for size in (commits // 10, commits):
            tenant, session = asyncio.run(_stored(log.first(size), redis.url))
            file = scratch / f"{size}.jsonl"
            exports.append(
                _median("export", session, "--tenant", tenant, "--store", redis.url, "--out", file)
            )
            # The store's audit has the seed, so it checks the dice of a fight that is still running.
            audits.append(_median("audit", "--store", redis.url, "--json"))
            report = json.decode(audits[-1][2])["report"]
            if (report["rules"]["checked"], len(file.read_bytes().splitlines())) != (size, size + 1):
                raise click.ClickException(
                    f"not all of the log was exported and audited: {report['summary']}"
                )
            _alone("delete", session, "--tenant", tenant, "--store", redis.url, "--yes")
    click.echo(f"{commits} commits against {commits // 10}, from Redis")
    for name, (small, large) in (("export", exports), ("audit", audits)):
        click.echo(
            f"  {name}: {large[0]:.2f} s against {small[0]:.2f} s, {large[0] / small[0]:.1f} x; "
            f"peak memory {large[1]:.0f} MiB against {small[1]:.0f}"
        )

"""What an archived session weighs, and a first seek in it against one in Redis.

Example: python -m benchmarks.archive --commits 10000
"""

import asyncio
import os
import tempfile
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter

import click
from msgspec import to_builtins

from benchmarks.history.long_log import LongLog, long_log
from benchmarks.tables import next_command
from estoc_client import Client
from estoc_rules.table.registry import engine_for, ruleset_names
from estoc_server.archive.store import ArchivingStore, open_with_archive
from estoc_server.backups.importing import ImportedLog
from estoc_server.stores.blobs import prefix_of
from estoc_server.stores.interface import SessionKey
from tests.support.redis import Standalone
from tests.support.s3 import KEYS, S3Server
from tests.support.server import ServerProcess

FIGHTS = 20
COMMITS = 10_000


async def _weigh(
    store: ArchivingStore, redis: Standalone, what: str, sessions: list[SessionKey]
) -> tuple[int, int]:
    """The most bytes that a session's stub takes in Redis, and the archived bytes of a commit."""
    commits = plain = blobs = 0
    for session in sessions:
        lines = await store.read(session, 0, 10**6)
        commits, plain = commits + len(lines), plain + sum(map(len, lines))
        await store.archive(session)
        blobs += sum((await store.blobs.sizes(prefix_of(session))).values())
    patterns = [f"estoc:{{{session.tenant}/{session.id}}}:*" for session in sessions]
    stub = max(
        sum(redis.call("MEMORY", "USAGE", key) for key in redis.call("KEYS", each)) for each in patterns
    )
    click.echo(
        f"  {what}: {commits // len(sessions)} commits a session, {plain // commits} bytes a commit as lines "
        f"and {blobs // commits} archived, all files counted; a stub takes {stub} bytes of Redis's memory"
    )
    return stub, blobs // commits


async def _campaign(server: ServerProcess, game: str, fights: int, seed: int) -> SessionKey:
    """A session of whole fights, played by a real client, so with real ids and times."""
    random, sample = Random(seed), list(engine_for(game).rules.samples.values())[-1]
    async with Client(server.url, server.admin_token) as admin:
        created = await admin.create(game, format=2)
        gm = await admin.join(created.session)
        for _ in range(fights):
            await gm.send({"type": "add", "entries": to_builtins(sample.entries)})
            await gm.send({"type": "start_fight"})
            while gm.awaited:
                await gm.send(next_command(gm, random))
            for combatant in list(gm.view.combatants):
                await gm.send({"type": "remove", "who": combatant.id})
        return SessionKey("default", created.session)


async def _first_seek(server: ServerProcess, session: SessionKey, seq: int) -> float:
    """The seconds that it takes a server which has never read this session."""
    async with Client(server.url, server.mint("admin", tenant=session.tenant)) as admin:
        started = perf_counter()
        await admin.session(session.id).seek(seq)
        return perf_counter() - started


async def _seeks(
    store: ArchivingStore, server: ServerProcess, log: LongLog, samples: int, name: str
) -> float:
    arrival, random, times = ImportedLog(log.lines), Random(1), []
    for sample in range(samples + 1):  # The first warms the server up.
        sessions = [SessionKey(f"{name}-{sample}-{where}", arrival.session) for where in ("redis", "archive")]
        for session in sessions:
            await arrival.enter(store, session.tenant, log.seeds, read_only=False)
        await store.archive(sessions[1])
        seq = random.randint(1, log.commits)
        times.append([await _first_seek(server, session, seq) for session in sessions])
    in_redis, archived = (median(column) * 1000 for column in zip(*times[1:], strict=True))
    click.echo(
        f"  a first seek in {log.commits} commits: {archived:.1f} ms archived, {in_redis:.1f} ms in Redis, "
        f"{archived / in_redis:.1f} x"
    )
    return archived / in_redis


async def _measure(scratch: Path, log: LongLog, samples: int) -> None:
    os.environ |= KEYS
    with S3Server(scratch / "s3") as s3:
        for name, blobs in (("folder", str(scratch / "blobs")), ("bucket", s3.url)):
            click.echo(f"In a {name}")
            with (
                Standalone(scratch / name / "redis") as redis,
                ServerProcess(scratch / name, redis.url, blobs=blobs) as server,
            ):
                async with open_with_archive(redis.url, None, blobs) as store:
                    await _seeks(store, server, log, samples, name)
                    for game in ruleset_names() if name == "folder" else ():
                        singles = [await _campaign(server, game, 1, seed) for seed in range(FIGHTS)]
                        await _weigh(store, redis, f"{game}, a fight", singles)
                        campaign = await _campaign(server, game, FIGHTS, 0)
                        await _weigh(store, redis, f"{game}, {FIGHTS} fights", [campaign])


def in_brief() -> tuple[int, int, float]:
    """In a folder: the bytes of a stub and of a commit in the heaviest game, and a first seek's ratio."""

    async def measure(scratch: Path, log: LongLog) -> tuple[int, int, float]:
        blobs = str(scratch / "blobs")
        with (
            Standalone(scratch / "redis") as redis,
            ServerProcess(scratch / "node", redis.url, blobs=blobs) as server,
        ):
            async with open_with_archive(redis.url, None, blobs) as store:
                weights = []
                for game in ruleset_names():
                    fights = [await _campaign(server, game, 1, seed) for seed in range(5)]
                    weights.append(await _weigh(store, redis, f"{game}, a fight", fights))
                stub_bytes, commit_bytes = map(max, zip(*weights, strict=True))
                return stub_bytes, commit_bytes, await _seeks(store, server, log, 3, "folder")

    with tempfile.TemporaryDirectory() as scratch:
        return asyncio.run(measure(Path(scratch), long_log(COMMITS)))


@click.command(help=__doc__)
@click.option("--commits", default=COMMITS, show_default=True)
@click.option("--samples", default=7, show_default=True)
def main(commits: int, samples: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(_measure(Path(scratch), long_log(commits), samples))


if __name__ == "__main__":
    main()

"""Writes this version's kept data folders through a real server: fights left open, and one closed.

Their logs are of format 2, with witnessed dice and one seat erased. Those of releases stay as they are.
"""

import asyncio
import shutil
from importlib.metadata import version
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import httpx
from msgspec import json

from estoc_client import Client
from estoc_rules.table import bots
from estoc_rules.table.registry import engine_for, ruleset_names
from estoc_server import Settings, logs, running
from estoc_server.archive.store import open_with_archive
from estoc_server.history.replay import replay_lines
from estoc_server.stores import folder
from estoc_server.stores.interface import SessionKey
from estoc_server.stores.owned_blobs import OWNER_FILE
from tests.server.archive.test_images import picture
from tests.server.history.logs import KEPT, KEPT_STORES, standing
from tests.support.server import SECRET

COMMANDS = 4
IMAGE = picture()
# The rest (sockets, locks, settings, Redis's own log) belongs to the machine, and is made again.
KEPT_FILES = (
    folder.KIND_FILE,
    folder.SQLITE_FILE,
    f"{folder.REDIS_FOLDER}/appendonlydir/*",
    "blobs/*/*/*/*",
    f"blobs/{OWNER_FILE}",
)


def settings_for(data):
    return Settings(port=0, data=data, secrets=(SECRET,), snapshot_commits=8, bot_pause_seconds=0)


async def play(table, commands):
    random = Random(7)
    for _ in range(commands):
        await table.send(bots.choose(table.view, table.actions, random))


async def evening(server, admin, game):
    """Some of all that a campaign stores, up to the middle of a witnessed fight. Returns the GM's table."""
    rules = engine_for(game).rules
    options = {"witnessed_dice": True, "lock_sheets": True}
    created = await admin.create(game, sample=next(iter(rules.samples)), options=options, format=2, map=True)
    gm = await admin.join(created.session)
    async with httpx.AsyncClient(trust_env=False, timeout=60) as http:
        url = f"{server.http_url}v1/sessions/{gm.id}/images"
        added = await http.post(url, content=IMAGE, headers={"Authorization": f"Bearer {created.gm_token}"})
    await gm.send({"type": "set_map", "image": added.json()["image"], "width": 4000, "height": 3000})
    await gm.send({"type": "define", "stock": [{"name": "Rôdeur", "stock": next(iter(rules.stock))}]})
    await gm.send({"type": "prepare", "name": "Les égouts", "entries": [{"stock": "Rôdeur", "count": 2}]})
    async with Client(server.url, await gm.invite("ann")) as client:
        ann = await client.join()
        await until_witness(gm)
        await ann.send({"type": "roll", "expression": "2d6"})
        await gm.send({"type": "start_fight", "name": "Le gué"})
        await play(gm, COMMANDS)
        await gm.send({"type": "note", "text": "Une porte dérobée", "secret": True})
        await gm.send({"type": "say", "text": "Attention au pont", "to": ["ann"]})
        await ann.send({"type": "say", "text": "À bientôt"})
    await admin.erase("ann", session=gm.id)
    return gm


async def until_witness(gm):
    while b'"witness' not in (await gm.export()).splitlines()[-1]:
        await asyncio.sleep(0.05)


async def fill(data):
    """Returns where each session stands, and the log of the closed one. That and another are archived."""
    expected, games = {}, ruleset_names()
    async with running(settings_for(data)) as server, Client(server.url, server.admin_token) as admin:
        for game, closed in ((games[0], True), *((game, False) for game in games)):
            table = await evening(server, admin, game)
            if closed:
                await table.send({"type": "close"})
            head = await table.signed_receipt()
            state = replay_lines((await table.export()).splitlines()).state
            expected[table.id] = {"head": head.hash, "closed": closed, "standing": standing(state)}
        first, second, *_ = expected
        async with open_with_archive(None, data) as store:
            assert all([await store.archive(SessionKey("default", session)) for session in (first, second)])
        return expected, await admin.session(first).export()


def keep_witnessed_log(export):
    replay = replay_lines(export.splitlines())
    file = KEPT / f"{replay.header.ruleset}-{replay.engine.revision}-witnessed.jsonl"
    file.write_bytes(export)
    file.with_suffix(".json").write_bytes(json.encode(standing(replay.state), order="sorted") + b"\n")


def main():
    logs.configure("warning")
    for kind in ("redis", "sqlite"):
        target = KEPT_STORES / version("estoc") / kind
        with TemporaryDirectory() as scratch:
            data = Path(scratch)
            folder.claim(data, kind)
            expected, export = asyncio.run(fill(data))
            shutil.rmtree(target, ignore_errors=True)
            for file in (file for pattern in KEPT_FILES for file in data.glob(pattern)):
                copy = target / file.relative_to(data)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)
        target.with_suffix(".json").write_bytes(json.encode(expected, order="sorted") + b"\n")
        print(f"{kind}: {len(expected)} sessions")
    keep_witnessed_log(export)


if __name__ == "__main__":
    main()

"""Every version opens the data folders of those before it. `estoc audit` checks a whole store."""

import asyncio
import shutil
import sqlite3
from contextlib import closing
from importlib.metadata import version

import pytest
from click.testing import CliRunner
from msgspec import json

from estoc_cli.main import main
from estoc_client import Client
from estoc_server import running
from estoc_server.history.audit import audit_lines
from estoc_server.history.replay import replay_lines
from estoc_server.stores.folder import SQLITE_FILE
from tests.long.keep_stores import play, settings_for
from tests.server.history.logs import KEPT_STORES, standing
from tests.support.server import get

FOLDERS = sorted(str(path.relative_to(KEPT_STORES)) for path in KEPT_STORES.glob("*/*") if path.is_dir())


def copy_of(name, tmp_path):
    expected = json.decode((KEPT_STORES / f"{name}.json").read_bytes())
    return shutil.copytree(KEPT_STORES / name, tmp_path / "data"), expected


def audit(*arguments):
    return CliRunner().invoke(main, ["audit", *map(str, arguments)])


def test_this_version_has_kept_both_kinds():
    assert {f"{version('estoc')}/redis", f"{version('estoc')}/sqlite"} <= set(FOLDERS), "run `make fixtures`"


@pytest.mark.parametrize("name", FOLDERS)
async def test_a_kept_folder_opens_replays_plays_on_and_audits(name, tmp_path):
    data, expected = copy_of(name, tmp_path)
    async with running(settings_for(data)) as server, Client(server.url, server.admin_token) as client:
        assert {info.session for info in await client.sessions()} == expected.keys()
        for session, kept in expected.items():
            replay = replay_lines((await client.session(session).export()).splitlines())
            moment = await client.session(session).seek()
            assert (moment.hash, standing(replay.state)) == (kept["head"], kept["standing"])
            assert json.decode(json.encode(moment.view)) == json.decode(json.encode(replay.view()))
            if (ground := replay.state.game.map) and ground.image:
                token = {"Authorization": f"Bearer {server.admin_token}"}
                path = f"/v1/sessions/{session}/images/{ground.image}"
                assert (await asyncio.to_thread(get, server.port, path, token)).status == 200
            if not kept["closed"]:
                table = await client.join(session)
                await play(table, 2)
                await table.send({"type": "close"})
            report = audit_lines((await client.session(session).export()).splitlines(), kept["head"])
            assert report.verdict == "sound", report.summary


@pytest.mark.parametrize("kind", ["redis", "sqlite"])
def test_a_store_with_undisclosed_dice_is_incomplete(kind, tmp_path):
    data, expected = copy_of(f"1.0.0/{kind}", tmp_path)
    result = audit("--data", data, "--json")
    reports = {line["session"]: line["report"] for line in map(json.decode, result.stdout.splitlines())}
    assert result.exit_code == 3
    assert {session: report["head"] for session, report in reports.items()} == {
        session: kept["head"] for session, kept in expected.items()
    }
    assert all(
        reports[session]["dice"]["status"] == "passed" for session in expected if expected[session]["closed"]
    )


def test_one_edited_commit_makes_the_store_tampered_and_is_named(tmp_path):
    data, expected = copy_of(f"{version('estoc')}/sqlite", tmp_path)
    file = data / SQLITE_FILE
    with closing(sqlite3.connect(file)) as database, database:
        database.execute(
            "UPDATE commits SET line = CAST(replace(CAST(line AS TEXT), 'start_fight', 'feast') AS BLOB)"
            " WHERE line = (SELECT min(line) FROM commits WHERE CAST(line AS TEXT) LIKE '%start_fight%')"
        )
    result = audit("--store", f"sqlite://{file}", "--blobs", data / "blobs")
    (line,) = [line for line in result.stdout.splitlines() if "Tampered" in line]
    assert result.exit_code == 1
    assert line.removeprefix("default/").partition(":")[0] in expected
    assert "Sessions: 1 tampered" in result.stdout


def test_a_mistyped_folder_is_not_a_sound_store(tmp_path):
    result = audit("--data", tmp_path / "typo")
    assert (result.exit_code, "no Estoc store" in result.stderr) == (2, True)


@pytest.mark.parametrize("name", FOLDERS)
async def test_a_kept_folder_is_counted_in_full(name, tmp_path):
    data, expected = copy_of(name, tmp_path)
    async with running(settings_for(data)) as server, Client(server.url, server.admin_token) as client:
        usage = await client.usage()
        logs = [(await client.session(session).export()).splitlines()[1:] for session in expected]
        assert len(await client.sessions(seat="gm")) == usage.sessions == len(expected)
    lines = [line for log in logs for line in log]
    commits = list(map(json.decode, lines))
    played = [c for c in commits if c["seat"] != "server" and "draw_closed" not in str(c["events"])]
    images = [file.stat().st_size for file in data.glob("blobs/*/*/images/*")]
    assert usage.bytes == sum(map(len, lines)) + sum(images)
    assert sum(month.commands for month in usage.months) == len(played) > 0

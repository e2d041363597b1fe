import json
import os
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import msgspec
import pytest
from click.testing import CliRunner
from hatchling.builders.wheel import WheelBuilder

from estoc_cli.demo import show_on
from estoc_cli.demo.fight import Fight
from estoc_cli.main import main
from estoc_client import Client
from estoc_protocol.views import View
from estoc_rules.table.registry import ruleset_names


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def started(*arguments, **env):
    command = [sys.executable, "-m", "estoc_cli", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | env)


def events_of(log):
    return [json.loads(line)["events"] for line in log.read_text().splitlines()[1:]]


@pytest.fixture
def last_live_views(monkeypatch):
    views, close = [], Fight.close

    async def watched(fight):
        await close(fight)
        views.append(fight.gm.view)

    monkeypatch.setattr(Fight, "close", watched)
    return views


@pytest.mark.parametrize("ruleset", ruleset_names())
def test_a_seeded_fight_ends_audits_replays_and_repeats(ruleset, tmp_path, last_live_views):
    log, twin = tmp_path / "fight.jsonl", tmp_path / "twin.jsonl"
    demo = ("demo", "--ruleset", ruleset, "--seed", 7, "--out")
    with started(*demo, twin, PYTHONHASHSEED="1") as again:
        result = run(*demo, log)
        again.communicate()
    assert (result.exit_code, again.returncode) == (0, 0)
    assert "The fight is over" in result.stdout
    assert run("audit", log).exit_code == 0
    assert [msgspec.json.decode(run("replay", log, "--json").stdout, type=View)] == last_live_views
    assert events_of(log) == events_of(twin)


def test_it_tells_the_fight_in_french():
    result = run("demo", "--seed", 7, "--lang", "fr")
    assert (result.exit_code, "Le combat commence." in result.stdout) == (0, True)


def test_a_ruleset_from_another_package_plays(tmp_path):
    builder = WheelBuilder(str(Path(__file__).parents[2] / "examples" / "duel"))
    (wheel,) = builder.build(directory=str(tmp_path), versions=["standard"])
    with ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "installed")
    with started("demo", "--ruleset", "duel", PYTHONPATH=str(tmp_path / "installed")) as demo:
        story = demo.communicate()[0]
    assert demo.returncode == 0
    assert "Lagardère" in story
    assert "Sound:" in story


async def test_on_a_server_that_stays_up_it_leaves_a_link_to_look_back(estoc, capsys):
    await show_on(estoc.url, estoc.admin_token)
    async with Client(capsys.readouterr().out.rpartition("Look back")[2].split()[0]) as client:
        table = await client.join()
        assert (table.role, table.view.table.closed) == ("spectator", True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(("--ruleset", "chess"), "warhammer"), (("--out", "no/such/fight.jsonl"), "there is no folder")],
)
def test_a_mistake_is_named_before_the_fight(arguments, cause):
    result = run("demo", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr

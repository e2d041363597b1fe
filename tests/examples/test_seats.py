"""The two examples that play a seat, and `estoc play --bot`, each in a process against the server's bots."""

import subprocess
import sys
from pathlib import Path

import pytest

from estoc_client import BlockingClient
from estoc_rules.table.registry import engine_for

EXAMPLES = Path(__file__).parents[2] / "examples"
NO_SDK = EXAMPLES / "no-sdk" / "client.py"


def test_the_client_with_no_sdk_has_thirty_lines_and_no_import_of_ours():
    assert len(NO_SDK.read_text().splitlines()) <= 30
    assert "estoc_" not in NO_SDK.read_text()


def test_the_client_with_no_sdk_asks_for_its_link():
    ran = subprocess.run([sys.executable, NO_SDK], capture_output=True, text=True, check=False)
    assert ran.returncode == 1
    assert ran.stderr.endswith("python client.py LINK\n")


@pytest.mark.parametrize(
    ("command", "ruleset"),
    [
        pytest.param([sys.executable, NO_SDK], "warhammer", id="no SDK"),
        pytest.param(
            ["node", EXAMPLES / "node-bot" / "bot.js"], "grimoire", id="Node", marks=pytest.mark.node
        ),
        pytest.param([sys.executable, "-m", "estoc_cli", "play", "--bot"], "d10", id="estoc play"),
    ],
)
def test_it_plays_a_fight_to_its_end(estoc, command, ruleset):
    with BlockingClient(estoc.url, estoc.admin_token) as admin:
        entries = next(iter(engine_for(ruleset).rules.samples.values())).entries
        heroes = [{**entry, "owner": "ann"} for entry in entries if entry.get("side") == "heroes"]
        foe = next(
            {**entry, "owner": "bot", "count": 2} for entry in entries if entry.get("side") != "heroes"
        )
        gm = admin.join(admin.create(ruleset).session)
        gm.send({"type": "add", "entries": [*heroes[:3], foe]})
        with subprocess.Popen(
            [*command, estoc.link(gm.invite("ann"))], stdout=subprocess.PIPE, text=True
        ) as seat:
            try:
                gm.until(lambda: "ann" in gm.present, 60)
                gm.send({"type": "start_fight"})
                story = next((line for line in seat.stdout if "The fight is over" in line), None)
                gm.send({"type": "close"})
                seat.communicate(timeout=60)
            finally:
                seat.kill()
        assert story
        assert seat.returncode == 0
        assert b'"seat":"ann"' in gm.export().split(b'"start_fight"')[1]

"""Old logs stay good: the rules may not change what they decide without raising their revision."""

import pytest
from msgspec import json

from estoc_rules.table.registry import engine_for
from estoc_server.history.audit import audit_lines
from estoc_server.history.replay import replay_lines
from tests.long.fights import check_fight
from tests.server.history.logs import GAMES, KEPT, kept

pytestmark = pytest.mark.parametrize("game", GAMES)


def test_the_kept_log_decides_again_exactly(game):
    report = audit_lines(kept(game))
    assert report.verdict == "sound", f"{report.summary} Raise the revision, then run `make fixtures`."


def test_the_kept_log_replays_to_the_view_that_its_gm_had(game):
    view = json.decode(json.encode(replay_lines(kept(game)).view()))
    assert view == json.decode((KEPT / f"{game}.view.json").read_bytes())


def test_a_bot_fight_of_each_sample_ends_replays_and_audits(game):
    for seed, _ in enumerate(engine_for(game).rules.samples):
        assert check_fight(game, seed) > 5

import pytest

from estoc_rules.table.conformance import check_ruleset
from tests.long.fights import set_up
from tests.rules.events import rolls_in, stories_in


@pytest.mark.parametrize(
    ("sample", "seed"), [("crypt", 0), ("ambush", 0), ("ambush", 1), ("lich_tomb", 0), ("lich_tomb", 1)]
)
def test_conformance(sample, seed):
    check_ruleset("grimoire", seed, sample)


@pytest.mark.parametrize("seed", range(3))
def test_the_demo_shows_a_save_and_a_turning(seed):
    table = set_up("grimoire", "crypt", seed)
    table.send({"type": "start_fight"})
    table.play_on()
    events = [event for commit in table.commits for event in commit.events]
    assert "saving_throw" in [roll.what for roll in rolls_in(events)]
    assert "turns" in stories_in(events)

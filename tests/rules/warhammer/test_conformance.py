import pytest

from estoc_rules.table.conformance import check_ruleset


@pytest.mark.parametrize(
    ("sample", "seed"), [("embuscade", 0), ("crypte", 1), ("pont_du_troll", 2), ("tournoi_des_colleges", 3)]
)
def test_a_random_fight_keeps_every_promise(sample, seed):
    assert check_ruleset("warhammer", seed, sample).game.fight is None

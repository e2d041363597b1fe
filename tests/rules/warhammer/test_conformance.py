import pytest

from estoc_rules.table.conformance import check_ruleset


@pytest.mark.parametrize(
    ("sample", "seed"),
    [("embuscade", 17), ("crypte", 42), ("pont_du_troll", 36), ("tournoi_des_colleges", 47)],
)
def test_a_random_fight_keeps_every_promise(sample, seed):
    assert check_ruleset("warhammer", seed, sample).game.fight is None

import pytest

from estoc_rules.table.conformance import check_ruleset
from estoc_rules.warhammer import RULESET


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("sample", RULESET.samples)
def test_a_random_fight_keeps_every_promise(sample, seed):
    assert check_ruleset("warhammer", seed, sample).game.fight is None

import pytest

from estoc_rules.grimoire import RULESET
from estoc_rules.table.conformance import check_ruleset


@pytest.mark.parametrize("sample", RULESET.samples)
@pytest.mark.parametrize("seed", range(2))
def test_conformance(sample, seed):
    check_ruleset("grimoire", seed, sample)

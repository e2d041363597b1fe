import pytest

from tests.long.spells import SAMPLES, checked_fight, spells_gone_off


@pytest.mark.parametrize("sample", range(len(SAMPLES)), ids=SAMPLES)
def test_bots_cast_in_fights_that_end_replay_and_audit(sample):
    tables = [checked_fight(sample + turn * len(SAMPLES)) for turn in range(2)]
    assert any(spells_gone_off(table) for table in tables)

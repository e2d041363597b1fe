"""`make chaos` in small: every kind of fault once, each cut short."""

import pytest

from tests.chaos.run import Plan, run

pytestmark = pytest.mark.redis


@pytest.mark.parametrize(
    ("topology", "hardest"),
    [("standalone", "cut_redis_answers"), ("sentinel", "fail_over_living_primary"), ("cluster", "reshard")],
)
async def test_nothing_that_a_client_was_told_is_lost(topology, hardest, tmp_path):
    record = await run(topology, tmp_path, Plan(seed=1, tables=6, faults=10, commands=300, stretch=0.1))
    assert not record.violations
    assert len(record.faults) == 9 and record.faults[hardest]
    assert record.counts["commits"] > record.counts["commands"] >= 300
    assert record.counts["resumes"] > 0

"""`make chaos` in small: every fault of a Redis that is run apart once, each cut short."""

import pytest

from tests.chaos.run import Plan, run

pytestmark = pytest.mark.redis


@pytest.mark.parametrize(
    ("topology", "kinds"),
    [pytest.param("standalone", 15, marks=pytest.mark.s3), ("sentinel", 15), ("cluster", 14)],
)
async def test_nothing_that_a_client_was_told_is_lost(topology, kinds, tmp_path):
    plan = Plan(seed=1, tables=4, faults=0, commands=300, stretch=0.1, pause_seconds=0.05)
    record = await run(topology, tmp_path, plan)
    assert not record.violations
    assert len(record.faults) == kinds
    assert record.counts["commits"] > record.counts["commands"] >= 300
    assert record.counts["draws"] > 0 and record.counts["commands over HTTP"] > 0
    assert record.counts["resumes"] > 0
    assert record.counts["damaged logs"] == 1
    assert record.counts["deliveries"] >= 300 and record.counts["deliveries tried again"] > 0
    assert record.counts["archived"] > 0

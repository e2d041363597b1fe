"""Each input that once broke a parser is now read or clearly refused."""

import pytest

from tests.fuzz.verdict import FINDS, TARGETS, accepts, load


@pytest.mark.parametrize(
    "find", sorted(FINDS.glob("*/*")), ids=lambda find: f"{find.parent.name}/{find.name}"
)
def test_a_find_is_read_or_refused(find):
    accepts(load(find.parent.name), find.read_bytes())


@pytest.mark.parametrize("name", TARGETS)
def test_a_target_reads_its_seeds_and_refuses_noise(name):
    """Else a fuzzer could run for ten minutes without getting past the first check."""
    target = load(name)
    seeds = target.seeds()
    verdicts = [accepts(target, seed) for seed in seeds[:: len(seeds) // 20 + 1]]
    assert sum(verdicts) > len(verdicts) / 2
    assert not accepts(target, b"\0\xff(")

import pytest

from estoc_protocol.errors import Refusal
from estoc_rules.odds.simulation import Encounter, Result, fight, summarise, win_rate


def mirror(game, stock, count=2, **more):
    sides = ({"stock": stock, "count": count, "side": side} for side in ("first", "second"))
    return Encounter(game, tuple(sides), **more)


@pytest.mark.parametrize(
    ("game", "stock"), [("warhammer", "orque"), ("d10", "bandit"), ("grimoire", "goule")]
)
def test_a_fight_depends_on_its_seed_alone(game, stock):
    results = [fight(mirror(game, stock), seed) for seed in (*range(8), 0)]
    assert results[0] == results[-1]
    assert {result.winner for result in results} >= {"first", "second"}


def test_bots_that_use_the_odds_beat_random_ones_though_they_strike_second():
    encounter = mirror("d10", "bandit", count=3, clever=("second",))
    low, _ = summarise(fight(encounter, seed) for seed in range(16)).sides["second"].interval_95
    assert low > 0.5


def test_wilsons_interval():
    # The score interval for 81 of 263 and for 0 of 20, as Newcombe (1998) tabulates them.
    assert win_rate(81, 263).interval_95 == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert win_rate(0, 20).interval_95 == pytest.approx((0, 0.1611), abs=1e-4)


def test_histograms_count_fights():
    summary = summarise(
        [
            Result("a", 3, (("a", 0), ("b", 2)), (("folie", 1),)),
            Result("a", 3, (("a", 1), ("b", 2)), (("folie", 0),)),
            Result(None, 9, (("a", 1), ("b", 0)), (("folie", 0),)),
        ]
    )
    assert (summary.draws, summary.sides["a"].wins, summary.sides["b"].wins) == (1, 2, 0)
    assert (summary.rounds, summary.gauges) == ({3: 2, 9: 1}, {"folie": {0: 2, 1: 1}})
    assert summary.deaths == {"a": {0: 1, 1: 2}, "b": {0: 1, 2: 2}}


def test_a_players_character_keeps_its_side_with_no_player_there():
    entries = ({"stock": "ogre", "owner": "ann", "count": 3}, {"stock": "gobelin"})
    assert fight(Encounter("warhammer", entries), 0).winner == "heroes"


@pytest.mark.parametrize(
    ("encounter", "message"),
    [
        (Encounter("warhammer", ({"stock": "orque", "count": 2},)), "two sides"),
        (mirror("warhammer", "orque", clever=("heroes",)), "only: first, second"),
    ],
)
def test_an_encounter_that_cannot_be_fought_is_refused(encounter, message):
    with pytest.raises(Refusal, match=message):
        fight(encounter, 0)


def test_the_destroyed_count_among_the_deaths():
    giant = {"name": "Giant", "side": "heroes", "sheet": {"CC": 100, "F": 10}}
    golem = {"name": "Golem", "side": "foes", "sheet": {"A": 0, "M": 0, "B": 1, "traits": ["construct"]}}
    result = fight(Encounter("warhammer", (giant, golem)), 1)
    assert (result.winner, dict(result.deaths)) == ("heroes", {"heroes": 0, "foes": 1})

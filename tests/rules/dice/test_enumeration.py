from fractions import Fraction
from itertools import count

import pytest
from icepool import d

from estoc_protocol.errors import Refusal
from estoc_rules.dice import Rolling, enumerate_outcomes
from tests.rules.dice.icepool_cases import chances


def face_by_face(rule):
    """The rule as real dice play it, for every face that they could show."""
    return enumerate_outcomes(lambda dice: rule(Rolling(lambda m, n: [dice.face(m) for _ in range(n)])))


def test_a_rule_without_dice_is_certain():
    outcomes = enumerate_outcomes(lambda dice: "miss")
    assert (outcomes.chances, outcomes.cut, outcomes.depth, outcomes.runs) == ({"miss": 1}, 0, None, 1)


def test_under_takes_one_run_for_each_band():
    def attack(dice):
        face = dice.under(40, cuts=(5, 40, 0, -3, 100, 250))
        return "critical" if face <= 5 else "hit" if face <= 40 else "miss"

    outcomes = enumerate_outcomes(attack)
    assert outcomes.chances == {"critical": Fraction(1, 20), "hit": Fraction(7, 20), "miss": Fraction(3, 5)}
    assert outcomes.runs == 3


@pytest.mark.parametrize(("chance", "passes"), [(-10, False), (0, False), (100, True), (130, True)])
def test_a_chance_out_of_range_is_certain(chance, passes):
    assert enumerate_outcomes(lambda dice: dice.under(chance) <= chance).chances == {passes: 1}


@pytest.mark.parametrize("at_least", [-1, 1, 3, 4, 6])
@pytest.mark.parametrize(("pool", "rerolls"), [(-1, 0), (0, 1), (3, 0), (3, -1), (3, 1), (3, 2), (2, 5)])
def test_successes_equal_rolling_every_face(pool, rerolls, at_least):
    def rule(dice):
        return dice.successes(pool, at_least, 4, rerolls)

    assert enumerate_outcomes(rule).chances == face_by_face(rule).chances


def test_questions_give_the_odds_of_real_dice_in_fewer_runs():
    def blow(dice):
        if dice.under(9, sides=20) > 9:
            return 0
        return dice.total("2d6+1") - dice.successes(2, 4, sides=6)

    asked, rolled = enumerate_outcomes(blow), face_by_face(blow)
    assert asked.chances == rolled.chances
    assert (asked.runs, rolled.runs) == (1 + 11 * 3, 11 + 9 * 36 * 36)


@pytest.mark.parametrize("sides", [4, 6, 8, 10, 12])
@pytest.mark.parametrize("attacks", [1, 3])
def test_a_ceiling_that_adds_a_half_die_equals_icepools(sides, attacks):
    def damage(dice):
        rolled = dice.face(sides) + attacks
        return rolled + dice.face(sides // 2) if rolled >= sides else rolled

    expected = (d(sides) + attacks).map(lambda rolled: rolled + d(sides // 2) if rolled >= sides else rolled)
    assert enumerate_outcomes(damage).chances == chances(expected)


def fours_in_a_row(dice):
    fours = 0
    while dice.face(4) == 4:
        fours += 1
    return fours


def test_an_unbounded_loop_is_cut_by_weight():
    # 4^-20 is the first power of 4 under 10^-12.
    outcomes = enumerate_outcomes(fours_in_a_row)
    assert outcomes.chances == {n: Fraction(3, 4 ** (n + 1)) for n in range(20)}
    assert (outcomes.cut, outcomes.depth) == (Fraction(1, 4**20), 20)


def test_an_unbounded_loop_is_cut_by_depth():
    outcomes = enumerate_outcomes(fours_in_a_row, depth_max=3)
    assert (outcomes.cut, outcomes.depth) == (Fraction(1, 64), 3)


def test_a_loop_that_never_ends_is_all_cut():
    def for_ever(dice):
        while True:
            dice.face(1)

    outcomes = enumerate_outcomes(for_ever)
    assert (outcomes.chances, outcomes.cut) == ({}, 1)


def test_an_unlikely_run_that_repeats_no_question_is_not_cut():
    outcomes = enumerate_outcomes(lambda dice: dice.total("30d6") + dice.face(2))
    assert (outcomes.chances[182], outcomes.cut) == (Fraction(1, 2 * 6**30), 0)


def test_explosions_that_are_not_followed_count_as_cut():
    outcomes = enumerate_outcomes(lambda dice: dice.total("d2!"))
    assert outcomes.chances == {2 * n + 1: Fraction(1, 2 ** (n + 1)) for n in range(10)}
    assert (outcomes.cut, outcomes.depth) == (Fraction(1, 1024), 1)
    for text in ("2d2!", "2d2!kl1"):
        assert (
            enumerate_outcomes(lambda dice, text=text: dice.total(text)).cut == 1 - Fraction(1023, 1024) ** 2
        )


def test_too_many_runs_are_refused_before_they_are_made():
    runs = count()

    def rule(dice):
        next(runs)
        return dice.face(100) + dice.face(100)

    with pytest.raises(Refusal, match="runs_max is 9999") as refused:
        enumerate_outcomes(rule, runs_max=9999)
    assert refused.value.code == "limit"
    assert next(runs) < 9999
    assert enumerate_outcomes(rule, runs_max=10_000).runs == 10_000


def test_a_huge_pool_is_refused():
    with pytest.raises(Refusal, match="steps_max"):
        enumerate_outcomes(lambda dice: dice.successes(1000, 7, rerolls=1000))


@pytest.mark.parametrize("later", [lambda dice: dice.face(4), lambda dice: 0])
def test_a_rule_that_depends_on_more_than_the_dice_fails_loudly(later):
    runs = count()
    with pytest.raises(RuntimeError, match="same answers"):
        enumerate_outcomes(lambda dice: later(dice) if next(runs) else dice.face(6))


def _die_and_bonus(dice):
    face = dice.face(6)
    return face, dice.face(3) if face == 6 else 0


def test_a_tally_has_the_odds_of_its_dice_in_one_run_for_each_total():
    tallied = enumerate_outcomes(lambda dice: sum(dice.tally((_die_and_bonus,) * 3)))
    one_by_one = enumerate_outcomes(lambda dice: sum(sum(_die_and_bonus(dice)) for _ in range(3)))
    assert tallied.chances == one_by_one.chances
    assert tallied.runs == len(tallied.chances)

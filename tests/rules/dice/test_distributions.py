from fractions import Fraction

import pytest

from estoc_protocol.errors import Refusal
from estoc_rules.dice import Rolling, distribution, enumerate_outcomes, parse
from tests.rules.dice.icepool_cases import CASES, chances


@pytest.mark.parametrize("text", CASES)
def test_odds_equal_icepools(text):
    odds, die = distribution(text), CASES[text]()
    assert odds.chances == chances(die)
    assert odds.mean == die.mean()
    assert list(odds.chances) == sorted(odds.chances)
    if "!" not in text:
        assert (odds.cut, odds.depth) == (0, None)
        assert (min(odds.chances), max(odds.chances)) == (parse(text).minimum, parse(text).maximum)


@pytest.mark.parametrize("text", ["4d4kh2", "3d6kl2-d4", "(2d4-5)*d3/2", "d12/-d3", "0d6", "0d6!", "3d1kh2"])
def test_odds_equal_rolling_every_face(text):
    def rolled(dice):
        return Rolling(lambda sides, count: [dice.face(sides) for _ in range(count)]).total(text)

    assert distribution(text).chances == enumerate_outcomes(rolled).chances


def test_an_exploding_die_says_where_it_was_cut():
    odds = distribution("d2!", depth=2)
    assert odds.chances == {1: Fraction(1, 2), 3: Fraction(1, 4), 5: Fraction(1, 8), 6: Fraction(1, 8)}
    assert (odds.cut, odds.depth) == (Fraction(1, 8), 2)


def test_the_cut_counts_every_exploding_die():
    assert distribution("2d4!+d6+d2!", depth=1).cut == 1 - Fraction(15, 16) ** 2 * Fraction(3, 4)


def test_nothing_is_cut_at_the_depth_where_real_dice_stop():
    odds = distribution("d6!", depth=100)
    assert (odds.cut, odds.depth, max(odds.chances)) == (0, None, 606)


@pytest.mark.parametrize(
    ("text", "options", "limit"),
    [
        ("1000d100", {}, "steps_max"),
        ("d10000*d10000", {}, "steps_max"),
        ("1000d20kh500", {}, "steps_max"),
        ("500d6!", {}, "steps_max"),
        ("3d6", {"steps_max": 10}, "steps_max"),
        ("d1400*d1400", {}, "totals_max"),
        ("1000d6!kh1", {}, "digits_max"),
        ("d6!", {"depth": 101}, "explosions_max"),
    ],
)
def test_a_costly_question_is_refused_by_a_named_limit(text, options, limit):
    with pytest.raises(Refusal, match=limit) as refused:
        distribution(text, **options)
    assert refused.value.code == "limit"

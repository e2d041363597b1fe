from fractions import Fraction

from estoc_rules.odds import odds
from estoc_rules.table.secrets import GM
from tests.rules.warhammer.arena import Arena, cast, foe, hero, wizard


def row(arena, command):
    (only,) = odds(arena.engine, arena.state, GM, {"who": "w", **command}, runs_max=5000)
    return only


def test_a_slow_spell_with_many_dice_has_exact_odds_in_few_runs():
    arena = Arena(w=wizard("glace"), b=foe(E=0, I=0))
    arena.lay("b", "blinded")
    # A d6 is worth 3.5, and 2 more one time in 6. The bracket is resisted 5 times in 100.
    die = Fraction(7, 2) + Fraction(2, 6)
    assert (
        Fraction(row(arena, cast("trait_de_glace", "b")).mean_wounds)
        == 4 + 3 * die + Fraction(95, 100) * 2 * die
    )


def test_the_odds_of_a_shot():
    arena = Arena(w=hero(missile="arc"), b=foe())
    assert row(arena, {"type": "shoot", "target": "b", "distance": 30}).success == "2/5"

from fractions import Fraction

from estoc_rules.odds import odds
from estoc_rules.table.core.secrets import GM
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


def test_the_risk_of_folie_is_not_the_chance_that_a_black_spell_works():
    arena = Arena(w=wizard("noir"), b=foe(FM=25))
    freeze = cast("maitrise_des_vents", "b", carried="cristallisation", locations=["right_arm"])
    assert row(arena, freeze).success == "3/4"


def test_animation_always_works():
    arena = Arena(w=wizard("amethyste"), b=foe(), corpse=foe(out="dead"))
    assert row(arena, cast("animation", "corpse")).success == "1/1"

import pytest

from tests.rules.warhammer.arena import BODY, MISS, Arena, cast, duel, melee, wizard

SANE = 20


def winds(carried, target=None, **more):
    return cast("maitrise_des_vents", target, carried=carried, **more)


def test_maitrise_des_vents():
    arena = duel("noir")
    arena.round(SANE, MISS, BODY, 4, w=winds("boule_de_feu", "b", quadruple="damage"))
    assert (arena.damage(), arena.spent(), arena["w"].gauges["folie"]) == ([4 * 12], 5 + 5, 0)
    assert "W starts casting Fireball (10 PM, TI 90)." in arena.narration()


def test_the_range_may_be_multiplied_instead():
    arena = duel("noir", w={"at": (0, 0)}, at=(240, 0))
    assert "past the spell's 60 m" in arena.refusal({"who": "w", **winds("boule_de_feu", "b")}).message
    arena.round(SANE, MISS, BODY, 4, w=winds("boule_de_feu", "b", quadruple="range"))
    assert arena.damage() == [12]


def test_or_the_duration_or_the_area():
    arena = duel("noir", w={"at": (0, 0)}, at=(190, 0), CC=50)
    arena.round(SANE, w=winds("aura_de_feu", quadruple="duration"))
    assert arena.rounds_left("w") == 4 * 4 * 6 - 1
    arena.round(SANE, 1, 1, 1, 1, w=winds("brume_grise", quadruple="size"))
    assert arena.stat("b", "CC") == 10


def test_or_the_penalty_to_fm():
    arena = Arena({"instant_spells": True}, w=wizard("noir"), b=wizard("jade", side="foes", I=60, B=100))
    fireball = winds("boule_de_feu", "b", amount=5, quadruple="will")
    arena.round(SANE, MISS, BODY, 4, 20, b=cast("drain_de_la_terre"), w=fireball)
    assert arena.scores("stay_focused") == [60 - 4 * 5]


def test_only_black_magic_multiplies():
    refusal = duel("flamboyant").refusal({"who": "w", **cast("boule_de_feu", "b", quadruple="damage")})
    assert refusal.path == "quadruple"


def test_a_failed_test_gives_a_point_of_folie():
    arena = duel("noir")
    arena.round(61, w=winds("aura_de_feu"))
    assert arena["w"].gauges["folie"] == 1


def test_a_critical_failure_gives_1d4_points_and_a_mutation_in_1d4_days():
    arena = duel("noir")
    arena.round(99, 3, 2, w=winds("aura_de_feu"))
    arena.send({"type": "end_fight"})
    arena.send({"type": "rest"}, dice=())
    assert (arena["w"].gauges["folie"], arena["w"].sheet.mutations) == (3, ())
    arena.send({"type": "rest"}, dice=[1])
    assert arena["w"].sheet.mutations == ("horns",)


def test_the_gm_may_call_off_a_coming_mutation():
    arena = duel("noir")
    arena.round(99, 3, 2, w=winds("aura_de_feu"))
    arena.send({"type": "end_effect", "effect": arena["w"].effects[0].id}, dice=())
    assert ([e.name for e in arena["w"].effects], arena["w"].sheet.mutations) == (["aura_de_feu"], ())


@pytest.mark.parametrize(
    ("spell", "trait", "dice", "damage"),
    [
        ("marteau_dore", "damage", [2], (2 + 8 + 1 + 3) * 4),
        ("marteau_dore", "range", [2], 2 + 8 + 1 + 3),
        ("faux_d_amethyste", "damage", [2], (2 + 11 + 1 + 3) * 4),
        ("lame_ecarlate", "damage", [2, 5], 2 + 1 + 3 + 5 * 4),
        ("lame_ecarlate", "damage", [2, 6, 2], 2 + 1 + 3 + (6 + 2) * 4),
        ("lame_animee", "damage", [2], 2 + 1 + 3 + 4 * 4),
    ],
)
def test_the_damage_of_a_carried_enchantment_is_multiplied(spell, trait, dice, damage):
    arena = duel("noir")
    arena.round(SANE, w=winds(spell, "w", quadruple=trait))
    arena.round(20, *dice, w=melee("b"))
    assert arena.damage() == [damage]


def test_so_is_that_of_an_aura():
    arena = duel("noir", CC=50)
    arena.round(SANE, w=winds("aura_de_feu", quadruple="damage"))
    arena.round(20, 1, BODY, *[1] * 8, b=melee("w"))
    assert arena.struck()[1].terms == (("die", 8), ("noir", 3 * 8))

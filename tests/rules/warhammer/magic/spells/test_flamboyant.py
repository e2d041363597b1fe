import pytest

from tests.rules.warhammer.arena import BODY, MISS, cast, duel, foe, melee, wizard


def test_boule_de_feu():
    arena = duel("flamboyant", 2)
    arena.round(MISS, BODY, 4, w=cast("boule_de_feu", "b"))
    assert (arena.lost("b"), arena.spent()) == (4 + 8 - 3, 5)


def test_boule_de_feu_reinforced_on_a_flammable_target_who_dodges():
    arena = duel("flamboyant", 2, traits=["flammable"], E=10)
    arena.round(30, BODY, 4, 2, 3, w=cast("boule_de_feu", "b", amount=10))
    assert (arena.damage(), arena.spent()) == ([(4 + 8 + 10 + 2 + 3) // 2], 15)


@pytest.mark.parametrize(("level", "most"), [(2, 10), (3, 15), (4, 20)])
def test_boule_de_feu_takes_so_much_reinforcement(level, most):
    refusal = duel("flamboyant", level).refusal({"who": "w", **cast("boule_de_feu", "b", amount=most + 1)})
    assert f"from 0 to {most}" in refusal.message


def test_fire_rolls_again_without_limit():
    arena = duel("flamboyant")
    arena.round(MISS, BODY, 10, 5, 5, 2, w=cast("boule_de_feu", "b"))
    assert arena.damage() == [10 + 8 + 5 + 5 + 2]


def test_five_wounds_of_fire_set_the_flammable_alight_until_put_out():
    arena = duel("flamboyant", traits=["flammable"])
    arena.round(MISS, BODY, 1, 1, 1, 2, 3, w=cast("boule_de_feu", "b"))
    assert arena.lost("b") == (1 + 8 + 2 - 3) + (2 + 3)
    arena.round(b={"type": "douse", "target": "b"})
    assert "burning" not in arena.states_of("b")


def test_aura_de_feu():
    arena = duel("flamboyant", 3, others={"rival": wizard("flamboyant", side="foes", I=10)})
    thorns = [1, 2, 3, 1, 2, 3]
    arena.round(20, 4, BODY, *thorns, w=cast("aura_de_feu"), b=melee("w"), rival=cast("boule_de_feu", "w"))
    assert (arena.lost("w"), arena.lost("b")) == (4 + 1 + 3 - 3 - 3, 12 - 3)
    assert (arena.spent(), arena.rounds_left("w")) == (8, 3 * 6 - 1)
    assert {"immune_fire", "immune_water"} <= arena.states_of("w")


def test_fleche_de_feu():
    arena = duel("flamboyant", 2, traits=["flammable"], E=20)
    arena.round(1, 1, 2, *[BODY, 3, 2, 4] * 4, w=cast("fleche_de_feu", "b", amount=1))
    assert (arena.damage(), arena.spent()) == ([3 + 5 + 2 + 4] * 4, 8)


def test_lame_ecarlate():
    arena = duel("flamboyant", 2, traits=["flammable", "fears_fire"], E=20)
    arena.round(20, w=cast("lame_ecarlate", "w", amount=2))
    assert (arena.scores("fear"), arena.spent(), arena.rounds_left("w")) == ([29], 8, 11)
    arena.round(20, 2, 3, 4, w=melee("b"))
    assert arena.damage() == [2 + 3 + 4 + 1 + 3]


def test_cercle_de_feu():
    others = {"near": foe(at=(24.5, 0)), "straw": foe(at=(20, 3.5), traits=["flammable"], E=20)}
    arena = duel("flamboyant", 3, w={"at": (0, 0)}, others=others, at=(20, 0))
    arena.round(1, 2, 3, BODY, 2, 3, BODY, 1, 1, w=cast("cercle_de_feu", "b", amount=8))
    assert (arena.lost("b"), arena.lost("near"), arena.spent(), arena.rounds_left()) == (0, 2 + 3 - 3, 25, 5)
    assert "burning" in arena.states_of("straw")
    assert "barrier" in arena.refusal({"who": "b", **melee("near")}).message
    arena.send({"type": "remove", "who": "near"})
    arena.round(BODY, 1, 2, 3, 4, 1, 1, straw={"type": "move", "to": {"x": 2000, "y": 1000}})
    assert arena.damage()[0] == 1 + 2 + 3 + 6 + 4


@pytest.mark.parametrize(
    ("traits", "dodge", "lost"), [([], MISS, 7), ([], 30, 2), (["immune_fire"], MISS, 2)]
)
def test_trait_de_feu(traits, dodge, lost):
    arena = duel("flamboyant", 3, armour=["cuir_souple"], magic_armour=4, traits=traits)
    arena.round(dodge, 1, 2, 3, w=cast("trait_de_feu", "b"))
    assert (arena.lost("b"), arena.spent()) == (lost, 6)


def test_epees_flamboyantes():
    arena = duel("flamboyant", 3, w={"I": 20}, A=2, I=10)
    arena.round(2, w=cast("epees_flamboyantes", amount=1))
    sword, *others = arena.game.roster[2:]
    assert (len(others), arena.spent(), arena.rounds_left(sword)) == (2, 8, 3 * 6 - 1)
    assert [arena.stat(sword, name) for name in ("M", "CC", "F", "E", "B", "I", "A")] == [
        5,
        60,
        5,
        5,
        15,
        72,
        2,
    ]
    arena.round(20, 2, 3, 20, b=melee(sword), **{sword: melee("b", defensive=0)})
    assert (arena.scores("parry"), arena.damage(), arena.lost(sword)) == ([], [2 + 3 + 7 + 1], 0)
    arena.idle(16)
    assert arena.game.roster == ("w", "b")


def sun():
    others = {"near": foe(at=(55, 0), fate=1), "far": foe(at=(61, 0)), "safe": foe(at=(70, 0))}
    arena = duel("flamboyant", w={"at": (0, 0), "owner": "ann"}, others=others, at=(50, 0))
    arena.round(w=cast("deflagration_fatale", "b"))
    return arena


def test_deflagration_fatale():
    arena = sun()
    arena.answer("ann", choice="no", dice=())
    assert [arena[who].out for who in ("b", "near", "far")] == ["destroyed", "unconscious", None]
    assert (arena.spent(), arena["near"].gauges["fate"]) == (10, 0)


def test_deflagration_fatale_grows_each_round_and_falls_on_a_failed_test():
    arena = sun()
    arena.answer("ann", choice="yes", dice=())
    arena.round(50, w={"type": "keep_casting"})
    assert (arena.scores("stay_focused"), arena["b"].out) == ([50], None)
    arena.round(41, w={"type": "keep_casting"})
    assert (arena.scores("stay_focused"), arena.spent()) == ([40], 30)
    assert [arena[who].out for who in ("far", "safe")] == ["destroyed", None]


def test_feu_au_metre():
    others = {"behind": foe(at=(30, 1)), "aside": foe(at=(10, 2))}
    arena = duel("flamboyant", w={"at": (0, 0)}, others=others, at=(10, 0))
    arena.round(30, BODY, 3, 3, 2, MISS, BODY, 3, 3, 2, w=cast("feu_au_metre", "b", amount=3))
    assert (arena.damage(), arena.spent(), arena.lost("aside")) == ([4, 8], 3, 0)


def test_feu_au_metre_cannot_be_dodged_from_4_m_and_lights_what_burns():
    arena = duel("flamboyant", traits=["flammable"], E=20)
    arena.round(BODY, *[1] * 4, *[2] * 4, 1, 1, w=cast("feu_au_metre", "b", amount=4))
    assert (arena.damage()[0], "burning" in arena.states_of("b")) == (12, True)


def test_a_flyer_clears_the_flames_of_a_cercle_de_feu():
    arena = duel("flamboyant", 3)
    arena.lay("b", "flying")
    arena.round(1, 2, 3, w=cast("cercle_de_feu", "b", amount=2))
    arena.round(b={"type": "move"})
    assert (arena.lost("b"), len(arena["b"].effects)) == (0, 1)


@pytest.mark.parametrize(("college", "blade"), [("gris", "lame_animee"), ("celeste", "lame_electrique")])
def test_an_enchanted_blade_parries_and_harms_a_flaming_sword(college, blade):
    arena = duel(college, 2, w={"A": 2}, weapon="epee_de_feu", traits=["only_magic_harms"])
    arena.round(w=cast(blade, "w"))
    edge = [1] * (blade == "lame_electrique")
    arena.round(20, 2, *edge, 20, 20, w=melee("b"), b=melee("w"))
    assert (arena.lost("b") > 0, len(arena.scores("parry")), arena.lost("w")) == (True, 1, 0)

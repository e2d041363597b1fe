import pytest

from tests.rules.warhammer.arena import BODY, MISS, cast, duel, foe, melee


def test_boule_de_neige():
    arena = duel("glace", 2, others={"c": foe()}, E=5)
    arena.round(MISS, 30, BODY, 4, 30, 11, BODY, 4, 1, 1, w=cast("boule_de_neige", targets=["b", "c"]))
    assert arena.scores("resist_cold") == [50 - 20, 30 - 20]
    assert (arena.damage(), arena.spent()) == ([4 + 8, (4 + 8 + 2) // 2], 10)
    assert "from 1 to 2" in arena.refusal({"who": "w", **cast("boule_de_neige", "b", amount=3)}).message


def test_cold_has_one_half_die_only():
    arena = duel("glace", 2, E=9)
    arena.round(MISS, 30, BODY, 10, 5, w=cast("boule_de_neige", "b"))
    assert arena.damage() == [10 + 8 + 5]


def test_peau_de_glace():
    arena = duel("glace", 2)
    arena.round(w=cast("peau_de_glace", amount=2))
    arena.answer(text="", dice=())
    assert (arena.spent(), arena.rounds_left("w")) == (12, 11)


def test_lame_de_glace():
    arena = duel("glace", 2, w={"A": 2})
    arena.round(w=cast("lame_de_glace", "w"))
    arena.lay("w", "disarmed")
    arena.round(20, MISS, 2, 3, 4, 20, 20, w=melee("b"), b=melee("w"))
    assert (arena.damage(), arena.spent()) == ([2 + 3 + 4 + 1 + 3], 4)
    assert arena.scores("parry") == [50 + 10 + 10 - 10]


@pytest.mark.parametrize(("level", "toughness", "widest"), [(3, 15, 32), (4, 18, 48)])
def test_enceinte_de_glace(level, toughness, widest):
    arena = duel("glace", level, F=30)
    too_wide = cast("enceinte_de_glace", "b", amount=widest + 1)
    assert f"to {widest}" in arena.refusal({"who": "w", **too_wide}).message
    arena.round(1, 2, 3, w=too_wide | {"amount": widest})
    wall = arena.game.roster[-1]
    assert (arena.stat(wall, "B"), arena.stat(wall, "E"), arena.spent(), arena.rounds_left()) == (
        30,
        toughness,
        25,
        5,
    )
    assert "barrier" in arena.refusal({"who": "b", **melee("w")}).message
    assert "walled in" in arena.refusal({"who": "b", "type": "flee"}).message
    arena.round(BODY, 1, b=melee(wall))
    assert (arena.game.roster, arena.game.zones, arena["b"].effects) == (("w", "b"), (), ())


@pytest.mark.parametrize(("traits", "lost"), [([], 12 - 3), (["immune_cold"], 6 - 3)])
def test_trait_de_glace(traits, lost):
    arena = duel("glace", 3, armour=["cuir_souple"], magic_armour=4, traits=traits)
    arena.round(MISS, MISS, 1, 2, 3, 1, 1, w=cast("trait_de_glace", "b"))
    assert (arena.lost("b"), arena.spent()) == (lost, 6)


def test_cristallisation():
    arena = duel("glace", 3)
    arena.round(2, MISS, 20, w=cast("cristallisation", "b", locations=["right_arm", "left_leg"]))
    assert (arena.states_of("b"), arena.spent(), arena.rounds_left("b")) == ({"useless_right_arm"}, 16, 11)


def test_blizzard():
    arena = duel("glace", E=9)
    arena.round(1, 2, MISS, MISS, BODY, 1, 1, 1, 2, w=cast("blizzard", "b"), b=melee("w"))
    assert (arena.scores("attack"), arena.damage(), arena.stat("b", "M")) == ([33 - 30 + 10], [5], 2)
    arena.round(MISS, BODY, 1, 1, 1, 1, 2, 2)
    assert (arena.damage(), arena.spent(), "blinded" in arena.states_of("b")) == ([8], 20, True)
    arena.round(MISS, b={"type": "move"})
    assert arena["b"].effects == ()


def test_cocon_de_glace():
    arena = duel("glace", w={"owner": "ann"}, B=11)
    arena.round(w=cast("cocon_de_glace", "b"))
    arena.answer(text="", dice=())
    arena.send({"type": "end_fight"})
    arena.send({"type": "pass_time", "rounds": 1_000_000})
    dismissal = {"type": "dismiss", "effect": arena["b"].effects[0].id}
    assert (arena.spent(), arena.refusal(dismissal, "bob").code) == (22, "not_found")
    arena.send(dismissal, "ann")
    assert arena["b"].effects == ()

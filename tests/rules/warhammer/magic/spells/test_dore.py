import pytest

from tests.rules.warhammer.arena import BODY, MISS, cast, duel, foe, hero, melee

ARM = 20


@pytest.mark.parametrize(("traits", "damage"), [([], 7), (["chaotic"], 14), (["undead"], 14)])
def test_fleche_d_or(traits, damage):
    arena = duel("dore", 2, traits=traits)
    arena.round(w=cast("fleche_d_or", "b"))
    arena.answer(text="1d10+3", dice=[BODY, 4])
    assert (arena.damage(), arena.spent()) == ([damage], 5)


@pytest.mark.parametrize(("dice", "lost"), [([40, 20], 0), ([40, 21, 2], 2), ([41, 2], 2)])
def test_projectile_renvoye(dice, lost):
    arena = duel("dore", 2, missile="arc", FM=50, I=40)
    arena.round(20, *dice, w=cast("projectile_renvoye"), b={"type": "shoot", "target": "w"})
    assert (arena.scores("resist_magic"), arena.lost("b"), arena.lost("w"), arena.spent()) == (
        [40],
        lost,
        0,
        5,
    )


def test_transformation_en_or():
    arena = duel("dore", 2, others={"bones": foe(traits=["undead"], F=6)})
    arena.round(2, 3, MISS, ARM, MISS, 85, w=cast("transformation_en_or", targets=["b", "bones"]))
    assert (arena.states_of("b"), arena.rounds_left("b"), arena.spent()) == ({"useless_right_arm"}, 4, 16)
    arena.round(20, 2, bones=melee("w"))
    assert arena.damage() == [2 + 1 + 6 - 2 * 2]


@pytest.mark.parametrize(("traits", "times"), [([], 1), (["chaotic"], 2)])
def test_marteau_dore(traits, times):
    arena = duel("dore", 2, traits=traits)
    arena.round(w=cast("marteau_dore"))
    arena.round(20, 4, 20, 20, w=melee("b"), b=melee("w"))
    assert (arena.scores("attack")[0], arena.scores("parry")) == (50 + 20 + 10, [50 + 20 + 20 - 10])
    assert (arena.damage(), arena.stat("w", "A"), arena.spent()) == ([(4 + 4 + 1 + 3) * times], 3, 6)


def test_pont_d_or():
    arena = duel("dore", 2)
    assert (
        "past the spell's 24 m"
        in arena.refusal({"who": "w", **cast("pont_d_or", point={"x": 0, "y": 0}, distance=25)}).message
    )
    arena.round(3, w=cast("pont_d_or", amount=10))
    assert (arena.spent(), arena.rounds_left()) == (10, 17)


def test_eblouissement():
    bones = foe(CC=70, traits=["undead", "fearless"], at=(1, 1))
    others = {"bones": bones, "far": foe(at=(19, 0))}
    arena = duel("dore", 3, w={"at": (0, 0)}, others=others, at=(1, 0), CC=70, CT=70)
    arena.round(20, MISS, w=cast("eblouissement"))
    assert [arena.stat(*of) for of in (("b", "CC"), ("b", "CT"), ("bones", "CC"), ("far", "CC"))] == [
        40,
        40,
        10,
        33,
    ]
    assert ("afraid" in arena.states_of("bones"), arena.spent()) == (True, 8)
    arena.round(20, 2, 20, w={"type": "keep_casting"}, b=melee("w"))
    assert arena.damage() == [2 + 1 + 3 - 3]


def test_eblouissement_terrifies_at_level_4_until_it_is_let_go():
    arena = duel("dore")
    arena.round(MISS, 2, w=cast("eblouissement"))
    assert ("terrified" in arena.states_of("b"), arena["b"].gauges["folie"]) == (True, 2)
    arena.round()
    assert arena["b"].effects == ()


def test_aura_de_victoire():
    arena = duel("dore", 3, others={"ally": hero(I=40)})
    arena.lay("ally", "afraid")
    arena.round(w=cast("aura_de_victoire"))
    arena.send({"who": "ally", **melee("b")}, dice=[20, 2])
    assert (arena.scores("attack"), arena.damage(), arena.stat("ally", "CT")) == ([90], [2 + 1 + 3 + 3], 80)
    assert (arena.stat("b", "CC"), arena.spent()) == (33, 8)


def test_sphere_d_or():
    arena = duel("dore", 3)
    arena.round(1, 2, 3, w=cast("sphere_d_or"))
    arena.answer(text="", dice=())
    assert (arena.spent(), arena.rounds_left("w"), arena["b"].effects) == (20, 35, ())


@pytest.mark.parametrize(("how", "zones"), [("dead", 0), ("unconscious", 1)])
def test_gold_spells_end_when_their_caster_dies(how, zones):
    arena = duel("dore", others={"ally": hero()})
    arena.round(3, w=cast("pont_d_or"))
    arena.send({"type": "set_out", "who": "w", "how": how})
    assert len(arena.game.zones) == zones


def test_other_spells_outlive_their_caster():
    arena = duel("gris", others={"ally": hero()})
    arena.round(w=cast("lame_animee", "ally"))
    arena.send({"type": "set_out", "who": "w", "how": "dead"})
    assert arena.stat("ally", "A") == 5


def test_the_unholy_cannot_cast_gold_spells():
    arena = duel("noir", w={"traits": ["chaotic"]})
    refusal = arena.refusal({"who": "w", **cast("maitrise_des_vents", carried="marteau_dore")})
    assert "cannot cast a gold spell" in refusal.message

import pytest

from tests.rules.warhammer.arena import BODY, MISS, cast, duel, foe, hero, melee

WOODEN = {"weapon": "baton"}


def test_boule_de_foudre():
    arena = duel("celeste", 2, others={"c": foe(), "d": foe()}, **WOODEN)
    assert (
        "at most 2" in arena.refusal({"who": "w", **cast("boule_de_foudre", targets=["b", "c", "d"])}).message
    )
    dice = (30, BODY, 5, BODY, 5, 20, MISS)
    arena.round(*dice, w=cast("boule_de_foudre", targets=["b", "c"]), b=melee("w"), c=melee("w"))
    assert (arena.damage(), arena.scores("attack"), arena.spent()) == ([12 // 2, 12], [], 5)
    assert (arena.states_of("b"), arena.states_of("c")) == (set(), {"inert"})


def test_lightning_is_fire_and_adds_its_bracket_on_the_flammable():
    arena = duel("celeste", 2, traits=["flammable"], E=30)
    arena.round(BODY, 10, 5, 1, 2, 20, w=cast("boule_de_foudre", "b"))
    assert arena.damage() == [10 + 5 + 1 + 7 + 2]


@pytest.mark.parametrize(
    ("dice", "lost", "states"), [([20, 2], 3, set()), ([MISS], 0, set()), ([99, 3], 0, {"inert"})]
)
def test_aura_d_electricite(dice, lost, states):
    arena = duel("celeste", 2)
    arena.round(20, BODY, 1, 2, 3, 1, *dice, w=cast("aura_d_electricite"), b=melee("w"))
    assert (arena.lost("b"), arena.lost("w"), arena.states_of("b") - {"engaged"}) == (7 - 3, lost, states)
    assert (arena.spent(), "immune_lightning" in arena.states_of("w")) == (6, True)


def test_vol():
    arena = duel("celeste", 3, others={"ally": hero()})
    arena.round(w=cast("vol", "ally"))
    assert (arena.spent(), arena.rounds_left("ally")) == (5, 3 * 360 - 1)
    assert "flying" in arena.refusal({"who": "b", **melee("ally")}).message
    arena.round(20, w=cast("vol", "b"))
    assert arena["b"].effects == ()


@pytest.mark.parametrize(("level", "bonus"), [(2, 10), (3, 20), (4, 30)])
def test_lame_electrique(level, bonus):
    arena = duel("celeste", level)
    arena.round(w=cast("lame_electrique", "w"))
    arena.round(20, 2, 3, w=melee("b"))
    assert (arena.scores("attack"), arena.damage(), arena.spent()) == ([60 + bonus], [2 + 3 + 1 + 3], 4)


def test_chaine_d_eclairs():
    others = {"c": foe(at=(90, 0), traits=["flammable"], E=20), "d": foe(at=(136, 0))}
    arena = duel("celeste", 3, w={"at": (0, 0)}, others=others, at=(45, 0), **WOODEN)
    refusal = arena.refusal({"who": "w", **cast("chaine_d_eclairs", targets=["b", "c", "d"])})
    assert "46 m away, past the spell's 45 m" in refusal.message
    arena.round(30, BODY, 1, 2, 3, BODY, 1, 2, 3, 2, 2, w=cast("chaine_d_eclairs", targets=["b", "c"]))
    assert (arena.damage(), arena.spent()) == ([10 // 2, 14], 16)


def test_orage():
    arena = duel("celeste", others={"lucky": foe(**WOODEN), "unlucky": foe(**WOODEN)})
    bolt = (BODY, 1, 2, 3, 4)
    arena.round(1, 1, *bolt, 26, 25, *bolt, w=cast("orage", targets=["b", "lucky", "unlucky"]))
    assert ([arena.lost(who) for who in ("b", "lucky", "unlucky")], arena.spent()) == ([11, 0, 11], 20)


def test_foudroiement():
    """The worked example."""
    arena = duel("celeste", E=5, armour=["cuir_souple"])
    arena.round(5, 5, 5, 5, 5, 6, w=cast("foudroiement", "b"))
    assert (arena.damage(), arena.lost("b"), arena.spent()) == ([37], 32, 20)


def test_foudroiement_on_the_flammable_with_magic_armour():
    arena = duel("celeste", E=5, magic_armour=2, traits=["flammable"])
    arena.round(5, 5, 5, 5, 1, 1, 2, 1, 1, 1, 1, 1, w=cast("foudroiement", "b"))
    assert arena.struck()[0].wounds == 30 + 3 - 5 - 2


def test_boule_de_foudre_does_not_numb_one_who_is_immune_to_lightning():
    arena = duel("celeste", 2, traits=["immune_lightning"])
    arena.round(MISS, w=cast("boule_de_foudre", "b"), b=melee("w"))
    assert (arena.lost("b"), arena.scores("resist_magic"), arena.scores("attack")) == (0, [], [43])


@pytest.mark.parametrize(("missile", "dodge"), [("pistolet", []), ("javelot", []), ("arc", [20])])
def test_a_metal_missile_weapon_leaves_no_dodge(missile, dodge):
    arena = duel("celeste", weapon="mains_nues", missile=missile)
    arena.round(*dodge, BODY, 3, 10, w=cast("boule_de_foudre", "b"))
    assert arena.damage() == [(3 + 7) // (2 if dodge else 1)]

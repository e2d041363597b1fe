import pytest

from tests.rules.warhammer.arena import MISS, Arena, cast, duel, foe, melee, wizard

ARM = 20


def test_drain_vital():
    arena = duel("jade", 2)
    arena.round(w=cast("drain_vital", "b", amount=2))
    arena.answer(text="He withers.", dice=())
    assert (arena.spent(), "Life Drain, cast by W: He withers." in arena.narration()) == (16, True)


@pytest.mark.parametrize(
    ("level", "pm", "figures"), [(3, 4, [2, 5, 6, 6, 25, 60]), (4, 6, [1, 10, 12, 12, 12, 120])]
)
def test_chair_de_pierre(level, pm, figures):
    arena = duel("jade", level)
    arena.round(w=cast("chair_de_pierre", "w"))
    assert [arena.stat("w", name) for name in ("M", "PA", "F", "E", "I", "B")] == figures
    assert (arena["w"].gauges["wounds"], arena.spent()) == (figures[-1], 2 * pm)
    arena.round(20, 3, w=melee("b"))
    assert arena.damage() == [3 + 2 + 1 + figures[2]]


def test_chair_de_pierre_breaks_weapons_and_comes_off_cleanly():
    arena = duel("jade", 3, w={"orders": {"upkeep": "no"}}, F=14)
    arena.round(20, 2, 34, w=cast("chair_de_pierre", "w"), b=melee("w"))
    assert (arena.scores("weapon_breaks"), "disarmed" in arena.states_of("b")) == ([2 * 17], True)
    assert (arena["w"].effects, arena["w"].gauges["wounds"], arena.stat("w", "E")) == ((), (60 - 6) // 3, 3)


def test_drain_de_la_terre():
    arena = duel("jade", 3)
    arena.round(w=cast("drain_de_la_terre"))
    arena.round(2, w={"type": "keep_casting"})
    assert arena.spent() == 5 - 2
    arena.round(6, w={"type": "keep_casting"})
    assert arena.spent() == 0


@pytest.mark.parametrize(("will", "states"), [(MISS, {"useless_right_arm"}), (20, set())])
def test_oeil_vert(will, states):
    arena = duel("jade", 3, armour=["cuir_souple"], magic_armour=2)
    arena.round(ARM, 4, 35, will, w=cast("oeil_vert", "b"))
    assert (arena.lost("b"), arena.scores("turns_to_jade"), arena.spent()) == (7, [35], 9)
    assert arena.states_of("b") == states


def test_oeil_vert_shatters_an_object():
    arena = duel("jade", 3, others={"door": foe(traits=["object"], E=6)})
    arena.round(5, 5, 5, 45, w=cast("oeil_vert", "door"))
    assert (arena.scores("shatters"), arena["door"].out) == ([(15 - 6) * 5], "destroyed")


@pytest.mark.parametrize(
    ("ending", "dice"), [({"type": "rest"}, []), ({"type": "tend", "who": "w", "target": "w"}, [MISS])]
)
def test_drain_de_la_terre_works_between_fights_until_something_else_is_done(ending, dice):
    arena = Arena(start=None, w=wizard("jade", owner="ann", skills=["soins"], gauges={"pm": 10}))
    arena.send({"who": "w", **cast("drain_de_la_terre")}, "ann", dice=())
    arena.send({"who": "w", "type": "keep_casting"}, "ann", dice=[6])
    assert arena["w"].gauges["pm"] == 10 - 5 + 6
    arena.send(ending, dice=dice)
    assert "no spell" in arena.refusal({"who": "w", "type": "keep_casting"}, "ann").message


def test_a_long_sum_from_the_gm_is_told_and_not_dealt():
    arena = duel("jade", 2)
    arena.round(w=cast("drain_vital", "b"))
    arena.answer(text="1" + "+1" * 40, dice=())
    assert arena.lost("b") == 0

from estoc_rules.table.fight import rolls
from tests.rules.warhammer.arena import Arena, foe, hero, melee


def heard(arena, seat):
    return [declaration.who for declaration in arena.view(seat).declarations]


def trio(options=None):
    return Arena(options, quick=hero(I=50, owner="ann"), slow=hero(I=30, owner="bob"), b=foe(I=30))


def test_a_declaration_is_shown_at_once_to_those_of_higher_i():
    arena = trio()
    arena.send({"who": "b", **melee("slow")})
    assert (heard(arena, "ann"), heard(arena, "bob")) == (["b"], [])
    assert "final" in arena.refusal({"who": "b", **melee("quick")}).message


def test_sealed_declarations_are_shown_to_no_one():
    arena = trio({"sealed_declarations": True})
    arena.send({"who": "b", **melee("slow")})
    assert heard(arena, "ann") == []


def test_the_order_goes_by_weapon_then_profile_then_entry():
    arena = Arena(
        heavy=hero(I=50, weapon="batarde"),
        first=hero(I=30, weapon="dague"),
        second=foe(I=30, weapon="dague"),
        deft=foe(I=25, weapon="rapiere"),
    )
    arena.round(
        90, 90, 90, 90, heavy=melee("deft"), first=melee("deft"), second=melee("first"), deft=melee("first")
    )
    assert [test.who for test in arena.last(rolls.Tested)] == ["deft", "heavy", "first", "second"]


def test_a_spear_is_quick_in_the_first_round_only():
    arena = Arena(a=hero(I=25, weapon="lance"), b=foe(I=30))
    for order in (["a", "b"], ["b", "a"]):
        arena.round(90, 90, a=melee("b"), b=melee("a"))
        assert [test.who for test in arena.last(rolls.Tested)] == order


def test_one_who_is_down_does_nothing_and_one_whose_target_is_down_picks_another():
    arena = Arena(a=hero(F=20), late=hero(I=40, owner="ann"), b=foe(B=1), c=foe(), d=foe())
    arena.round(20, 1, a=melee("b"), late=melee("b"), b=melee("a"))
    arena.answer("ann", choice="d", dice=[90])
    assert [(test.who, test.target) for test in arena.last(rolls.Tested)] == [("late", "d")]


def test_a_declaration_defaults_to_last_rounds():
    arena = Arena(a=hero(A=3), b=foe(A=0))
    arena.round(90, a=melee("b", 3))
    arena.send({"type": "confirm"}, dice=[90])
    assert arena.scores("attack") == [80]


def test_the_gm_calls_for_a_test_outside_a_fight():
    arena = Arena(start=None, a=hero(F=4), b=hero(F=2))
    arena.send({"type": "call_test", "members": ["a", "b"], "stat": "F", "modifier": 10}, dice=[50, 31])
    assert [(test.score, test.success) for test in arena.last(rolls.Tested)] == [(50, True), (30, False)]

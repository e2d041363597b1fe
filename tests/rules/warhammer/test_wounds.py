import pytest

from tests.rules.warhammer.arena import Arena, foe, hero, melee


def struck_for(wounds, *dice, **victim):
    """A victim with 3 wounds left loses that many."""
    arena = Arena(a=hero(F=wounds + 1), b=foe(B=3, **victim), other=foe())
    arena.round(20, 1, *dice, a=melee("b"))
    return arena


def test_exactly_zero_is_no_critical_wound():
    victim = struck_for(3)["b"]
    assert (victim.gauges, victim.out) == ({"wounds": 0, "folie": 0}, None)


@pytest.mark.parametrize(("value", "deadly"), [(1, 51), (2, 41), (3, 31), (4, 21), (5, 10)])
def test_sudden_death(value, deadly):
    assert struck_for(3 + value, deadly)["b"].out == "dead"
    survivor = struck_for(3 + value, deadly - 1)["b"]
    assert (survivor.out, survivor.gauges) == ("unconscious", {"wounds": 0, "folie": 1})


def test_a_critical_value_of_six_always_kills():
    assert struck_for(9)["b"].out == "dead"


@pytest.mark.parametrize(("choice", "out", "left"), [("yes", "unconscious", 1), ("no", "dead", 2)])
def test_a_fate_point_cancels_a_death(choice, out, left):
    arena = struck_for(9, fate=2, owner="ann")
    arena.answer("ann", choice=choice, dice=())
    assert (arena["b"].out, arena["b"].gauges["fate"]) == (out, left)


def test_the_critical_value_of_a_veiled_combatant_is_secret():
    arena = struck_for(5, 99, visibility="veiled")
    assert any("+2" in line for line in arena.narration())
    assert not any("+2" in line for line in arena.narration("ann"))


def test_the_gm_downs_and_raises_by_setting_wounds():
    arena = Arena(a=hero(), b=foe(), c=foe())
    for value, out in ((0, "unconscious"), (2, None)):
        arena.send({"type": "set_gauge", "who": "b", "gauge": "wounds", "value": value})
        assert arena["b"].out == out


def test_one_who_is_healed_while_asked_for_a_fate_point_lives_and_keeps_it():
    arena = struck_for(9, fate=2, owner="ann")
    arena.send({"type": "set_gauge", "who": "b", "gauge": "wounds", "change": 3})
    assert (arena.game.prompts, arena["b"].out) == ((), None)
    assert (arena["b"].gauges["wounds"], arena["b"].gauges["fate"]) == (3, 2)


@pytest.mark.parametrize("how", ["dead", "unconscious"])
@pytest.mark.parametrize("revision", ["1.1", "2.2"])
def test_a_higher_b_raises_no_one_whom_the_gm_put_down(revision, how):
    arena = Arena(start=None, a=hero())
    with arena.engine.under(revision):
        arena.send({"type": "set_out", "who": "a", "how": how})
        arena.send({"type": "set_stat", "who": "a", "stat": "B", "value": 21})
        assert arena["a"].out == (None if revision == "1.1" else how)
        for value in (0, 1):
            arena.send({"type": "set_gauge", "who": "a", "gauge": "wounds", "value": value})
    assert arena["a"].out is None


@pytest.mark.parametrize("how", ["destroyed", "animated"])
def test_a_hero_who_is_destroyed_or_animated_is_cleared_to_the_reserve_like_the_dead(how):
    arena = Arena(start=None, a=hero(out=how), b=foe(out=how))
    arena.send({"type": "clear_fallen"})
    assert (arena.game.roster, [item.id for item in arena.campaign.items.values()]) == ((), ["a"])
    arena.send({"type": "bring_on", "members": ["a"]})
    assert arena["a"].out == how

import pytest

from estoc_rules.table.fight.rolls import Tested as Roll
from tests.rules.table.scenes import Scene, in_every_game


@in_every_game
def test_until_the_start_of_its_turn_lasts_through_a_tied_turn(game):
    scene = Scene(game, speeds=(3, 3, 2)).begin().pass_turns()
    scene.do("add_effect", members=["b"], name="Ward", ends="turn_start")
    assert (scene.pass_turns(2).now_playing, scene.effects("b")) == ((2, "a"), ["Ward"])
    assert (scene.pass_turns().now_playing, scene.effects("b")) == ((2, "b"), [])


@in_every_game
def test_until_the_end_of_its_next_turn_outlasts_the_present_one(game):
    scene = Scene(game).begin()
    scene.do("add_effect", members=["c"], name="Stun", ends="turn_end", anchor="a")
    assert (scene.pass_turns(3).now_playing, scene.effects("c")) == ((2, "a"), ["Stun"])
    assert scene.pass_turns().effects("c") == []


@in_every_game
def test_an_effect_whose_anchor_is_gone_ends_with_the_round_of_that_turn(game):
    scene = Scene(game).begin()
    scene.do("add_effect", members=["c"], name="Stun", ends="turn_end", anchor="a")
    scene.do("remove", who="a")
    assert (scene.pass_turns(3).now_playing, scene.effects("c")) == ((2, "c"), ["Stun"])
    assert scene.pass_turns().effects("c") == []


@in_every_game
def test_damage_comes_at_the_end_of_each_round_that_an_effect_lasts(game):
    scene = Scene(game).begin()
    full = scene.life("a")
    scene.do("add_effect", members=["a"], name="Poison", damage="1d4-1", rounds=2)
    assert scene.view().combatants[0].effects[0].until == "2 rounds left"
    scene.pass_turns(9)
    # Every d4 shows 2.
    assert (scene.life("a"), scene.effects("a")) == (full - 2, [])


@in_every_game
def test_the_gms_modifier_is_a_term_of_the_next_roll_only(game):
    scene = Scene(game).begin()
    scene.do("modify_roll", who="a", add=2, reason="high ground")
    events = [*scene.strike("a", "c")]
    attack = next(event for event in events if isinstance(event, Roll) and event.role == "attack")
    assert 2 in [abs(value) for name, value in attack.terms if name == "gm_modifier"]
    assert scene.effects("a") == []


def test_only_lasting_effects_outlive_a_fight_and_time_ends_them():
    scene = Scene("duel").begin()
    scene.do("add_effect", members=["a"], name="Stun", rounds=5)
    scene.do("add_effect", members=["a"], name="Charm", rounds=5, lasting=True)
    scene.do("add_effect", members=["a"], name="Curse")
    scene.do("end_fight")
    scene.do("pass_time", rounds=4)
    assert scene.effects("a") == ["Charm", "Curse"]
    scene.do("pass_time", rounds=1)
    assert scene.effects("a") == ["Curse"]


def test_scalings_come_before_additions():
    scene = Scene("duel").begin()
    scene.do("add_effect", members=["a"], name="Luck", modifiers=[{"stat": "skill", "add": 3}])
    scene.do("add_effect", members=["a"], name="Mud", modifiers=[{"stat": "skill", "percent": 50}])
    attack = next(event for event in scene.strike("a", "c") if isinstance(event, Roll))
    assert attack.terms == (("skill", 14), ("Mud", -7), ("Luck", 3))


@pytest.mark.parametrize(
    ("fields", "path"),
    [
        ({"damage": "2d"}, "damage"),
        ({"modifiers": [{"stat": "charm", "add": 1}]}, "modifiers[0].stat"),
        ({"ends": "rounds"}, "rounds"),
        ({"anchor": "nobody"}, "anchor"),
        ({"rounds": 0}, "rounds"),
        ({"colour": "red"}, "colour"),
    ],
)
def test_a_bad_effect_names_its_field(fields, path):
    assert Scene("duel").refusal("add_effect", members=["a"], name="X", **fields).path == path

import pytest

from estoc_protocol.errors import Refusal
from tests.rules.events import rolls_in, stories_in
from tests.rules.grimoire.scenes import BRUTE, FIGHTER, attack, cast, fight, figures_of, hp, play_round

RACES = {
    6: ["Gnome", "Gobelin", "Halfelin", "Nain"],
    12: ["Argonien", "Elfe", "Génie", "Humain", "Illithid", "Khajiit", "Lutin", "Ogre", "Orque", "Satyre"],
    16: ["Géant"],
}
SUB_RACES = {"Elfe des Bois": 12, "Géant Firbolg": 16, "Génie Jann": 12, "Ogre Mage": 12}
OUTDOORS = {"outdoors": True}


def on_the_map(hero, foe_at_metres=500, **setting):
    table = fight(hero=hero, foe=BRUTE, **setting)
    place(table, hero=0, foe=foe_at_metres)
    return table


def place(table, **metres):
    moves = [{"who": who, "position": {"x": x * 100, "y": 0}} for who, x in metres.items()]
    table.send({"type": "place", "moves": moves})


def move(pace):
    return {"type": "move", "pace": pace, "target": "foe"}


@pytest.mark.parametrize(
    ("race", "metres"), [*((race, m) for m, races in RACES.items() for race in races), *SUB_RACES.items()]
)
def test_metres_a_round_by_race(race, metres):
    assert figures_of({"race": race, "guerrier": 1})["Movement"] == f"{metres} m"


@pytest.mark.parametrize(("pace", "metres"), [("walk", 12), ("run", 120)])
def test_the_sources_human_walks_12_metres_and_runs_ten_times_as_far_outdoors(pace, metres):
    table = on_the_map(FIGHTER, options=OUTDOORS)
    play_round(table, hero=move(pace))
    assert table["hero"].position.x == metres * 100


def test_a_silent_walk_is_a_third_as_far_and_rolls_the_talent():
    table = on_the_map({"voleur": 1})
    (roll,) = rolls_in(play_round(table, [10], hero=move("creep")))
    assert (table["hero"].position.x, roll.what, roll.score, roll.success) == (400, "move_silently", 10, True)


@pytest.mark.parametrize(
    ("sheet", "options", "pace", "why"),
    [
        (FIGHTER, None, "run", "outdoors"),
        (FIGHTER | {"encumbered": True}, OUTDOORS, "run", "encumbered"),
        (FIGHTER, None, "creep", "score of 0"),
    ],
)
def test_a_pace_that_is_not_open(sheet, options, pace, why):
    with pytest.raises(Refusal, match=why):
        play_round(on_the_map(sheet, options=options), hero=move(pace))


def test_an_attacker_walks_up_and_strikes_once_within_two_metres():
    table = on_the_map(FIGHTER, 26)
    assert "out_of_reach" in stories_in(play_round(table, [], hero=attack()))
    assert rolls_in(play_round(table, [1], hero=attack()))
    assert table["hero"].position.x == 2400


def test_a_shot_takes_its_range_from_the_map():
    table = on_the_map({"guerrier": 1, "weapons": ["sling"]}, 101)
    assert rolls_in(play_round(table, [1], hero=attack()))[0].score == 15


@pytest.mark.parametrize(("revision", "far_hp"), [("2.2", 100), ("2.1", 97)])
def test_a_touch_spell_reaches_only_those_beside_where_its_caster_has_walked(revision, far_hp):
    table = fight(hero={"mage": 1, "spells": ["mains_brulantes"]}, foe=BRUTE, near=BRUTE, far=BRUTE)
    place(table, hero=0, foe=12, near=11, far=-12)
    failed_saves = [1, 1] if far_hp == 100 else [1, 1, 1]
    with table.engine.under(revision):
        play_round(table, [3, *failed_saves], hero=cast("mains_brulantes", "foe", "near", "far"))
    assert [hp(table, who) for who in ("foe", "near", "far")] == [97, 97, far_hp]


@pytest.mark.parametrize(
    ("deed", "old_dice"),
    [
        (attack(), [1]),
        (cast("mains_brulantes", "foe"), [1, 1]),
        ({"type": "move", "target": "foe"}, []),
        ({"type": "tend", "target": "ally"}, []),
    ],
)
@pytest.mark.parametrize("revision", ["2.2", "2.1"])
def test_no_one_walks_up_to_a_target_that_has_been_hidden_since(revision, deed, old_dice):
    mage = {"mage": 1, "spells": ["mains_brulantes"]}
    table = fight(hero=mage, ally=FIGHTER, foe=BRUTE, options={"deaths_door": True})
    table.send({"type": "hand_over", "who": "hero", "owner": "ann"})
    table.send({"type": "set_gauge", "who": "ally", "gauge": "hp", "value": 0})
    place(table, hero=0, ally=10, foe=10)
    table.send(deed | {"who": "hero"}, "ann")
    for who in ("ally", "foe"):
        table.send({"type": "set_visibility", "who": who, "visibility": "hidden"})
    with table.engine.under(revision):
        play_round(table, old_dice if revision == "2.1" else [], initiative=[1, 1])
    assert table["hero"].position.x == (850 if revision == "2.1" else 0)


@pytest.mark.parametrize(("revision", "out"), [("2.2", None), ("2.1", "fled")])
def test_one_who_is_brought_back_does_not_flee_again_by_default(revision, out):
    table = fight(hero=FIGHTER, ally=FIGHTER, foe=BRUTE)
    play_round(table, hero={"type": "flee"})
    table.send({"type": "set_out", "who": "hero"})
    with table.engine.under(revision):
        table.send({"type": "confirm", "members": ["hero"]})
    play_round(table, [] if out else [1], initiative=[1, 1, 1])
    assert table["hero"].out == out

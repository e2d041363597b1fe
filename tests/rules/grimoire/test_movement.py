import pytest

from estoc_protocol.errors import Refusal
from tests.rules.events import rolls_in, stories_in
from tests.rules.grimoire.scenes import BRUTE, FIGHTER, attack, fight, figures_of, play_round

RACES = {
    6: ["Gnome", "Gobelin", "Halfelin", "Nain"],
    12: ["Argonien", "Elfe", "Génie", "Humain", "Illithid", "Khajiit", "Lutin", "Ogre", "Orque", "Satyre"],
    16: ["Géant"],
}
SUB_RACES = {"Elfe des Bois": 12, "Géant Firbolg": 16, "Génie Jann": 12, "Ogre Mage": 12}
OUTDOORS = {"outdoors": True}


def on_the_map(hero, foe_at_metres=500, **setting):
    table = fight(hero=hero, foe=BRUTE, **setting)
    places = {"hero": 0, "foe": foe_at_metres * 100}
    table.send(
        {"type": "place", "moves": [{"who": who, "position": {"x": x, "y": 0}} for who, x in places.items()]}
    )
    return table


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

import pytest

from estoc_rules.table.fight.turns import TurnStarted
from tests.rules.events import rolls_in
from tests.rules.grimoire.scenes import (
    BRUTE,
    FIGHTER,
    attack,
    call,
    fight,
    figures,
    give,
    hp,
    play_round,
    table_of,
)

DEATHS_DOOR = {"deaths_door": True}


def order(table, *faces, dice=(), **deeds):
    events = play_round(table, dice, initiative=faces, **deeds)
    return [event.who for event in events if isinstance(event, TurnStarted)]


def test_the_lowest_d10_acts_first_each_round_and_ties_go_by_entry():
    table = fight(hero=FIGHTER, foe=BRUTE)
    assert order(table, 7, 6) == ["foe", "hero"]
    assert order(table, 6, 7) == ["hero", "foe"]
    assert order(table, 4, 4) == ["hero", "foe"]


def test_the_view_shows_initiative_as_it_was_rolled():
    table = fight(hero=FIGHTER, foe=BRUTE)
    order(table, 7, 6)
    assert [(place.id, place.initiative) for place in table.view().order] == [("foe", 6), ("hero", 7)]


def test_a_veiled_foes_initiative_is_not_told_to_players():
    table = fight(hero=FIGHTER, foe="zombi", options={"veil_enemies": True})
    order(table, 7, 6)
    assert [line for line in table.narration("ann") if "Initiative" in line] == ["Hero — Initiative: 7."]


def test_a_situation_moves_initiative():
    table = fight(hero=FIGHTER, foe=BRUTE)
    give(table, "hero", "deep_water")
    assert [order(table, 1, 5)[0], order(table, 1, 4)[0]] == ["hero", "foe"]


@pytest.mark.parametrize(("counted", "first"), [(False, "hero"), (True, "foe")])
def test_weapon_speed_is_an_option(counted, first):
    table = fight(hero=FIGHTER, foe=BRUTE, options={"weapon_speed": counted})
    assert order(table, 1, 2, dice=[1, 1], hero=attack(), foe=attack("hero"))[0] == first


def test_a_zombie_strikes_last():
    table = fight(foe="zombi", hero=FIGHTER)
    assert order(table, 1, 10) == ["hero", "foe"]
    assert "Foe — Initiative: 51, with 50 added since it always strikes last." in table.narration()
    assert figures(table, "foe")["Initiative"] == "Strikes last"


@pytest.mark.parametrize(
    ("dexterity", "face", "surprised"), [(10, 3, True), (10, 4, False), (17, 1, True), (17, 2, False)]
)
def test_surprise_is_1_to_3_on_a_d10_with_the_reaction_adjustment(dexterity, face, surprised):
    table = table_of(hero=FIGHTER | {"dexterity": dexterity})
    call(table, "surprise", face)
    assert table["hero"].has("surprised") == surprised


def test_the_surprised_lose_one_round_and_their_dexterity():
    table = table_of(hero=FIGHTER | {"dexterity": 15}, foe=BRUTE)
    call(table, "surprise", 1)
    table.send({"type": "start_fight"})
    assert table.view().turn.awaited == ("foe",)
    assert rolls_in(play_round(table, [1], foe=attack("hero")))[0].score == 19 - 10 - 1
    assert table.view().turn.awaited == ("hero", "foe")
    assert rolls_in(play_round(table, [1], foe=attack("hero")))[0].score == 19 - 9


@pytest.mark.parametrize(("damage", "out"), [(9, None), (10, "dead")])
def test_death_comes_at_0(damage, out):
    table = fight(hero=FIGHTER, foe=BRUTE)
    play_round(table, [19, damage], foe=attack("hero"))
    assert table["hero"].out == out


def test_one_who_is_killed_before_its_turn_does_not_strike():
    table = fight(foe=BRUTE, hero=FIGHTER)
    assert len(rolls_in(play_round(table, [19, 10], foe=attack("hero"), hero=attack()))) == 1
    assert table.game.winner == "foes"


def at_deaths_door(damage):
    table = fight(hero=FIGHTER, ally=FIGHTER, foe=BRUTE, options=DEATHS_DOOR)
    play_round(table, [19, damage], foe=attack("hero"))
    return table


def test_at_deaths_door_one_bleeds_a_point_a_round_down_to_minus_10():
    table = at_deaths_door(18)
    assert (hp(table, "hero"), table["hero"].out) == (-9, "unconscious")
    play_round(table)
    assert (hp(table, "hero"), table["hero"].out) == (-10, "dead")


def test_tending_stops_the_bleeding():
    table = at_deaths_door(10)
    play_round(table, ally={"type": "tend", "target": "hero"})
    play_round(table)
    assert (hp(table, "hero"), table["hero"].out) == (-1, "unconscious")


def test_a_monster_has_no_deaths_door():
    table = fight(hero=FIGHTER, foe="orque", options=DEATHS_DOOR)
    play_round(table, [19, 4], hero=attack())
    assert table["foe"].out == "dead"

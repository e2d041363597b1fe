import pytest

from estoc_protocol.errors import Refusal
from estoc_rules.d10 import RULESET
from estoc_rules.table.local import LocalTable
from tests.rules.d10.scenes import act, begin, call, table_of
from tests.rules.events import rolls_in


def player(sheet, **others):
    table = table_of(hero=sheet, **others)
    table.send({"type": "hand_over", "who": "hero", "owner": "ann"})
    return table


def horrify(table, face, **more):
    return rolls_in(table.send({"type": "call_folie", "members": ["hero"], **more}, dice=[face]))[0]


def test_a_failure_gives_a_point_and_a_success_none():
    table = player({"volonte": 3})
    horrify(table, 5)
    assert table["hero"].gauges["folie"] == 0
    horrify(table, 6)
    assert table["hero"].gauges["folie"] == 1


def test_folie_adds_to_volonte_before_the_doubling_and_to_nothing_else():
    table = table_of(
        hero={"volonte": 3, "skills": [{"name": "Prière", "level": 1}]}, gauges={"hero": {"folie": 2}}
    )
    assert horrify(table, 9, die=20).score == 10
    assert call(table, 1, characteristic="volonte").score == 10
    assert call(table, 1, characteristic="volonte", skill="Prière").score == 6
    assert call(table, 1, characteristic="psy").score == 4


def test_more_folie_than_innate_volonte_is_madness_for_good():
    table = player({"volonte": 2})
    steeled = [{"stat": "volonte", "add": 5}]
    table.send({"type": "add_effect", "members": ["hero"], "name": "Blessing", "modifiers": steeled})
    for _ in range(2):
        horrify(table, 100, die=100)
    assert (table["hero"].has("mad"), table["hero"].owner) == (False, "ann")
    horrify(table, 100, die=100)
    assert (table["hero"].has("mad"), table["hero"].owner) == (True, None)
    table.send({"type": "rest", "members": ["hero"]})
    table.send({"type": "set_gauge", "who": "hero", "gauge": "folie", "value": 0})
    table.send({"type": "pass_time", "rounds": 1000})
    assert table["hero"].has("mad")


def test_the_mad_fight_on_for_the_gm_and_may_turn_on_their_own():
    table = player({"volonte": 0}, foe={})
    table.add({"id": "friend", "name": "Friend", "side": "heroes"})
    horrify(begin(table), 1)
    assert table.actions("ann") == ()
    attack = next(action for action in table.actions() if action.command["type"] == "attack")
    assert attack.fields[0].among == ("foe", "friend")


@pytest.mark.parametrize(("sanction", "folie"), [("passing", 0), ("both", 1)])
def test_a_passing_madness_is_the_players_to_choose_and_passes_with_rest(sanction, folie):
    table = player({})
    horrify(table, 10, sanction=sanction)
    table.answer("ann", choice="flee")
    assert (table["hero"].has("fleeing"), table["hero"].gauges["folie"]) == (True, folie)
    table.send({"type": "rest", "members": ["hero"]})
    assert table["hero"].effects == ()


def test_one_who_flees_a_terror_loses_three_turns():
    table = player({}, foe={})
    horrify(table, 10, sanction="passing")
    table.answer("ann", choice="flee")
    begin(table)
    assert (table["hero"].stance.characteristic, table["hero"].stance.kept) == ("agilite", 2)
    for _ in range(3):
        assert table.game.fight.active == "foe"
        act(table, "wait", who="foe")
    assert (table.game.fight.round, table.game.fight.active) == (4, "hero")


def test_one_who_faces_a_terror_attacks_it_with_every_die():
    table = begin(player({"force": 4}, foe={}, horror={}))
    horrify(table, 10, sanction="passing", source="horror")
    attack = rolls_in(table.answer("ann", choice="face", dice=[1, 1, 1, 1]))[0]
    assert (attack.target, attack.score, table["hero"].stance.kept) == ("horror", 4, 0)


def test_a_phobia_counts_if_the_gm_names_it():
    table = player({"volonte": 3, "flaws": [{"name": "Phobie du feu", "level": -2}]})
    assert horrify(table, 1, flaw="phobie du feu").score == 4
    with pytest.raises(Refusal, match="no one tested has the flaw"):
        horrify(table, 1, flaw="Vertige")


@pytest.mark.parametrize(("face", "folie"), [(1, [0, 1, 0, 0]), (10, [1, 1, 1, 1])])
def test_the_demo_shows_folie_on_the_best_dice_and_maddens_no_one_for_good_on_bad_ones(face, folie):
    table, demo = LocalTable("d10"), next(iter(RULESET.samples.values()))
    table.add(*demo.entries)
    for command in demo.commands:
        table.send(command, dice=[face] * len(command["members"]))
    heroes = [combatant for combatant in table.game.everyone() if combatant.side == "heroes"]
    assert [hero.gauges["folie"] for hero in heroes] == folie
    assert table["maelle"].has("frenzied")
    assert not any(hero.has("mad") for hero in heroes)

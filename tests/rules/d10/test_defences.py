import pytest

from tests.rules.d10.scenes import SWORD, act, begin, duel, grids, table_of
from tests.rules.events import blow_in, rolls_in

BRUTE = {"force": 3, "perception": 3, "weapons": [{"name": "Fronde", "ranged": True}]}
PARRIER = {"force": 3, "agilite": 3, "skills": [SWORD]}
DODGER = {"force": 2, "agilite": 3, "skills": [{"name": "Esquive", "level": 1, "combat": "esquive"}]}


def threatened(defender, kind="attack", **more):
    """The foe is asked what it opposes to three successes."""
    table = duel(BRUTE, defender, asked=True, **more)
    act(table, kind, [6, 6, 6])
    return table


def test_before_its_first_turn_one_holds_a_whole_pool_and_sees_each_answers_chance():
    field = threatened(PARRIER).actions("ann")[0].fields[0]
    # With the free die, 3 successes or more from 2, 3, 4, 5, 6 and 8 dice.
    assert [option.label for option in field.options] == [
        *("Take the blow (no dice)", "1 (0%)", "2 (12%)", "3 (31%)", "4 (50%)", "5 (65%)"),
        "Push past the limit (85%)",
    ]
    assert field.default == "5"


def test_a_parry_has_a_free_die_and_as_many_successes_stop_the_blow():
    table = threatened(PARRIER)
    events = table.answer("ann", choice="2", dice=[6, 6, 6])
    assert (rolls_in(events)[0].success, rolls_in(events)[0].odds, blow_in(events)) == (True, (1, 8), None)
    assert (table["foe"].stance.kept, grids(table, "foe")) == (3, (16, 12))


def test_each_wound_past_a_parry_costs_a_point_of_fatigue():
    table = threatened(PARRIER)
    table.answer("ann", choice="1", dice=[6, 1])
    assert grids(table, "foe") == (14, 10)


@pytest.mark.parametrize("kind", ["attack", "shoot"])
@pytest.mark.parametrize(("faces", "left"), [([6, 6, 6, 1], (16, 7)), ([1, 1, 1, 1], (13, 7))])
def test_an_esquive_costs_one_fatigue_and_its_wounds_none(kind, faces, left):
    table = threatened(DODGER, kind)
    table.answer("ann", choice="4", dice=faces)
    assert grids(table, "foe") == left


def test_a_defence_may_pass_the_limit():
    table = threatened(DODGER)
    table.answer("ann", choice="push", dice=[6] * 6)
    assert (table["foe"].stance.kept, grids(table, "foe")) == (0, (16, 6))


def test_an_esquive_on_a_last_point_of_fatigue_is_advised_since_the_blow_would_take_it_too():
    table = threatened(DODGER, gauges={"foe": {"fatigue": 1}})
    field = table.actions("ann")[0].fields[0]
    assert ([option.value for option in field.options], field.default) == (["encaisse", "1"], "1")
    table.answer("ann", choice="1", dice=[6])
    assert table["foe"].out == "coma"


@pytest.mark.parametrize(
    ("revision", "options", "fatigue"),
    [("2.2", {"esquive_fatigue": 2}, 2), ("2.2", {"wounds_min": 0}, 1), ("2.1", {}, 1)],
)
def test_it_is_not_advised_where_one_may_take_the_blow_and_stay_up(revision, options, fatigue):
    table = duel(BRUTE, DODGER, asked=True, options=options, gauges={"foe": {"fatigue": fatigue}})
    with table.engine.under(revision):
        act(table, "attack", [6, 1, 1])
    assert table.actions("ann")[0].fields[0].default == "encaisse"


def test_opposed_dice_are_spent_until_the_next_action():
    table = begin(table_of(hero=PARRIER, foe=BRUTE, other=BRUTE))
    act(table, "attack", [1, 1, 1], dice=3)
    assert rolls_in(act(table, "attack", [6, 6, 6, 9, 9, 9], who="foe"))[1].score == 3
    assert blow_in(act(table, "attack", [6, 1, 1], who="other")).wounds == 1
    act(table, "guard")
    assert table["hero"].stance.kept == 5


def test_by_default_one_spends_no_more_dice_than_are_likely_to_do():
    table = duel(BRUTE, PARRIER)
    act(table, "attack", [6, 1, 1, 9, 1, 1])
    assert table["foe"].stance.kept == 3


def test_a_standing_order_opposes_every_die():
    table = duel(BRUTE, PARRIER, asked=True)
    table.send({"type": "standing_order", "who": "foe", "question": "defend", "answer": "all_dice"}, "ann")
    assert rolls_in(act(table, "attack", [6, 1, 1, *[9] * 6]))[1].score == 6


@pytest.mark.parametrize(
    ("characteristic", "faces"), [("force", [1, 1, 1, 1, 1, 1, 9]), ("agilite", [9, 1, 1, 1, 1])]
)
def test_a_weapons_speciality_rerolls_a_parry_and_not_an_esquive(characteristic, faces):
    sheet = PARRIER | {
        "skills": [SWORD | {"specialities": [{"name": "Sabre"}]}],
        "weapons": [{"name": "Sabre"}],
    }
    table = duel(sheet, BRUTE)
    act(table, "guard", characteristic=characteristic)
    assert rolls_in(act(table, "attack", [6, 6, 6, *faces], who="foe"))[1].roll == 1


def test_the_stunned_oppose_nothing_and_lose_their_turn():
    table = duel(BRUTE, PARRIER, asked=True)
    table.send({"type": "add_effect", "members": ["foe"], "name": "Gong", "states": ["stunned"], "rounds": 1})
    assert blow_in(act(table, "attack", [6, 6, 6])).wounds == 3
    assert (table.game.fight.round, table.game.fight.active) == (2, "hero")


@pytest.mark.parametrize(
    "command",
    [
        {"type": "remove", "who": "foe"},
        {"type": "remove", "who": "hero"},
        {"type": "set_gauge", "who": "foe", "gauge": "life", "value": 0},
    ],
)
def test_the_fight_goes_on_without_one_whom_a_defence_waited_for(command):
    table = threatened(PARRIER, options={"auto_end": False})
    assert blow_in(table.send(command, dice=[])) is None
    assert table.game.prompts == ()


def test_a_defence_can_be_rolled_with_real_dice():
    table = threatened(PARRIER)
    table.send({"type": "allow_physical_dice", "seat": "ann"})
    table.answer("ann", choice="2", dice=[])
    assert table.actions("ann")[0].label == "Foe: roll 3d10 (Parry · Hero)."
    assert rolls_in(table.answer("ann", faces=[10, 6, 7], dice=[]))[0].success

import pytest

from estoc_protocol.errors import Refusal
from tests.rules.d10.scenes import act, begin, call, duel, grids, table_of


def shown(sheet):
    return {gauge.name: gauge for gauge in table_of(hero=sheet).view().combatants[0].gauges}


@pytest.mark.parametrize(
    ("force", "agilite", "life", "columns"),
    [
        (2, 3, 16, (4, 4, 4, 4)),
        (3, 3, 16, (4, 4, 4, 4)),
        (2, 2, 16, (4, 4, 4, 4)),
        (4, 3, 17, (5, 4, 4, 4)),
        (4, 5, 18, (5, 5, 4, 4)),
        (1, 1, 15, (4, 4, 4, 3)),
        (0, 0, 14, (4, 4, 3, 3)),
        (10, 10, 23, (6, 6, 6, 5)),
    ],
)
def test_life_is_a_grid_laid_out_by_rows(force, agilite, life, columns):
    gauge = shown({"force": force, "agilite": agilite})["life"]
    assert (gauge.value, gauge.max, gauge.columns) == (life, life, columns)


@pytest.mark.parametrize(
    ("force", "fatigue", "columns"), [(5, 20, (5, 5, 5, 5)), (1, 4, (1, 1, 1, 1)), (0, 1, (1,))]
)
def test_fatigue_has_a_row_for_each_point_of_force(force, fatigue, columns):
    gauge = shown({"force": force})["fatigue"]
    assert (gauge.max, gauge.columns) == (fatigue, columns)


@pytest.mark.parametrize(
    ("wounds", "tired", "penalty"),
    [(4, 3, 0), (5, 0, 1), (9, 0, 1), (10, 0, 2), (13, 0, 2), (14, 0, 3), (0, 4, 1), (5, 8, 2), (10, 4, 2)],
)
def test_each_full_column_of_the_worse_grid_takes_one_off_a_score(wounds, tired, penalty):
    gauges = {"hero": {"life": 18 - wounds, "fatigue": 16 - tired}}
    table = table_of(hero={"force": 4, "agilite": 5}, gauges=gauges)
    assert call(table, 1, characteristic="agilite").score == 10 - penalty


def test_lost_columns_are_shown_as_states():
    table = table_of(hero={}, gauges={"hero": {"life": 8, "fatigue": 6}})
    assert [state.label for state in table.view().combatants[0].states] == ["badly wounded", "winded"]


def test_no_life_is_dying_until_care_and_no_fatigue_is_a_coma_until_rest():
    table = table_of(hero={}, gauges={"hero": {"life": 0, "fatigue": 0}})
    assert table["hero"].out == "dying"
    table.send({"type": "care", "members": ["hero"], "amount": 3})
    assert (grids(table, "hero"), table["hero"].out) == ((3, 0), "coma")
    table.send({"type": "rest", "members": ["hero"], "amount": 100})
    assert (grids(table, "hero"), table["hero"].out) == ((3, 8), None)
    table.send({"type": "care", "members": ["hero"]})
    assert grids(table, "hero") == (16, 8)


def test_the_dead_are_past_care_and_no_one_rests_in_a_fight():
    table = table_of(hero={}, foe={}, fallen={})
    table.send({"type": "set_out", "who": "fallen", "how": "dead"})
    with pytest.raises(Refusal, match="Fallen is dead"):
        table.send({"type": "care", "members": ["hero", "fallen"]})
    with pytest.raises(Refusal, match="during a fight"):
        begin(table).send({"type": "rest", "members": ["hero"]})


def test_a_poison_wounds_and_tires_through_armour():
    table = duel({"armour": [{"name": "Plates", "bonus": 5}]}, {})
    table.send({"type": "add_effect", "members": ["hero"], "name": "Poison", "damage": "1d4"})
    act(table, "wait")
    act(table, "wait", [3], who="foe")
    assert grids(table, "hero") == (13, 5)

from tests.rules.d10.scenes import table_of


def test_agilite_three_and_a_four_give_an_initiative_of_two():
    table = table_of(hero={"agilite": 3}, foe={"agilite": 1})
    table.send({"type": "start_fight"}, dice=[4, 9])
    assert [(place.id, place.initiative) for place in table.view().order] == [("hero", 2), ("foe", -7)]


def test_initiative_is_rolled_once_and_ties_go_by_agilite_then_entry():
    table = table_of(hero={"agilite": 2}, foe={"agilite": 2}, quick={"agilite": 3, "initiative_die": 6})
    events = table.send({"type": "start_fight"}, dice=[1, 1, 3])
    assert [die.sides for event in events for die in event.dice] == [10, 10, 6]
    for who in ("quick", "hero", "foe"):
        table.send({"type": "wait", "who": who}, dice=[])
    assert (table.game.fight.round, table.game.fight.active) == (2, "quick")


def test_lost_columns_and_effects_count_and_a_latecomer_rolls_on_entering():
    table = table_of(hero={"agilite": 3}, foe={}, gauges={"hero": {"life": 12}})
    haste = [{"stat": "initiative", "add": 3}]
    table.send({"type": "add_effect", "members": ["foe"], "name": "Haste", "modifiers": haste})
    table.send({"type": "start_fight"}, dice=[4, 4])
    table.add({"id": "late", "name": "Late", "sheet": {"agilite": 5}}, dice=[8])
    assert [(p.id, p.initiative) for p in table.view().order] == [("foe", 3), ("late", 2), ("hero", 1)]

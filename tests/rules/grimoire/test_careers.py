import pytest

from estoc_protocol.errors import Refusal
from tests.rules.grimoire.scenes import BRUTE, FIGHTER, fight, figures, hp, table_of


def award(table, xp, *faces):
    table.send({"type": "award_xp", "members": ["hero"], "xp": xp}, dice=faces)
    return figures(table)["Class"], hp(table, "hero")


def test_a_level_comes_at_its_threshold_with_a_hit_die_and_constitution():
    table = table_of(hero=FIGHTER | {"constitution": 18})
    assert award(table, 1999) == ("Fighter 1", 10)
    assert award(table, 1, 7) == ("Fighter 2", 21)


def test_experience_is_shared_equally_and_each_die_is_divided_by_the_classes():
    table = table_of(hero={"guerrier": 1, "voleur": 1, "hp": 8})
    assert award(table, 2499) == ("Fighter 1 / Thief 1", 8)
    assert award(table, 1, 5) == ("Fighter 1 / Thief 2", 10)
    assert award(table, 1500, 9) == ("Fighter 2 / Thief 2", 14)


def test_a_divided_die_gives_at_least_1():
    table = table_of(hero={"guerrier": 1, "mage": 1, "voleur": 1, "hp": 5})
    assert award(table, 3750, 2) == ("Fighter 1 / Mage 1 / Thief 2", 6)


def test_one_award_may_bring_several_levels_and_their_slots():
    table = table_of(hero={"mage": 1, "hp": 4})
    assert award(table, 5000, 2, 3) == ("Mage 3", 9)
    assert table["hero"].gauges == {"hp": 9, "wizard_1": 2, "wizard_2": 1}


def test_past_level_9_a_warrior_gains_3_with_no_die():
    assert award(table_of(hero={"guerrier": 9, "hp": 50}), 250_000) == ("Fighter 10", 53)


def test_a_new_level_does_not_heal_old_wounds():
    table = table_of(hero=FIGHTER)
    table.send({"type": "set_gauge", "who": "hero", "gauge": "hp", "value": 3})
    assert (award(table, 2000, 6), table["hero"].sheet.hp) == (("Fighter 2", 9), 16)


def test_experience_waits_for_the_end_of_the_fight():
    with pytest.raises(Refusal, match="until the fight is over"):
        award(fight(hero=FIGHTER, foe=BRUTE), 10)


def test_hit_dice_may_be_rolled_once_in_place_of_their_average():
    table = table_of(hero={"guerrier": 1, "clerc": 1}, foe="ombre")
    assert (hp(table, "hero"), hp(table, "foe")) == (3 + 2, 13 + 3)
    roll = {"type": "roll_hit_points", "members": ["hero", "foe"]}
    table.send(roll, dice=[8, 8, 8, 8, 8])
    assert (hp(table, "hero"), hp(table, "foe")) == (4 + 4, 24 + 3)
    with pytest.raises(Refusal, match="already"):
        table.send(roll)


@pytest.mark.parametrize(("as_class", "faces", "gold"), [("guerrier", [4] * 5, 200), ("mage", [4], 50)])
def test_starting_money_is_rolled_on_any_one_of_the_classes(as_class, faces, gold):
    table = table_of(hero={"guerrier": 1, "mage": 1})
    with pytest.raises(Refusal, match="no level as voleur"):
        table.send({"type": "roll_funds", "who": "hero", "as_class": "voleur"})
    table.send({"type": "roll_funds", "who": "hero", "as_class": as_class}, dice=faces)
    assert table["hero"].sheet.gold == gold

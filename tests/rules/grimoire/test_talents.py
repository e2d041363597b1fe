import pytest

from estoc_protocol.errors import Refusal
from tests.rules.events import stories_in
from tests.rules.grimoire.scenes import call, figures_of, table_of

HEARING = {
    10: ["Géant Verbeeg", "Ogre"],
    15: ["Géant Firbolg", "Humain", "Illithid", "Nain", "Ogre Mage", "Orque"],
    20: ["Argonien", "Elfe Doré", "Géant des Bois", "Génie Jann", "Gobelin", "Halfelin", "Satyre"],
    25: ["Elfe des Bois", "Elfe Noir", "Gnome", "Khajiit", "Lutin"],
}
PICKPOCKET = {"voleur": 1, "talents": {"pick_pockets": 25}}


def pick_pockets(dexterity, face, thief=PICKPOCKET):
    table = table_of(hero=thief, foe={"guerrier": 1, "dexterity": dexterity})
    (roll,) = call(table, "talent", face, talent="pick_pockets", target="foe")
    return roll.score, roll.success


def test_the_sources_thief_falls_from_40_to_30_against_a_dexterity_of_17():
    assert figures_of(PICKPOCKET)["Pick pockets"] == "40%"
    assert [pick_pockets(17, 30), pick_pockets(17, 31)] == [(30, True), (30, False)]


def test_a_clumsy_victim_is_easier_to_rob():
    assert pick_pockets(3, 55) == (55, True)


def test_a_1_succeeds_whatever_the_score():
    assert [pick_pockets(25, face, {"voleur": 1}) for face in (1, 2)] == [(-10, True), (-10, False)]


def test_the_sources_wood_elf_thief_hides_at_5_plus_25():
    (roll,) = call(table_of(hero={"race": "Elfe des Bois", "voleur": 1}), "talent", 30, talent="hide")
    assert (roll.terms, roll.success) == ((("class", 5), ("race", 25)), True)


def test_the_sources_lutin_bard_hides_at_40_and_can_never_improve():
    table = table_of(hero={"race": "Lutin", "barde": 3})
    assert call(table, "talent", 40, talent="hide")[0].terms == (("race", 40),)
    with pytest.raises(Refusal) as refused:
        table.send({"type": "edit_sheet", "who": "hero", "changes": {"talents": {"hide": 5}}})
    assert "cannot be improved" in refused.value.faults[0].message


@pytest.mark.parametrize(("race", "bonus"), [(race, n) for n, races in HEARING.items() for race in races])
def test_each_races_bonus_to_hear_noises(race, bonus):
    assert figures_of({"race": race, "voleur": 1})["Hear noise"] == f"{15 + bonus}%"


def test_a_talent_at_0_cannot_be_used():
    table = table_of(hero={"guerrier": 1}, ally={"voleur": 1})
    with pytest.raises(Refusal, match="score of 0"):
        call(table, "talent", talent="open_locks")
    party = {"type": "call_talent", "members": ["hero", "ally"], "talent": "open_locks"}
    assert stories_in(table.send(party, dice=[50])) == ["lacks_talent"]


@pytest.mark.parametrize(("armour", "score"), [("leather", "60%"), ("studded", "30%"), ("chain", "30%")])
def test_heavy_armour_hampers_a_thief(armour, score):
    assert figures_of({"guerrier": 1, "voleur": 1, "armour": armour})["Climb"] == score


def test_a_talent_stops_at_95():
    assert figures_of({"voleur": 3, "talents": {"climb": 60}})["Climb"] == "95%"


def test_the_sources_wisdom_of_12_and_intelligence_of_18_add_10_to_lore():
    (roll,) = call(table_of(hero={"guerrier": 1, "wisdom": 12, "intelligence": 18}), "lore", 11)
    assert (roll.terms, roll.success) == ((("level", 1), ("wisdom", 2), ("intelligence", 8)), True)


@pytest.mark.parametrize(
    ("sheet", "lore"),
    [
        ({"guerrier": 4}, 4),
        ({"clerc": 4}, 4),
        ({"voleur": 4}, 12),
        ({"mage": 4}, 20),
        ({"barde": 4}, 40),
        ({"mage": 4, "voleur": 5}, 20),
        ({"barde": 1, "wisdom": 3, "intelligence": 11}, 10),
        ({"barde": 1, "wisdom": 13}, 12),
    ],
)
def test_lore_by_class_level_and_mind(sheet, lore):
    assert figures_of(sheet)["Lore"] == f"{lore}%"


@pytest.mark.parametrize(("face", "success"), [(55, True), (56, False)])
def test_a_relic_halves_a_score_that_may_pass_100(face, success):
    (roll,) = call(table_of(hero={"barde": 11}), "lore", face, relic=True)
    assert (roll.score, roll.success) == (55, success)

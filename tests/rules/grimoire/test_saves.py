import pytest

from tests.rules.events import rolls_in
from tests.rules.grimoire.scenes import call, cast, fight, figures_of, play_round, table_of

KINDS = ("paralysis", "wands", "petrification", "breath", "spells")

# The first and last level of each band, and its five numbers.
BANDS = {
    "guerrier": [
        (1, 2, "14 16 15 17 17"), (3, 4, "13 15 14 16 16"), (5, 6, "11 13 12 13 14"),
        (7, 8, "10 12 11 12 13"), (9, 10, "8 10 9 9 11"), (11, 12, "7 9 8 8 10"),
        (13, 14, "5 7 6 5 8"), (15, 16, "4 6 5 4 7"), (17, 40, "3 5 4 4 6"),
    ],
    "mage": [
        (1, 5, "14 11 13 15 12"), (6, 10, "13 9 11 13 10"), (11, 15, "11 7 9 11 8"),
        (16, 20, "10 5 7 9 6"), (21, 40, "8 3 5 7 4"),
    ],
    "clerc": [
        (1, 3, "10 14 13 16 15"), (4, 6, "9 13 12 15 14"), (7, 9, "7 11 10 13 12"),
        (10, 12, "6 10 9 12 11"), (13, 15, "5 9 8 11 10"), (16, 18, "4 8 7 10 9"), (19, 40, "2 6 5 8 7"),
    ],
    "voleur": [
        (1, 4, "13 14 12 16 15"), (5, 8, "12 12 11 15 13"), (9, 12, "11 10 10 14 11"),
        (13, 16, "10 8 9 13 9"), (17, 20, "9 6 8 12 7"), (21, 40, "8 4 7 11 5"),
    ],
}  # fmt: skip


def numbers(sheet):
    table = table_of(hero=sheet)
    return " ".join(str(call(table, "save", 1, save=kind)[0].score) for kind in KINDS)


@pytest.mark.parametrize(("face", "held"), [(10, False), (9, True)])
def test_the_sources_fighter_saves_against_paralysis_on_10(face, held):
    table = fight(hero={"guerrier": 1, "constitution": 15}, foe={"clerc": 3, "spells": ["Immobilisation"]})
    (save,) = rolls_in(play_round(table, [face], foe=cast("immobilisation", "hero")))
    assert (save.terms, save.score) == ((("table", 14), ("constitution", -4)), 10)
    assert table["hero"].has("paralysed") == held


@pytest.mark.parametrize(("face", "out"), [(6, None), (5, "dead")])
def test_the_sources_elf_priest_survives_the_lichs_death_spell_on_6(face, out):
    table = table_of(hero={"race": "Elfe", "clerc": 3, "constitution": 10}, foe="liche")
    table.send({"type": "start_fight"}, dice=[20])  # He masters his dread of the lich.
    (save,) = rolls_in(play_round(table, [face], foe=cast("Sort de mort", "hero")))
    assert (save.terms, save.score) == ((("table", 10), ("constitution", -2), ("easier_by", -2)), 6)
    assert table["hero"].out == out


@pytest.mark.parametrize(("name", "band"), [(name, band) for name, bands in BANDS.items() for band in bands])
def test_both_ends_of_each_band_of_levels(name, band):
    *levels, expected = band
    assert [numbers({name: level, "constitution": 3}) for level in levels] == [expected, expected]


@pytest.mark.parametrize(
    ("low", "high", "bonus"), [(1, 3, 0), (4, 6, 1), (7, 10, 2), (11, 13, 3), (14, 17, 4), (18, 25, 5)]
)
def test_both_ends_of_each_band_of_constitution(low, high, bonus):
    for score in (low, high):
        assert figures_of({"guerrier": 1, "constitution": score})["Save: Breath"] == f"{17 - bonus}+"


@pytest.mark.parametrize(
    ("name", "like"),
    [
        ("paladin", "guerrier"), ("rodeur", "guerrier"), ("barde", "voleur"), ("illusionniste", "mage"),
        ("moine", "clerc"), ("druide", "clerc"), ("chaman", "clerc"),
    ],
)  # fmt: skip
def test_each_class_reads_its_groups_rows(name, like):
    assert numbers({name: 1, "constitution": 3}) == BANDS[like][0][2]


def test_a_multi_class_takes_the_best_number_of_each_kind():
    assert numbers({"guerrier": 1, "mage": 1, "clerc": 1, "constitution": 3}) == "10 11 13 15 12"


def test_a_races_resistance_lowers_the_number_and_its_weakness_raises_it():
    sheet = {"guerrier": 1, "constitution": 3, "save_bonuses": {"wands": 2, "breath": -1}}
    assert numbers(sheet) == "14 14 15 18 17"


@pytest.mark.parametrize(
    ("monster", "expected"),
    [
        ("gobelin", "16 18 17 20 19"),  # 1-1 hit dice: level 0.
        ("ogre", "11 13 12 13 14"),  # 4+1: level 5.
        ({"hit_dice": 5, "mindless": True}, "11 15 14 16 16"),  # Level 3, but 5 against poison.
        ("liche", "7 5 7 8 6"),  # The better of warrior 11 and mage 18.
    ],
)
def test_a_monster_saves_as_a_warrior_of_its_hit_dice(monster, expected):
    assert numbers(monster) == expected


def test_no_face_saves_or_fails_by_itself():
    table = table_of(hero={"guerrier": 1})
    assert call(table, "save", 1, save="breath", easier_by=14)[0].success
    assert not call(table, "save", 20, save="breath", easier_by=-6)[0].success

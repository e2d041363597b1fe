import json
import re
from itertools import combinations

import pytest
from msgspec.json import schema

from estoc_protocol.errors import Refusal
from estoc_rules.grimoire import RULESET
from estoc_rules.grimoire.legality import faults
from estoc_rules.grimoire.names import RACES, UNDEAD
from estoc_rules.grimoire.sheet import Sheet
from estoc_rules.grimoire.vocabulary import CLASSES
from estoc_rules.table.fight.rolls import Overridden
from tests.rules.grimoire.scenes import FIGHTER, figures_of, table_of

MULTI_CLASSES = {
    "humain": "guerrier/clerc guerrier/druide guerrier/voleur guerrier/mage clerc/rodeur druide/rodeur "
    "clerc/mage druide/mage mage/voleur guerrier/mage/voleur guerrier/mage/clerc guerrier/mage/druide",
    "nain": "guerrier/voleur guerrier/clerc",
    "elfe_des_bois": "guerrier/voleur guerrier/mage",
    "elfe_dore": "guerrier/clerc guerrier/mage",
    "gnome": "guerrier/clerc guerrier/illusionniste guerrier/voleur clerc/illusionniste illusionniste/voleur",
    "halfelin": "guerrier/voleur",
    "argonien": "guerrier/mage guerrier/voleur",
    "khajiit": "guerrier/chaman",
    "orque": "guerrier/chaman",
    "gobelin": "guerrier/voleur",
}
DWARF = {"race": "Nain", "mage": 1, "voleur": 1, "hp": 9, "armour": "chain", "weapons": ["long_sword"]}


def refusal_of(sheet):
    with pytest.raises(Refusal) as refused:
        table_of(hero=sheet)
    return refused.value.code, [f.path.removeprefix("entries[0].sheet.") for f in refused.value.faults]


def test_each_race_has_its_listed_combinations_and_no_other():
    mixes = [*combinations(CLASSES, 2), *combinations(("guerrier", "mage", "clerc", "druide", "voleur"), 3)]
    for race in RACES.keys:
        legal = [mix for mix in mixes if not any(faults(Sheet(race=race, **dict.fromkeys(mix, 1))))]
        listed = [mix.split("/") for mix in MULTI_CLASSES.get(race, "").split()]
        assert set(map(frozenset, legal)) == set(map(frozenset, listed)), race


def test_a_dwarf_mage_thief_is_refused_with_every_fault_at_once():
    assert refusal_of(DWARF) == ("illegal_sheet", ["race", "hp", "armour", "weapons[0]"])


def test_the_gm_alone_admits_it_and_on_the_record():
    table = table_of(hero=FIGHTER)
    add = {"type": "add", "admit": True, "entries": [{"name": "Durin", "sheet": DWARF}]}
    with pytest.raises(Refusal, match="only the GM"):
        table.send(add, "ann")
    (record,) = [event for event in table.send(add) if isinstance(event, Overridden)]
    assert "the race nain cannot be mage/voleur" in record.change
    assert table[record.who].name == "Durin"


@pytest.mark.parametrize(
    ("sheet", "paths"),
    [
        ({"guerrier": 1, "mage": 1, "clerc": 1, "voleur": 1}, ["voleur", "race"]),
        ({"guerrier": 1, "mage": 1, "armour": "leather", "shield": True}, ["armour", "shield"]),
        ({"guerrier": 1, "mage": 1, "weapons": ["dagger", "long_sword"]}, ["weapons[1]"]),
        ({"guerrier": 1, "clerc": 1, "armour": "plate_mail", "weapons": ["mace", "spear"]}, ["weapons[1]"]),
        (
            {"clerc": 1, "mage": 1, "weapons": ["mace", "quarterstaff", "dagger"]},
            ["weapons[0]", "weapons[2]"],
        ),
        ({"guerrier": 1, "voleur": 1, "weapons": ["long_sword", "halberd"]}, ["weapons[1]"]),
        ({"guerrier": 5, "voleur": 1}, ["voleur"]),
        ({"guerrier": 2, "xp": 1999}, ["xp"]),
        ({"guerrier": 2, "hp": 21}, ["hp"]),
        ({"clerc": 1, "strength": 18, "exceptional_strength": 50}, ["exceptional_strength"]),
        ({"paladin": 1, "specialisation": "long_sword"}, ["specialisation"]),
        ({"voleur": 1, "talents": {"hide": 31, "climb": 30}}, ["talents.hide", "talents"]),
        ({"mage": 4, "spells": ["flou", "boule_de_feu", "soins_legers"]}, ["spells[1]", "spells[2]"]),
    ],
)
def test_what_makes_a_sheet_illegal(sheet, paths):
    code, found = refusal_of(sheet)
    assert (code, sorted(found)) == ("illegal_sheet", sorted(paths))


def test_what_does_not_exist_cannot_be_admitted():
    sheet = {
        "race": "Dragon",
        "armour": "carton",
        "weapons": ["bazooka"],
        "spells": ["souhait"],
        "attacks": [{"name": "Queue", "damage": "2d"}],
        "own_powers": [{"name": "Souffle", "damage": "900d100", "modifiers": [{"stat": "luck"}]}],
    }
    assert refusal_of(sheet) == (
        "invalid",
        [
            "race", "armour", "weapons[0]", "spells[0]", "attacks[0].damage",
            "own_powers[0].damage", "own_powers[0].modifiers[0].stat",
        ],
    )  # fmt: skip


def test_a_powers_dice_must_stay_within_the_limits_at_its_highest_level():
    swarm = {"name": "Nuée", "damage": "900d2", "per_levels": 1}
    assert refusal_of({"hit_dice": 9, "own_powers": [swarm]}) == ("invalid", ["own_powers[0].times_max"])


def test_names_are_read_in_either_language_whatever_the_case_and_accents():
    read = figures_of({"race": "elfe dore", "guerrier": 1, "weapons": ["ÉPÉE LONGUE +2", "silver dagger"]})
    assert read["Race"] == "Gold elf"
    assert (read["Long sword +2"], read["Dagger (silver)"]) == ("1 × 1d8", "1 × 1d4")


def test_the_twelve_undead_are_stock_with_the_base_games_figures():
    read = [figures_of(kind) for kind in UNDEAD.keys]
    assert [RULESET.stock[kind]["undead"] for kind in UNDEAD.keys] == list(UNDEAD.keys)
    assert " ".join(f["Hit dice"] for f in read) == "1 2 2 3+3 4+3 4 5+3 6+3 7+3 8+3 10 11"
    assert " ".join(f["Armour class"] for f in read) == "7 8 6 7 5 4 4 3 2 1 0 0"
    assert " ".join(f["THAC0"] for f in read) == "19 19 19 17 15 17 15 13 13 11 11 9"


def test_all_stock_is_legal():
    assert len(table_of(**{key: key for key in RULESET.stock}).game.roster) == len(RULESET.stock)


def test_a_form_is_offered_the_known_names_and_has_a_label_for_everything():
    records = schema(Sheet)["$defs"]
    fields = records["Sheet"]["properties"]
    assert "long_sword" in fields["weapons"]["items"]["examples"]
    assert "sommeil" in fields["spells"]["items"]["examples"]
    keys = {key for record in records.values() for key in record["properties"]}
    for listed in re.findall(r'"(?:enum|examples)": (\[.*?\])', json.dumps(records)):
        keys.update(json.loads(listed))
    assert [keys - set(words.labels) for words in RULESET.words.values()] == [set(), set()]

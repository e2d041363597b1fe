import pytest

from estoc_protocol.errors import Refusal
from estoc_rules.d10 import RULESET
from estoc_rules.d10.sheet import CHARACTERISTICS
from tests.rules.d10.scenes import table_of

BLANK = dict.fromkeys(CHARACTERISTICS, 0)


def skills(*levels):
    return [{"name": f"Métier {n}", "level": level} for n, level in enumerate(levels)]


def faults(sheet):
    try:
        table_of(hero=sheet)
    except Refusal as refusal:
        assert refusal.faults, refusal
        return [fault.path.removeprefix("entries[0].sheet.") for fault in refusal.faults]
    return []


def figures(sheet, lang="fr"):
    return dict(table_of(hero=sheet).view(lang=lang).sheets[0].stats)


@pytest.mark.parametrize(
    ("bought", "xp"),
    [
        ({"skills": skills(4)}, 2),
        ({"force": 1, "psy": 1}, 2),
        ({"force": 1, "skills": skills(2)}, 2),
        ({"skills": skills(3)}, 2),
        ({"agilite": 3}, 3),
        ({"agilite": 5}, 5),
        ({"agilite": 6}, 7),
        ({"agilite": 10}, 15),
        ({"skills": [{"name": "Épée", "level": 2, "specialities": [{"name": "Deux mains", "level": 2}]}]}, 3),
    ],
)
def test_what_xp_buys(bought, xp):
    assert faults(BLANK | bought | {"xp": xp}) == []
    assert faults(BLANK | bought | {"xp": xp - 1}) == ["xp"]


def test_three_flaws_turn_twenty_skill_points_into_twenty_five():
    flaws = [
        {"name": "Lâcheté", "level": -3},
        {"name": "Borgne", "level": -1, "characteristic": "Perception"},
        {"name": "Laid", "level": -1},
    ]
    sheet = BLANK | {"perception": 2, "xp": 12, "flaws": flaws}
    assert figures(sheet, "en")["XP"] == "2 spent of 12; 25 skill points left"
    assert faults(sheet | {"skills": skills(10, 10, 5)}) == []
    assert faults(sheet | {"skills": skills(10, 10, 6)}) == ["xp"]


def test_flaws_buy_no_characteristic():
    assert faults(BLANK | {"force": 3, "xp": 2, "flaws": [{"name": "Fierté", "level": -4}]}) == ["xp"]


@pytest.mark.parametrize(
    ("characteristic", "score", "legal"),
    [("force", 4, {-2, -4}), ("perception", 6, {-3, -6}), ("force", 5, {-2, -5})],
)
def test_a_physical_flaw_is_half_its_characteristic_or_all_of_it(characteristic, score, legal):
    def sheet(level):
        return {
            characteristic: score,
            "flaws": [{"name": "Mutilé", "level": level, "characteristic": characteristic}],
        }

    assert {level for level in range(-8, 0) if not faults(sheet(level))} == legal


def test_every_fault_is_listed_at_once_and_the_gm_can_admit_them_on_the_record():
    sheet = {
        "force": 11,
        "xp": 10,
        "skills": [{"name": "Érudition", "level": 11, "specialities": [{"name": "Runes", "level": 11}]}],
        "flaws": [
            {"name": "Aveugle", "level": -6, "characteristic": "Per"},
            {"name": "Fierté", "level": -11},
        ],
    }
    assert faults(sheet) == [
        *("force", "skills[0].level", "skills[0].name", "skills[0].specialities[0].level"),
        *("flaws[0].level", "flaws[1].level", "xp"),
    ]
    table = table_of()
    table.send({"type": "add", "entries": [{"name": "Titan", "sheet": sheet}], "admit": True})
    assert "Aveugle -6 is above its characteristic, perception 2" in table.narration()[-1]


def test_names_that_lead_nowhere_are_listed_with_the_other_faults_and_cannot_be_admitted():
    sheet = {
        "xp": 1,
        "skills": [{"name": "Épée", "characteristic": "Muscle"}, {"name": "epee"}],
        "weapons": [
            {"name": "Hache", "skill": "Haches"},
            {"name": "Sabre", "skill": "Épée", "speciality": "Sabre"},
        ],
    }
    expected = [
        "skills[1].name",
        "skills[0].characteristic",
        "weapons[0].skill",
        "weapons[1].speciality",
        "xp",
    ]
    assert faults(sheet) == expected
    with pytest.raises(Refusal, match="5 fault"):
        table_of().send({"type": "add", "entries": [{"name": "Titan", "sheet": sheet}], "admit": True})


def test_a_negative_skill_is_pointed_to_the_flaws_along_with_the_other_faults():
    with pytest.raises(Refusal) as refused:
        table_of(hero={"force": 11, "skills": [{"name": "Fierté", "level": -2}]})
    assert [fault.message for fault in refused.value.faults] == [
        "a negative skill is a flaw: list it under `flaws`",
        "it is at most 10, not 11",
    ]


def test_scores_are_whole_numbers():
    assert faults({"force": "2,5", "psy": -1}) == ["force", "psy"]


def test_scores_are_shown_with_their_meaning():
    shown = figures(dict(zip(CHARACTERISTICS, range(8), strict=True)) | {"skills": skills(*range(11))})
    assert [text.partition(" ")[2] for text in list(shown.values())[:8]] == [
        *("(maladif)", "(vraiment faible)", "(faible)", "(bon)"),
        *("(très bon)", "(excellent)", "(surhumain)", "(surhumain)"),
    ]
    masteries = ["néophyte", *["apprenti"] * 2, *["confirmé"] * 2, *["expert"] * 2, *["grand maître"] * 3]
    assert [shown[f"Métier {n}"] for n in range(11)] == [
        f"{n} ({mastery})" for n, mastery in enumerate([*masteries, "maîtrise absolue"])
    ]


@pytest.mark.parametrize(
    ("sheet", "shown"),
    [({}, "3 (humain)"), ({"size": 1}, "1 (insecte)"), ({"size": 14}, "14 (très ancien dieu)")],
)
def test_size_classes_go_from_insects_to_beyond_ten(sheet, shown):
    assert figures(sheet)["Classe de taille"] == shown


def test_specialities_and_artefacts_are_shown():
    shown = figures(
        RULESET.stock["warrior"] | {"artefacts": [{"name": "Anneau", "description": "Rend invisible"}]}
    )
    assert shown["— Armes à deux mains"] == "1"
    assert (shown["Espadon"], shown["Cotte de mailles"], shown["Anneau"]) == ("+2", "+2", "Rend invisible")


@pytest.mark.parametrize("name", RULESET.stock)
def test_the_stock_is_legal(name):
    assert faults(dict(RULESET.stock[name])) == []

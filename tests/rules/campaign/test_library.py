"""The GM's own profiles, gear and spells, in each game."""

import pytest
from msgspec import json

from estoc_protocol.errors import Refusal
from estoc_rules.table import LocalTable
from estoc_rules.table.core import limits
from estoc_server.history.audit import audit_lines
from tests.rules.warhammer.arena import melee

GAMES = ("warhammer", "d10", "grimoire")
AXES = {
    "warhammer": ({"damage": "2d6", "hit": 10}, {"weapon": "hache RUNIQUE"}),
    "d10": ({"bonus": 4}, {"weapons": ["hache RUNIQUE"]}),
    "grimoire": ({"damage": "2d6", "bonus": 1}, {"hit_dice": 2, "weapons": ["hache RUNIQUE"]}),
}
FIREBOLT = {
    "name": "Trait pourpre",
    "college": "flamboyant",
    "level": 1,
    "pm": 2,
    "effects": [{"effect": "damage", "dice": "1d6"}],
}


def with_a_skaven(game):
    table = LocalTable(game, players=["ana"], seed=1)
    axe, sheet = AXES[game]
    weapons, stock = [{"name": "Hache runique", **axe}], [{"name": "Skaven", "sheet": sheet}]
    table.send({"type": "define", "weapons": weapons, "stock": stock})
    return table


def refusal_of(table, command, seat="gm"):
    state = table.state
    with pytest.raises(Refusal) as caught:
        table.send(command, seat)
    assert table.state is state
    return caught.value


@pytest.mark.parametrize("game", GAMES)
def test_own_profiles_fight_like_stock_ones_and_the_log_audits(game):
    table = with_a_skaven(game)
    table.send({"type": "add_stock", "stock": "skaven", "count": 2})
    table.add({"stock": "Skaven", "name": "Traître", "side": "heroes"})
    assert [c.name for c in table.game.everyone()] == ["Skaven", "Skaven 2", "Traître"]
    assert b'"name":"Hache runique"' in json.encode(table.game.everyone()[0].sheet)
    table.send({"type": "start_fight"})
    table.play_on()
    table.send({"type": "close"})
    assert audit_lines(table.lines).verdict == "sound"


@pytest.mark.parametrize("game", GAMES)
def test_a_player_cannot_tell_what_the_library_holds(game):
    stocked, bare = with_a_skaven(game), LocalTable(game, players=["ana"], seed=1)
    assert stocked.narration("ana") == []
    assert (stocked.view("ana"), stocked.actions("ana")) == (bare.view("ana"), bare.actions("ana"))
    near_miss = json.decode(json.encode(AXES[game][1]).replace(b"RUNIQUE", b"runiqu"))
    for entry in ({"stock": "Skaven"}, {"stock": "Skave"}, {"sheet": AXES[game][1]}, {"sheet": near_miss}):
        add = {"type": "add", "entries": [{"name": "Ana", **entry}]}
        told = [refusal_of(table, add, "ana").worded("fr") for table in (stocked, bare)]
        assert (told[0].text, told[0].faults) == (told[1].text, told[1].faults)
    assert refusal_of(stocked, {"type": "define", "stock": [{"name": "X"}]}, "ana").code == "forbidden"


@pytest.mark.parametrize(
    ("game", "given", "path"),
    [
        ("warhammer", {"weapons": [{"name": "A", "damage": "2d"}]}, "weapons[0].damage"),
        ("warhammer", {"weapons": [{"name": "Arme simple"}]}, "weapons[0].name"),
        ("warhammer", {"missiles": [{"name": "A", "ranges": [9, 5, 1]}]}, "missiles[0].ranges"),
        ("warhammer", {"armour": [{"name": "A", "layer": "mail"}]}, "armour[0].covers"),
        ("warhammer", {"stock": [{"name": "A", "sheet": {"CC": 900}}]}, "stock[0].sheet.CC"),
        ("warhammer", {"stock": [{"name": "A", "sheet": {"weapon": "Zut"}}]}, "stock[0].sheet.weapon"),
        ("d10", {"skills": [{"name": "A", "characteristic": "flair"}]}, "skills[0].characteristic"),
        ("d10", {"stock": [{"name": "A", "stock": "zut"}]}, "stock[0].stock"),
        ("d10", {"stock": [{"name": "A", "force": 3, "size": 0}]}, "stock[0].sheet.size"),
        ("d10", {"stock": [{"name": " "}]}, "stock[0].name"),
        ("grimoire", {"weapons": [{"name": "A", "shots": 2}]}, "weapons[0].ranges"),
        ("grimoire", {"spells": [{"name": "A", "damage": "beaucoup"}]}, "spells[0].damage"),
    ],
)
def test_a_bad_definition_names_its_field_and_changes_nothing(game, given, path):
    table = LocalTable(game)
    refusal = refusal_of(table, {"type": "define", "stock": [{"name": "Sain"}]} | given)
    assert [fault.path for fault in refusal.faults] == [path]
    assert not table.campaign.items


def test_warhammer_plays_own_weapons_armour_and_skills():
    table = with_a_skaven("warhammer")
    plate = {"name": "Gromril", "covers": ["head", "body"], "layer": "plate", "points": 3}
    table.send({"type": "define", "armour": [plate], "skills": [{"name": "Rage", "hit": 5, "damage": 2}]})
    table.add(
        {"id": "rat", "stock": "Skaven", "sheet": {"skills": ["rage"], "I": 60}},
        {"id": "dwarf", "name": "Nain", "side": "heroes", "sheet": {"armour": ["Gromril"], "B": 20}},
    )
    table.send({"type": "start_fight"})
    table.send({"type": "wait", "who": "dwarf"})
    # 47 is under 33 + 10 + 10 + 5, and reversed it is 74: the body. The axe then rolls 3 and 4.
    table.send(melee("dwarf") | {"who": "rat"}, dice=[47, 3, 4])
    assert table["dwarf"].gauges["wounds"] == 20 - (
        3 + 4 + 1 + 3 + 2 - 3 - 3
    )  # Dice, offensive, F, Rage; E, PA.


def test_warhammer_shoots_an_own_missile_weapon():
    table = LocalTable("warhammer")
    table.send({"type": "define", "missiles": [{"name": "Jezzail", "ranges": [50, 100, 200], "strength": 6}]})
    table.add(
        {"id": "rat", "name": "Rat", "sheet": {"missile": "Jezzail", "CT": 50, "I": 60}},
        {"id": "man", "name": "Homme", "side": "heroes", "sheet": {"B": 20}},
    )
    table.send({"type": "start_fight"})
    table.send({"type": "wait", "who": "man"})
    # At long range: 10 off the score, and 1 off the damage.
    table.send({"type": "shoot", "who": "rat", "target": "man", "distance": 80}, dice=[40, 4])
    assert table["man"].gauges["wounds"] == 20 - (4 + 6 - 1 - 3)


def test_the_grimoire_reads_own_gear_and_spells_off_the_library():
    table = with_a_skaven("grimoire")
    spell = {"name": "Dard", "wizard_level": 1, "damage": "1d4"}
    table.send({"type": "define", "armour": [{"name": "Mithril", "armour_class": 3}], "spells": [spell]})
    sheet = {"armour": "mithril +2", "spells": ["dard"], "wizard_slots": [1]}
    table.add({"id": "rat", "stock": "Skaven", "sheet": sheet})
    stats = dict(table.view().sheets[0].stats)
    assert (stats["Armour class"], stats["hache RUNIQUE"]) == ("1", "1 × 2d6")
    assert [power.name for power in table["rat"].sheet.own_powers] == ["Dard"]


def test_a_redefinition_reaches_those_who_carry_it_and_is_undone_whole():
    table = with_a_skaven("warhammer")
    table.add({"id": "rat", "stock": "Skaven"})
    table.send({"type": "define", "weapons": [{"name": "Hache Runique", "damage": "3d6"}]})
    assert table["rat"].sheet.own_weapons[0].damage == "3d6"
    table.send({"type": "undo"})
    assert table["rat"].sheet.own_weapons[0].damage == "2d6"
    assert table.campaign.find("weapons", "hache runique").data["damage"] == "2d6"
    table.send({"type": "forget", "kind": "weapons", "name": "hache runique"})
    table.send({"type": "save_profile", "who": "rat", "name": "Vétéran"})
    table.add({"id": "old", "stock": "veteran"})
    assert table["old"].sheet == table["rat"].sheet


def test_a_warhammer_spell_enters_the_game_only_with_a_wizard_who_knows_it():
    table = LocalTable("warhammer", players=["ana"])
    table.send({"type": "define", "spells": [FIREBOLT, FIREBOLT | {"name": "Ronce", "college": "jade"}]})
    assert table.game.library == ()
    table.add({"name": "Mage", "sheet": {"college": "flamboyant", "level": 1, "pm": 9}})
    assert [entry.spell.name for entry in table.game.library] == ["Trait pourpre"]
    guess = {"name": "Ana", "sheet": {"college": "flamboyant", "level": 1, "spells": ["Trait pourpr"]}}
    refusal = refusal_of(table, {"type": "add", "entries": [guess]}, "ana").worded("en")
    assert "pourpre" not in repr(refusal.faults)
    table.send({"type": "forget", "kind": "spells", "name": "trait pourpre"})
    assert table.game.library == ()


def test_neither_the_state_nor_an_undo_grows_with_the_library():
    def sizes(profiles):
        table = LocalTable("d10", seed=1)
        table.send({"type": "define", "stock": [{"name": f"P{n}"} for n in range(profiles)]})
        table.send({"type": "prepare", "entries": [{"stock": "P0", "count": profiles}]})
        table.add({"name": "A"})
        table.send({"type": "undo"})
        state = table.engine.codec.dump_state(table.state)
        return len(table.lines[-1]), len(state)

    # The count of the log's bytes has a few more digits.
    assert sizes(300) == pytest.approx(sizes(1), abs=4)


def test_the_library_has_limits_and_a_long_history_is_logged_afresh(monkeypatch):
    monkeypatch.setattr(limits, "LIBRARY_ITEMS_MAX", 3)
    monkeypatch.setattr(limits, "CAMPAIGN_CHAIN_BYTES_MAX", 10_000)
    table = LocalTable("d10")
    changes = [e for n in range(3) for e in table.send({"type": "define", "stock": [{"name": f"P{n}"}]})]
    assert [(change.after, len(change.put)) for change in changes] == [(0, 1), (3, 1), (4, 1), (0, 3)]
    assert len(table.campaign.items) == 3
    assert refusal_of(table, {"type": "define", "stock": [{"name": "P3"}]}).code == "limit"


@pytest.mark.parametrize("game", GAMES)
def test_an_import_that_updates_may_name_an_own_profile(game):
    table = with_a_skaven(game)
    table.add({"stock": "Skaven"})
    sharper = {"name": "Hache runique", **AXES[game][0], "hit" if game == "warhammer" else "bonus": 2}
    table.send({"type": "define", "weapons": [sharper]})
    first = table.game.everyone()[0]
    table.send({"type": "import", "update": True, "entries": [{"stock": "Skaven", "count": 2}]})
    assert [(c.name, c.sheet) for c in table.game.everyone()] == [
        ("Skaven", first.sheet),
        ("Skaven 2", first.sheet),
    ]


@pytest.mark.parametrize(
    ("game", "sheet"),
    [
        ("warhammer", {"own_weapons": [{"name": "Hache runique"}], "weapon": "Hache runique"}),
        ("warhammer", {"other_skills": ["Rage"]}),
        ("d10", {"weapons": [{"name": "Hache runique"}]}),
        ("grimoire", {"hit_dice": 1, "own_weapons": [{"name": "Hache runique", "damage": "1d4"}]}),
    ],
)
def test_defining_one_item_gives_a_player_no_other_that_their_sheet_names(game, sheet):
    table = with_a_skaven(game)
    if game == "warhammer":
        table.send({"type": "define", "skills": [{"name": "Rage", "hit": 5}]})
    table.send({"type": "add", "entries": [{"name": "Ana", "sheet": sheet}]}, "ana")
    seen = table.view("ana")
    table.send({"type": "define", "weapons": [{"name": "Dard", **AXES[game][0]}]})
    assert table.view("ana") == seen


def test_a_local_log_audits_when_a_definition_spells_out_a_default():
    table = LocalTable("grimoire")
    table.send({"type": "define", "weapons": [{"name": "Dard", "damage": "1d6"}]})
    table.send({"type": "close"})
    assert audit_lines(table.lines).verdict == "sound"

"""The GM's spells over a campaign: redefined, forgotten, and carried by black magic."""

import pytest

from estoc_server.history.audit import audit_lines
from tests.rules.warhammer.arena import BODY, Arena, cast, foe, wizard

SPARK = {"name": "Étincelle", "college": "flamboyant", "level": 2, "pm": 19, "range": 10}
SPARK |= {"effects": [{"effect": "damage", "dice": "1d6"}]}


def between_fights(*spells, **sheet):
    arena = Arena(start=None, b=foe())
    arena.send({"type": "define", "spells": list(spells)})
    sheet = {"college": "flamboyant", "level": 2, "pm": 200} | sheet
    arena.add({"id": "w", "name": "W", "side": "heroes", "owner": "ann", "sheet": sheet})
    return arena


def forget(arena, name):
    arena.send({"type": "forget", "kind": "spells", "name": name})


def test_a_wizard_comes_out_of_the_reserve_without_a_forgotten_spell_until_it_is_defined_again():
    arena = between_fights(SPARK, spells=["Étincelle", "boule_de_feu"])
    arena.send({"type": "set_aside", "members": ["w"]})
    forget(arena, "Étincelle")
    arena.send({"type": "bring_on", "members": ["w"]})
    assert any("there is no spell 'Étincelle'" in line for line in arena.narration())
    assert arena.refusal(cast("Étincelle", "b", who="w")).path == "spell"
    arena.send({"type": "edit_sheet", "who": "w", "changes": {"CC": 40}}, "ann")
    arena.send(cast("boule_de_feu", "b", who="w"))
    arena.send({"type": "define", "spells": [SPARK]})
    arena.send(cast("Étincelle", "b", who="w"))
    assert arena.spent() == 5 + 19
    arena.send({"type": "close"})
    assert audit_lines(arena.lines).verdict == "sound"


def test_an_encounter_comes_on_though_a_spell_of_its_profile_is_forgotten():
    arena = between_fights(SPARK)
    witch = {"name": "Sorcière", "college": "flamboyant", "level": 2, "spells": ["Étincelle"]}
    arena.send({"type": "define", "stock": [witch]})
    arena.send({"type": "prepare_stock", "encounter": "Sabbat", "stock": "Sorcière"})
    forget(arena, "Étincelle")
    arena.send({"type": "bring_on", "encounter": "Sabbat"})
    assert [c.name for c in arena.game.everyone()] == ["B", "W", "Sorcière"]


def test_an_unknown_spell_is_still_refused_unless_the_gm_admits_it_as_revision_1_never_did():
    arena = Arena(start=None, b=foe())
    sheet = {"college": "jade", "level": 2, "spells": ["Ronce"]}
    add = {"type": "add", "entries": [{"name": "W", "sheet": sheet}]}
    assert [fault.path for fault in arena.refusal(add).faults] == ["entries[0].sheet.spells[0]"]
    with arena.engine.under("1.1"):
        arena.refusal(add | {"admit": True})
    arena.send(add | {"admit": True})


@pytest.mark.parametrize("change", [{"level": 3}, {"college": "jade"}])
@pytest.mark.parametrize("name", ["Étincelle", "boule_de_feu"])
def test_a_wizard_loses_a_spell_that_is_redefined_for_another_level_or_college(name, change):
    arena = between_fights(SPARK)
    arena.send({"type": "define", "spells": [SPARK | {"name": name} | change]})
    assert arena.refusal(cast(name, "b", who="w")).path == "spell"


def test_forgetting_the_replacement_of_a_source_spell_brings_that_spell_back():
    arena = between_fights(SPARK | {"name": "Boule de feu"}, spells=["boule_de_feu"])
    forget(arena, "boule_de_feu")
    arena.send(cast("boule_de_feu", "b", who="w"))
    assert arena.spent() == 5


@pytest.mark.parametrize("listed", [[], ["maitrise_des_vents"]])
@pytest.mark.parametrize("name", ["Étincelle", "boule_de_feu"])
def test_black_magic_carries_a_library_spell_that_no_one_at_the_table_knows(name, listed):
    arena = Arena(start=None, w=wizard("noir", spells=listed), b=foe())
    arena.send({"type": "define", "spells": [SPARK | {"name": name}]})
    arena.send(cast("maitrise_des_vents", "b", carried=name, who="w"), dice=[50, BODY, 2])
    assert (arena.spent(), arena.lost("b")) == (5 + 19, 2 * 4 - 3)


def test_a_spell_that_takes_pm_away_stops_at_0():
    arena = between_fights(SPARK | {"effects": [{"effect": "restore", "gauge": "pm", "dice": "-5"}]})
    arena.send({"type": "edit_sheet", "who": "b", "changes": {"pm": 2}})
    arena.send(cast("Étincelle", "b", who="w"), dice=[])
    assert arena["b"].gauges["pm"] == 0


@pytest.mark.parametrize("name", ["Fireball", "Boule de feu"])
def test_the_replacement_of_a_source_spell_is_forgotten_by_the_name_that_defined_it(name):
    arena = between_fights(SPARK | {"name": name})
    forget(arena, name)
    assert not arena.campaign.items
    assert arena.refusal({"type": "forget", "kind": "spells", "name": name}).code == "not_found"


def test_a_players_black_magic_is_offered_the_replacements_of_source_spells_and_no_other_of_the_library():
    arena = between_fights(SPARK, SPARK | {"name": "Boule de feu"}, college="noir", level=4)
    assert "Étincelle" not in "".join(arena.narration("ann"))
    arena.send({"type": "start_fight"})
    forms = {action.command.get("carried"): action for action in arena.actions("ann")}
    assert "Étincelle" not in forms
    assert f"{5 + 19} PM" in forms["boule_de_feu"].label
    assert "amount" not in [field.name for field in forms["boule_de_feu"].fields]

from pathlib import Path

import pytest

from estoc_rules.table.engine import apply
from estoc_server.rosters.reading import read_roster
from tests.rules.warhammer.arena import BODY, cast, duel

EXAMPLE = Path(__file__).parents[4] / "examples/spells/warhammer.yaml"
SPARK = {"name": "Étincelle", "college": "flamboyant", "level": 2, "pm": 19, "range": 10}
SPARK |= {"effects": [{"effect": "damage", "dice": "1d4+L"}]}
BADLY_ARMED = {"weapon": "Fangs", "own_weapons": [{"name": "Fangs", "damage": "1d6*2"}]}
IMMOLATION = {
    "name": "Immolation",
    "college": "flamboyant",
    "parts": ["instant", "cible unique", "4d6", "melee_range"],
}


def test_worked_example_a_custom_spell_costs_37_pm_and_ti_444():
    arena = duel("flamboyant")
    arena.send({"type": "define", "custom": [IMMOLATION]})
    assert arena.narration() == ["New spell: Immolation, level 4, 37 PM, TI 444."]
    arena.round(BODY, 1, 2, 3, 6, 3, 1, w=cast("Immolation", "b"))
    assert (arena.damage(), arena.spent()) == ([16], 37)


def test_worked_example_19_pm_at_level_2_is_ti_114():
    arena = duel("flamboyant")
    arena.send(
        {
            "type": "define",
            "spells": [SPARK],
            "custom": [IMMOLATION | {"parts": ["instant", "single_target", "2d6"]}],
        }
    )
    assert arena.narration() == [
        f"New spell: {name}, level 2, 19 PM, TI 114." for name in ("Étincelle", "Immolation")
    ]


def test_the_log_holds_the_definition_and_players_are_not_shown_it():
    arena = duel("flamboyant", 3)
    arena.send({"type": "define", "spells": [SPARK]})
    assert arena.narration("ann") == []
    arena.round(BODY, 2, w=cast("etincelle", "b"))
    state = arena.engine.initial
    for line in arena.lines[1:]:
        state = apply(state, arena.engine.codec.commit(line))
    assert (state, arena.damage()) == (arena.state, [2 + 3])


def test_the_example_file_adds_spells_that_go_on_to_another_session():
    first, arena = duel("jade"), duel("jade", w={"gauges": {"wounds": 1}})
    first.send(read_roster(EXAMPLE.name, EXAMPLE.read_bytes()).command())
    assert first.narration()[-1] == "New spell: Escarbille, level 2, 17 PM, TI 102."
    arena.send({"type": "define", **first.rules.definitions(first.game)})
    assert arena.game.library == first.game.library
    arena.round(2, 3, w=cast("Sève", "w", amount=2))
    assert (arena["w"].gauges["wounds"], arena.spent()) == (6, 6)


def test_a_gm_may_replace_a_spell_of_the_source():
    arena = duel("flamboyant")
    arena.send({"type": "define", "spells": [SPARK | {"name": "Boule de feu"}]})
    arena.round(BODY, 2, w=cast("boule_de_feu", "b"))
    assert arena.spent() == 19


def damage(**fields):
    return {"effects": [{"effect": "damage", "dice": "1d6", **fields}]}


@pytest.mark.parametrize(
    ("change", "field", "cause"),
    [
        ({"college": "mauve"}, "college", "mauve"),
        ({"colour": 1}, "colour", "no such field"),
        ({"pm": "1d6"}, "pm", "no dice"),
        ({"pm": "3-2*L"}, "pm", "between 0 and"),
        ({"pm": "2L"}, "pm", "lacks an operator"),
        ({"pm": "10/(L-3)+20"}, "pm", "zero"),
        ({"pm": "10/N"}, "pm", "not with a division"),
        ({"effects": []}, "effects", "at least one"),
        ({"effects": [{"effect": "polymorph"}]}, "effects[0].effect", "polymorph"),
        (damage(dice="2d"), "effects[0].dice", "not a sum of dice"),
        (damage(dice="(100*L)d6"), "effects[0].dice", "at most 200 dice"),
        ({"aim": "area"} | damage(times=11), "effects", "at most 10 times"),
        ({"amount": {"counts": "targets", "min": 2, "max": 3}}, "amount.min", "count from 1"),
        (damage(times=1000), "effects[0].times", "between 0 and 100"),
        (
            {"effects": [{"effect": "test", "failure": [{"effect": "test"}]}]},
            "effects[0].failure[0].effect",
            "test",
        ),
        ({"effects": [{"effect": "state", "state": "sleepy"}]}, "effects[0].state", "the states are"),
        ({"effects": [{"effect": "enchant"}]}, "lasts", "for how long"),
        (
            {"lasts": "rounds", "effects": [{"effect": "enchant", "add": {"XP": 1}}]},
            "effects[0].add.XP",
            "may change",
        ),
        (
            {
                "lasts": "rounds",
                "effects": [{"effect": "summon", "name": "Imp", "sheet": {"weapon": "laser"}}],
            },
            "effects[0].sheet.weapon",
            "'laser' is not one of",
        ),
        (
            {"lasts": "rounds", "effects": [{"effect": "summon", "name": "Wolf", "sheet": BADLY_ARMED}]},
            "effects[0].sheet.own_weapons[0].damage",
            "not a sum of dice",
        ),
    ],
)
def test_a_bad_spell_is_told_by_name_field_and_cause(change, field, cause):
    (fault,) = (
        duel("jade").refusal({"type": "define", "spells": [SPARK | {"name": "Sound"}, SPARK | change]}).faults
    )
    assert (fault.path, fault.message.startswith("Étincelle: ")) == (f"spells[1].{field}", True)
    assert cause in fault.message


def test_an_unknown_part_is_refused_with_the_price_list():
    (fault,) = duel("jade").refusal({"type": "define", "custom": [IMMOLATION | {"parts": ["wings"]}]}).faults
    assert (fault.path, "instant, single_target" in fault.message) == ("custom[0].parts[0]", True)

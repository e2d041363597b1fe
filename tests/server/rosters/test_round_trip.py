"""Whatever roster is exported reads back the same, in every format, language and game."""

import os
from random import Random

import pytest
from msgspec import inspect
from msgspec.structs import replace

from estoc_protocol.errors import Refusal
from estoc_rules.table import LocalTable
from estoc_rules.table.combatants.entries import Entry, entry_of
from estoc_server.rosters.notation import variants
from tests.server.history.logs import GAMES
from tests.server.rosters.test_exports import FORMATS, next_session

SEEDS = int(os.environ.get("ESTOC_ROSTER_SEEDS", "3"))
# Texts that some format, or the reading of books, would take for something else.
PIECES = (
    *"é\x85\u2028\ufeff\xa0😀\0\x1a\x1b\r\n\t \"'\\,;|^:#=-–()[]{*/~3",
    *("Ann", "e\u0301", "{|", "**", "```", "null", "No", "true", "007", "1e3", "1d6", "2-12", "4+1", "x2"),
    *("_x000D_", "<<", "&a", "sep=;", "Total", "Nom", "AC", "Héros", "HEROES", "mort", "Nil", "Special"),
    *("claws", "sword", "Dodge", " and ", " or "),
)
OWNERS = (None, "bot", "ann", "MJ", "Robot", "gm", "007")


def text(random):
    return "".join(random.choices(PIECES, k=random.choice((1, 1, 2, 4))))


def value(random, kind):
    """Of that type, and mostly one that a table takes."""
    if examples := (getattr(kind, "extra_json_schema", None) or {}).get("examples"):
        return random.choice(examples)
    if isinstance(kind, inspect.UnionType):
        return value(random, random.choice(kind.types))
    match kind := variants(kind)[0]:
        case inspect.IntType():
            low, high = -9 if kind.ge is None else kind.ge, 9 if kind.le is None else kind.le
            return random.choice((low, high, random.randint(low, high), min(high, max(low, 1))))
        case inspect.BoolType():
            return random.random() < 0.5
        case inspect.StrType():
            return text(random)
        case inspect.LiteralType():
            return random.choice(kind.values)
        case inspect.CollectionType():
            return [value(random, kind.item_type) for _ in range(random.randrange(3))]
        case inspect.StructType():
            fields = [field for field in kind.fields if field.required or random.random() < 0.25]
            dice = ("1d6", "2-12", "1d4 + 1")
            return {
                f.encode_name: random.choice(dice) if f.name == "damage" else value(random, f.type)
                for f in fields
            }
    return None


def carried(table):
    """A gauge that an edit has taken off the sheet stays in the state, at 0, but is no longer anyone's."""
    return [
        replace(entry_of(table.game, c), gauges={g.name: c.gauges[g.name] for g in table.rules.gauges(c)})
        for c in table.game.everyone()
    ]


def random_table(game, random):
    table = LocalTable(game, seed=1)
    fields = {field.name: field.type for field in inspect.type_info(Entry).fields}
    sheet = inspect.type_info(table.rules.sheet_type)
    while len(table.game.roster) < 12:
        chosen = random.sample(
            ["side", "visibility", "out", "effects", "position", "external_id", "metadata"], 3
        )
        entry = {key: value(random, fields[key]) for key in ("name", *chosen)}
        entry |= {"stock": random.choice(list(table.rules.stock)), "owner": random.choice(OWNERS)}
        try:
            table.send({"type": "add", "entries": [entry | {"sheet": value(random, sheet)}], "admit": True})
            who = table.game.roster[-1]
            gauge = random.choice(table.rules.gauges(table.game.combatants[who]))
            table.send(
                {
                    "type": "set_gauge",
                    "who": who,
                    "gauge": gauge.name,
                    "value": random.randint(gauge.floor, gauge.max),
                }
            )
            table.send({"type": "edit_sheet", "who": who, "changes": value(random, sheet), "admit": True})
        except Refusal:
            continue
    return table


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("game", GAMES)
def test_whatever_is_exported_reads_back_the_same(game, seed):
    table = random_table(game, Random(seed))
    for format in FORMATS:
        following = next_session(table, format, ("en", "fr")[seed % 2], admit=True)
        for before, after in zip(carried(table), carried(following), strict=True):
            assert after == before, format


@pytest.mark.parametrize("format", FORMATS)
def test_a_dying_character_who_is_given_hit_dice_reads_back_the_same(format):
    table = LocalTable("grimoire", options={"deaths_door": True})
    table.add({"id": "ann", "name": "Ann", "sheet": {"guerrier": 1}, "gauges": {"hp": -5}})
    assert carried(next_session(table, format))[0].gauges == {"hp": -5}
    table.send({"type": "edit_sheet", "who": "ann", "changes": {"hit_dice": 2}})
    assert carried(next_session(table, format)) == carried(table)


@pytest.mark.parametrize("name", ["<table><td>Ann", "[TABLE][td]Ann"])
def test_a_name_does_not_turn_an_export_into_markup(name):
    table = LocalTable("warhammer")
    table.add({"name": name, "stock": "humain"})
    assert carried(next_session(table, "csv")) == carried(table)

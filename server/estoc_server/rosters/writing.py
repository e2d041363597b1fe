"""Rosters as files that read back the same."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from io import StringIO
from typing import Any

import yaml
from msgspec import inspect, to_builtins
from msgspec.structs import replace

from estoc_protocol.errors import Refusal
from estoc_protocol.text import folded
from estoc_protocol.views import Lang
from estoc_rules.table.campaign.items import known_to
from estoc_rules.table.campaign.library import definitions_of
from estoc_rules.table.combatants.entries import entry_of
from estoc_rules.table.core.campaign import EMPTY, Campaign
from estoc_rules.table.core.secrets import SPECTATOR, Viewer, find, sees_sheet
from estoc_rules.table.core.state import BOT, Combatant, Game, Session
from estoc_rules.table.registry import engine_for
from estoc_rules.table.ruleset import Ruleset
from estoc_server.cells import guarded
from estoc_server.rosters.columns import Column, Columns, columns_of
from estoc_server.rosters.fields import EntryReader, Field
from estoc_server.rosters.notation import LABELLED, as_json, is_plain, written
from estoc_server.rosters.owners import names_to_write
from estoc_server.rosters.phrases import phrase
from estoc_server.rosters.roster import Format, Roster
from estoc_server.rosters.tables import is_total
from estoc_server.rosters.values import Values
from estoc_server.rosters.workbooks import write_workbook

_MARKUP_STARTS = ("#", "|", "^", "{|", "```", "~~~", "<table", "[table")


def write_roster(
    ruleset: str,
    game: Game,
    viewer: Viewer,
    members: Iterable[str],
    format: Format,
    lang: Lang,
    campaign: Campaign = EMPTY,
    session: Session | None = None,
) -> bytes:
    """The `members` as they are now, or with none all those whose sheets the viewer may read."""
    chosen = [find(game, viewer, who, "members") for who in dict.fromkeys(members)]
    if not all(sees_sheet(viewer, combatant) for combatant in chosen):
        raise Refusal("forbidden", phrase("sheet_is_secret"), "members")
    chosen = chosen or [combatant for combatant in game.everyone() if sees_sheet(viewer, combatant)]
    with_definitions = viewer.role == "gm" and format in ("json", "yaml")
    rules = engine_for(ruleset).rules
    # Sheets carry copies of the secret items that they name, but not of the others, such as spells.
    named = known_to(SPECTATOR, rules, campaign)
    definitions = definitions_of(rules.definitions(game), named) if with_definitions else {}
    entries = tuple(to_builtins(entry_of(game, kept)) for kept in _kept(rules, chosen))
    names, vocabulary = names_to_write(session) if session else {}, columns_of(rules).vocabulary
    for entry in entries:
        if (name := names.get(entry.get("owner", ""))) and not vocabulary.find(name, ("gm", BOT)):
            entry["owner"] = name
    return file_of(Roster(ruleset, entries, {}, to_builtins(definitions)), format, lang)


def _kept(rules: Ruleset, chosen: Iterable[Combatant]) -> Iterator[Combatant]:
    """The combatants as a file keeps them.

    With the gauges that their sheets allow: an edit may have taken one away, or raised its floor.
    """
    for kept in filter(None, map(rules.exported, chosen)):
        floors = {gauge.name: gauge.floor for gauge in rules.gauges(kept)}
        gauges = {name: max(value, floors[name]) for name, value in kept.gauges.items() if name in floors}
        yield replace(kept, gauges=gauges)


def file_of(roster: Roster, format: Format, lang: Lang, *, every_column: bool = False) -> bytes:
    columns = columns_of(engine_for(roster.ruleset).rules)
    entries = _as_written(columns, _plain(roster.entries))
    if format in ("json", "yaml"):
        given = {
            key: part for key, part in {"options": dict(roster.options), **roster.define}.items() if part
        }
        document = _plain({"ruleset": roster.ruleset, **given, "combatants": entries})
        return (_json(document) if format == "json" else _yaml(document)).encode()
    if roster.options or roster.define:
        raise Refusal("invalid", phrase("spreadsheet_holds_less"))
    rows = _rows(columns, entries, lang, every_column)
    if format == "xlsx":
        return write_workbook(columns.vocabulary.label("combatants", lang), rows)
    text = StringIO()
    writer = csv.writer(text, delimiter=_separator(lang))
    writer.writerows([guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")  # Excel needs the byte-order mark to read UTF-8.


def with_tabs(content: bytes, lang: Lang) -> bytes:
    """A CSV file that was written in `lang`, as TSV. Its quotes stay, so no comma passes for a separator."""
    return re.sub(b'("[^"]*")|' + _separator(lang).encode(), lambda found: found[1] or b"\t", content)


def _separator(lang: Lang) -> str:
    """Excel needs semicolons where the comma is the decimal sign."""
    return ";" if lang == "fr" else ","


def _plain(value: Any) -> Any:
    """A copy with lists for tuples, and no object in two places, which YAML would write as an alias."""
    return json.loads(json.dumps(value))


def _as_written(columns: Columns, entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Entries as a file must spell them, to be read back the same.

    With dice in their figure's place, and in quotes a side or an owner that would be read as another.
    """
    sides: dict[str, str] = {}
    values = Values(columns.vocabulary)
    for entry in entries:
        for key, dice in entry.pop("rolls", {}).items():
            (entry if key == "count" else entry.setdefault("sheet", {}))[key] = dice
        for key in (key for key in LABELLED if key in entry):
            text = entry[key]
            if key == "owner":
                is_safe = text == BOT or not columns.vocabulary.find(text, ("gm", BOT))
            else:
                is_safe = values.read(text, inspect.StrType(), "", key) == text and text[0] != '"'
            if not is_safe or (key == "side" and sides.setdefault(folded(text), text) != text):
                entry[key] = as_json(text)
    return entries


def _json(document: Any) -> str:
    text = json.dumps(document, ensure_ascii=False, indent=2)
    return (text if is_plain(text.replace("\n", "")) else json.dumps(document, indent=2)) + "\n"


class _Dumper(yaml.SafeDumper):
    """Escapes the texts that a reader would change, such as one with U+0085, a line end to YAML."""

    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", data, None if is_plain(data) else '"')

    def write_double_quoted(self, text: str, split: bool = True) -> None:
        self.write_indicator(text.encode("unicode_escape").decode().replace('"', '\\"').join('""'), True)


_Dumper.add_representer(str, _Dumper.represent_str)


def _yaml(document: Any) -> str:
    style: dict[str, Any] = {"sort_keys": False, "default_flow_style": None, "width": 110}
    return str(yaml.dump(document, Dumper=_Dumper, allow_unicode=True, **style))


def _rows(
    columns: Columns, entries: list[dict[str, Any]], lang: Lang, every_column: bool
) -> list[list[str | int]]:
    empty = {key: _plain(default) for key, default in columns.defaults.items() if default in (None, "", ())}
    for entry in entries:
        if "stock" not in entry:  # With no profile under it, an empty cell says the same.
            sheet = entry.get("sheet", {})
            entry["sheet"] = {key: v for key, v in sheet.items() if key not in empty or v != empty[key]}
    cells = [
        [columns.header(column, lang), *(_cell(columns, column, entry, lang) for entry in entries)]
        for column in columns.by_path.values()
    ]
    used = [cells[0], *(c for c in cells[1:] if every_column or any(cell != "" for cell in c[1:]))]
    return [list(row) for row in zip(*used, strict=True)]


def _cell(columns: Columns, column: Column, entry: Mapping[str, Any], lang: Lang) -> str | int:
    """The value in the notation of cells if that reads back the same, and otherwise as JSON."""
    fields = entry.get(column.group, {}) if column.group else entry
    if column.key not in fields:
        return ""
    value = fields[column.key]
    if type(value) is int or (isinstance(value, str) and column.is_figure):
        return value
    if column.path in LABELLED and value.startswith('"'):
        return str(value)
    text = written(value, column.kind)
    is_markup = text.lower().startswith(_MARKUP_STARTS) or is_total(text)
    if is_markup or not is_plain(text):
        return as_json(value)
    reader = EntryReader(columns, [Field(columns.header(column, lang), column, text.strip())])
    expected = {column.group: {column.key: value}} if column.group else {column.key: value}
    return text if reader.entries == [expected] and not reader.faults else as_json(value)

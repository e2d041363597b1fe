"""Rosters as files that read back the same."""

import csv
import json
from collections.abc import Iterable, Iterator, Mapping
from io import StringIO
from typing import Any

import yaml
from msgspec import to_builtins
from msgspec.structs import replace

from estoc_protocol.errors import Refusal
from estoc_protocol.views import Lang
from estoc_rules.table.combatants.entries import entry_of
from estoc_rules.table.core.secrets import Viewer, find, sees_sheet
from estoc_rules.table.core.state import Combatant, Game
from estoc_rules.table.registry import engine_for
from estoc_rules.table.ruleset import Ruleset
from estoc_server.cells import guarded
from estoc_server.rosters.columns import Column, Columns, columns_of, struct_info
from estoc_server.rosters.grids import is_total
from estoc_server.rosters.notation import as_json, written
from estoc_server.rosters.roster import Format, Roster
from estoc_server.rosters.values import Values
from estoc_server.rosters.workbooks import write_workbook


def write_roster(
    ruleset: str, game: Game, viewer: Viewer, members: Iterable[str], format: Format, lang: Lang
) -> bytes:
    """The `members` as they are now, or with none all those whose sheets the viewer may read."""
    chosen = [find(game, viewer, who, "members") for who in dict.fromkeys(members)]
    if not all(sees_sheet(viewer, combatant) for combatant in chosen):
        raise Refusal("forbidden", "this seat may not read the sheet of one of them", "members")
    chosen = chosen or [combatant for combatant in game.everyone() if sees_sheet(viewer, combatant)]
    with_definitions = viewer.role == "gm" and format in ("json", "yaml")
    rules = engine_for(ruleset).rules
    definitions = rules.definitions(game) if with_definitions else {}
    entries = tuple(to_builtins(entry_of(game, kept)) for kept in _kept(rules, chosen))
    return file_of(Roster(ruleset, entries, {}, to_builtins(definitions)), format, lang)


def _kept(rules: Ruleset, chosen: Iterable[Combatant]) -> Iterator[Combatant]:
    """An edited sheet may have lost a gauge, which an import would refuse."""
    for kept in filter(None, map(rules.exported, chosen)):
        names = [gauge.name for gauge in rules.gauges(kept)]
        yield replace(kept, gauges={name: value for name, value in kept.gauges.items() if name in names})


def file_of(roster: Roster, format: Format, lang: Lang, *, every_column: bool = False) -> bytes:
    if format == "json":
        return f"{json.dumps(_document(roster), ensure_ascii=False, indent=2)}\n".encode()
    if format == "yaml":
        style: dict[str, Any] = {"sort_keys": False, "default_flow_style": None, "width": 110}
        return str(yaml.safe_dump(_document(roster), allow_unicode=True, **style)).encode()
    if roster.options or roster.define:
        raise Refusal("invalid", "a spreadsheet holds no options and no definitions: use YAML or JSON")
    columns = columns_of(engine_for(roster.ruleset).rules)
    rows = _rows(columns, _plain(roster.entries), lang, every_column)
    if format == "xlsx":
        return write_workbook(columns.vocabulary.label("combatants", lang), rows)
    text = StringIO()
    # Excel needs the mark to read UTF-8, and semicolons where the comma is the decimal sign.
    writer = csv.writer(text, delimiter=";" if lang == "fr" else ",")
    writer.writerows([guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _plain(value: Any) -> Any:
    """With lists for tuples, and no object in two places, which YAML would write as an alias."""
    return json.loads(json.dumps(value))


def _document(roster: Roster) -> Any:
    given = {key: part for key, part in {"options": dict(roster.options), **roster.define}.items() if part}
    return _plain({"ruleset": roster.ruleset, **given, "combatants": roster.entries})


def _rows(
    columns: Columns, entries: list[dict[str, Any]], lang: Lang, every_column: bool
) -> list[list[str | int]]:
    sheet_fields = struct_info(columns.rules.sheet_type).fields
    empty = {
        field.encode_name: _plain(field.default) for field in sheet_fields if field.default in (None, "", ())
    }
    for entry in entries:
        if "stock" not in entry:  # With no profile under it, an empty cell says the same.
            sheet = entry.get("sheet", {})
            entry["sheet"] = {key: v for key, v in sheet.items() if key not in empty or v != empty[key]}
    values = Values(columns.vocabulary)
    cells = [
        [columns.header(column, lang), *(_cell(values, column, entry) for entry in entries)]
        for column in columns.by_path.values()
    ]
    used = [cells[0], *(c for c in cells[1:] if every_column or any(cell != "" for cell in c[1:]))]
    return [list(row) for row in zip(*used, strict=True)]


def _cell(values: Values, column: Column, entry: Mapping[str, Any]) -> str | int:
    fields = entry.get(column.group, {}) if column.group else entry
    if column.key not in fields:
        return ""
    value = fields[column.key]
    if type(value) is int:
        return value
    text = written(value, column.kind)
    values.faults.clear()
    reads_back = values.read_cell(text.strip(), column.kind, "") == value and not values.faults
    skipped = text.startswith("#") or is_total(text)
    return text if reads_back and text.isprintable() and not skipped else as_json(value)

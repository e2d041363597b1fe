"""An encounter as JSON or YAML holds it: a game, options, definitions and combatants."""

from collections.abc import Iterator
from typing import Any

from msgspec import inspect

from estoc_protocol.text import folded, slug
from estoc_rules.table.combatants.entries import DEFINE
from estoc_rules.table.registry import engine_for
from estoc_server.rosters.columns import GROUPS, Column, struct_info
from estoc_server.rosters.documents import Pairs
from estoc_server.rosters.draft import Draft
from estoc_server.rosters.notation import variants
from estoc_server.rosters.roster import Place, shown
from estoc_server.rosters.vocabulary import hint


def ruleset_in(document: Any) -> str | None:
    pairs = document.items if isinstance(document, Pairs) else []
    names = (value for key, value in pairs if slug(key) in ("ruleset", "regles"))
    return next((folded(str(name)) for name in names if name), None)


def read_encounter(draft: Draft, document: Any) -> None:
    """A list of combatants will do, and so will one combatant alone."""
    if not isinstance(document, Pairs):
        _combatants(draft, document)
        return
    rules, find = draft.columns.rules, draft.columns.vocabulary.find
    definable = _definable(rules.name)
    keys = ("ruleset", "options", "combatants", *definable)
    parts = {find(name, (*keys, "name", "stock")) for name, _ in document.items}
    if "combatants" not in parts and parts & {"name", "stock"}:
        alone = [(name, value) for name, value in document.items if find(name, keys) != "ruleset"]
        _combatants(draft, [Pairs(alone, document.line)])
        return
    seen = set()
    for name, value in document.items:
        key = find(name, keys)
        if key is None:
            draft.fault(shown(name), f"a file has no such part; {hint(name, keys)}")
        elif key in seen:
            draft.fault(key, "it is given twice")
        elif key == "combatants":
            _combatants(draft, value)
        elif key == "options" and value is not None:
            before = len(draft.faults)
            options = draft.values.read(value, struct_info(rules.options_type), key)
            draft.options = options if len(draft.faults) == before else {}
        elif key in definable:
            _definitions(draft, key, value, definable[key])
        seen.add(key)


def _records(draft: Draft, value: Any, what: str) -> Iterator[tuple[str, Pairs]]:
    for number, record in enumerate(value if isinstance(value, list) else [value] if value else [], 1):
        if isinstance(record, Pairs):
            yield f"line {record.line}" if record.line else f"{what} {number}", record
        else:
            draft.fault(f"{what} {number}", f"{shown(record)}: it must be made of `key: value` pairs")


def _definitions(draft: Draft, key: str, value: Any, kind: inspect.Type) -> None:
    for where, record in _records(draft, value, key):
        before = len(draft.faults)
        definition = draft.values.read(record, kind, f"{where}, {key}")
        if len(draft.faults) == before:
            kept = draft.define.setdefault(key, [])
            draft.places[f"{key}[{len(kept)}]"] = Place(where, {})
            kept.append(definition)


def _definable(ruleset: str) -> dict[str, inspect.Type]:
    """What the game lets a GM define, each with the type of one."""
    define = engine_for(ruleset).codec.commands.get(DEFINE)
    kinds = (
        {field.encode_name: variants(field.type)[0] for field in struct_info(define).fields} if define else {}
    )
    return {key: kind.item_type for key, kind in kinds.items() if isinstance(kind, inspect.CollectionType)}


def _combatants(draft: Draft, value: Any) -> None:
    for where, record in _records(draft, value, "combatant"):
        draft.add(where, _fields(draft, where, record), cells=False)


def _fields(draft: Draft, where: str, record: Pairs, group: str = "") -> Iterator[tuple[str, Column, Any]]:
    """The fields of a sheet may stand under `sheet`, or beside the name."""
    for name, value in record.items:
        if not group and (inner := draft.columns.vocabulary.find(name, GROUPS)):
            if isinstance(value, Pairs):
                yield from _fields(draft, where, value, inner)
            elif value is not None:
                draft.fault(f"{where}, {name}", f"{shown(value)}: it must be made of `key: value` pairs")
        elif column := draft.columns.find(name, group):
            yield name, column, value
        else:
            draft.unknown(where, f"there is no field {shown(name)}", name, group)

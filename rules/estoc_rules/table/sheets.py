"""Reads a sheet from plain data, and lists every fault at once."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from msgspec import Struct, ValidationError, convert
from msgspec.structs import fields

from estoc_protocol.errors import Fault, Refusal, invalid
from estoc_rules.table.state import Game

if TYPE_CHECKING:
    from estoc_rules.table.ruleset import Ruleset


def shape_faults(kind: type[Struct], data: Mapping[str, Any]) -> list[Fault]:
    """Each field that is unknown, missing or of the wrong type, where a decoder stops at the first."""
    known = {field.encode_name: field for field in fields(kind)}
    faults = [Fault(key, "there is no such field") for key in data if key not in known]
    for name, field in known.items():
        if name in data:
            try:
                convert(data[name], field.type)
            except ValidationError as error:
                refusal = invalid(error, name)
                faults.append(Fault(refusal.path, refusal.message.removeprefix(f"{refusal.path}: ")))
        elif field.required:
            faults.append(Fault(name, "it is missing"))
    return faults


def read_sheet(rules: Ruleset, game: Game, data: Mapping[str, Any]) -> tuple[Any, list[Fault]]:
    """The sheet and its faults. With no sheet, they are faults that not even the GM can admit."""
    try:
        sheet = convert(data, rules.sheet_type)
    except ValidationError as error:
        return None, shape_faults(rules.sheet_type, data) or [Fault("", str(error))]
    if faults := list(rules.unplayable(game, sheet)):
        return None, faults
    return sheet, list(rules.faults(game, sheet))


def under(path: str, faults: list[Fault]) -> list[Fault]:
    return [Fault(f"{path}.{fault.path}" if fault.path else path, fault.message) for fault in faults]


def sheet_refusal(faults: list[Fault], admissible: bool) -> Refusal:
    message = f"{len(faults)} fault(s) found"
    if admissible:
        message += "; the GM can let them pass with `admit`"
    return Refusal("illegal_sheet" if admissible else "invalid", message, faults[0].path, tuple(faults))


def listed(faults: list[Fault]) -> str:
    return "; ".join(f"{fault.path}: {fault.message}" for fault in faults)

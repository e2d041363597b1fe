"""Fills in an action, field by field, into a command."""

import asyncio
from fractions import Fraction
from typing import Any

from msgspec import json

from estoc_client.table import Table
from estoc_client.terminal.board import name_of
from estoc_client.terminal.fields import ask_field, choices_of, pick
from estoc_client.terminal.questions import Row
from estoc_client.terminal.screens import Screen
from estoc_client.terminal.words import Words
from estoc_protocol.actions import Action, Field
from estoc_protocol.errors import Refusal
from estoc_protocol.reports import OddsRow

ODDS_SECONDS_MAX = 6
SPLITS_LISTED_MAX = 30


async def filled(screen: Screen, table: Table, action: Action) -> dict[str, Any]:
    """Asks what is needed, then offers what is optional. A split comes last, as its odds need the rest."""
    command = dict(action.command)
    optional = [field for field in action.fields if field.optional and field.kind != "split"]
    offered = optional if len(optional) > 1 else []
    for field in sorted(action.fields, key=lambda field: field.kind == "split"):
        if field not in offered:
            await _fill(screen, table, action, field, command)
    # A tool with no field, such as a disclosure, is too final for one stray key.
    while offered or (not action.fields and action in table.tools):
        choices = [(field, Row(field.label, _shown(screen, table, field, command))) for field in offered]
        chosen = await pick(screen, action.label, [(None, Row(screen.say("send"))), *choices])
        if chosen is None:
            break
        await _fill(screen, table, action, chosen, command)
    return command


async def _fill(screen: Screen, table: Table, action: Action, field: Field, command: dict[str, Any]) -> None:
    who = name_of(table.view, action.who) if action.who else ""
    title = " · ".join(filter(None, ("" if who in action.label else who, action.label, field.label)))
    if field.kind == "split" and (field.max or 0) - (field.min or 0) < SPLITS_LISTED_MAX:
        value = await _split(screen, table, field, title, command)
    else:
        value = await ask_field(screen, table.view, field, title)
    if value is None:
        command.pop(field.name, None)
    else:
        command[field.name] = value


def _shown(screen: Screen, table: Table, field: Field, command: dict[str, Any]) -> str:
    value = command.get(field.name, field.default)
    if value is None or field.kind == "text":
        return value or ""
    known = choices_of(screen, table.view, field)
    return ", ".join(
        next((row.label for option, row in known if option == item), json.encode(item).decode())
        for item in (value if isinstance(value, list) else [value])
    )


async def _split(screen: Screen, table: Table, field: Field, title: str, command: dict[str, Any]) -> int:
    values = range(field.min or 0, (field.max or 0) + 1)
    if len(values) == 1:
        return values[0]
    odds = await _odds(screen, table, command)
    for note in dict.fromkeys(note for row in odds for note in row.notes):
        screen.tell(note, "dim italic")
    notes = {row.split: odds_in_words(row, screen.say) for row in odds}
    choices = [
        (n, Row(f"{n} / {values[-1] - n}" if field.rest else str(n), notes.get(n, ""))) for n in values
    ]
    title = f"{title} / {field.rest}" if field.rest else title
    return await pick(screen, title, choices, values.index(field.default) if field.default in values else 0)


async def _odds(screen: Screen, table: Table, command: dict[str, Any]) -> tuple[OddsRow, ...]:
    """The choice can be made without them, so a refusal or a long wait is no failure."""
    screen.status = screen.say("thinking")
    screen.refresh()
    try:
        return await asyncio.wait_for(table.odds(command), ODDS_SECONDS_MAX)
    except (Refusal, TimeoutError):
        return ()
    finally:
        screen.status = ""


def odds_in_words(row: OddsRow, say: Words) -> str:
    figures = []
    for name in ("success", "through", "mean_wounds", "down", "mean_wounds_taken"):
        if (exact := getattr(row, name)) is not None:
            value = float(Fraction(exact))
            figures.append(say(name, f"{value:4.1f}" if name.startswith("mean") else f"{value:4.0%}"))
    return "  ".join(figures)

"""A player for any ruleset: a pure function from a view and legal actions to a command."""

from collections.abc import Sequence
from random import Random
from typing import Any

from estoc_protocol.actions import Action, Field
from estoc_protocol.views import View

_HABIT = 0.8
"""How often a bot keeps to a field's default, which the ruleset chose as a sound value."""


def choose(view: View, actions: Sequence[Action], random: Random) -> dict[str, Any] | None:
    """A command for the first combatant that this seat is awaited for, if there is one."""
    due = [action for action in actions if action.awaited]
    if not due or view.turn.paused:
        return None
    who = next((action.who for action in due if action.who), None)
    mine = [action for action in due if action.who == who]
    weights = [action.weight for action in mine]
    action = random.choices(mine, weights)[0] if any(weights) else mine[0]
    return fill(view, action, random, _HABIT)


def fill(view: View, action: Action, random: Random, habit: float = 0.0) -> dict[str, Any]:
    """The action's command, with a legal value in each field that needs one."""
    command = dict(action.command)
    for field in action.fields:
        if not field.optional:
            by_habit = field.default is not None and random.random() < habit
            command[field.name] = field.default if by_habit else any_value(view, field, random)
    return command


def any_value(view: View, field: Field, random: Random) -> Any:
    """A value within a field's bounds."""
    low = field.min or 0
    values: Sequence[str | int] = [option.value for option in field.options]
    match field.kind:
        case "integer" | "split":
            return random.randint(low, low if field.max is None else field.max)
        case "faces":
            return [random.randint(low, field.max or low) for _ in range(field.count or 0)]
        case "boolean":
            return random.random() < 0.5
        case "text":
            return field.default or field.label
        case "modifiers":
            return [{"stat": random.choice(values), "add": random.randint(-3, 3)}]
        case "point":
            return field.default or {"x": 0, "y": 0}
        case "json":
            return field.default or {}
        case "combatant" | "combatants":
            values = [c.id for c in view.combatants] if field.among is None else field.among
        case "seat":
            values = [*values, *(seat.id for seat in view.table.seats)]
        case "effect":
            values = [effect.id for c in view.combatants for effect in c.effects] + [z.id for z in view.zones]
    if field.kind in ("choices", "combatants"):
        most = len(values) if field.max is None else min(field.max, len(values))
        return random.sample(values, random.randint(min(low, most), most))
    return random.choice(values) if values else None

"""Straight-line distances in whole centimetres, where combatants have positions."""

from math import isqrt

from estoc_protocol.views import Point
from estoc_rules.table.core.state import Combatant


def between(a: Point, b: Point) -> int:
    return isqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2)


def distance(a: Combatant, b: Combatant, stated: int | None = None) -> int | None:
    """The distance on the map if both are on it, else the one that a command stated."""
    return between(a.position, b.position) if a.position and b.position else stated


def toward(start: Point, goal: Point, reach: int) -> Point:
    """Where one gets to by going `reach` toward the goal, or away from it if `reach` is negative."""
    whole = between(start, goal)
    if whole <= reach:
        return goal
    if whole == 0:
        return Point(start.x + reach, start.y)
    return Point(start.x + (goal.x - start.x) * reach // whole, start.y + (goal.y - start.y) * reach // whole)

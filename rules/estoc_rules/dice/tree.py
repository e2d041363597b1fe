"""The syntax tree of a dice expression. Every node knows the least and the most that it can give."""

import operator
from collections.abc import Callable

from msgspec import Struct

# A die stops exploding here, so that every roll ends. A d2 gets this far once in 2^100 rolls.
EXPLOSIONS_MAX = 100

OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}


class Bounded(Struct, frozen=True):
    minimum: int
    maximum: int


class Number(Bounded, frozen=True):
    value: int


class Pool(Bounded, frozen=True):
    """`count` dice, of which the `keep` highest or lowest are added up."""

    text: str
    count: int
    sides: int
    keep: int
    highest: bool
    explodes: bool


class Operation(Bounded, frozen=True):
    sign: str
    left: "Expression"
    right: "Expression"


Expression = Number | Pool | Operation


def number(value: int) -> Number:
    return Number(value, value, value)


def pool(text: str, count: int, sides: int, keep: int, highest: bool, explodes: bool) -> Pool:
    die_maximum = sides * (EXPLOSIONS_MAX + 1) if explodes else sides
    return Pool(keep, keep * die_maximum, text, count, sides, keep, highest, explodes)


def operation(sign: str, left: Expression, right: Expression) -> Operation:
    """Join two expressions. A divisor's range must not include zero."""
    # The two sides share no die and each operator is monotonic in each, so the extremes are at corners.
    corners = [
        OPERATORS[sign](a, b) for a in (left.minimum, left.maximum) for b in (right.minimum, right.maximum)
    ]
    return Operation(min(corners), max(corners), sign, left, right)


def pools(expression: Expression) -> list[Pool]:
    """The pools of an expression, in the order that they are rolled."""
    if isinstance(expression, Operation):
        return pools(expression.left) + pools(expression.right)
    return [expression] if isinstance(expression, Pool) else []

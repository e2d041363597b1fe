"""Answers questions and evaluates expressions with real faces."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from estoc_rules.dice.notation import parse
from estoc_rules.dice.questions import Dice, Draw
from estoc_rules.dice.tree import EXPLOSIONS_MAX, OPERATORS, Expression, Number, Pool


class RolledDie(Struct, frozen=True):
    """One die of a pool. It has several faces if it exploded."""

    faces: tuple[int, ...]
    kept: bool


class RolledPool(Struct, frozen=True):
    notation: str
    sides: int
    dice: tuple[RolledDie, ...]
    total: int


class Roll(Struct, frozen=True):
    total: int
    pools: tuple[RolledPool, ...]


class Rolling:
    """The `Dice` that take their faces from `draw`. They never draw zero dice."""

    __slots__ = ("_draw",)

    def __init__(self, draw: Draw) -> None:
        self._draw = draw

    def face(self, sides: int) -> int:
        return self._draw(sides, 1)[0]

    def under(self, chance: int, sides: int = 100, cuts: Sequence[int] = ()) -> int:
        return self._draw(sides, 1)[0]

    def total(self, expr: str) -> int:
        return _value(parse(expr), self._draw, None)

    def successes(self, pool: int, at_least: int, sides: int = 10, rerolls: int = 0) -> int:
        if pool <= 0:
            return 0
        hits = sum(face >= at_least for face in self._draw(sides, pool))
        again = min(rerolls, pool - hits)
        return hits + self.successes(again, at_least, sides)

    def tally(self, rules: tuple[Callable[[Dice], tuple[int, ...]], ...]) -> tuple[int, ...]:
        return tuple(map(sum, zip(*[rule(self) for rule in rules], strict=True)))


def roll(expr: str, draw: Draw) -> Roll:
    """What `Rolling(draw).total(expr)` gives, with every die that went into it."""
    pools: list[RolledPool] = []
    total = _value(parse(expr), draw, pools)
    return Roll(total, tuple(pools))


def _value(node: Expression, draw: Draw, record: list[RolledPool] | None) -> int:
    if isinstance(node, Pool):
        return _pool_value(node, draw, record)
    if isinstance(node, Number):
        return node.value
    return OPERATORS[node.sign](_value(node.left, draw, record), _value(node.right, draw, record))


def _pool_value(pool: Pool, draw: Draw, record: list[RolledPool] | None) -> int:
    values = draw(pool.sides, pool.count) if pool.count else ()
    chains = None
    if pool.explodes:
        chains = [_explode(face, pool.sides, draw) for face in values]
        values = [sum(chain) for chain in chains]
    total = sum(values if pool.keep == pool.count else sorted(values, reverse=pool.highest)[: pool.keep])
    if record is not None:
        kept = set(sorted(range(pool.count), key=values.__getitem__, reverse=pool.highest)[: pool.keep])
        dice = [RolledDie(chains[i] if chains else (value,), i in kept) for i, value in enumerate(values)]
        record.append(RolledPool(pool.text, pool.sides, tuple(dice), total))
    return total


def _explode(first: int, sides: int, draw: Draw) -> tuple[int, ...]:
    faces = [first]
    while faces[-1] == sides and len(faces) <= EXPLOSIONS_MAX:
        faces.append(draw(sides, 1)[0])
    return tuple(faces)

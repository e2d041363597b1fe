"""Reads dice notation. What it accepts can always be rolled."""

import re
from functools import lru_cache

from estoc_protocol.errors import Refusal
from estoc_protocol.text import printable
from estoc_rules.dice import tree
from estoc_rules.dice.tree import Expression

CHARACTERS_MAX = 256
NESTING_MAX = 32
DICE_MAX = 1000
SIDES_MAX = 10_000
# JavaScript clients read every total exactly.
MAGNITUDE_MAX = 2**53 - 1

_TOKEN = re.compile(r"[0-9]+|[kK][hHlL]|\S")
# As they come when pasted from a rulebook.
_TYPESET = {"×": "*", "÷": "/", "−": "-", "–": "-"}


@lru_cache(maxsize=1024)
def parse(text: str) -> Expression:
    """The tree for `text`. Raises `Refusal`: `bad_dice` with the place, or `limit` with its name."""
    if len(text) > CHARACTERS_MAX:
        raise past_limit(f"the expression has {len(text)} characters", "characters_max", CHARACTERS_MAX)
    return _Parser(text).whole()


def past_limit(cause: str, name: str, limit: int) -> Refusal:
    return Refusal("limit", f"{cause} ({name} is {limit})")


class _Parser:
    """Recursive descent. The empty token marks the end."""

    def __init__(self, text: str) -> None:
        self.text = text
        found = list(_TOKEN.finditer(text))
        self.tokens = [_TYPESET.get(match[0], match[0].lower()) for match in found] + [""]
        self.starts = [match.start() for match in found] + [len(text.rstrip())]
        self.at = 0
        self.dice = 0

    def whole(self) -> Expression:
        expression = self.sum(0)
        if self.tokens[self.at]:
            raise self.expected("+, -, * or /")
        return expression

    def sum(self, nesting: int) -> Expression:
        left = self.product(nesting)
        while sign := self.take("+", "-"):
            left = _in_range(tree.operation(sign, left, self.product(nesting)))
        return left

    def product(self, nesting: int) -> Expression:
        left = self.factor(nesting)
        while sign := self.take("*", "/"):
            start = self.at
            right = self.factor(nesting)
            if sign == "/" and right.minimum <= 0 <= right.maximum:
                span = f"runs from {right.minimum} to {right.maximum}, through zero"
                raise self.fault(
                    f"the divisor {'is zero' if right.minimum == right.maximum else span}", start
                )
            left = _in_range(tree.operation(sign, left, right))
        return left

    def factor(self, nesting: int) -> Expression:
        if nesting > NESTING_MAX:
            raise past_limit("brackets and signs are nested too deep", "nesting_max", NESTING_MAX)
        if sign := self.take("+", "-"):
            return tree.operation(sign, tree.number(0), self.factor(nesting + 1))
        if self.take("("):
            inner = self.sum(nesting + 1)
            if not self.take(")"):
                raise self.expected("a closing bracket")
            return inner
        start = self.at
        value = self.integer()
        if self.take("d"):
            return self.pool(1 if value is None else value, start)
        if value is None:
            raise self.expected("a number, a die or a bracket")
        return _in_range(tree.number(value))

    def pool(self, count: int, start: int) -> Expression:
        self.dice += count
        if self.dice > DICE_MAX:
            raise past_limit(f"the expression rolls {self.dice} dice or more", "dice_max", DICE_MAX)
        sides = self.sides()
        explodes = bool(self.take("!"))
        keep, keep_at = count, self.at
        if which := self.take("kh", "kl"):
            written = self.integer()
            keep = 1 if written is None else written
            if not 1 <= keep <= count:
                raise self.fault(f"cannot keep {keep} of {count} dice", keep_at)
            explodes = explodes or bool(self.take("!"))
        if explodes and sides == 1:
            raise past_limit("a d1 would explode for ever", "explosions_max", tree.EXPLOSIONS_MAX)
        return tree.pool("".join(self.tokens[start : self.at]), count, sides, keep, which != "kl", explodes)

    def sides(self) -> int:
        sides = 100 if self.take("%") else self.integer()
        if sides is None:
            raise self.expected("the number of sides")
        if sides == 0:
            raise self.fault("a die needs at least one side", self.at - 1)
        if sides > SIDES_MAX:
            raise past_limit(f"a die has {sides} sides", "sides_max", SIDES_MAX)
        return sides

    def take(self, *wanted: str) -> str:
        token = self.tokens[self.at]
        if token not in wanted:
            return ""
        self.at += 1
        return token

    def integer(self) -> int | None:
        token = self.tokens[self.at]
        if not (token.isascii() and token.isdigit()):
            return None
        self.at += 1
        return int(token)

    def expected(self, what: str) -> Refusal:
        token = self.tokens[self.at]
        return self.fault(f"expected {what}, found {repr(token) if token else 'the end'}", self.at)

    def fault(self, cause: str, token_index: int) -> Refusal:
        column = self.starts[token_index]
        line = printable(re.sub(r"\s", " ", self.text)).encode(errors="replace").decode()
        return Refusal("bad_dice", f"{cause} (column {column + 1})\n  {line}\n  {' ' * column}^")


def _in_range(expression: Expression) -> Expression:
    if max(-expression.minimum, expression.maximum) > MAGNITUDE_MAX:
        raise past_limit("a value in the expression could be too large", "magnitude_max", MAGNITUDE_MAX)
    return expression

"""What a rule may ask of the dice, and where faces come from."""

from collections.abc import Callable, Sequence
from typing import Protocol

# (sides, count) -> faces. It may raise, to suspend the rule until someone has rolled.
Draw = Callable[[int, int], Sequence[int]]


class Dice(Protocol):
    """Ask the narrowest question that the rule needs: exact odds cost one run for each answer."""

    def face(self, sides: int) -> int:
        """One die, every face of which matters."""

    def under(self, chance: int, sides: int = 100, cuts: Sequence[int] = ()) -> int:
        """One face, of which only the band matters. Bands end at `chance` and at each of `cuts`."""

    def total(self, expr: str) -> int:
        """The value of an expression in dice notation."""

    def successes(self, pool: int, at_least: int, sides: int = 10, rerolls: int = 0) -> int:
        """How many of `pool` dice show `at_least`, once up to `rerolls` failures are rolled again."""

    def tally(self, rules: tuple[Callable[["Dice"], tuple[int, ...]], ...]) -> tuple[int, ...]:
        """The sum of each column of some independent, hashable rules, where only the grand total matters."""

"""Counts the ways to roll each total, in integers, within a budget of work."""

from collections import defaultdict
from math import comb
from operator import mul

from estoc_rules.dice.notation import past_limit
from estoc_rules.dice.tree import OPERATORS, Expression, Number, Pool, pools

# A step is about one multiplication of small integers. Work is counted, not timed, so that a
# question gets the same answer on every machine.
STEPS_MAX = 2_000_000
TOTALS_MAX = 50_000
# Python will not print an integer of more than 4,300 digits.
DIGITS_MAX = 4000
_BITS_MAX = (10**DIGITS_MAX).bit_length() - 1
_STEPS_PER_FRACTION = 16

Ways = dict[int, int]


class Budget:
    """Work is paid for before it is done, so most costly questions are refused with none done."""

    def __init__(self, steps_max: int, bits: int) -> None:
        if bits > _BITS_MAX:
            raise past_limit("the exact fractions would be too long", "digits_max", DIGITS_MAX)
        self._steps_max = steps_max
        self._spent = 0
        # Arithmetic slows as the counts get longer.
        self._price = 1 + bits // 256 + (bits // 1024) ** 2

    def spend(self, steps: int) -> None:
        self._spent += steps * self._price
        if self._spent > self._steps_max:
            raise past_limit("the exact odds would take too long to work out", "steps_max", self._steps_max)


def count(expression: Expression, depth: int, steps_max: int, *, keep_cut: bool) -> tuple[Ways, int]:
    """The ways to roll each total, and how many rolls there are in all.

    A die explodes `depth` times at most. A roll that would go on counts as it stands with `keep_cut`,
    and is otherwise left out of the ways.
    """
    rolls = 1
    for pool in pools(expression):
        rolls *= pool.sides ** (pool.count * (depth + 1 if pool.explodes else 1))
    budget = Budget(steps_max, rolls.bit_length())
    ways = _ways(expression, depth, keep_cut, budget)
    _check_size(ways)
    budget.spend(len(ways) * _STEPS_PER_FRACTION)
    return ways, rolls


def _ways(node: Expression, depth: int, keep_cut: bool, budget: Budget) -> Ways:
    if isinstance(node, Number):
        return {node.value: 1}
    if isinstance(node, Pool):
        return _pool_ways(node, depth, keep_cut, budget)
    left = _ways(node.left, depth, keep_cut, budget)
    right = _ways(node.right, depth, keep_cut, budget)
    budget.spend(len(left) * len(right))
    combine = OPERATORS[node.sign]
    ways: Ways = defaultdict(int)
    for a, a_ways in left.items():
        for b, b_ways in right.items():
            ways[combine(a, b)] += a_ways * b_ways
        _check_size(ways)
    return ways


def _check_size(ways: Ways) -> None:
    if len(ways) > TOTALS_MAX:
        raise past_limit("the expression has too many totals to list", "totals_max", TOTALS_MAX)


def _pool_ways(pool: Pool, depth: int, keep_cut: bool, budget: Budget) -> Ways:
    if pool.count == 0:
        return {0: 1}
    budget.spend(pool.sides * (depth + 1 if pool.explodes else 1))
    die = _exploding_die(pool.sides, depth, keep_cut) if pool.explodes else [1] * pool.sides
    if pool.keep < pool.count:
        return _kept(die, pool, budget)
    if pool.count == 1:
        row = die
    elif pool.explodes:
        row = _power(die, pool.count, budget)
    else:
        row = _fair_power(pool.sides, pool.count, budget)
    return {total: ways for total, ways in enumerate(row, pool.count) if ways}


def _exploding_die(sides: int, depth: int, keep_cut: bool) -> list[int]:
    """The ways to roll 1, 2, 3 and so on."""
    die: list[int] = []
    for explosions in range(depth + 1):
        die += [sides ** (depth - explosions)] * (sides - 1) + [0]
    die[-1] = int(keep_cut)
    return die


def _power(die: list[int], n: int, budget: Budget) -> list[int]:
    """The coefficients of f = p^n, each from the earlier ones, since p f' = n p' f."""
    size = n * (len(die) - 1) + 1
    budget.spend(size * len(die))
    tail = die[1:]
    slope = [degree * ways for degree, ways in enumerate(tail, 1)]
    row = [die[0] ** n]
    for k in range(1, size):
        earlier = (n + 1) * sum(map(mul, slope, reversed(row))) - k * sum(map(mul, tail, reversed(row)))
        row.append(earlier // (k * die[0]))
    return row


def _fair_power(m: int, n: int, budget: Budget) -> list[int]:
    """As `_power`, for p = (1 - x^m) / (1 - x), where the same identity leaves only three terms."""
    size = n * (m - 1) + 1
    budget.spend(size * 4)
    row = [0] * m + [1]
    for k in range(1, size):
        terms = (n + k - 1) * row[-1] + (k - m - n * m) * row[-m] + (size + m - k) * row[-m - 1]
        row.append(terms // k)
    return row[m:]


def _kept(die: list[int], pool: Pool, budget: Budget) -> Ways:
    """Goes through the values from best to worst, choosing how many dice show each."""
    values = [(value, ways) for value, ways in enumerate(die, 1) if ways]
    worse = sum(die)
    done: Ways = defaultdict(int)
    # sums[n]: the ways for exactly n dice to show better values, by their sum.
    sums: list[Ways] = [defaultdict(int) for _ in range(pool.keep)]
    sums[0][0] = 1
    for value, ways in reversed(values) if pool.highest else values:
        worse -= ways
        for placed in reversed(range(pool.keep)):
            if not sums[placed]:
                continue
            left, wanted = pool.count - placed, pool.keep - placed
            budget.spend((len(sums[placed]) + 8) * wanted)
            enough = (ways + worse) ** left - worse**left
            for showing in range(1, wanted):
                chosen = comb(left, showing) * ways**showing
                enough -= chosen * worse ** (left - showing)
                _add_shifted(sums[placed + showing], sums[placed], showing * value, chosen)
            _add_shifted(done, sums[placed], wanted * value, enough)
    return done


def _add_shifted(into: Ways, source: Ways, shift: int, factor: int) -> None:
    for total, ways in source.items():
        into[total + shift] += ways * factor


def count_successes(pool: int, at_least: int, sides: int, rerolls: int) -> tuple[Ways, int]:
    """The ways to get each number of successes, and how many rolls there are in all."""
    pool = max(pool, 0)
    rerolls = min(max(rerolls, 0), pool)
    Budget(STEPS_MAX, (pool + rerolls) * sides.bit_length()).spend((pool + 1) * (rerolls + 1) * 8)
    good = min(max(sides - at_least + 1, 0), sides)

    def binomial(dice: int) -> list[int]:
        return [comb(dice, k) * good**k * (sides - good) ** (dice - k) for k in range(dice + 1)]

    second_rolls = [binomial(again) for again in range(rerolls + 1)]
    ways: Ways = defaultdict(int)
    for hits, first in enumerate(binomial(pool)):
        again = min(rerolls, pool - hits)
        for more, second in enumerate(second_rolls[again]):
            # Unused re-rolls count as any face, to keep one denominator.
            ways[hits + more] += first * second * sides ** (rerolls - again)
    return {hits: number for hits, number in ways.items() if number}, sides ** (pool + rerolls)

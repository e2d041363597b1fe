"""Bots fight an encounter with no server, many times over."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import sqrt
from typing import Any, NamedTuple

from msgspec import Struct, msgpack
from msgspec.structs import replace

from estoc_protocol.errors import Refusal
from estoc_protocol.reports import OddsRow
from estoc_rules.odds.rows import odds
from estoc_rules.odds.tactics import AskOdds, choose_by_odds
from estoc_rules.table import bots
from estoc_rules.table.combatants.entries import side_of
from estoc_rules.table.core.campaign import Campaign
from estoc_rules.table.core.phrases import phrase
from estoc_rules.table.core.secrets import GM
from estoc_rules.table.fight.flow import sides_left
from estoc_rules.table.fight.turns import RoundStarted
from estoc_rules.table.local import LocalTable
from estoc_rules.table.shown.legal import legal_actions

ROUNDS_MAX = 100
"""A fight still running then is a draw."""
_RUNS_MAX = 3000
_Z_95 = 1.959964


class Encounter(NamedTuple):
    ruleset: str
    entries: tuple[Mapping[str, Any], ...]
    options: Mapping[str, Any] = {}
    clever: tuple[str, ...] = ()
    """The sides whose bots use the odds. The others pick among their legal actions at random."""
    definitions: tuple[Mapping[str, Any], ...] = ()
    """The commands that define what its sheets name, such as a GM's own spells."""
    kept: tuple[tuple[Any, ...], Campaign] | None = None
    """A session's `Game.library` and campaign, if its entries name what those hold."""


class Result(NamedTuple):
    winner: str | None
    rounds: int
    deaths: tuple[tuple[str, int], ...]
    """The number of dead on each side."""
    rises: tuple[tuple[str, int], ...]
    """What each rising gauge, such as folie, gained over all combatants."""


class WinRate(Struct, frozen=True):
    wins: int
    rate: float
    interval_95: tuple[float, float]


class Summary(Struct, frozen=True):
    """The results of many fights. Each histogram gives the number of fights that had each value."""

    fights: int
    draws: int
    sides: dict[str, WinRate]
    rounds: dict[int, int]
    deaths: dict[str, dict[int, int]]
    gauges: dict[str, dict[int, int]]


def set_up(encounter: Encounter, seed: int) -> LocalTable:
    """An encounter's table before the fight. The GM plays everyone, and no one is hidden."""
    options = {**encounter.options, "auto_end": True, "turn_by_turn": False}
    table = LocalTable(encounter.ruleset, options=options, seed=seed)
    if encounter.kept:
        table.start_from(replace(table.game, library=encounter.kept[0]), encounter.kept[1])
    for definition in encounter.definitions:
        table.send(definition)
    entries = [
        {**entry, "side": side_of(entry.get("side"), entry.get("owner")), "owner": None, "visibility": "open"}
        for entry in encounter.entries
    ]
    table.send({"type": "add", "entries": entries, "admit": True})
    sides = sorted({combatant.side for combatant in table.game.everyone()})
    if len(sides_left(table.rules, table.game)) < 2:
        raise Refusal("invalid", phrase("simulation_needs_sides", sides=sides))
    for side in encounter.clever:
        if side not in sides:
            raise Refusal("invalid", phrase("no_such_side", side=side, sides=sides))
    return table


def fight(encounter: Encounter, seed: int) -> Result:
    """Play the encounter once. The same seed gives the same result."""
    table = set_up(encounter, seed)
    before, ask = _rises(table), _CachedOdds(table)
    table.send({"type": "start_fight"})
    while table.game.fight is not None and table.game.fight.round <= ROUNDS_MAX:
        table.send(_move(table, encounter.clever, ask))
    rounds = sum(isinstance(event, RoundStarted) for commit in table.commits for event in commit.events)
    deaths: Counter[str] = Counter()
    for combatant in table.game.everyone():
        deaths[combatant.side] += combatant.out in table.rules.deaths
    rises = tuple((name, value - before[name]) for name, value in _rises(table).items())
    return Result(table.game.winner, min(rounds, ROUNDS_MAX), tuple(deaths.items()), rises)


def _rises(table: LocalTable) -> Counter[str]:
    totals: Counter[str] = Counter()
    for combatant in table.game.everyone():
        for gauge in table.rules.gauges(combatant):
            if gauge.rises:
                totals[gauge.name] += combatant.gauges.get(gauge.name, 0)
    return totals


class _CachedOdds:
    """Odds within one fight. The same action between the same sheets and effects is worked out once."""

    def __init__(self, table: LocalTable) -> None:
        self._table = table
        self._rows: dict[bytes, Sequence[OddsRow]] = {}

    def __call__(self, command: Mapping[str, Any]) -> Sequence[OddsRow]:
        table = self._table
        key = msgpack.encode(
            [(name, self._cache_key(value)) for name, value in command.items() if name != "turn"]
        )
        if key not in self._rows:
            try:
                self._rows[key] = odds(table.engine, table.state, GM, command, runs_max=_RUNS_MAX)
            except Refusal:
                self._rows[key] = ()  # Too costly to work out: the bot weighs its other attacks.
        return self._rows[key]

    def _cache_key(self, value: object) -> object:
        if isinstance(value, list):
            return [self._cache_key(item) for item in value]
        combatant = self._table.game.combatants.get(value) if isinstance(value, str) else None
        return (
            value if combatant is None else (combatant.sheet, [effect.name for effect in combatant.effects])
        )


def _move(table: LocalTable, clever: tuple[str, ...], ask: AskOdds) -> dict[str, Any]:
    projection = table.sight()
    view, actions = projection.view(), legal_actions(projection)
    who = next((action.who for action in actions if action.who), None)
    if who is not None and table[who].side in clever:
        move = choose_by_odds(view, actions, table.random, ask)
    else:
        move = bots.choose(view, actions, table.random)
    assert move is not None, "a running fight always awaits someone"
    return move


def win_rate(wins: int, fights: int) -> WinRate:
    """A side's rate of wins, with Wilson's 95% interval, which holds up near 0% and 100%."""
    rate, z2 = wins / fights, _Z_95**2
    centre = (rate + z2 / (2 * fights)) / (1 + z2 / fights)
    half = _Z_95 * sqrt(rate * (1 - rate) / fights + z2 / (4 * fights**2)) / (1 + z2 / fights)
    return WinRate(wins, rate, (max(0.0, centre - half), min(1.0, centre + half)))


def summarise(results: Iterable[Result]) -> Summary:
    winners: Counter[str | None] = Counter()
    rounds: Counter[int] = Counter()
    deaths: dict[str, Counter[int]] = {}
    gauges: dict[str, Counter[int]] = {}
    for result in results:
        winners[result.winner] += 1
        rounds[result.rounds] += 1
        for histograms, counts in ((deaths, result.deaths), (gauges, result.rises)):
            for name, count in counts:
                histograms.setdefault(name, Counter())[count] += 1
    fights = winners.total()
    return Summary(
        fights,
        winners[None],
        {side: win_rate(winners[side], fights) for side in sorted(deaths)},
        dict(sorted(rounds.items())),
        {side: dict(sorted(deaths[side].items())) for side in sorted(deaths)},
        {name: dict(sorted(gauges[name].items())) for name in sorted(gauges)},
    )

"""Keeps a session of costly commands from taking a worker that other tables are playing on."""

from time import monotonic

from estoc_rules.table.entries import Add
from estoc_rules.table.parts import Command
from estoc_rules.table.undo import Rewind
from estoc_server.metrics import Metrics

_FREE_SECONDS = 0.003
"""Deciding or telling an ordinary command takes far less."""
_CHARGE_SECONDS_MAX = 0.04
"""So that one pause, which may be the garbage collector's, never costs a table its credit."""
_CREDIT_SECONDS = 0.1
_PLAY_PERCENT = 20
"""Each move of a large fight costs as much as a bulk command, and there are many more of them."""


class _Share:
    def __init__(self, percent: float) -> None:
        self._stretch = 100 / percent
        self._owed_until = 0.0

    def rest_after(self, cpu_seconds: float) -> float:
        now, owed = monotonic(), cpu_seconds * self._stretch
        credit_ends = now + _CREDIT_SECONDS * self._stretch
        self._owed_until = min(max(self._owed_until, now), credit_ends) + owed
        return max(0.0, self._owed_until - credit_ends)


class Budget:
    def __init__(self, metrics: Metrics, percent: float) -> None:
        self.own_commits = 0
        self._metrics = metrics
        self._bulk, self._play = _Share(percent), _Share(max(percent, _PLAY_PERCENT))
        self._other_commits = metrics.commits
        self._rest = 0.0

    def charge(self, cpu_seconds: float, command: Command) -> None:
        if cpu_seconds <= _FREE_SECONDS:
            return
        others, self._other_commits = self._other_commits, self._metrics.commits - self.own_commits
        if others == self._other_commits:
            return  # No other table has played since, so it has held no one up.
        share = self._bulk if isinstance(command, Add | Rewind) else self._play
        self._rest = max(self._rest, share.rest_after(min(cpu_seconds - _FREE_SECONDS, _CHARGE_SECONDS_MAX)))

    def take_rest(self) -> float:
        """The seconds to wait before the next command."""
        rest, self._rest = self._rest, 0.0
        return rest

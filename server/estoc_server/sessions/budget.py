"""Keeps a session of costly commands from taking a worker that other tables are playing on."""

from time import monotonic

from estoc_server.metrics import Metrics

_FREE_SECONDS = 0.003
"""Deciding or telling an ordinary command takes far less."""
_CHARGE_SECONDS_MAX = 0.04
"""So that one pause, which may be the garbage collector's, never costs a table its credit."""
_CREDIT_SECONDS = 0.1


class Budget:
    def __init__(self, metrics: Metrics, percent: float) -> None:
        self.own_commits = 0
        self._metrics = metrics
        self._stretch = 100 / percent
        self._other_commits = metrics.commits
        self._owed_until = 0.0
        self._rest = 0.0

    def charge(self, cpu_seconds: float) -> None:
        if cpu_seconds <= _FREE_SECONDS:
            return
        others, self._other_commits = self._other_commits, self._metrics.commits - self.own_commits
        if others == self._other_commits:
            return  # No other table has played since, so it has held no one up.
        now, owed = monotonic(), min(cpu_seconds - _FREE_SECONDS, _CHARGE_SECONDS_MAX) * self._stretch
        self._owed_until = max(self._owed_until, now) + owed
        overdrawn = self._owed_until - now - _CREDIT_SECONDS * self._stretch
        if overdrawn > 0:
            self._rest = max(self._rest, min(overdrawn, owed))
            self._owed_until = now + _CREDIT_SECONDS * self._stretch + self._rest

    def take_rest(self) -> float:
        """The seconds to wait before the next command."""
        rest, self._rest = self._rest, 0.0
        return rest

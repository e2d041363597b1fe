"""Keeps a session of costly commands from taking a worker that other tables are playing on."""

from math import ceil
from time import monotonic, perf_counter, thread_time

from estoc_protocol.errors import Refusal
from estoc_rules.table.combatants.entries import Add, AddStock
from estoc_rules.table.core.parts import Command
from estoc_rules.table.session.undo import Rewind, Undo
from estoc_server.metrics import Metrics

_BULK = (Add, AddStock, Rewind)
_FREE_SECONDS = 0.003
"""Deciding or telling an ordinary command takes far less."""
_CHARGE_SECONDS_MAX = 0.04
"""So that one pause, which may be the garbage collector's, never costs a table its credit."""
_BULK_CREDIT_SECONDS = 0.02
"""About one roster of 200."""
_PLAY_CREDIT_SECONDS = 0.1
_PLAY_PERCENT = 20
"""Each move of a large fight costs as much as a bulk command, and there are many more of them."""


class _Share:
    def __init__(self, percent: float, credit_seconds: float) -> None:
        self._stretch = 100 / percent
        self._credit_seconds = credit_seconds
        self._owed_until = 0.0

    def rest_after(self, cpu_seconds: float) -> float:
        now, owed = monotonic(), cpu_seconds * self._stretch
        credit_ends = now + self._credit_seconds * self._stretch
        self._owed_until = min(max(self._owed_until, now), credit_ends) + owed
        return max(0.0, self._owed_until - credit_ends)


class Budget:
    def __init__(self, metrics: Metrics, percent: float) -> None:
        self.own_commits = 0
        self.clock = perf_counter
        """To time a command with. CPU time takes a system call, so it is kept for sessions that were slow."""
        self._metrics = metrics
        self._bulk = _Share(percent, _BULK_CREDIT_SECONDS)
        self._play = _Share(max(percent, _PLAY_PERCENT), _PLAY_CREDIT_SECONDS)
        self._other_commits = metrics.commits
        self._rest = self._bulk_from = 0.0
        self._may_undo = True

    def charge(self, cpu_seconds: float, command: Command) -> None:
        if cpu_seconds <= _FREE_SECONDS:
            return
        self.clock = thread_time
        others, self._other_commits = self._other_commits, self._metrics.commits - self.own_commits
        if others == self._other_commits:
            return  # No other table has played since, so it has held no one up.
        charged = min(cpu_seconds - _FREE_SECONDS, _CHARGE_SECONDS_MAX)
        self._rest = max(self._rest, self._play.rest_after(charged))
        if isinstance(command, _BULK):
            self._bulk_from = monotonic() + self._bulk.rest_after(charged)
            self._may_undo = not isinstance(command, Undo)

    def admit(self, command: Command) -> None:
        """Only the next bulk command pays for the last, so play goes on. A mistake can be undone at once."""
        if not self._bulk_from or not isinstance(command, _BULK):
            return
        if (wait := self._bulk_from - monotonic()) > 0 and not (self._may_undo and isinstance(command, Undo)):
            raise Refusal("rate_limited", f"large additions and undos are spaced out: wait {ceil(wait)} s")

    def take_rest(self) -> float:
        """The seconds to wait before the next command."""
        rest, self._rest = self._rest, 0.0
        return rest

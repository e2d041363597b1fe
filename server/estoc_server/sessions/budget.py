"""Keeps a session of costly commands from taking a worker that other tables are playing on."""

from collections.abc import Callable
from math import ceil
from time import monotonic, perf_counter, thread_time
from typing import TypeVar

from estoc_protocol.errors import Refusal
from estoc_rules.table.campaign.reserve import BringOn
from estoc_rules.table.combatants.adding import Add, AddStock
from estoc_rules.table.core.parts import Command
from estoc_rules.table.core.state import State
from estoc_rules.table.session.imports import Import
from estoc_rules.table.session.undo import Redo, Undo
from estoc_server.phrases import phrase

T = TypeVar("T")

_BULK = {Add, AddStock, BringOn, Import, Undo, Redo}
_FREE_SECONDS = 0.001
"""The CPU that deciding or telling a command may take for free. An ordinary one takes far less."""
_COSTLY_SECONDS = 0.003
"""The CPU past which a command holds up other tables by itself, and not only in a flood."""
_COMPANY_SECONDS = 0.1
"""For how long after another table's commit a session is taken to share its worker."""
_CHARGE_SECONDS_MAX = 0.04
"""The most that one command is charged, so that a garbage collection never costs a table its credit."""
_BULK_CREDIT_SECONDS = 0.02
"""The CPU that bulk commands may take before they are spaced out: about one roster of 200."""
_HEAVY_SECONDS = 10
"""For how long after a costly command a session's next ones are expected to be costly too."""
_PLAY_CREDIT_SECONDS = 0.1
_PLAY_PERCENT = 20
"""The least share for all of a session's commands. Each move of a large fight costs as much as a bulk one."""
_CROWD = 50


def is_crowded(state: State) -> bool:
    """Whether there are so many combatants that showing them all is heavy work."""
    return len(state.game.roster) > _CROWD


class _Share:
    """A percentage of the time, with some credit to start with."""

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
    """A session's share of a worker's CPU. `node_commits` counts the commits of all its sessions."""

    def __init__(self, node_commits: Callable[[], int], percent: float) -> None:
        self.own_commits = 0
        self.clock = perf_counter
        """The clock to time a command with. CPU time costs a system call, so only a slow session gets it."""
        self._node_commits = node_commits
        self._bulk = _Share(percent, _BULK_CREDIT_SECONDS)
        self._play = _Share(max(percent, _PLAY_PERCENT), _PLAY_CREDIT_SECONDS)
        self._other_commits = node_commits()
        self._rest = self._bulk_from = self._heavy_until = self._company_until = 0.0
        self._may_undo = True

    def is_heavy(self, command: Command) -> bool:
        """Whether a command is likely to take long enough to hold up other tables."""
        return type(command) in _BULK or (self.clock is thread_time and monotonic() < self._heavy_until)

    def charged(self, work: Callable[[], T], command: Command) -> T:
        """The result of some work for a command, whose CPU counts against this share."""
        cpu = self.clock()
        try:
            return work()
        finally:
            self.charge(self.clock() - cpu, command)

    def charge(self, cpu_seconds: float, command: Command) -> None:
        if cpu_seconds <= _FREE_SECONDS:
            return
        is_costly = cpu_seconds > _COSTLY_SECONDS
        if is_costly:
            if self.clock is thread_time:  # By the other clock, the machine may only have been busy.
                self._heavy_until = monotonic() + _HEAVY_SECONDS
            self.clock = thread_time
        if not self._has_company():
            return  # It has held no one up.
        self._rest = max(self._rest, self._play.rest_after(min(cpu_seconds, _CHARGE_SECONDS_MAX)))
        if is_costly and type(command) in _BULK:
            charged = min(cpu_seconds - _COSTLY_SECONDS, _CHARGE_SECONDS_MAX)
            self._bulk_from = monotonic() + self._bulk.rest_after(charged)
            self._may_undo = not isinstance(command, Undo)

    def _has_company(self) -> bool:
        """Whether another table has played since the last charge, or just before it."""
        others, self._other_commits = self._other_commits, self._node_commits() - self.own_commits
        if others != self._other_commits:
            self._company_until = monotonic() + _COMPANY_SECONDS
        return monotonic() < self._company_until

    def admit(self, command: Command) -> None:
        """Refuse a bulk command that comes too soon after the last, unless it undoes an addition."""
        if not self._bulk_from or type(command) not in _BULK:
            return
        if (wait := self._bulk_from - monotonic()) > 0 and not (self._may_undo and isinstance(command, Undo)):
            raise Refusal("rate_limited", phrase("spaced_out", seconds=ceil(wait)))

    def take_rest(self) -> float:
        """The seconds to wait before the next command."""
        rest, self._rest = self._rest, 0.0
        return rest

"""What a session plays by itself: default answers when a deadline passes, and the bots' moves.

Every node that holds the session tries. An order is for one `seq`, so only the first to be stored counts.
"""

import asyncio
from collections.abc import Callable
from random import Random

from estoc_protocol.errors import Refusal
from estoc_rules.table import bots
from estoc_rules.table.deadlines import Timeout, next_deadline
from estoc_rules.table.engine import Engine, viewer_of
from estoc_rules.table.feed import Change
from estoc_rules.table.legal import legal_actions
from estoc_rules.table.parts import Command
from estoc_rules.table.state import BOT, SERVER, State
from estoc_rules.table.view import Sight
from estoc_server.journal import as_refusal, log
from estoc_server.sessions.founding import now_ms
from estoc_server.sessions.orders import Answer, Order
from estoc_server.settings import Settings

RETRY_SECONDS = 1.0
PASSING = ("unavailable", "outcome_unknown", "rate_limited")


class Autoplay:
    def __init__(
        self, session: str, engine: Engine, settings: Settings, submit: Callable[[Order, Answer], None]
    ) -> None:
        self._session = session
        self._engine = engine
        self._settings = settings
        self._submit = submit
        self._state = engine.initial
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._stopped = False
        self.deadline: tuple[str, int] | None = None

    def plan(self, state: State) -> None:
        """Call it with each new state."""
        self._state = state
        if self._stopped:
            return
        if state.session.waits or self.deadline:
            self._plan_deadline()
        if BOT not in self._timers:
            for combatant in state.game.combatants.values():
                if combatant.owner == BOT:
                    self._after(self._settings.bot_pause_seconds, BOT)
                    break

    def stop(self) -> None:
        self._stopped = True
        for timer in self._timers.values():
            timer.cancel()

    def _plan_deadline(self) -> None:
        if timer := self._timers.pop(SERVER, None):
            timer.cancel()
        self.deadline = next_deadline(self._engine.rules, self._state)
        if self.deadline:
            self._after(max(0, self.deadline[1] - now_ms() + 1) / 1000, SERVER)

    def _after(self, seconds: float, seat: str) -> None:
        if seat not in self._timers and not self._stopped:
            self._timers[seat] = asyncio.get_running_loop().call_later(seconds, self._play, seat)

    def _play(self, seat: str) -> None:
        del self._timers[seat]
        seq = self._state.session.seq

        def answered(outcome: Change | Refusal | None) -> None:
            if isinstance(outcome, Refusal) and outcome.code in PASSING:
                self._after(RETRY_SECONDS, seat)
            elif isinstance(outcome, Refusal) and self._state.session.seq == seq:
                log.warning("automatic move refused", session=self._session, seat=seat, code=outcome.code)

        try:
            move = self._bot_move() if seat == BOT else self._timeout()
        except Exception as bug:
            answered(as_refusal(bug, session=self._session))
            return
        if move:
            order = Order(seat, f"{move[0]}-{seq}", move[1], wanted=lambda state: state.session.seq == seq)
            self._submit(order, answered)

    def _timeout(self) -> tuple[str, Command] | None:
        if self.deadline is None or self.deadline[1] > now_ms():
            self._plan_deadline()
            return None
        return f"timeout-{self.deadline[0]}", Timeout(self.deadline[0])

    def _bot_move(self) -> tuple[str, Command] | None:
        sight = Sight(self._engine.rules, self._state, viewer_of(self._state.session, BOT), "en")
        actions = legal_actions(sight)
        if not any(action.awaited for action in actions):
            return None
        move = bots.choose(sight.view(), actions, Random(self._settings.random_bytes(16)))
        return ("move", self._engine.codec.command(move)) if move else None

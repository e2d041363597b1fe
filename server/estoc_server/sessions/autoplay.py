"""What a session plays by itself: default answers when a deadline passes, bots' moves, and postponed steps.

Every node that holds the session tries. A move is for one moment, so only the first to be stored counts.
"""

import asyncio
from collections.abc import Awaitable, Callable
from random import Random
from time import monotonic
from typing import Any

from estoc_protocol.errors import PASSING, Refusal
from estoc_rules.table import bots
from estoc_rules.table.core.prompts import postponed_answer
from estoc_rules.table.core.state import BOT, SERVER, State
from estoc_rules.table.engine import Engine, viewer_of
from estoc_rules.table.fight.deadlines import RestartDeadlines, Timeout, next_deadline
from estoc_rules.table.shown.feed import Change
from estoc_rules.table.shown.legal import legal_actions
from estoc_rules.table.shown.view import Projection
from estoc_server.clock import now_ms
from estoc_server.logs import log, suppress_errors
from estoc_server.offload import jobs
from estoc_server.sessions.audience import Audience
from estoc_server.sessions.shared import Shared
from estoc_server.sessions.submissions import Submission

RETRY_SECONDS = 1.0
_SLACK_MS = 2000
"""A timer that is further off than this by the clock means that the process froze, or the clock was set."""


class Autoplay:
    def __init__(
        self,
        session: str,
        engine: Engine,
        audience: Audience,
        shared: Shared,
        play: Callable[[Submission], Awaitable[object]],
    ) -> None:
        self._session = session
        self._engine = engine
        self._audience = audience
        self._shared = shared
        self._play: Callable[[Submission], Awaitable[object]] | None = play
        """None once stopped, which also frees the session with no wait for the garbage collector."""
        self._state = engine.initial
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._thinking = False
        self._deadline: tuple[str, int] | None = None
        self._deadline_due = 0.0
        self._ending_wait: asyncio.Task[None] | None = None
        self._serving_since = shared.started_at
        """Since when, by `monotonic`, this node could take a player's answer without a break."""
        self.unwatched = 0
        """Automatic moves in a row that no one here followed. An endless fight must not fill the store."""

    @property
    def busy(self) -> bool:
        return self._bot_due() or bool(self._ending_wait and not self._ending_wait.done())

    @property
    def seconds_to_deadline(self) -> float | None:
        return self._deadline_due - monotonic() if SERVER in self._timers else None

    def start(self, state: State) -> None:
        """Plan the next automatic moves. Call it when the session is loaded, and when someone joins."""
        self.unwatched = 0
        self._plan(state)
        # The wait ran out while no node kept its time, or it begins in the future.
        if self._deadline and not -_SLACK_MS < self._waited_ms() < self._allowed_ms() + _SLACK_MS:
            self._end_wait(fair=False)

    def note_outage(self) -> None:
        """Call it when the store has failed, so that the present wait does not count against a player."""
        self._serving_since = monotonic()

    def follow(self, change: Change) -> None:
        alone = change.commit.seat in (BOT, SERVER) and not self._audience
        self.unwatched = self.unwatched + 1 if alone else 0
        self._plan(change.after)

    def stop(self) -> None:
        self._play = None
        while self._timers:
            self._timers.popitem()[1].cancel()

    def _bot_due(self) -> bool:
        return self._thinking or BOT in self._timers

    def _plan(self, state: State) -> None:
        self._state = state
        if self.unwatched >= self._shared.settings.limits.unwatched_moves_max:
            self._deadline = None
            self._cancel(SERVER)
            return
        if state.session.waits or self._deadline:
            self._plan_deadline()
        if state.game.prompts and postponed_answer(state):
            if not self._thinking:
                self._after(0, BOT)
        elif BOT in {combatant.owner for combatant in state.game.combatants.values()} and not self._bot_due():
            self._after(self._shared.settings.bot_pause_seconds, BOT)

    def _plan_deadline(self) -> None:
        deadline = next_deadline(self._engine.rules, self._state)
        if deadline == self._deadline and SERVER in self._timers:
            return
        self._deadline = deadline
        self._cancel(SERVER)
        if deadline:
            left_ms = self._allowed_ms() - max(self._waited_ms(), -_SLACK_MS) + 1
            if self._outage_in_wait():
                left_ms += _SLACK_MS  # Another node, which served throughout, may play it first.
            self._after(max(0, left_ms) / 1000, SERVER)

    def _allowed_ms(self) -> int:
        return int(self._state.game.options.deadline_seconds) * 1000

    def _waited_ms(self) -> int:
        assert self._deadline
        return now_ms() - self._deadline[1] + self._allowed_ms()

    def _outage_in_wait(self) -> bool:
        return self._waited_ms() > (monotonic() - self._serving_since) * 1000

    def _after(self, seconds: float, seat: str) -> None:
        if seat not in self._timers and self._play:
            if seat == SERVER:
                self._deadline_due = monotonic() + seconds
            due_ms = now_ms() + seconds * 1000
            self._timers[seat] = asyncio.get_running_loop().call_later(seconds, self._on_timer, seat, due_ms)

    def _cancel(self, seat: str) -> None:
        if timer := self._timers.pop(seat, None):
            timer.cancel()

    def _on_timer(self, seat: str, due_ms: float) -> None:
        del self._timers[seat]
        if seat == BOT and not self._thinking:
            self._thinking = True
            self._shared.tasks.start(self._move_bot(self._state))
        elif seat == SERVER and self._deadline:
            early_ms = self._deadline[1] - now_ms()
            if early_ms > _SLACK_MS or now_ms() - due_ms > _SLACK_MS:
                self._end_wait(fair=False)
            elif early_ms > 0:
                self._plan_deadline()
            else:
                self._end_wait(fair=not self._outage_in_wait())

    def _end_wait(self, *, fair: bool) -> None:
        """Give the default answer if the players had all their time, or else give them that time again."""
        deadline = self._deadline
        assert deadline
        self._cancel(SERVER)
        submission = Submission(
            SERVER,
            f"{'timeout' if fair else 'restart'}-{self._state.session.seq}",
            Timeout(deadline[0]) if fair else RestartDeadlines(),
            wanted=lambda state: next_deadline(self._engine.rules, state) == deadline,
        )
        self._ending_wait = self._shared.tasks.start(self._submit(submission))

    async def _move_bot(self, state: State) -> None:
        if answer := postponed_answer(self._state):
            self._thinking = False
            await self._submit(Submission(SERVER, f"go-on-{self._state.session.seq}", answer), BOT)
            return
        try:
            move = await self._choose(state)
        finally:
            self._thinking = False
        if self._state.game is not state.game:
            self._plan(self._state)
        elif move and self._play:
            # A note or a new seat in the meantime does not make the move stale.
            command = self._engine.codec.command(move)
            submission = Submission(
                BOT, f"move-{self._state.session.seq}", command, wanted=lambda now: now.game is state.game
            )
            await self._submit(submission)

    async def _choose(self, state: State) -> dict[str, Any] | None:
        settings, side = self._shared.settings, self._shared.side
        projection = Projection(self._engine.rules, state, viewer_of(state.session, BOT), "en")
        actions = legal_actions(projection)
        if not any(action.awaited for action in actions):
            return None
        random = Random(settings.random_bytes(16))
        # On a busy node a bot plays by habit rather than keep its table waiting.
        if settings.bots_use_odds and not side.is_full("bot"):
            scene = jobs.Scene.of(self._engine, state, projection.viewer, "en")
            with suppress_errors(session=self._session):
                return await side.run("bot", self, jobs.bot_move, scene, random)
        return bots.choose(projection.view(), actions, random)

    async def _submit(self, submission: Submission, timer: str | None = None) -> None:
        state, seat = self._state, submission.seat
        try:
            if self._play:
                await self._play(submission)
        except Refusal as refusal:
            if refusal.code in PASSING:
                self._after(RETRY_SECONDS, timer or seat)
            elif self._state is state and self._play:
                log.warning("automatic move refused", session=self._session, seat=seat, code=refusal.code)

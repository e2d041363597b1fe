"""Sees a session's open draw through: gathers the witnesses' secrets, then plays the command that waits.

Every node that holds the session tries, so a draw outlives the node that opened it. A node logs the secrets
that it was sent, and the one that hears the last, or whose patience ends first, closes the draw.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from secrets import token_hex
from time import monotonic
from typing import Any

from msgspec import Raw, json
from msgspec.structs import replace

from estoc_protocol.draws import Revealed, Witness
from estoc_protocol.errors import INCONCLUSIVE, PASSING, Refusal
from estoc_protocol.log import Commit
from estoc_rules.table.core.parts import Event
from estoc_rules.table.core.state import SERVER, PendingDraw
from estoc_rules.table.shown.feed import Change
from estoc_rules.table.witnesses.draws import CallOffDraw, DrawClosed, LogSecrets
from estoc_server.history.integrity import history_changed
from estoc_server.phrases import phrase
from estoc_server.sessions.audience import Follower
from estoc_server.sessions.replica import Replica
from estoc_server.sessions.stored import Checkpoint
from estoc_server.sessions.submissions import Submission
from estoc_server.sessions.updates import Updates

_SHARE_BEFORE_LOGGING = 0.25
"""How much of its patience a node spends on its own witnesses before it logs those that it has heard."""
_PATIENCE_AFTER_OUTAGE = 3
"""Witnesses must connect again and resend, so they get this many times as long."""


class DrawIsOpen(Exception):
    """A command has found dice waiting for their witnesses, and must wait for them too."""


class Draws:
    """Gathers the secrets for a session's open draw, and closes it.

    `commit` decides and stores a command. Only the command whose turn it is may await these methods.
    """

    def __init__(
        self, session: Replica, commit: Callable[[Submission], Awaitable[Updates]], patience_seconds: float
    ) -> None:
        self._session = session
        self._commit = commit
        self._patience = patience_seconds
        self._opening: Commit[Any, Event] | None = None
        self._heard: dict[Witness, Revealed] = {}
        self._changed: asyncio.Future[None] | None = None
        self._id = ""
        self._log_at = self._close_at = 0.0

    def follow(self, change: Change) -> None:
        """Take note of a commit that opens, continues or closes a draw."""
        draw = change.after.session.draw
        if draw is None:
            self._opening, self._heard = None, {}
        elif draw.seq == change.commit.seq:
            self._opening = change.commit
            self._start_clock(draw, self._patience)
        self.notify()

    def hear(self, draw_hash: str, reveal: Revealed) -> bool:
        """Take a witness's secret. False if no open draw has that hash and that witness."""
        session = self._session
        draw = session.state.session.draw
        if draw is None or draw_hash != (draw.hash or session.hash) or reveal.witness not in draw.witnesses:
            return False
        self._notice(draw)
        self._heard.setdefault(reveal.witness, reveal)
        self.notify()
        return True

    def notify(self) -> None:
        """Have `finish` look at the session again."""
        if self._changed and not self._changed.done():
            self._changed.set_result(None)

    async def answer(self, opening: Change, sender: Follower | None) -> Updates:
        """The updates of the commit that plays the command for which `opening` opened a draw."""
        session, draw, outcome = self._session, self._session.state.session.draw, None
        try:
            if draw and draw.seq == opening.commit.seq:
                outcome = await self.finish(sender)
                if isinstance(outcome, Updates):
                    return outcome
            closing = await _closing_of(session, opening)
        except Refusal as refusal:
            # The command is in the log, and any node may yet play it.
            is_in_doubt = refusal.code in (*PASSING, *INCONCLUSIVE)
            raise (Refusal("outcome_unknown", refusal.message) if is_in_doubt else refusal) from None
        if any(isinstance(event, DrawClosed) and event.called_off for event in closing.commit.events):
            raise outcome if isinstance(outcome, Refusal) else Refusal("stale", phrase("draw_called_off"))
        return Updates(session.key.id, closing, session.signer)

    async def finish(self, sender: Follower | None = None) -> Updates | Refusal | None:
        """Return once the open draw is closed, with its command's outcome if this node came to it.

        Nothing is awaited after the last commit, since `sender` is not sent its update.
        """
        session, commit, refused = self._session, self._commit, None
        first = session.state.session.draw
        while first and (draw := session.state.session.draw) and draw.id == first.id:
            if session.ended:
                raise session.ended
            self._notice(draw)
            reveals = tuple(self._heard[witness] for witness in draw.awaited() if witness in self._heard)
            silent = {witness.seat for witness in draw.awaited() if witness not in self._heard}
            now = monotonic()
            try:
                if refused:
                    await commit(_in_draw(draw, reveals, Submission(SERVER, f"{draw.id}-off", CallOffDraw())))
                elif not silent or now >= self._close_at:
                    return await commit(await self._held_command(draw, reveals, sender))
                elif reveals and (now >= self._log_at or not _is_here(session, silent)):
                    await commit(_in_draw(draw, reveals, Submission(SERVER, token_hex(8), LogSecrets())))
                else:
                    await self._wait((self._log_at if reveals else self._close_at) - now)
            except Refusal as refusal:
                if refusal.code in PASSING:
                    self._start_clock(draw, self._patience * _PATIENCE_AFTER_OUTAGE)
                    raise
                if session.state.session.draw is draw:
                    if refused:
                        raise
                    refused = refusal
        return refused

    def _notice(self, draw: PendingDraw) -> None:
        """A draw that was already open when the session was loaded has no clock yet."""
        if draw.id != self._id:
            self._start_clock(draw, self._patience * _PATIENCE_AFTER_OUTAGE)

    def _start_clock(self, draw: PendingDraw, seconds: float) -> None:
        if draw.id != self._id:
            self._id, self._heard = draw.id, {}
        now = monotonic()
        self._log_at, self._close_at = now + self._patience * _SHARE_BEFORE_LOGGING, now + seconds

    async def _wait(self, seconds: float) -> None:
        self._changed = asyncio.get_running_loop().create_future()
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._changed

    async def _held_command(
        self, draw: PendingDraw, reveals: tuple[Revealed, ...], sender: Follower | None
    ) -> Submission:
        opening, log, codec = self._opening, self._session.log, self._session.engine.codec
        if opening is None or opening.seq != draw.seq:
            (opening,) = [codec.commit(line) async for line in log.lines(draw.seq - 1, draw.seq)]
        command = opening.command
        if isinstance(command, Raw):
            command = codec.command(json.decode(command))
        return _in_draw(draw, reveals, Submission(opening.seat, draw.id, command, opening.via, sender))


def _in_draw(draw: PendingDraw, reveals: tuple[Revealed, ...], submission: Submission) -> Submission:
    """A command of the draw, which is stale if another node's commit comes first."""
    return replace(submission, wanted=lambda state: state.session.draw is draw, reveals=reveals)


def _is_here(session: Replica, seats: set[str]) -> bool:
    return any(follower.viewer.seat in seats for follower in session.audience)


async def _closing_of(session: Replica, opening: Change) -> Change:
    async for change in session.log.changes(Checkpoint(opening.after, opening.commit.hash), session.seq):
        if change.after.session.draw is None:
            return change
    raise history_changed()

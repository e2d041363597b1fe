"""A session in a node's memory: it decides commands in order, stores them, and only then tells anyone."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable
from functools import cached_property, partial
from secrets import token_hex
from time import monotonic, perf_counter
from typing import TypeVar

from msgspec.structs import replace

from estoc_protocol.draws import Witness
from estoc_protocol.errors import PASSING, Refusal
from estoc_protocol.log import canonical
from estoc_rules.table.core.campaign import Campaigns, CommitNeeded
from estoc_rules.table.core.parts import Command
from estoc_rules.table.core.stamps import Stamp
from estoc_rules.table.core.state import SERVER, Game
from estoc_rules.table.session.seats import RemoveSeat
from estoc_rules.table.shown.feed import Change
from estoc_rules.table.witnesses.joining import DropWitness
from estoc_server.clock import now_ms
from estoc_server.history.catalog import summary_of
from estoc_server.history.integrity import history_changed
from estoc_server.logs import as_refusal
from estoc_server.offload.thread import in_thread
from estoc_server.phrases import phrase
from estoc_server.sessions.audience import Follower
from estoc_server.sessions.autoplay import RETRY_SECONDS, Autoplay
from estoc_server.sessions.budget import Budget
from estoc_server.sessions.commits import SALT_BYTES, hashed_commit
from estoc_server.sessions.draws import DrawIsOpen, Draws
from estoc_server.sessions.pace import Pace
from estoc_server.sessions.presence import PresenceTracker
from estoc_server.sessions.replica import Replica
from estoc_server.sessions.shared import Shared
from estoc_server.sessions.stored import Checkpoint, StoredLog
from estoc_server.sessions.submissions import Submission, reseed_after
from estoc_server.sessions.updates import Updates
from estoc_server.settings import Limits
from estoc_server.stores import refusals
from estoc_server.stores.interface import Appended, HashedCommit, KeyUsed, Outcome, Wake, command_key

T = TypeVar("T")

_ATTEMPTS_MAX = 50


def queue_full(limits: Limits) -> Refusal:
    return Refusal("rate_limited", phrase("queue_full", most=limits.queue_max))


class Activity:
    """Counts the blocks of code that are using something, and notes when the last one ended."""

    def __init__(self) -> None:
        self.users, self.last = 0, monotonic()

    def __enter__(self) -> None:
        self.users += 1

    def __exit__(self, *_: object) -> None:
        self.users, self.last = self.users - 1, monotonic()


class LiveSession(Replica):
    def __init__(self, stored: StoredLog, shared: Shared) -> None:
        super().__init__(stored, shared)
        self.presence = PresenceTracker(stored.store, self.key, self.audience, shared.tasks)
        self.autoplay = Autoplay(self.key.id, self.engine, self.audience, shared, self.play)
        self.lock = asyncio.Lock()
        """Held by whatever may move the session's head."""
        self._command_lock = asyncio.Lock()
        """Held by one command at a time, even while its dice wait for witnesses and `lock` is free."""
        self.paces: defaultdict[str, Pace] = defaultdict(Pace)
        """Each seat's pace of reading, so that more connections, or new ones, earn it no more time."""
        self.activity = Activity()
        self._shared = shared
        self._queued = 0
        self.budget = Budget(lambda: shared.commits, shared.settings.limits.session_cpu_percent)
        self._lost_hash: str | None = None
        """The head that the store has lost, until a new seed has been taken."""
        self._next_refresh: asyncio.Task[None] | None = None
        self._retrying = self._watching_draw = False

    @property
    def busy(self) -> bool:
        """Whether work is under way that needs the session in memory."""
        return bool(
            self.activity.users
            or self._queued
            or self._command_lock.locked()
            or self.lock.locked()
            or self.presence.busy
            or self.autoplay.busy
        )

    @cached_property
    def draws(self) -> Draws:
        return Draws(self, self._commit_alone, self._shared.settings.witness_seconds)

    def in_use(self) -> Activity:
        """A context manager that keeps the session in memory."""
        return self.activity

    async def load(self) -> None:
        await super().load()
        if self.read_only:
            self.autoplay.stop()
        else:
            self.autoplay.start(self.state)
            self._watch_draw()

    def end(self, reason: Refusal) -> Refusal:
        self.autoplay.stop()
        if self.state.session.draw:
            self.draws.notify()
        return super().end(reason)

    async def play(self, submission: Submission) -> Updates:
        """Decide a command in its turn, store it, and tell the audience. Every command comes this way.

        A command that rolls before witnesses waits here for their secrets, and gives its last commit.
        An id that was already played gives its first commit again. Raises a `Refusal`.
        Shield it from cancellation, or a commit that was stored is only told with the next one.
        """
        limits = self._shared.settings.limits
        # A seat that fills the queue must not keep the GM from removing it.
        if self._queued >= limits.queue_max * (2 if type(submission.command) is RemoveSeat else 1):
            raise queue_full(limits)
        self._queued += 1
        try:
            await self._command_lock.acquire()
        finally:
            self._queued -= 1
        try:
            while True:
                try:
                    async with self.lock:
                        updates = await self._commit(submission)
                except DrawIsOpen:
                    await self.draws.finish()
                    continue
                if updates.change.after.session.draw is None:
                    return updates
                return await self.draws.answer(updates.change, submission.follower)
        except Refusal as refusal:
            if refusal.code in ("unavailable", "outcome_unknown"):
                self.autoplay.note_outage()
            raise
        finally:
            if rest := self.budget.take_rest():
                asyncio.get_running_loop().call_later(rest, self._end_turn)
            else:
                self._end_turn()

    def _end_turn(self) -> None:
        """Let the next command in. A draw that another node opened meanwhile has no one to see to it yet."""
        self._command_lock.release()
        if self.state.session.draw:
            self._watch_draw()

    def drop_witness(self, witness: Witness) -> None:
        """Have later draws do without a client that has left, so that none waits for it."""
        if not self.ended:
            command = DropWitness(witness.seat, witness.secret_hash)
            self._shared.tasks.start(self.play(Submission(SERVER, token_hex(8), command)))

    def _watch_draw(self) -> None:
        """See that an open draw is closed, although the command that opened it may not be waiting here."""
        if self.state.session.draw and not (self._watching_draw or self.ended):
            self._watching_draw = True
            self._shared.tasks.start(self._finish_draws())

    async def _finish_draws(self) -> None:
        try:
            while self.state.session.draw and not self.ended:
                try:
                    async with self._command_lock:
                        await self.draws.finish()
                except Refusal as refusal:
                    if refusal.code not in PASSING:
                        raise
                    await asyncio.sleep(RETRY_SECONDS)
        finally:
            self._watching_draw = False

    async def _commit_alone(self, submission: Submission) -> Updates:
        async with self.lock:
            return await self._commit(submission)

    async def _commit(self, submission: Submission) -> Updates:
        """Decide and append, again each time that another node has written first. The lock must be held."""
        for _ in range(_ATTEMPTS_MAX):
            if self._lost_hash:
                await self._reseed(self._lost_hash)
            if self.state.session.draw and submission.reveals is None:
                raise DrawIsOpen
            started, decided_on = perf_counter(), self.hash
            try:
                try:
                    change, entry = await self._decide(submission)
                except CommitNeeded:
                    await self.campaign()
                    change, entry = await self._decide(submission)
            except Exception as error:
                refusal = as_refusal(error, session=self.key.id)
                # The refusal may come from a state that is behind, or from this very command's first try.
                seq = await self._store.find(self.key, command_key(submission.seat, submission.id))
                await self._catch_up()
                if seq is not None:
                    return await self._first_answer(submission, seq)
                if self.hash == decided_on:
                    raise refusal from None
                continue
            try:
                outcome = await self._append(change, entry)
            except Refusal:
                self.wake("log")  # It may have been stored all the same, or the session deleted.
                raise
            if isinstance(outcome, Appended):
                self._metrics.commit_seconds.observe(perf_counter() - started)
                updates = Updates(self.key.id, change, self.signer)
                if self.budget.is_heavy(submission.command):
                    await in_thread(self.audience.precomputation(updates), self._charger(submission.command))
                return self._accept(submission, updates)
            await self._catch_up()
            if isinstance(outcome, KeyUsed):
                return await self._first_answer(submission, outcome.seq)
        raise Refusal("unavailable", phrase("contended"))

    async def _decide(self, submission: Submission) -> tuple[Change, HashedCommit]:
        before, command = self.state, submission.command
        if self.ended or self.read_only:
            raise self.ended or refusals.read_only(self.key)
        if submission.wanted and not submission.wanted(before):
            raise Refusal("stale", phrase("moved_on"))
        seq = self.engine.recalls(before, command, submission.seat)
        if not before.session.draw:
            self.budget.admit(command)
        recalled = (await self.log.state_at(seq)).state.game if seq else None
        salt = self._shared.settings.random_bytes(SALT_BYTES).hex()
        stamp = Stamp(
            submission.seat,
            submission.id,
            now_ms(),
            salt,
            self.hash,
            submission.via,
            submission.reveals or (),
        )
        if self.budget.is_heavy(command):
            work = partial(self._decide_and_hash, command, stamp, recalled, self.campaigns.copy())
            return await in_thread(work, self._charger(command))
        work = partial(self._decide_and_hash, command, stamp, recalled, self.campaigns)
        return self.budget.charged(work, command)

    def _decide_and_hash(
        self, command: Command, stamp: Stamp, recalled: Game | None, campaigns: Campaigns
    ) -> tuple[Change, HashedCommit]:
        engine, before = self.engine, self.state
        commit, body, after = engine.decide_encoded(before, command, stamp, self._seeds, recalled, campaigns)
        entry = hashed_commit(commit, self.log.format, body=body)
        return Change(engine.rules, before, commit, after), entry

    def _charger(self, command: Command) -> Callable[[float], None]:
        return partial(self.budget.charge, command=command)

    def _append(self, change: Change, entry: HashedCommit) -> Awaitable[Outcome]:
        session = change.after.session
        seed = self._seeds.made_between(change.before.session, session)
        was = change.before.session
        is_relisted = session.closed or session.title != was.title or session.metadata != was.metadata
        summary = summary_of(self.engine.rules.name, self._created_at, session) if is_relisted else None
        return self._store.append(self.key, entry, seed, summary)

    def _accept(self, submission: Submission, updates: Updates) -> Updates:
        """Make a commit that this node has stored the session's head."""
        change = updates.change
        self._metrics.commits.inc()
        self._shared.commits += 1
        self.budget.own_commits += 1
        self.activity.last = monotonic()
        # The commit that opens a draw is no answer: its sender is told of it as the others are.
        sender = None if change.after.session.draw else submission.follower
        self.budget.charged(partial(self._advance, updates, sender), submission.command)
        # A change to the library may be large: with a snapshot just after it, an undo need not read it.
        if change.commit.seq % self.log.snapshot_commits == 0 or self.state.game.campaign_seq == self.seq:
            self._shared.tasks.start(self.log.save(Checkpoint(self.state, self.hash), self.log.rewrites))
        return updates

    def _advance(self, updates: Updates, sender: Follower | None = None) -> None:
        super()._advance(updates, sender)
        change = updates.change
        if change.before.session.draw or change.after.session.draw:
            self.draws.follow(change)
        if not change.after.session.draw:
            self.autoplay.follow(change)
        elif not self._command_lock.locked():
            self._watch_draw()

    async def _first_answer(self, submission: Submission, seq: int) -> Updates:
        """The updates of the commit at `seq`, which has the submission's id and must have its command."""
        if seq > self.seq:
            raise history_changed()
        change = await self.log.change_at(seq)
        if (change.commit.seat, change.commit.id) != (submission.seat, submission.id):
            raise history_changed()
        if bytes(change.commit.command) != canonical(submission.command):
            raise Refusal("conflict", phrase("id_reused", seq=seq), "id")
        return Updates(self.key.id, change, self.signer)

    async def _start_over(self) -> None:
        lost_hash = self.hash
        await super()._start_over()
        self._lost_hash = lost_hash
        self.wake("log")

    async def _reseed(self, lost_hash: str) -> None:
        self._lost_hash = None
        try:
            await self._commit(replace(reseed_after(lost_hash), reveals=()))
        except Refusal as refusal:
            if refusal.code in PASSING:
                self._lost_hash = self._lost_hash or lost_hash
            raise

    def wake(self, cause: Wake) -> None:
        """Called by the store when another node may have changed the session."""
        if cause == "presence":
            self.presence.changed()
        else:
            self._start_refresh()

    async def refresh(self) -> None:
        """Catch up with the store's head."""
        await asyncio.shield(self._start_refresh())

    def _start_refresh(self) -> asyncio.Task[None]:
        """Start catching up with the store. All who ask before it begins share one task."""
        if self._next_refresh is None:
            self._next_refresh = self._shared.tasks.start(self._follow_store())
        return self._next_refresh

    async def _follow_store(self) -> None:
        async with self.lock:
            self._next_refresh = None
            try:
                await self._catch_up()
                if self._lost_hash:
                    await self._reseed(self._lost_hash)
            except Exception as error:
                refusal = as_refusal(error, session=self.key.id)
                if refusal.code not in PASSING:
                    self.end(refusal)  # Or its followers would wait for ever on a feed that looks alive.
                elif not (self.ended or self._retrying):
                    self.autoplay.note_outage()
                    self._retrying = True
                    asyncio.get_running_loop().call_later(RETRY_SECONDS, self._retry)
                raise refusal from None

    def _retry(self) -> None:
        self._retrying = False
        self._start_refresh()

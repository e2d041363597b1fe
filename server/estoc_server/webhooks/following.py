"""Brings a webhook's receiver up to date with one session at a time, from its stored cursor."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from estoc_protocol.errors import Refusal
from estoc_rules.table.shown.feed import Feed
from estoc_server.clock import now_ms
from estoc_server.history.catalog import read_summary
from estoc_server.history.integrity import history_changed
from estoc_server.sessions.shared import Shared
from estoc_server.sessions.signing import Signer
from estoc_server.sessions.stored import Checkpoint, StoredLog
from estoc_server.stores.interface import Listing, SessionKey, Store
from estoc_server.stores.refusals import Damage
from estoc_server.webhooks import messages
from estoc_server.webhooks.messages import Message, NotDelivered
from estoc_server.webhooks.storage import Cursor, Deletion, Progress, Webhook

COMMITS_A_TURN = 50
"""After this many, the cursor is stored and other sessions have their turn."""
_PLACES_MAX = 500


class LeaseLost(Exception):
    """Another worker delivers now, or the webhook has been removed."""


class _Place(NamedTuple):
    """The state at a session's cursor, kept so that its next commit need not be reached from a snapshot."""

    log: StoredLog
    point: Checkpoint
    feed: Feed
    signer: Signer


class LogReader:
    """Reads sessions' logs from their cursors, and turns their commits into messages.

    `send` is given a session's id and a message, and raises `NotDelivered`.
    """

    def __init__(
        self,
        store: Store,
        shared: Shared,
        webhook: Webhook,
        holder: bytes,
        send: Callable[[str, Message], Awaitable[None]],
    ) -> None:
        self._store = store
        self._shared = shared
        self._webhook = webhook
        self._holder = holder
        self._send = send
        self._progress = Progress(store.records, webhook)
        self._places: dict[str, _Place] = {}
        self._used: set[str] = set()

    def forget_idle(self) -> None:
        """Free the states of the sessions that have had no turn since the last call."""
        self._places = {session: place for session, place in self._places.items() if session in self._used}
        self._used = set()

    async def take_turn(self, session: str) -> bool:
        """Deliver a session's next messages. Returns whether it should have another turn."""
        key, place = SessionKey(self._webhook.tenant, session), self._places.pop(session, None)
        # In this order, a session that is found gone has its deletion on record.
        listing = await self._store.describe(key)
        life = None
        if listing:
            if not (summary := read_summary(listing.summary)).ruleset:
                raise Damage(key, 1)
            life = await self._progress.life_of(session, summary.created_at)
        cursor, deletions = await self._progress.of_session(session)
        if cursor and cursor.life not in [deletion.life for deletion in deletions]:
            deletions.insert(0, Deletion(cursor.created_at, cursor.seq, now_ms(), cursor.mark))
        if gone := next((deletion for deletion in deletions if deletion.life != life), None):
            await self._tell_deletion(session, gone, cursor)
            return True
        if listing is None or life is None or is_up_to_date(cursor, listing):
            self._keep(session, place if listing else None)
            return False
        cursor = cursor or Cursor(life.created_at, mark=life.mark)
        return await self._tell_commits(key, listing, cursor, place)

    async def _tell_deletion(self, session: str, deletion: Deletion, cursor: Cursor | None) -> None:
        if "session.deleted" in self._webhook.kinds:
            told = cursor.seq if cursor and cursor.life == deletion.life else 0
            await self._send(session, messages.of_deletion(self._webhook, session, deletion, told))
        if not await self._progress.forget(self._holder, session, deletion.life):
            raise history_changed()

    async def _tell_commits(
        self, key: SessionKey, listing: Listing, cursor: Cursor, place: _Place | None
    ) -> bool:
        head, stored = listing.head, cursor
        if not await self._store.confirm(key, head):
            raise history_changed()
        # After an erasure, a state that was kept may hold the text.
        if not place or (place.point.hash, place.log.rewrites) != (cursor.hash, listing.rewrites):
            if cursor.seq and await self._store.hash_at(key, cursor.seq) != cursor.hash:
                # A failover has lost commits that were told. Those that remain keep their messages' ids.
                cursor = replace(cursor, seq=min(cursor.start, head.seq), sent=0)
            place = await self._place_at(key, listing, cursor.seq)
            cursor = replace(cursor, hash=place.point.hash)
        elif cursor.seq >= head.seq:
            return True  # As above, which the next turn finds, having no state kept.
        # An imported log is history: only its arrival is news.
        until = min(head.seq, 1 if listing.read_only else cursor.seq + COMMITS_A_TURN)
        try:
            async for change in place.log.changes(place.point, until):
                told = messages.of_commit(
                    self._webhook, key.id, cursor.mark, change, place.feed, place.signer
                )
                for message in told[cursor.sent :]:
                    if not await self._still_has_its_texts(key, listing):
                        raise history_changed()
                    await self._send(key.id, message)
                    cursor = replace(cursor, sent=cursor.sent + 1)
                cursor = replace(cursor, seq=change.commit.seq, hash=change.commit.hash, sent=0)
                place = place._replace(point=Checkpoint(change.after, change.commit.hash))
        except (NotDelivered, Refusal):
            if cursor != stored:
                with suppress(Refusal):
                    await self._save(key.id, cursor)
            raise
        if listing.read_only:
            cursor = replace(cursor, seq=head.seq, hash=head.hash)
        await self._save(key.id, cursor)
        self._keep(key.id, place)
        return cursor.seq < head.seq

    async def _still_has_its_texts(self, key: SessionKey, listing: Listing) -> bool:
        """False if its lines have been erased or deleted since `listing`: a read or a post can be slow."""
        now = await self._store.describe(key)
        if now is None or now.rewrites != listing.rewrites:
            return False
        return read_summary(now.summary).created_at == read_summary(listing.summary).created_at

    async def _place_at(self, key: SessionKey, listing: Listing, seq: int) -> _Place:
        log = await StoredLog.open(self._store, key, self._shared.settings.snapshot_commits)
        log.rewrites = listing.rewrites
        point = await log.state_at(seq)
        feed = Feed(log.engine.rules, point.state, self._webhook.lang)
        return _Place(log, point, feed, Signer(self._shared.secret, key))

    def _keep(self, session: str, place: _Place | None) -> None:
        if place and len(self._places) < _PLACES_MAX:
            self._places[session] = place
            self._used.add(session)

    async def _save(self, session: str, cursor: Cursor) -> None:
        if not await self._progress.move_cursor(self._holder, session, cursor):
            raise LeaseLost


def is_up_to_date(cursor: Cursor | None, listing: Listing) -> bool:
    return cursor is not None and (cursor.seq, cursor.hash) == (listing.head.seq, listing.head.hash)

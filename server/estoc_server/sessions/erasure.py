"""Erases a seat's personal text from a stored session, while nodes may be playing it.

The lines are rewritten first. A commit then tells every node to read its state again, and until it has,
none can append. What a node copied from its old state in between is found by reading on, and erased in turn.
"""

import os

from msgspec import MsgspecError, json
from msgspec.structs import replace

from estoc_protocol.erasure import SeatInSession
from estoc_protocol.errors import PASSING, Refusal
from estoc_protocol.log import Header, canonical
from estoc_protocol.texts import ABSENT
from estoc_rules.table.core.seeds import Seeds
from estoc_rules.table.core.stamps import Stamp
from estoc_rules.table.core.state import SERVER
from estoc_rules.table.session.privacy import EraseSeat
from estoc_server.clock import now_ms
from estoc_server.history.catalog import read_summary, summary_of
from estoc_server.history.integrity import sound_pages
from estoc_server.history.seat_texts import SeatTexts
from estoc_server.logs import log
from estoc_server.phrases import phrase
from estoc_server.sessions.commits import SALT_BYTES, hashed_commit
from estoc_server.sessions.stored import Checkpoint, StoredLog
from estoc_server.stores.interface import Appended, Listing, SessionKey, Store
from estoc_server.stores.refusals import Damage, no_session
from estoc_server.tasks import Slices

_ROUNDS_MAX = 10
_APPENDS_MAX = 50


async def erase_seat(store: Store, key: SessionKey, seat: str, *, dry_run: bool) -> SeatInSession | None:
    """Erase a seat's personal text from one session, and return what was found.

    None if the session does not name the seat, or is gone. After any refusal, it is safe to call again.
    """
    erasure = _Erasure(store, key, seat)
    try:
        return await erasure.run(dry_run)
    except Refusal as refusal:
        if await store.head(key) is None:
            return None
        if refusal.code in PASSING:
            raise
        cause = refusal.message
    except (MsgspecError, UnicodeDecodeError):  # Its header is damaged.
        cause = Damage(key, 1).message
    # Not `needs_deletion`: a missing blob may be put back, and the seat may never have sat here.
    return SeatInSession(key.id, "unreadable", cause=f"{cause}")


class _Erasure:
    def __init__(self, store: Store, key: SessionKey, seat: str) -> None:
        self._store = store
        self._key = key
        self._seat = seat

    async def run(self, dry_run: bool) -> SeatInSession | None:
        listing = await self._listing()
        header = json.decode(await self._store.header(self._key) or b"", type=Header)
        texts = SeatTexts(header, self._seat)
        await self._read_on(texts, listing)
        if not texts.is_named:
            return None
        if header.format == 1 or dry_run:
            kept = header.format == 1
            return SeatInSession(self._key.id, "needs_deletion" if kept else "found", tuple(texts.found))
        # An earlier erasure may have stopped between its two writes.
        if texts.erased_lines or (listing.rewrites and not await self._ends_with_erasure(listing)):
            await self._erase(texts, listing)
            log.info("seat erased", tenant=self._key.tenant, session=self._key.id, texts=len(texts.found))
        return SeatInSession(self._key.id, "erased", tuple(texts.found))

    async def _erase(self, texts: SeatTexts, listing: Listing) -> None:
        for _ in range(_ROUNDS_MAX):
            if texts.erased_lines:
                summary = _summary_without({found.text for found in texts.found}, listing.summary)
                # The lines that were read are out of date: writing them would undo an erasure or a commit.
                if not await self._store.rewrite(self._key, texts.erased_lines, summary, listing):
                    break
                texts.erased_lines = {}
            if listing.read_only:
                return
            await self._put_on_record()
            await self._read_on(texts, listing := await self._listing())
            if not texts.erased_lines:
                return
        raise self._contended()

    async def _read_on(self, texts: SeatTexts, listing: Listing) -> None:
        slices = Slices()
        async for page in sound_pages(self._store, self._key, texts.seq, listing.head.seq):
            for line in page:
                texts.feed(line)
                await slices.breathe()

    async def _ends_with_erasure(self, listing: Listing) -> bool:
        last = await self._store.read(self._key, listing.head.seq - 1, 1)
        event = b'{"seat":%b,"type":"seat_erased"}' % canonical(self._seat)
        return listing.read_only or event in b"".join(last)

    async def _put_on_record(self) -> None:
        stored, listing = await StoredLog.open(self._store, self._key), await self._listing()
        stored.rewrites, created_at = listing.rewrites, read_summary(listing.summary).created_at
        engine, point = stored.engine, await stored.state_at(listing.head.seq)
        for _ in range(_APPENDS_MAX):
            salt = os.urandom(SALT_BYTES).hex()
            stamp = Stamp(SERVER, f"erase-{salt}", now_ms(), salt, point.hash)
            commit, after = engine.decide(point.state, EraseSeat(self._seat), stamp, Seeds(os.urandom))
            entry = hashed_commit(commit, stored.format)
            summary = summary_of(engine.rules.name, created_at, after.session)
            if isinstance(await self._store.append(self._key, entry, None, summary), Appended):
                return
            async for change in stored.changes(point, await stored.last_seq()):
                point = Checkpoint(change.after, change.commit.hash)
        raise self._contended()

    async def _listing(self) -> Listing:
        if (listing := await self._store.describe(self._key)) is None:
            raise no_session(self._key)
        return listing

    def _contended(self) -> Refusal:
        return Refusal("unavailable", phrase("erasure_contended", session=self._key.id))


def _summary_without(texts: set[str], stored: bytes) -> bytes:
    summary = read_summary(stored)
    changes = {name: ABSENT for name in ("title", "metadata") if getattr(summary, name) in texts}
    return json.encode(replace(summary, **changes))

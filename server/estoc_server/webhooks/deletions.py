"""Lets webhooks hear of a session's last commits, of its deletion, and of its return."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from estoc_protocol.errors import Refusal
from estoc_server.clock import now_ms
from estoc_server.history.catalog import read_summary
from estoc_server.stores.interface import Listing, SessionKey, Store
from estoc_server.webhooks.following import is_up_to_date
from estoc_server.webhooks.storage import Deletion, Progress, Registrations

LAST_COMMITS_SECONDS = 2.0
"""How long a deletion waits for receivers that work, since a backend may close and delete in one breath."""
_POLL_SECONDS = 0.05


@asynccontextmanager
async def telling_webhooks(store: Store, session: SessionKey) -> AsyncIterator[None]:
    """Delete the session inside this block."""
    webhooks = await Registrations(store.records).of(session.tenant)
    progresses = [Progress(store.records, webhook) for webhook in webhooks]
    if progresses and (listing := await store.describe(session)):
        with suppress(TimeoutError):
            async with asyncio.timeout(LAST_COMMITS_SECONDS):
                for progress in progresses:
                    await _until_told(progress, listing)
        listing = await store.describe(session) or listing
        created_at, at = read_summary(listing.summary).created_at, now_ms()
        for progress in progresses:
            life = await progress.life_of(session.id, created_at)
            await progress.note_deletion(session.id, Deletion(created_at, listing.head.seq, at, life.mark))
    yield
    with suppress(Refusal):  # The next sweep finds it in any case.
        for progress in progresses:
            await progress.hint([session.id])


async def announce_return(store: Store, session: SessionKey, created_at: int) -> None:
    """Call it before a log is put into the store, so that its messages are not taken for repeats."""
    webhooks = await Registrations(store.records).of(session.tenant)
    if webhooks and not await store.head(session):
        for webhook in webhooks:
            await Progress(store.records, webhook).mark(session.id, created_at)


async def _until_told(progress: Progress, listing: Listing) -> None:
    lease = await progress.lease()
    while lease.holder and lease.report.status.state == "active":
        cursor, _ = await progress.of_session(listing.id)
        if is_up_to_date(cursor, listing) or (cursor and cursor.seq > listing.head.seq):
            return
        await asyncio.sleep(_POLL_SECONDS)

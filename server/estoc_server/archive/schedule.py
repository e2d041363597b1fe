"""Finds the sessions that are over or idle, and archives them."""

import asyncio
import random
import time
from collections import Counter
from collections.abc import AsyncIterator, Container, Iterator
from contextlib import contextmanager

from msgspec import Struct, json

from estoc_protocol.errors import PASSING
from estoc_server.archive.store import ArchivingStore
from estoc_server.history.catalog import every_session, read_summary
from estoc_server.logs import as_refusal, log
from estoc_server.metrics import Metrics
from estoc_server.stores.interface import Listing, SessionKey

_PAUSE_SECONDS = 600
_TIME_SHARE = 0.02
"""The part of a worker's time that looking through the sessions may take, however many they are."""
_FAILURES_OF_AN_OUTAGE = 3
"""Once this many sessions in a row are refused for now, the fault is taken to be a store's."""


class _Dated(Struct):
    at: int


async def due(store: ArchivingStore, tenant: str, idle_seconds: float) -> AsyncIterator[SessionKey]:
    """The sessions in the store that are closed or read-only, or have had no commit for `idle_seconds`."""
    async for listing in every_session(store, tenant):
        if listing.archived:
            continue
        session, over = (
            SessionKey(tenant, listing.id),
            listing.read_only or read_summary(listing.summary).closed,
        )
        if over or await _seconds_idle(store, session, listing) >= idle_seconds:
            yield session


async def _seconds_idle(store: ArchivingStore, session: SessionKey, listing: Listing) -> float:
    """The time since the last commit. 0 if that cannot be read: a damaged session stays in the store."""
    try:
        [line] = await store.read(session, listing.head.seq - 1, 1)
        return time.time() - json.decode(line, type=_Dated).at / 1000
    except Exception as error:
        named = {"tenant": session.tenant, "session": session.id}
        log.warning("a session's last commit cannot be read", **named, cause=repr(error))
        return 0


async def keep_archiving(
    store: ArchivingStore, idle_seconds: float, in_memory: Container[SessionKey], metrics: Metrics
) -> None:
    """Archive what is due, again and again, except the sessions that this node has in memory."""
    least = pause = min(_PAUSE_SECONDS, idle_seconds / 2)
    failures = Counter[SessionKey]()
    while True:
        await asyncio.sleep(pause * random.uniform(0.5, 1.5))  # So nodes seldom do the same work at once.
        began, found = time.monotonic(), []
        with _until_next_round(metrics):
            for tenant in await store.tenants():
                with _until_next_round(metrics):
                    found += [session async for session in due(store, tenant, idle_seconds)]
            pause = max(least, (time.monotonic() - began) / _TIME_SHARE)
        failures = Counter({session: failures[session] for session in found if session in failures})
        in_a_row = 0
        # Those that have failed go last, so that a few which always do are not taken for an outage.
        for session in sorted(found, key=failures.__getitem__):
            if session in in_memory:
                continue
            if await _archive(store, session, metrics):
                in_a_row = 0
                continue
            failures[session] += 1
            if (in_a_row := in_a_row + 1) == _FAILURES_OF_AN_OUTAGE:
                break


@contextmanager
def _until_next_round(metrics: Metrics) -> Iterator[None]:
    """Log an error, and leave the rest of the block for the next round."""
    try:
        yield
    except Exception as error:
        metrics.archive_failures.inc()
        log.warning("archiving must wait", cause=str(as_refusal(error).message))


async def _archive(store: ArchivingStore, session: SessionKey, metrics: Metrics) -> bool:
    """Try one session. False if it was refused for now, as all are during an outage."""
    named = {"tenant": session.tenant, "session": session.id}
    try:
        if await store.archive(session):
            metrics.archived.inc()
            log.info("session archived", **named)
    except Exception as error:
        metrics.archive_failures.inc()
        if (refusal := as_refusal(error, **named)).code in PASSING:
            log.warning("archiving must wait", **named, cause=str(refusal.message))
            return False
        log.error("a session cannot be archived", **named, cause=str(refusal))
    return True

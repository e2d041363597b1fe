"""Lists and searches a tenant's sessions, from the summary that is stored beside each log."""

from collections.abc import AsyncIterator

from msgspec import Struct, json

from estoc_protocol.text import folded
from estoc_protocol.wire import SessionInfo
from estoc_rules.table.core.state import Session
from estoc_server.stores.interface import Listing, Store

PAGE_SESSIONS = 200


class Summary(Struct, frozen=True, omit_defaults=True, gc=False):
    ruleset: str
    title: str
    created_at: int
    closed: bool = False
    external_id: str | None = None
    metadata: str | None = None


read_summary = json.Decoder(Summary).decode


def summary_of(ruleset: str, created_at: int, session: Session) -> bytes:
    summary = Summary(
        ruleset, session.title, created_at, session.closed, session.external_id, session.metadata
    )
    return json.encode(summary)


def info_of(listing: Listing) -> SessionInfo:
    summary = read_summary(listing.summary)
    return SessionInfo(
        listing.id,
        summary.ruleset,
        summary.title,
        summary.created_at,
        listing.head.seq,
        summary.closed,
        listing.read_only,
        summary.external_id,
        summary.metadata,
    )


def matches(info: SessionInfo, query: str | None) -> bool:
    """Whether each word of the query is in its title, ruleset or ids, whatever the case and accents."""
    if not query:
        return True
    text = folded(f"{info.title} {info.ruleset} {info.session} {info.external_id or ''}")
    return all(word in text for word in folded(query).split())


async def every_session(store: Store, tenant: str) -> AsyncIterator[Listing]:
    cursor, more = 0, True
    while more:
        page = await store.sessions(tenant, cursor, PAGE_SESSIONS)
        cursor, more = page.cursor, page.more
        for listing in page.sessions:
            yield listing

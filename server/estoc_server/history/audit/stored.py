"""The audit of logs where they are stored."""

from collections.abc import AsyncIterator

from msgspec.structs import replace

from estoc_protocol.errors import Refusal
from estoc_protocol.reports import AuditReport
from estoc_protocol.views import Lang
from estoc_rules.table.core.seeds import hash_seed
from estoc_server.history.audit import Audit
from estoc_server.history.integrity import read_seed, stored_pages
from estoc_server.history.lines import is_intact, read_commit
from estoc_server.stores.interface import Listing, SessionKey, Store
from estoc_server.stores.refusals import Damage, damaged_seed


async def audit_store(store: Store, lang: Lang = "en") -> AsyncIterator[tuple[SessionKey, AuditReport]]:
    """Every session of every tenant, each up to the head that it had when it was listed."""
    for tenant in await store.tenants():
        after, more = 0, True
        while more:
            page = await store.sessions(tenant, after)
            after, more = page.cursor, page.more
            for listing in page.sessions:
                session = SessionKey(tenant, listing.id)
                report = await _audit_session(store, session, listing, lang)
                # One that was deleted meanwhile only looks cut short.
                if report.verdict in ("sound", "incomplete") or await store.head(session):
                    yield session, report


async def _audit_session(store: Store, session: SessionKey, listing: Listing, lang: Lang) -> AuditReport:
    audit, head, bad_seq = Audit(listing.head.hash, lang), listing.head.seq, None
    try:
        await _feed(audit, store, session, head)
        # The store's own seeds can expose a die that is not disclosed yet. They prove nothing to a player.
        seeds = {seed_hash: await read_seed(store, session, seed_hash) for seed_hash in audit.dice.sealed}
        audit.dice.compare({hash_seed(seed): seed for seed in seeds.values() if seed})
        # An imported log comes without its seeds.
        needed = [seed_hash for seed_hash in seeds if seeds[seed_hash] is not None or not listing.read_only]
        if any(hash_seed(seeds[seed_hash] or b"") != seed_hash for seed_hash in needed):
            raise damaged_seed(session, head)
    except Refusal as refusal:
        if refusal.code != "unreadable" and await store.head(session):
            raise
        audit.give_up(refusal.message)
        if isinstance(refusal, Damage) and refusal.seq <= head:
            bad_seq = refusal.seq
    report = audit.report()
    return replace(report, first_bad_seq=report.first_bad_seq or bad_seq)


async def _feed(audit: Audit, store: Store, session: SessionKey, head: int) -> None:
    """An altered commit is the audit's to judge. Raises `Damage` at a line that cannot be read at all."""
    audit.feed(await store.header(session) or b"")
    seq = 0
    async for lines in stored_pages(store, session, 0, head):
        for line in lines:
            seq += 1
            if not is_intact(line):
                try:
                    read_commit(line, seq)
                except Refusal:
                    raise Damage(session, seq) from None
            audit.feed(line)

"""Brings accounts up to date with the logs.

The logs are the truth, and an account says how far its log has been counted. So a command writes nothing
here, and a session that an earlier release stored, or whose node died, is counted like any other.
"""

import asyncio
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from time import monotonic

from msgspec.structs import replace

from estoc_protocol.errors import Refusal
from estoc_protocol.usage import TenantUsage
from estoc_server.archive.store import ArchivingStore
from estoc_server.history.catalog import every_session, read_summary
from estoc_server.history.integrity import history_changed, stored_pages
from estoc_server.images.storage import Images
from estoc_server.logs import as_refusal
from estoc_server.stores.chain import LAST_SEQ
from estoc_server.stores.interface import Listing, SessionKey
from estoc_server.tasks import Slices
from estoc_server.usage.counting import CommitCounter, Diverged
from estoc_server.usage.storage import LOST, Account, Books, month_of

_ATTEMPTS_MAX = 20
_SESSIONS_AT_ONCE = 16
_PAGE_LINES = 100
_IMAGES_SECONDS = 2
"""How long the blob store may take to list a session's images. If it fails, it is left alone as long."""


def _has_counted_log(account: Account, listing: Listing) -> bool:
    is_at_head = account.seq == listing.head.seq and listing.head.hash.startswith(account.hash)
    return is_at_head and account.rewrites == listing.rewrites


def _is_settled(account: Account | None, listing: Listing) -> bool:
    return account is not None and account.images_counted and _has_counted_log(account, listing)


class Ledger:
    def __init__(self, store: ArchivingStore) -> None:
        self.books = Books(store.records)
        self._store = store
        self._blobs_down_until = 0.0

    async def settle(self, session: SessionKey, *, recount_images: bool = False) -> Account | None:
        """Count what is new in a session, or close its account if it is gone. Returns the account."""
        for _ in range(_ATTEMPTS_MAX):
            # In this order, an account is never ahead of its listing, unless the log has lost commits.
            [old] = await self.books.accounts(session.tenant, session.id)
            listing = await self._store.describe(session)
            if listing is None:
                if old is None or await self.books.post(session, old, None):
                    return None
            elif _is_settled(old, listing) and not recount_images:
                return old
            elif new := await self._count(session, listing, old, recount_images):
                return new
        raise history_changed()

    async def _count(
        self, session: SessionKey, listing: Listing, old: Account | None, recount_images: bool
    ) -> Account | None:
        """Count a session again, and store its new account. None if the account has changed meanwhile."""
        # A damaged summary gives no date. With another date, the id has been given to a new session.
        created_at = read_summary(listing.summary).created_at
        known = old if old and created_at in (0, old.created_at) else None
        if old == LOST:  # How far it was billed is not known, and no command may be billed twice.
            known = replace(LOST, created_at=created_at, seq=listing.head.seq)
        counter = await self._counter_for(session, listing, known or Account(created_at, listing.rewrites))
        new = counter.account
        if recount_images or not new.images_counted:
            size = await self._image_bytes(session)
            new = replace(
                new, image_bytes=new.image_bytes if size is None else size, images_counted=size is not None
            )
        if new == old:
            return new
        if old is None and not await self._store.head(session):  # Its deletion has counted it meanwhile.
            return None
        created_in = None if known or listing.read_only else month_of(created_at)
        return new if await self.books.post(session, old, new, counter.commands, created_in) else None

    async def _counter_for(self, session: SessionKey, listing: Listing, account: Account) -> CommitCounter:
        billed = LAST_SEQ if listing.read_only else account.seq  # An imported log was played elsewhere.
        can_go_on = account.seq < listing.head.seq and account.rewrites == listing.rewrites
        if can_go_on or _has_counted_log(account, listing):
            with suppress(Diverged):
                return await self._read_on(session, listing, CommitCounter(account, billed))
        # An erasure has changed its lines, or a failover has lost some: all but its commands is counted anew.
        blank = replace(account, rewrites=listing.rewrites, seq=0, hash="", log_bytes=0, seats=())
        counter = await self._read_on(session, listing, CommitCounter(blank, billed))
        # If damage has cut that short, the commands after it must not be counted a second time one day.
        return counter if counter.account.seq == listing.head.seq else CommitCounter(account, billed)

    async def _read_on(self, session: SessionKey, listing: Listing, counter: CommitCounter) -> CommitCounter:
        slices = Slices()
        try:
            async for page in stored_pages(
                self._store, session, counter.account.seq, listing.head.seq, _PAGE_LINES
            ):
                for line in page:
                    counter.feed(line)
                await slices.breathe()
        except Refusal as refusal:
            # Of a damaged session, what can be read is counted.
            if refusal.code != "unreadable" and await self._store.head(session):
                raise
        return counter

    async def _image_bytes(self, session: SessionKey) -> int | None:
        """The size of a session's images. None if the blob store is down, which must stop no request."""
        if monotonic() >= self._blobs_down_until:
            with suppress(Refusal, TimeoutError):
                async with asyncio.timeout(_IMAGES_SECONDS):
                    return sum((await Images(self._store.blobs, session).sizes()).values())
            self._blobs_down_until = monotonic() + _IMAGES_SECONDS
        return None

    async def settle_each(self, sessions: Iterable[SessionKey]) -> dict[SessionKey, Account | Refusal | None]:
        """Each session's account, or why it cannot be counted now."""
        found: dict[SessionKey, Account | Refusal | None] = {}
        waiting = iter(sessions)

        async def work() -> None:
            for session in waiting:
                try:
                    found[session] = await self.settle(session)
                except Exception as error:
                    found[session] = as_refusal(error, session=session.id)

        await asyncio.gather(*(work() for _ in range(_SESSIONS_AT_ONCE)))
        return found

    async def accounts_of(self, tenant: str, listings: Sequence[Listing]) -> list[Account | Refusal | None]:
        """The accounts of listed sessions, brought up to date."""
        keys = [SessionKey(tenant, listing.id) for listing in listings]
        stored = await self.books.accounts(tenant, *(key.id for key in keys))
        rows = zip(keys, stored, listings, strict=True)
        settled = await self.settle_each(
            [key for key, account, listing in rows if not _is_settled(account, listing)]
        )
        return [settled.get(key, account) for key, account in zip(keys, stored, strict=True)]

    async def usage(self, tenant: str) -> TenantUsage:
        """A tenant's exact figures. It lists all of its sessions, and reads what has not been counted."""
        accounts = await self.books.all_accounts(tenant)
        behind = [
            listing.id
            async for listing in every_session(self._store, tenant)
            if not _is_settled(accounts.pop(listing.id, None), listing)
        ]
        settled = await self.settle_each(SessionKey(tenant, session) for session in (*behind, *accounts))
        for outcome in settled.values():
            if isinstance(outcome, Refusal):
                raise outcome
        return (await self.books.totals(tenant)).report()

    @asynccontextmanager
    async def changing_images(self, session: SessionKey) -> AsyncIterator[None]:
        """Add or remove images inside this block. They are counted after it, or later if the node dies."""
        while True:
            [old] = await self.books.accounts(session.tenant, session.id)
            if not old or await self.books.post(session, old, replace(old, images_counted=False)):
                break
        yield
        with suppress(Refusal):
            await self.settle(session, recount_images=True)

    @asynccontextmanager
    async def deleting(self, session: SessionKey) -> AsyncIterator[None]:
        """Delete the session inside this block. Its commands are counted first, and stay counted."""
        try:
            if await self.settle(session):
                await self.books.keep(session.tenant)
        except Refusal as refusal:
            if refusal.code != "unreadable":  # Damage must not keep a session from being deleted.
                raise
        yield
        with suppress(Refusal):
            await self.settle(session)

"""A store and its archive as one `Store`: a session is read where it is, and a write brings it back."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterable, Mapping
from contextlib import asynccontextmanager, closing, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from estoc_server.archive import moves
from estoc_server.archive.files import ArchiveReader, Version
from estoc_server.history.integrity import link_of
from estoc_server.stores.blobs import FOLDER, parse_place, prefix_of
from estoc_server.stores.chain import LAST_SEQ, bounded
from estoc_server.stores.interface import (
    PAGE_LINES,
    ArchivableStore,
    HashedCommit,
    Head,
    Listing,
    Listings,
    Outcome,
    Seed,
    SessionKey,
    Snapshot,
    Stub,
    Wake,
)
from estoc_server.stores.owned_blobs import OwnedBlobs
from estoc_server.stores.refusals import Archived, Damage

T = TypeVar("T")
AskArchive = Callable[[ArchiveReader, Stub], Awaitable[T]]

_ATTEMPTS_MAX = 10
_READERS_MAX = 16
_READER_SECONDS = 20


@asynccontextmanager
async def open_with_archive(
    url: str | None = None,
    data_dir: Path | str | None = None,
    blobs_url: str | None = None,
    *,
    wait_replicas: int = 0,
    create: bool = True,
    lazy: bool = False,
) -> AsyncIterator["ArchivingStore"]:
    """Like `open_store`, with the blob store at `blobs_url`, or else the one in `data_dir`."""
    from estoc_server.stores.opening import open_store  # It needs Unix, which `estoc --help` must not.

    parse_place(blobs_url)  # A bad URL is refused before a store is made.
    place = blobs_url or (Path(data_dir) / FOLDER if data_dir else None)
    shared = bool(blobs_url or not url)
    async with open_store(url, data_dir, wait_replicas=wait_replicas, create=create, lazy=lazy) as store:
        with closing(OwnedBlobs(place, store.records, shared=shared)) as blobs:
            yield ArchivingStore(store, blobs, may_archive=shared)


class ArchivingStore:
    def __init__(self, store: ArchivableStore, blobs: OwnedBlobs, *, may_archive: bool) -> None:
        self.description = store.description
        self.records = store.records
        self.blobs = blobs
        self.may_archive = may_archive
        """Whether every node that uses the store can be expected to read this blob store."""
        self.on_write: Callable[[SessionKey], None] = lambda _: None
        """Called once this process has made a session or added to its log, or may have."""
        self._store = store
        self._readers: dict[tuple[SessionKey, str], ArchiveReader] = {}

    async def archive(self, session: SessionKey) -> bool:
        """Move a session to the archive. False if it is there already, is gone, or has just changed."""
        return await moves.archive(self._store, self.blobs, session)

    async def append(
        self, session: SessionKey, entry: HashedCommit, seed: Seed | None = None, summary: bytes | None = None
    ) -> Outcome:
        try:
            return await self._store.append(session, entry, seed, summary)
        except Archived:
            return await self._once_back(session, partial(self._store.append, session, entry, seed, summary))
        finally:
            self.on_write(session)

    async def find(self, session: SessionKey, key: str) -> int | None:
        return await self._once_back(session, partial(self._store.find, session, key))

    async def rewrite(
        self, session: SessionKey, lines: Mapping[int, bytes], summary: bytes, read: Listing
    ) -> bool:
        # The archive's copies have the old lines. They go first, so that a failure can be tried again...
        await self._delete_copies(session)
        done = await self._once_back(session, partial(self._store.rewrite, session, lines, summary, read))
        await self._delete_copies(session)  # ...and again, since one may have been made meanwhile.
        return done

    async def _delete_copies(self, session: SessionKey) -> None:
        contents = await self._once_back(session, partial(self._store.contents, session))
        # Until the replicas have its return, a failover would leave a stub that names one of these copies.
        if contents and await self._store.confirm(session, contents.listing.head):
            await moves.delete_copies_before(self.blobs, session, Version(contents.edition, 0))

    async def _once_back(self, session: SessionKey, ask_store: Callable[[], Awaitable[T]]) -> T:
        """The store's answer, once it has the session."""
        for _ in range(_ATTEMPTS_MAX):
            with suppress(Archived):
                return await ask_store()
            await self._bring_back(session)
        raise Archived

    async def _bring_back(self, session: SessionKey, *, snapshots: bool = True) -> None:
        async def refill(copy: ArchiveReader, stub: Stub) -> None:
            await moves.bring_back(self._store, copy, session, stub, snapshots=snapshots)

        with suppress(Archived):
            await self._from_archive(session, refill)

    async def _read(
        self, session: SessionKey, ask_store: Callable[[], Awaitable[T]], ask_archive: AskArchive[T]
    ) -> T:
        """The answer of whichever has the session, although it may move between two questions."""
        for _ in range(_ATTEMPTS_MAX):
            with suppress(Archived):
                return await ask_store()
            with suppress(Archived):
                return await self._from_archive(session, ask_archive)
        raise Archived

    async def _from_archive(self, session: SessionKey, ask: AskArchive[T]) -> T:
        """Ask a session's archived copy. Raises `Archived` if it has none, or has moved meanwhile."""
        if stub := await self._store.stub(session):
            try:
                return await ask(self._reader(session, stub), stub)
            except Damage:
                if await self._store.stub(session) == stub:
                    raise
        raise Archived

    def _reader(self, session: SessionKey, stub: Stub) -> ArchiveReader:
        """A few readers are kept for a moment, since one request reads the same index several times."""
        key = (session, stub.name)
        if key not in self._readers:
            if len(self._readers) >= _READERS_MAX:
                del self._readers[next(iter(self._readers))]
            self._readers[key] = ArchiveReader(self.blobs, session, stub.name)
            asyncio.get_running_loop().call_later(_READER_SECONDS, self._readers.pop, key, None)
        return self._readers[key]

    async def read(self, session: SessionKey, after: int = 0, limit: int = PAGE_LINES) -> list[bytes]:
        ask_store = partial(self._store.read, session, after, limit)
        return await self._read(session, ask_store, lambda copy, _: copy.lines(bounded(after), limit))

    async def header(self, session: SessionKey) -> bytes | None:
        async def archived(copy: ArchiveReader, _: Stub) -> bytes | None:
            return (await copy.index()).header

        return await self._read(session, partial(self._store.header, session), archived)

    async def seed(self, session: SessionKey, seed_hash: str) -> bytes | None:
        async def archived(copy: ArchiveReader, _: Stub) -> bytes | None:
            return (await copy.index()).seeds.get(seed_hash)

        return await self._read(session, partial(self._store.seed, session, seed_hash), archived)

    async def hash_at(self, session: SessionKey, seq: int) -> str | None:
        async def archived(copy: ArchiveReader, stub: Stub) -> str | None:
            if not 0 < seq < stub.head.seq:
                return stub.head.hash if seq == stub.head.seq else None
            link = link_of((await copy.lines(seq - 1, 1))[0])
            return link.hash if link else None

        return await self._read(session, partial(self._store.hash_at, session, seq), archived)

    async def confirm(self, session: SessionKey, head: Head) -> bool:
        if await self._store.confirm(session, head):
            return True
        return bool(await self._store.stub(session)) and await self.hash_at(session, head.seq) == head.hash

    async def snapshot(self, session: SessionKey, at: int | None = None) -> Snapshot | None:
        if snapshot := await self._store.snapshot(session, at):
            return snapshot
        bound = LAST_SEQ if at is None else at
        try:
            return await self._from_archive(session, lambda copy, _: copy.snapshot(bound))
        except (Archived, Damage):  # Without its snapshots, a log is only slower to read.
            return None

    async def drop_snapshot(self, session: SessionKey, seq: int) -> None:
        # An archive's snapshots cannot be replaced, and after an upgrade they are all out of date. So the
        # session comes back without them, and is archived again with those that its readers have made.
        await self._bring_back(session, snapshots=False)
        await self._store.drop_snapshot(session, seq)

    async def delete(self, session: SessionKey) -> bool:
        before = await self.blobs.sizes(prefix_of(session))
        existed = await self._store.delete(session)
        # An image or a copy may have come meanwhile. But a session made again under the id keeps its own.
        after = await self.blobs.sizes(prefix_of(session))
        await self.blobs.delete(before if await self._store.head(session) else after)
        return existed

    async def create(
        self, session: SessionKey, header: bytes, first: HashedCommit, seed: Seed, summary: bytes = b""
    ) -> bool:
        try:
            return await self._store.create(session, header, first, seed, summary)
        finally:
            self.on_write(session)

    async def import_log(
        self,
        session: SessionKey,
        header: bytes,
        entries: Iterable[HashedCommit],
        summary: bytes = b"",
        *,
        seeds: Collection[Seed] = (),
        read_only: bool = True,
    ) -> bool:
        try:
            return await self._store.import_log(
                session, header, entries, summary, seeds=seeds, read_only=read_only
            )
        finally:
            self.on_write(session)

    # The rest is the same wherever a session is.

    async def head(self, session: SessionKey) -> Head | None:
        return await self._store.head(session)

    async def describe(self, session: SessionKey) -> Listing | None:
        return await self._store.describe(session)

    async def save_snapshot(self, session: SessionKey, snapshot: Snapshot) -> None:
        await self._store.save_snapshot(session, snapshot)

    async def sessions(self, tenant: str, after: int = 0, limit: int = 100) -> Listings:
        return await self._store.sessions(tenant, after, limit)

    async def tenants(self) -> list[str]:
        return await self._store.tenants()

    async def watch(self, session: SessionKey, wake: Callable[[Wake], None]) -> None:
        await self._store.watch(session, wake)

    def unwatch(self, session: SessionKey) -> None:
        self._store.unwatch(session)

    async def watch_tenant(self, tenant: str, wake: Callable[[], None]) -> None:
        await self._store.watch_tenant(tenant, wake)

    async def set_presence(self, session: SessionKey, seats: Collection[str]) -> None:
        await self._store.set_presence(session, seats)

    async def presence(self, session: SessionKey) -> dict[str, frozenset[str]]:
        return await self._store.presence(session)

    async def old_nodes(self) -> int:
        return await self._store.old_nodes()

    async def ping(self) -> None:
        await self._store.ping()

    async def durability(self) -> list[str]:
        return await self._store.durability()

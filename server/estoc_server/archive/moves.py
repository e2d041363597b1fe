"""Moves a session to the archive, and back. A process may be killed at any point of either."""

from collections.abc import AsyncIterator
from contextlib import suppress

from msgspec import Struct, json
from msgspec.structs import replace

from estoc_protocol.errors import Refusal
from estoc_server.archive.files import ArchiveReader, ArchiveWriter, Version, folder_of, version_of
from estoc_server.history.integrity import check_head, link_of, sound_links, sound_pages
from estoc_server.stores.blobs import Blobs
from estoc_server.stores.interface import (
    PAGE_LINES,
    ArchivableStore,
    Contents,
    HashedCommit,
    Head,
    Seed,
    SessionKey,
    Stub,
    command_key,
)
from estoc_server.stores.refusals import Archived, Damage

_PAGE_LINES = 100


class _Entry(Struct, gc=False):
    seq: int
    prev: str
    hash: str
    seat: str
    id: str


_entries = json.Decoder(_Entry)


async def archive(store: ArchivableStore, blobs: Blobs, session: SessionKey) -> bool:
    """Copy a session to the blob store, check the copy, then trim the store.

    False if it is archived already, is gone, or has changed meanwhile. Raises `Damage` for a damaged
    session, which stays where it is: a replica may still have a sound copy.
    """
    try:
        contents = await store.contents(session)
        if contents is None or not await store.confirm(session, contents.listing.head):
            return False
    except Archived:
        return False
    listing = contents.listing
    try:
        name = await _write_copy(store, blobs, session, contents)
    except Archived:
        return False
    except Refusal as refusal:
        # Whoever has deleted, erased or archived the session meanwhile has removed this copy's draft.
        if refusal.code != "unavailable" or await store.describe(session) == listing:
            raise
        return False
    stub = Stub(listing.head, listing.read_only, listing.summary, listing.rewrites, contents.edition, name)
    try:
        await _check_copy(ArchiveReader(blobs, session, name), session, listing.head)
    except Damage:
        # A deletion removes a copy, and so does another node that has made a later one.
        if await store.describe(session) == listing:
            raise
    else:
        if await store.trim(session, stub):
            await delete_copies_before(blobs, session, Version(stub.edition, stub.head.seq))
            return True
    if not await _may_be_needed(store, session, stub):
        await blobs.delete([blob for blob in await blobs.sizes(folder_of(session)) if name in blob])
    return False


async def _may_be_needed(store: ArchivableStore, session: SessionKey, stub: Stub) -> bool:
    """Whether another node may have trimmed the store for this very copy, which has the same name.

    The session may even be back already, but a failover can undo that.
    """
    try:
        now = await store.contents(session)
    except Archived:
        return await store.stub(session) in (stub, None)
    return now is not None and now.listing.rewrites == stub.rewrites and now.edition > stub.edition


async def _write_copy(store: ArchivableStore, blobs: Blobs, session: SessionKey, contents: Contents) -> str:
    head = contents.listing.head
    writer, last = ArchiveWriter(contents.header, contents.seeds), None
    async for page in sound_pages(store, session, 0, head.seq, _PAGE_LINES):
        await writer.add_lines(page)
        last = link_of(page[-1])
    await check_head(store, session, head, last.hash if last else "")
    for seq in await store.snapshot_seqs(session):
        if seq <= head.seq and (snapshot := await store.snapshot(session, seq)) and snapshot.seq == seq:
            await writer.add_snapshot(snapshot)
    return await writer.put(blobs, session, contents.edition)


async def _check_copy(copy: ArchiveReader, session: SessionKey, head: Head) -> None:
    """Read every commit back, and raise `Damage` unless they lead to the head."""
    seq, last_hash = 0, None
    while lines := await copy.lines(seq, _PAGE_LINES):
        links = sound_links(lines, seq + 1)
        if len(links) < len(lines) or last_hash not in (None, links[0].prev):
            break
        seq, last_hash = links[-1].seq, links[-1].hash
    if (seq, last_hash) != (head.seq, head.hash):
        raise Damage(session, seq + 1)


async def delete_copies_before(blobs: Blobs, session: SessionKey, version: Version) -> None:
    """Remove a session's earlier copies, and what killed processes left of theirs."""
    names = await blobs.sizes(folder_of(session))
    await blobs.delete([name for name in names if (found := version_of(name)) and found < version])


async def bring_back(
    store: ArchivableStore, copy: ArchiveReader, session: SessionKey, stub: Stub, *, snapshots: bool
) -> None:
    """Put an archived session back in the store, unless another node does so first.

    Its blobs stay until it is archived again, since a failover may undo this and bring the stub back.
    """
    index = await copy.index()
    seeds = [Seed(*seed) for seed in index.seeds.items()]
    if await store.refill(session, stub, index.header, _pages(copy, stub.head.seq), seeds) and snapshots:
        with suppress(Refusal):  # Snapshots are a cache.
            for stream in index.snapshots:
                for snapshot in await copy.snapshots(stream):
                    await store.save_snapshot(session, replace(snapshot, rewrites=stub.rewrites))


async def _pages(copy: ArchiveReader, last: int) -> AsyncIterator[list[HashedCommit]]:
    seq = 0
    while seq < last:
        lines = await copy.lines(seq, PAGE_LINES)
        seq += len(lines)
        yield [
            HashedCommit(entry.seq, entry.prev, entry.hash, command_key(entry.seat, entry.id), line)
            for entry, line in zip(map(_entries.decode, lines), lines, strict=True)
        ]

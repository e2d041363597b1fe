"""The `Store` on Redis: one Stream a session, one entry a commit."""

import asyncio
import secrets
from collections.abc import AsyncIterable, AsyncIterator, Callable, Collection, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

from estoc_protocol.errors import Refusal
from estoc_server.stores import stubs
from estoc_server.stores.chain import LAST_SEQ, bounded, chained_pages
from estoc_server.stores.fence import fenced, unfenced
from estoc_server.stores.interface import (
    PAGE_LINES,
    Contents,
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
from estoc_server.stores.names import sound_names
from estoc_server.stores.presence import Presence
from estoc_server.stores.redis import health, scripts
from estoc_server.stores.redis.appender import Appender
from estoc_server.stores.redis.client import Client
from estoc_server.stores.redis.connection import Command
from estoc_server.stores.redis.keys import (
    POSITION,
    TENANTS,
    index_of,
    keys_of,
    pending_of,
    seed_field,
)
from estoc_server.stores.redis.presence import RedisPresence
from estoc_server.stores.redis.records import RedisRecords
from estoc_server.stores.redis.subscriber import Subscriber
from estoc_server.stores.redis.url import Target
from estoc_server.stores.refusals import Archived, damaged_index, unavailable
from estoc_server.stores.wakes import Wakes

_STAGED_SECONDS = 3600
_LISTED = ("seq", "hash", "summary", "read_only", "rewrites", "stub")


def _count(field: bytes) -> int:
    return int(field) if field.isdigit() else 0


def _index_keys(tenant: str) -> tuple[bytes, ...]:
    return index_of(tenant), TENANTS, POSITION, pending_of(tenant)


def _meta_fields(
    header: bytes, last: HashedCommit | Head, summary: bytes, seeds: Iterable[Seed], read_only: bool
) -> Command:
    fields: Command = ("header", header, "seq", last.seq, "hash", fenced(last.hash), "summary", summary)
    for seed in seeds:
        fields += (seed_field(seed.hash), seed.secret)
    return (*fields, "read_only", int(read_only))


class RedisStore:
    def __init__(self, target: Target, wait_replicas: int, lease_seconds: float) -> None:
        self.description = target.description
        self._node = secrets.token_hex(8).encode()
        self._client = Client(target, wait_replicas)
        self.records = RedisRecords(self._client)
        self._subscriber = Subscriber(self._client, self._node)
        self._appender = Appender(self._client, self._node, self._wake_later)
        self._wakes = Wakes()
        records = RedisPresence(self._client, self._node)
        self._presence = Presence(records, lease_seconds, partial(self._wakes.every_session, "presence"))

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        jobs = (self._client.follow_failovers(), self._subscriber.run(), self._presence.keep_alive())
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
            await self._appender.finish()
            await self._presence.leave()
            await self._subscriber.close()
            await self._client.close()

    async def create(
        self, session: SessionKey, header: bytes, first: HashedCommit, seed: Seed, summary: bytes = b""
    ) -> bool:
        [[first]] = chained_pages([first])
        keys = keys_of(session)
        names = (keys.meta, keys.log, keys.commands)
        meta = _meta_fields(header, first, summary, [seed], read_only=False)
        values = (self._node, first.hash, first.key, first.line, *meta)
        return await self._add_session(session, scripts.CREATE, names, values)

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
        if await self.head(session):
            await self._announce(session, created=False)
            return False
        keys = keys_of(session)
        async with self._staging(session) as staged:
            for page in chained_pages(entries):
                await self._stage(staged, page)
            meta = _meta_fields(header, page[-1], summary, seeds, read_only)
            meta += ("edition", stubs.imported_edition())
            names, values = (keys.meta, keys.log, keys.commands, *staged), (self._node, page[-1].seq, b"")
            return await self._add_session(session, scripts.FINISH_IMPORT, names, values + meta)

    @asynccontextmanager
    async def _staging(self, session: SessionKey) -> AsyncIterator[tuple[bytes, bytes]]:
        """Two keys, for a log and its commands on their way in. They are removed when the block ends."""
        keys = keys_of(session)
        suffix = b":staged:" + secrets.token_hex(8).encode()
        staged = (keys.log + suffix, keys.commands + suffix)
        try:
            yield staged
        finally:
            with suppress(Refusal):  # They expire in any case.
                await self._client.call("UNLINK", *staged)

    async def _stage(self, staged: Sequence[bytes], page: list[HashedCommit]) -> None:
        commits = [part for entry in page for part in (entry.seq, entry.hash, entry.key, entry.line)]
        if not await self._client.run(scripts.STAGE, staged, (_STAGED_SECONDS, *commits)):
            raise unavailable("Redis lost a part of the import")

    async def _add_session(
        self, session: SessionKey, script: scripts.Script, names: Sequence[bytes], values: Command
    ) -> bool:
        # The index is in another slot. It is written first, so that no crash leaves a log unlisted, and
        # again after, so that a reader whose cursor passed the entry while it led nowhere still finds it.
        await self._client.run(scripts.ADD_TO_INDEX, _index_keys(session.tenant), session, durable=True)
        created = await self._client.run(script, names, values, durable=True)
        if created < 0:
            raise unavailable("Redis lost a part of the import")
        await self._announce(session, created=bool(created))
        return bool(created)

    async def _announce(self, session: SessionKey, *, created: bool) -> None:
        values = (*session, int(created))
        with suppress(Refusal):  # The session exists, and is listed.
            await self._client.run(scripts.ANNOUNCE, _index_keys(session.tenant), values, durable=True)

    def append(
        self, session: SessionKey, entry: HashedCommit, seed: Seed | None = None, summary: bytes | None = None
    ) -> asyncio.Future[Outcome]:
        return self._appender.append(session, entry, seed, summary)

    async def confirm(self, session: SessionKey, head: Head) -> bool:
        if not self._client.wait_replicas:
            return True
        keys = keys_of(session)
        values = (head.seq, head.hash)
        return bool(await self._client.run(scripts.CONFIRM, (keys.meta, keys.log), values, durable=True))

    async def rewrite(
        self, session: SessionKey, lines: Mapping[int, bytes], summary: bytes, read: Listing
    ) -> bool:
        if not (head := await self.head(session)):
            return False
        keys = keys_of(session)
        async with self._staging(session) as (copy, _):
            for first in range(1, head.seq + 1, PAGE_LINES):
                page = range(first, min(first + PAGE_LINES, head.seq + 1))
                changes = [part for seq in page if seq in lines for part in (seq, lines[seq])]
                span = (_STAGED_SECONDS, first, page[-1])
                await self._client.run(scripts.COPY_PAGE, (keys.log, copy), (*span, *changes))
            names = (keys.meta, keys.log, keys.snapshots, copy)
            values = (self._node, head.seq, read.rewrites, summary, read.head.seq, read.head.hash)
            done = await self._client.run(scripts.FINISH_REWRITE, names, values, durable=True)
        if done < 0:
            raise Archived if done == scripts.ARCHIVED else unavailable("the log changed during a rewrite")
        return bool(done)

    async def _read_unless_archived(self, session: SessionKey, key: bytes, *command: str | int) -> Any:
        reply = await self._client.run(scripts.READ_UNLESS_ARCHIVED, (keys_of(session).meta, key), command)
        if reply == scripts.ARCHIVED:
            raise Archived
        return reply

    async def _field(self, session: SessionKey, name: str) -> bytes | None:
        reply: list[bytes | None] = await self._client.call("HMGET", keys_of(session).meta, name, "stub")
        value, stub = reply
        if stub:
            raise Archived
        return value

    async def find(self, session: SessionKey, key: str) -> int | None:
        seq = await self._read_unless_archived(session, keys_of(session).commands, "HGET", key)
        if seq is not None and not _count(seq):
            raise damaged_index(session)
        return int(seq) if seq else None

    async def head(self, session: SessionKey) -> Head | None:
        listing = await self.describe(session)
        return listing.head if listing else None

    async def hash_at(self, session: SessionKey, seq: int) -> str | None:
        seq = bounded(seq)
        entries = await self._read_unless_archived(session, keys_of(session).log, "XRANGE", seq, seq)
        return entries[0][1][1].decode(errors="replace") if entries else None

    async def read(self, session: SessionKey, after: int = 0, limit: int = PAGE_LINES) -> list[bytes]:
        after, log = bounded(after), keys_of(session).log
        span = (after + 1, after + bounded(limit))
        # A script costs Redis more, so it is only asked why there was nothing.
        entries = await self._client.call("XRANGE", log, *span)
        entries = entries or await self._read_unless_archived(session, log, "XRANGE", *span)
        lines: list[bytes] = []
        for entry_id, fields in entries:
            if entry_id != b"%d-0" % (after + len(lines) + 1):
                break
            lines.append(fields[3])
        return lines

    async def header(self, session: SessionKey) -> bytes | None:
        return await self._field(session, "header")

    async def describe(self, session: SessionKey) -> Listing | None:
        values = await self._client.call("HMGET", keys_of(session).meta, *_LISTED)
        return await self._listing(session, dict(zip(_LISTED, values, strict=True)))

    async def _listing(self, session: SessionKey, meta: Mapping[str, bytes | None]) -> Listing | None:
        """Damage to a session's fields must not fail a list of other sessions."""
        seq, head_hash, summary, read_only, rewrites, stub = (meta.get(name) or b"" for name in _LISTED)
        if not seq and not head_hash:
            return stubs.listing_of(session, stub) if stub else None
        length = int(seq) if seq.isdigit() else await self._client.call("XLEN", keys_of(session).log)
        head = Head(length, unfenced(head_hash.decode(errors="replace")))
        return Listing(session.id, head, summary, read_only == b"1", _count(rewrites))

    async def seed(self, session: SessionKey, seed_hash: str) -> bytes | None:
        return await self._field(session, seed_field(seed_hash))

    async def contents(self, session: SessionKey) -> Contents | None:
        reply = await self._read_unless_archived(session, keys_of(session).meta, "HGETALL")
        meta = {
            name.decode(errors="replace"): value for name, value in zip(reply[::2], reply[1::2], strict=True)
        }
        if not (listing := await self._listing(session, meta)):
            return None
        mark = seed_field("")
        seeds = {name.removeprefix(mark): meta[name] for name in sorted(meta) if name.startswith(mark)}
        return Contents(listing, meta.get("header", b""), seeds, _count(meta.get("edition", b"")))

    async def stub(self, session: SessionKey) -> Stub | None:
        stored = await self._client.call("HGET", keys_of(session).meta, "stub")
        return stubs.unpacked(session, stored) if stored else None

    async def trim(self, session: SessionKey, stub: Stub) -> bool:
        keys = keys_of(session)
        names = (keys.meta, keys.log, keys.commands, keys.snapshots)
        values = (stub.head.seq, stub.head.hash, stub.edition, stubs.packed(stub))
        return bool(await self._client.run(scripts.TRIM, names, values, durable=True))

    async def refill(
        self,
        session: SessionKey,
        stub: Stub,
        header: bytes,
        pages: AsyncIterable[list[HashedCommit]],
        seeds: Collection[Seed],
    ) -> bool:
        keys = keys_of(session)
        # The script compares its very bytes, and another zlib may pack the same stub otherwise.
        stored = await self._client.call("HGET", keys.meta, "stub")
        if not stored or stubs.unpacked(session, stored) != stub:
            return False
        meta = _meta_fields(header, stub.head, stub.summary, seeds, stub.read_only)
        meta += ("rewrites", stub.rewrites, "edition", stub.edition + 1)
        async with self._staging(session) as staged:
            async for page in pages:
                await self._stage(staged, page)
            names, values = (keys.meta, keys.log, keys.commands, *staged), (self._node, stub.head.seq, stored)
            done = await self._client.run(scripts.FINISH_IMPORT, names, values + meta, durable=True)
        if done < 0:
            raise unavailable("Redis lost a part of the import")
        return bool(done)

    async def snapshot_seqs(self, session: SessionKey) -> list[int]:
        seqs: list[int] = await self._client.run(scripts.SNAPSHOT_SEQS, [keys_of(session).snapshots])
        return seqs

    async def save_snapshot(self, session: SessionKey, snapshot: Snapshot) -> None:
        keys = keys_of(session)
        member = b"%d %b %b" % (snapshot.seq, snapshot.hash.encode(), snapshot.data)
        values = (snapshot.seq, snapshot.hash, member, snapshot.rewrites)
        await self._client.run(scripts.SAVE_SNAPSHOT, (keys.log, keys.snapshots, keys.meta), values)

    async def drop_snapshot(self, session: SessionKey, seq: int) -> None:
        await self._client.run(scripts.DROP_SNAPSHOT, [keys_of(session).snapshots], (seq,))

    async def snapshot(self, session: SessionKey, at: int | None = None) -> Snapshot | None:
        keys = keys_of(session)
        bound = LAST_SEQ if at is None else bounded(at)
        member = await self._client.run(scripts.NEAREST_SNAPSHOT, (keys.log, keys.snapshots), (bound,))
        if member is None:
            return None
        seq, commit_hash, data = member.split(b" ", 2)
        return Snapshot(int(seq), commit_hash.decode(), data)

    async def sessions(self, tenant: str, after: int = 0, limit: int = 100) -> Listings:
        found: list[Listing] = []
        after, limit, more = bounded(after), bounded(limit), True
        while more and len(found) < limit:
            wanted = limit - len(found)
            page = (f"({after}", "+inf", "BYSCORE", "LIMIT", 0, wanted + 1, "WITHSCORES")
            reply = await self._client.call("ZRANGE", index_of(tenant), *page)
            ids, positions = reply[: 2 * wanted : 2], reply[1 : 2 * wanted : 2]
            sound = sound_names(ids, f"the sessions of tenant {tenant!r}")
            listings = await asyncio.gather(*(self.describe(SessionKey(tenant, id)) for id in sound))
            found += filter(None, listings)
            after = int(float(positions[-1])) if positions else after
            more = len(reply) > 2 * wanted
        return Listings(tuple(found), after, more)

    async def tenants(self) -> list[str]:
        return sorted(sound_names(await self._client.call("SMEMBERS", TENANTS), "the tenants"))

    async def delete(self, session: SessionKey) -> bool:
        keys, index = keys_of(session), index_of(session.tenant)
        # If the id is taken again meanwhile its position changes, and the new entry stays.
        position = await self._client.call("ZSCORE", index, session.id)
        names = (keys.meta, keys.log, keys.commands, keys.snapshots, keys.presence)
        existed = await self._client.run(scripts.DELETE, names, (self._node,), durable=True)
        if existed and position:
            with suppress(Refusal):  # Readers skip an entry that leads nowhere.
                await self._client.run(scripts.REMOVE_FROM_INDEX, (index, TENANTS), (*session, position))
        return bool(existed)

    async def watch(self, session: SessionKey, wake: Callable[[Wake], None]) -> None:
        self._wakes.sessions[session] = wake
        await self._subscriber.watch(keys_of(session).meta, partial(self._notify, session))

    def _wake_later(self, session: SessionKey) -> None:
        self._subscriber.resubscribe(keys_of(session).meta)

    def _notify(self, session: SessionKey, message: bytes | None) -> None:
        if message is None:
            self._presence.rewrite_soon(session)
        if message != b"P":
            self._wakes.session(session, "log")
        if message != b"L":
            self._wakes.session(session, "presence")

    def unwatch(self, session: SessionKey) -> None:
        self._wakes.sessions.pop(session, None)
        self._subscriber.unwatch(keys_of(session).meta)

    async def watch_tenant(self, tenant: str, wake: Callable[[], None]) -> None:
        self._wakes.tenants[tenant] = wake
        await self._subscriber.watch(index_of(tenant), lambda _: self._wakes.tenant(tenant))

    async def set_presence(self, session: SessionKey, seats: Collection[str]) -> None:
        await self._presence.set(session, seats)

    async def presence(self, session: SessionKey) -> dict[str, frozenset[str]]:
        return await self._presence.others(session)

    async def old_nodes(self) -> int:
        return await self._presence.old_nodes()

    async def ping(self) -> None:
        await health.check_ready(self._client)

    async def durability(self) -> list[str]:
        return await health.durability_risks(self._client)

"""The `Store` on SQLite. Several processes of one machine may share the file."""

import asyncio
import secrets
from collections.abc import AsyncIterable, AsyncIterator, Callable, Collection, Iterable, Mapping
from contextlib import asynccontextmanager, suppress
from functools import partial
from itertools import starmap
from sqlite3 import Connection
from typing import Any

from estoc_protocol.errors import Refusal
from estoc_server.stores.chain import LAST_SEQ, bounded, chained_pages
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
from estoc_server.stores.names import by_sound_name, sound_names
from estoc_server.stores.presence import Presence
from estoc_server.stores.refusals import Damage
from estoc_server.stores.sqlite import editions, writes
from estoc_server.stores.sqlite.database import Database, stored_name
from estoc_server.stores.sqlite.presence import SqlitePresence
from estoc_server.stores.sqlite.records import SqliteRecords
from estoc_server.stores.sqlite.writes import LOG_OF
from estoc_server.stores.stubs import imported_edition
from estoc_server.stores.wakes import Wakes

POLL_SECONDS = 0.05
_LISTINGS = (
    f"SELECT position, {stored_name('id')}, seq, hash, CAST(summary AS BLOB), read_only, rewrites,"
    " stub IS NOT NULL FROM sessions LEFT JOIN editions USING (log) WHERE tenant = ?"
)
_NEWS_RANGE = "SELECT (SELECT min(number) FROM news), (SELECT max(number) FROM news)"


def _listing(session_id: str, row: Any) -> Listing:
    _, _, seq, head_hash, summary, read_only, rewrites, archived = row
    return Listing(
        session_id,
        writes.stored_head(seq, head_hash),
        summary or b"",
        bool(read_only),
        rewrites or 0,
        bool(archived),
    )


class SqliteStore:
    def __init__(self, database: Database, description: str, lease_seconds: float) -> None:
        self.description = description
        self.records = SqliteRecords(database)
        self._database = database
        self._node = secrets.token_hex(8)
        self._wakes = Wakes()
        records = SqlitePresence(database, self._node)
        self._presence = Presence(records, lease_seconds, partial(self._wakes.every_session, "presence"))

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        tasks = []
        try:
            [(_, seen)] = await self._database.rows(_NEWS_RANGE)
            tasks = [asyncio.create_task(job) for job in (self._poll(seen or 0), self._presence.keep_alive())]
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            await self._presence.leave()
            await self._database.close()

    async def create(
        self, session: SessionKey, header: bytes, first: HashedCommit, seed: Seed, summary: bytes = b""
    ) -> bool:
        return await self._add_session(session, header, [first], summary, [seed], read_only=False, edition=0)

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
        edition = imported_edition()
        return await self._add_session(session, header, entries, summary, seeds, read_only, edition)

    async def _add_session(
        self,
        session: SessionKey,
        header: bytes,
        entries: Iterable[HashedCommit],
        summary: bytes,
        seeds: Collection[Seed],
        read_only: bool,
        edition: int,
    ) -> bool:
        if await self.head(session):
            return False
        log: int | None = None
        pages = chained_pages(entries)
        page = next(pages)
        try:
            # A transaction a page, so that a long import holds up no table.
            for following in pages:
                log = await self._database.insert(partial(writes.stage, log=log, entries=page))
                page = following
            finish = partial(writes.finish_import, session=session, log=log, last_page=page, node=self._node)
            created = await self._database.insert(
                partial(
                    finish, header=header, summary=summary, seeds=seeds, read_only=read_only, edition=edition
                )
            )
        finally:
            if log is not None:
                with suppress(Refusal):
                    await self._database.write(partial(writes.abandon, log=log))
        if created:
            self._wakes.tenant(session.tenant)
        return created

    def append(
        self, session: SessionKey, entry: HashedCommit, seed: Seed | None = None, summary: bytes | None = None
    ) -> asyncio.Future[Outcome]:
        return self._database.insert(partial(writes.append, session, entry, seed, summary, self._node))

    async def confirm(self, session: SessionKey, head: Head) -> bool:
        return True

    async def rewrite(
        self, session: SessionKey, lines: Mapping[int, bytes], summary: bytes, read: Listing
    ) -> bool:
        job = partial(editions.rewrite, session, lines, summary, read, self._node)
        return await self._database.write(job)

    async def _log_rows(self, session: SessionKey, query: str, *values: object) -> list[Any]:
        """The rows of a query whose first values are the session's. Raises `Archived`."""

        def read(db: Connection) -> list[Any]:
            if not (rows := db.execute(query, (*session, *values)).fetchall()):
                editions.refuse_if_archived(session, db)
            return rows

        return await self._database.read(read)

    async def _log_value(self, session: SessionKey, query: str, *values: object) -> Any:
        rows = await self._log_rows(session, query, *values)
        return rows[0][0] if rows else None

    async def find(self, session: SessionKey, key: str) -> int | None:
        query = f"SELECT seq FROM commits WHERE log = {LOG_OF} AND key = ? ORDER BY seq LIMIT 1"
        seq: int | None = await self._log_value(session, query, key)
        return seq

    async def head(self, session: SessionKey) -> Head | None:
        listing = await self.describe(session)
        return listing.head if listing else None

    async def hash_at(self, session: SessionKey, seq: int) -> str | None:
        query = f"SELECT hash FROM commits WHERE log = {LOG_OF} AND seq = ?"
        commit_hash: str | None = await self._log_value(session, query, bounded(seq))
        return commit_hash

    async def read(self, session: SessionKey, after: int = 0, limit: int = PAGE_LINES) -> list[bytes]:
        after, limit = bounded(after), bounded(limit)
        query = (
            f"SELECT seq, CAST(line AS BLOB) FROM commits WHERE log = {LOG_OF} AND seq > ?"
            " ORDER BY seq LIMIT ?"
        )
        try:
            rows = await self._log_rows(session, query, after, limit)
        except Refusal as refusal:
            if refusal.code != "unreadable" or isinstance(refusal, Damage):
                raise
            # A damaged page fails the whole query, so look for the commits that come before it.
            return await self.read(session, after, limit // 2) if limit > 1 else []
        lines: list[bytes] = []
        for seq, line in rows:
            if seq != after + len(lines) + 1 or line is None:
                break
            lines.append(line)
        return lines

    async def header(self, session: SessionKey) -> bytes | None:
        query = "SELECT CAST(header AS BLOB) FROM sessions WHERE tenant = ? AND id = ?"
        header: bytes | None = await self._database.value(query, *session)
        return header

    async def describe(self, session: SessionKey) -> Listing | None:
        rows = await self._database.rows(f"{_LISTINGS} AND id = ?", *session)
        return _listing(session.id, rows[0]) if rows else None

    async def seed(self, session: SessionKey, seed_hash: str) -> bytes | None:
        query = f"SELECT CAST(secret AS BLOB) FROM seeds WHERE log = {LOG_OF} AND hash = ?"
        secret: bytes | None = await self._log_value(session, query, seed_hash)
        return secret

    async def contents(self, session: SessionKey) -> Contents | None:
        return await self._database.read(partial(editions.contents, session))

    async def stub(self, session: SessionKey) -> Stub | None:
        return await self._database.read(partial(editions.stub_of, session))

    async def trim(self, session: SessionKey, stub: Stub) -> bool:
        return await self._database.write(partial(editions.trim, session, stub))

    async def refill(
        self,
        session: SessionKey,
        stub: Stub,
        header: bytes,
        pages: AsyncIterable[list[HashedCommit]],
        seeds: Collection[Seed],
    ) -> bool:
        log: int | None = None
        try:
            async for page in pages:
                log = await self._database.insert(partial(writes.stage, log=log, entries=page))
            assert log is not None
            job = partial(editions.refill, session, stub, log, seeds, self._node)
            return await self._database.insert(job)
        finally:
            if log is not None:
                with suppress(Refusal):
                    await self._database.write(partial(writes.abandon, log=log))

    async def snapshot_seqs(self, session: SessionKey) -> list[int]:
        query = f"SELECT seq FROM snapshots WHERE log = {LOG_OF} ORDER BY seq"
        return [seq for (seq,) in await self._database.rows(query, *session)]

    async def save_snapshot(self, session: SessionKey, snapshot: Snapshot) -> None:
        await self._database.insert(partial(writes.save_snapshot, session, snapshot))

    async def drop_snapshot(self, session: SessionKey, seq: int) -> None:
        await self._execute(f"DELETE FROM snapshots WHERE log = {LOG_OF} AND seq = ?", (*session, seq))

    async def snapshot(self, session: SessionKey, at: int | None = None) -> Snapshot | None:
        rows = await self._database.rows(
            "SELECT seq, hash, CAST(coalesce(data, '') AS BLOB)"
            " FROM snapshots CROSS JOIN commits USING (log, seq, hash)"
            f" WHERE log = {LOG_OF} AND seq <= ? ORDER BY seq DESC LIMIT 1",
            *session,
            LAST_SEQ if at is None else bounded(at),
        )
        return Snapshot(*rows[0]) if rows else None

    async def sessions(self, tenant: str, after: int = 0, limit: int = 100) -> Listings:
        query = f"{_LISTINGS} AND position > ? ORDER BY position LIMIT ?"
        rows = await self._database.rows(query, tenant, bounded(after), bounded(limit) + 1)
        shown = rows[:limit]
        sound = by_sound_name(((row[1], row) for row in shown), f"the sessions of tenant {tenant!r}")
        listings = tuple(starmap(_listing, sound.items()))
        return Listings(listings, shown[-1][0] if shown else after, len(rows) > limit)

    async def tenants(self) -> list[str]:
        query = f"SELECT {stored_name('tenant')} FROM sessions GROUP BY tenant ORDER BY tenant"
        return sound_names((name for (name,) in await self._database.rows(query)), "the tenants")

    async def delete(self, session: SessionKey) -> bool:
        return await self._database.write(partial(writes.delete, session, self._node))

    async def watch(self, session: SessionKey, wake: Callable[[Wake], None]) -> None:
        self._wakes.sessions[session] = wake

    def unwatch(self, session: SessionKey) -> None:
        self._wakes.sessions.pop(session, None)

    async def watch_tenant(self, tenant: str, wake: Callable[[], None]) -> None:
        self._wakes.tenants[tenant] = wake

    async def set_presence(self, session: SessionKey, seats: Collection[str]) -> None:
        await self._presence.set(session, seats)

    async def presence(self, session: SessionKey) -> dict[str, frozenset[str]]:
        return await self._presence.others(session)

    async def old_nodes(self) -> int:
        return await self._presence.old_nodes()

    async def ping(self) -> None:
        # A real write: only that shows a full or read-only disk.
        await self._execute("INSERT OR REPLACE INTO leases VALUES ('ping', 0)", ())

    async def durability(self) -> list[str]:
        mode = await self._database.value("PRAGMA synchronous")
        return [] if mode >= 2 else ["SQLite does not sync each commit: a power cut loses the last ones."]

    async def _execute(self, statement: str, values: tuple[object, ...]) -> None:
        def write(db: Connection) -> None:
            db.execute(statement, values)

        await self._database.insert(write)

    async def _poll(self, seen: int) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            with suppress(Refusal):
                seen = await self._read_news(seen)

    async def _read_news(self, seen: int) -> int:
        [(_, newest)] = await self._database.rows(_NEWS_RANGE)
        if newest is None or newest == seen:
            return seen
        query = "SELECT DISTINCT tenant, id, change FROM news WHERE number > ? AND number <= ? AND node != ?"
        for tenant, session_id, change in await self._database.rows(query, seen, newest, self._node):
            self._wakes.session(SessionKey(tenant, session_id), "log" if change == "new" else change)
            if change == "new":
                self._wakes.tenant(tenant)
        [(oldest, _)] = await self._database.rows(_NEWS_RANGE)
        if oldest > seen + 1:  # This process fell behind the news that is kept.
            self._wakes.every_session("log")
            self._wakes.every_session("presence")
            for tenant in self._wakes.tenants:
                self._wakes.tenant(tenant)
        return int(newest)

"""A SQLite file, used from two threads: one reads, and one commits all waiting writes together."""

import asyncio
import os
import re
import sqlite3
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from estoc_protocol.errors import Refusal
from estoc_server.stores.batching import Batcher
from estoc_server.stores.disk import check_room
from estoc_server.stores.refusals import damaged_store, disk_full, outcome_unknown, unavailable

T = TypeVar("T")
Job = Callable[[sqlite3.Connection], Any]

BUSY_SECONDS = 5
_APPLICATION_ID = int.from_bytes(b"Estc")

_SCHEMA = f"""
BEGIN IMMEDIATE;
PRAGMA application_id = {_APPLICATION_ID};
CREATE TABLE IF NOT EXISTS logs (log INTEGER PRIMARY KEY AUTOINCREMENT, staged_at REAL);
CREATE INDEX IF NOT EXISTS staged_logs ON logs (staged_at) WHERE staged_at IS NOT NULL;
CREATE TABLE IF NOT EXISTS sessions (
    position INTEGER PRIMARY KEY AUTOINCREMENT, tenant TEXT NOT NULL, id TEXT NOT NULL,
    log INTEGER NOT NULL UNIQUE REFERENCES logs ON DELETE CASCADE,
    seq INTEGER NOT NULL, hash TEXT NOT NULL, read_only INTEGER NOT NULL,
    summary BLOB NOT NULL, header BLOB NOT NULL, UNIQUE (tenant, id));
CREATE INDEX IF NOT EXISTS sessions_in_order ON sessions (tenant, position);
CREATE TABLE IF NOT EXISTS commits (
    log INTEGER NOT NULL REFERENCES logs ON DELETE CASCADE, seq INTEGER NOT NULL,
    hash TEXT NOT NULL, key TEXT NOT NULL, line BLOB NOT NULL, PRIMARY KEY (log, seq));
CREATE INDEX IF NOT EXISTS commits_by_key ON commits (log, key, seq);
CREATE TABLE IF NOT EXISTS seeds (
    log INTEGER NOT NULL REFERENCES logs ON DELETE CASCADE, hash TEXT NOT NULL, secret BLOB NOT NULL,
    PRIMARY KEY (log, hash));
CREATE TABLE IF NOT EXISTS snapshots (
    log INTEGER NOT NULL REFERENCES logs ON DELETE CASCADE, seq INTEGER NOT NULL,
    hash TEXT NOT NULL, data BLOB NOT NULL, PRIMARY KEY (log, seq));
CREATE TABLE IF NOT EXISTS presence (
    log INTEGER NOT NULL REFERENCES logs ON DELETE CASCADE, node TEXT NOT NULL, seats BLOB NOT NULL,
    PRIMARY KEY (log, node));
CREATE TABLE IF NOT EXISTS editions (
    log INTEGER PRIMARY KEY REFERENCES logs ON DELETE CASCADE,
    edition INTEGER NOT NULL, rewrites INTEGER NOT NULL, stub BLOB);
CREATE TABLE IF NOT EXISTS records (
    tenant TEXT NOT NULL, topic TEXT NOT NULL, name TEXT NOT NULL, value BLOB NOT NULL,
    PRIMARY KEY (tenant, topic, name)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS leases (node TEXT PRIMARY KEY, expires_at REAL NOT NULL);
CREATE TABLE IF NOT EXISTS news (number INTEGER PRIMARY KEY, tenant TEXT, id TEXT, change TEXT, node TEXT);
COMMIT;
"""
_TABLES = set(re.findall(r"IF NOT EXISTS (\w+)", _SCHEMA))


def stored_name(column: str) -> str:
    """SQL for a name as `sound_name` takes it: its bytes, or NULL if damage has changed its type."""
    return f"CASE typeof({column}) WHEN 'text' THEN CAST({column} AS BLOB) END"


def _connect(path: Path) -> sqlite3.Connection:
    # The file holds secret seeds. It is not opened if it exists: closing it would drop SQLite's locks.
    if not path.exists():
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    db = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    try:
        query = "SELECT application_id, name FROM pragma_application_id, sqlite_master"
        tables = {name: owner for owner, name in db.execute(query)}
        if tables and _APPLICATION_ID not in tables.values():
            raise sqlite3.DatabaseError("it is another program's database")
        db.text_factory = lambda text: text.decode(errors="replace")  # Damaged text must not fail a query.
        _use_write_ahead_log(db)
        db.executescript("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;")
        db.execute("PRAGMA secure_delete = ON")  # Erased text must not linger in free pages.
        if not tables.keys() >= _TABLES:  # A new file, or an earlier release's.
            db.executescript(_SCHEMA)
    except Exception:
        db.close()
        raise
    return db


def _use_write_ahead_log(db: sqlite3.Connection) -> None:
    # This switch ignores the busy timeout when several processes open a new file at once.
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
        else:
            return


def _is_damage(error: Exception) -> bool:
    if isinstance(error, UnicodeDecodeError):  # SQLite has quoted a damaged part of the schema.
        return True
    code: int = getattr(error, "sqlite_errorcode", 0) & 0xFF  # An extended code has the plain one there.
    # In a sound file, no write breaks a constraint, and no statement names a column that is not there.
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_ERROR)


class Database:
    def __init__(self, path: Path) -> None:
        """Open the file, and create it if need be. This blocks, so call it from a thread."""
        self._path = path
        try:
            self._writer, self._reader = _connect(path), _connect(path)
        except (sqlite3.Error, UnicodeDecodeError, OSError) as error:
            if _is_damage(error):
                raise self._damaged(error) from None
            check_room(path.parent)
            raise Refusal("unavailable", f"Cannot open the SQLite store {path}: {error}.") from None
        self._writing = ThreadPoolExecutor(1, "estoc-sqlite-write")
        self._reading = ThreadPoolExecutor(1, "estoc-sqlite-read")
        self._writes = Batcher(self._commit_in_thread)

    async def rows(self, query: str, *values: object) -> list[Any]:
        return await self.read(lambda db: db.execute(query, values).fetchall())

    async def read(self, job: Callable[[sqlite3.Connection], T]) -> T:
        """Run queries that all see the file as it was at the first."""

        def in_transaction() -> T:
            with self._reader as db:
                db.execute("BEGIN")
                return job(db)

        try:
            return await asyncio.get_running_loop().run_in_executor(self._reading, in_transaction)
        except (sqlite3.Error, UnicodeDecodeError, RuntimeError) as error:  # The last, once it is closed.
            if _is_damage(error):
                raise self._damaged(error) from None
            raise unavailable(f"SQLite says: {error}") from None

    async def value(self, query: str, *values: object) -> Any:
        rows = await self.rows(query, *values)
        return rows[0][0] if rows else None

    def write(self, job: Callable[[sqlite3.Connection], T]) -> asyncio.Future[T]:
        """Run `job` in the next transaction. It may raise a `Refusal` only before it has written."""
        return self._writes.add(job)

    def insert(self, job: Callable[[sqlite3.Connection], T]) -> asyncio.Future[T]:
        """Like `write`, for a job that adds to the file. It is refused if the disk is full."""

        def checked(db: sqlite3.Connection) -> T:
            check_room(self._path.parent)
            return job(db)

        return self.write(checked)

    async def close(self) -> None:
        await self._writes.finish()
        for thread, db in ((self._reading, self._reader), (self._writing, self._writer)):
            await asyncio.get_running_loop().run_in_executor(thread, db.close)
            thread.shutdown()

    async def _commit_in_thread(self, jobs: list[Job]) -> list[Any]:
        try:
            return await asyncio.get_running_loop().run_in_executor(self._writing, self._commit, jobs)
        except RuntimeError:
            return [unavailable("it was closed") for _ in jobs]

    def _commit(self, jobs: list[Job]) -> list[Any]:
        db, answers = self._writer, []
        try:
            db.execute("BEGIN IMMEDIATE")
            for job in jobs:
                try:
                    answers.append(job(db))
                except Refusal as refusal:
                    answers.append(refusal)
            db.execute("COMMIT")
        except Exception as error:
            if db.in_transaction:
                db.rollback()
            if _is_damage(error) or not isinstance(error, sqlite3.OperationalError):
                if len(jobs) > 1:  # One job is at fault, and must not take the others down.
                    return [self._commit([job])[0] for job in jobs]
                return [self._damaged(error) if _is_damage(error) else error]
            if error.sqlite_errorcode == sqlite3.SQLITE_FULL:
                return [disk_full() for _ in jobs]
            # A commit whose fsync failed may yet be found on the disk.
            doubtful = len(answers) == len(jobs)
            return [(outcome_unknown if doubtful else unavailable)(f"SQLite says: {error}") for _ in jobs]
        return answers

    def _damaged(self, error: Exception) -> Refusal:
        return damaged_store(
            f"The SQLite file is damaged ({error}). `estoc backup` saves what can be read, for "
            "`estoc restore` to put in a new store. The `.recover` command of `sqlite3` may find more."
        )

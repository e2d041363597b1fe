"""What replaces a log in SQLite: a rewrite, its stub when it is archived, and its return.

An archived session keeps its row in `sessions`, and has a stub in place of its commits.
"""

from collections.abc import Iterable, Mapping
from sqlite3 import Connection

from estoc_server.stores import refusals, stubs
from estoc_server.stores.fence import fenced
from estoc_server.stores.interface import Contents, Listing, Seed, SessionKey, Stub
from estoc_server.stores.sqlite.writes import LOG_OF, announce, stored_head

_SESSION = "FROM sessions LEFT JOIN editions USING (log) WHERE tenant = ? AND id = ?"


def stub_of(session: SessionKey, db: Connection) -> Stub | None:
    found = db.execute(f"SELECT CAST(stub AS BLOB) {_SESSION} AND stub IS NOT NULL", session).fetchone()
    return stubs.unpacked(session, found[0]) if found else None


def refuse_if_archived(session: SessionKey, db: Connection) -> None:
    if stub_of(session, db):
        raise refusals.Archived


def contents(session: SessionKey, db: Connection) -> Contents | None:
    refuse_if_archived(session, db)
    columns = "log, seq, hash, CAST(summary AS BLOB), read_only, CAST(header AS BLOB), rewrites, edition"
    if not (found := db.execute(f"SELECT {columns} {_SESSION}", session).fetchone()):
        return None
    log, seq, head_hash, summary, read_only, header, rewrites, edition = found
    seeds = db.execute("SELECT hash, CAST(secret AS BLOB) FROM seeds WHERE log = ? ORDER BY hash", (log,))
    listing = Listing(session.id, stored_head(seq, head_hash), summary, bool(read_only), rewrites or 0)
    return Contents(listing, header, dict(seeds.fetchall()), edition or 0)


def rewrite(
    session: SessionKey, lines: Mapping[int, bytes], summary: bytes, read: Listing, node: str, db: Connection
) -> bool:
    refuse_if_archived(session, db)
    query = (
        f"SELECT log, coalesce(edition, 0) {_SESSION} AND coalesce(rewrites, 0) = ?"
        " AND (SELECT c.hash FROM commits c WHERE c.log = sessions.log AND c.seq = ?) = ?"
    )
    if not (found := db.execute(query, (*session, read.rewrites, read.head.seq, read.head.hash)).fetchone()):
        return False
    log, edition = found
    rows = [(line, log, seq) for seq, line in lines.items()]
    db.executemany("UPDATE commits SET line = ? WHERE log = ? AND seq = ?", rows)
    db.execute("UPDATE sessions SET summary = ? WHERE log = ?", (summary, log))
    db.execute("DELETE FROM snapshots WHERE log = ?", (log,))
    db.execute(
        "INSERT OR REPLACE INTO editions VALUES (?, ?, ?, NULL)", (log, edition + 1, read.rewrites + 1)
    )
    announce(db, session, "log", node)
    return True


def trim(session: SessionKey, stub: Stub, db: Connection) -> bool:
    query = (
        f"SELECT log {_SESSION} AND seq = ? AND hash IN (?, ?) AND coalesce(edition, 0) = ? AND stub IS NULL"
    )
    seq, head_hash = stub.head.seq, stub.head.hash
    if not (
        found := db.execute(query, (*session, seq, head_hash, fenced(head_hash), stub.edition)).fetchone()
    ):
        return False
    db.execute("UPDATE sessions SET hash = ? WHERE log = ?", (fenced(head_hash), *found))
    for table in ("commits", "seeds", "snapshots"):
        db.execute(f"DELETE FROM {table} WHERE log = ?", found)
    row = (*found, stub.edition, stub.rewrites, stubs.packed(stub))
    db.execute("INSERT OR REPLACE INTO editions VALUES (?, ?, ?, ?)", row)
    return True


def refill(
    session: SessionKey, stub: Stub, staged: int, seeds: Iterable[Seed], node: str, db: Connection
) -> bool:
    """Give an archived session the commits of a staged log."""
    if stub_of(session, db) != stub:
        return False
    if db.execute("SELECT count(*) FROM commits WHERE log = ?", (staged,)).fetchone()[0] != stub.head.seq:
        raise refusals.unavailable("the import stalled for too long")
    [emptied] = db.execute(f"SELECT {LOG_OF}", session).fetchone()
    db.execute("UPDATE logs SET staged_at = NULL WHERE log = ?", (staged,))
    for table in ("sessions", "presence"):
        db.execute(f"UPDATE {table} SET log = ? WHERE log = ?", (staged, emptied))
    db.execute("DELETE FROM logs WHERE log = ?", (emptied,))
    db.execute("INSERT INTO editions VALUES (?, ?, ?, NULL)", (staged, stub.edition + 1, stub.rewrites))
    db.executemany("INSERT INTO seeds VALUES (?, ?, ?)", [(staged, *seed) for seed in seeds])
    announce(db, session, "log", node)
    return True

"""Each change to the SQLite file, as it runs inside a transaction."""

import time
from collections.abc import Iterable, Sequence
from sqlite3 import Connection

from estoc_server.stores import refusals
from estoc_server.stores.fence import fenced, unfenced
from estoc_server.stores.interface import (
    APPENDED,
    HashedCommit,
    Head,
    HeadMoved,
    KeyUsed,
    Outcome,
    Seed,
    SessionKey,
    Snapshot,
)

LOG_OF = "(SELECT log FROM sessions WHERE tenant = ? AND id = ?)"
NEWS_KEPT = 10_000
_STAGED_SECONDS = 3600


def stored_head(seq: object, head_hash: object) -> Head:
    """A session's head. Damage can change a column's type, and then gives a head that is not its log's."""
    return Head(seq if isinstance(seq, int) else 0, unfenced(str(head_hash)))


def announce(db: Connection, session: SessionKey, change: str, node: str) -> None:
    """Record a change in the `news` table, which the other processes poll."""
    number = db.execute("INSERT INTO news VALUES (NULL, ?, ?, ?, ?)", (*session, change, node)).lastrowid
    if number and number % 100 == 0:
        db.execute("DELETE FROM news WHERE number <= ?", (number - NEWS_KEPT,))


def stage(db: Connection, log: int | None, entries: Sequence[HashedCommit]) -> int:
    """Add commits to an import's log, which no session names yet. `None` starts one. Returns its id."""
    now = time.time()
    if log is None:
        db.execute("DELETE FROM logs WHERE staged_at < ?", (now - _STAGED_SECONDS,))
        log = db.execute("INSERT INTO logs VALUES (NULL, ?)", (now,)).lastrowid
        assert log is not None
    elif not db.execute("UPDATE logs SET staged_at = ? WHERE log = ?", (now, log)).rowcount:
        raise refusals.unavailable("the import stalled for too long")
    rows = [(log, entry.seq, entry.hash, entry.key, entry.line) for entry in entries]
    db.executemany("INSERT INTO commits VALUES (?, ?, ?, ?, ?)", rows)
    return log


def abandon(db: Connection, log: int) -> None:
    db.execute("DELETE FROM logs WHERE log = ? AND staged_at IS NOT NULL", (log,))


def finish_import(
    db: Connection,
    session: SessionKey,
    *,
    log: int | None,
    last_page: Sequence[HashedCommit],
    header: bytes,
    summary: bytes,
    seeds: Iterable[Seed],
    read_only: bool,
    edition: int,
    node: str,
) -> bool:
    if db.execute("SELECT 1 FROM sessions WHERE tenant = ? AND id = ?", session).fetchone():
        return False
    log = stage(db, log, last_page)
    db.execute("UPDATE logs SET staged_at = NULL WHERE log = ?", (log,))
    row = (*session, log, last_page[-1].seq, fenced(last_page[-1].hash), read_only, summary, header)
    db.execute("INSERT INTO sessions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", row)
    db.executemany("INSERT OR REPLACE INTO seeds VALUES (?, ?, ?)", [(log, *seed) for seed in seeds])
    if edition:
        db.execute("INSERT INTO editions VALUES (?, ?, 0, NULL)", (log, edition))
    announce(db, session, "new", node)
    return True


def append(
    session: SessionKey,
    entry: HashedCommit,
    seed: Seed | None,
    summary: bytes | None,
    node: str,
    db: Connection,
) -> Outcome:
    found = db.execute(
        "SELECT log, seq, hash, read_only, (SELECT min(seq) FROM commits WHERE log = s.log AND key = ?), stub"
        " FROM sessions s LEFT JOIN editions USING (log) WHERE tenant = ? AND id = ?",
        (entry.key, *session),
    ).fetchone()
    if found is None:
        raise refusals.no_session(session)
    log, seq, head_hash, read_only, used_at, stub = found
    if stub is not None:
        raise refusals.Archived
    if read_only:
        raise refusals.read_only(session)
    if used_at:
        return KeyUsed(used_at)
    if (head := stored_head(seq, head_hash)) != Head(entry.seq - 1, entry.prev):
        return HeadMoved(head)
    db.execute(
        "INSERT INTO commits VALUES (?, ?, ?, ?, ?)", (log, entry.seq, entry.hash, entry.key, entry.line)
    )
    db.execute(
        "UPDATE sessions SET seq = ?, hash = ?, summary = coalesce(?, summary) WHERE log = ?",
        (entry.seq, fenced(entry.hash), summary, log),
    )
    if seed:
        db.execute("INSERT OR REPLACE INTO seeds VALUES (?, ?, ?)", (log, *seed))
    announce(db, session, "log", node)
    return APPENDED


def save_snapshot(session: SessionKey, snapshot: Snapshot, db: Connection) -> None:
    """Keep it if the commits since the snapshot before outweigh it, and likewise for the one after."""
    seq = snapshot.seq
    query = (
        f"SELECT log FROM commits LEFT JOIN editions USING (log) WHERE log = {LOG_OF}"
        " AND seq = ? AND hash = ? AND coalesce(rewrites, 0) = ?"
    )
    if not (found := db.execute(query, (*session, seq, snapshot.hash, snapshot.rewrites)).fetchone()):
        return
    [log] = found

    def weight(after: int, last: int) -> float:
        query = "SELECT total(length(line)) FROM commits WHERE log = ? AND seq > ? AND seq <= ?"
        return float(db.execute(query, (log, after, last)).fetchone()[0])

    [earlier] = db.execute("SELECT max(seq) FROM snapshots WHERE log = ? AND seq < ?", (log, seq)).fetchone()
    query = "SELECT seq, length(data) FROM snapshots WHERE log = ? AND seq > ? ORDER BY seq LIMIT 1"
    later = db.execute(query, (log, seq)).fetchone()
    if weight(earlier or 0, seq) >= len(snapshot.data) and (not later or weight(seq, later[0]) >= later[1]):
        row = (log, seq, snapshot.hash, snapshot.data)
        db.execute("INSERT OR REPLACE INTO snapshots VALUES (?, ?, ?, ?)", row)


def delete(session: SessionKey, node: str, db: Connection) -> bool:
    if not db.execute(f"DELETE FROM logs WHERE log = {LOG_OF}", session).rowcount:
        return False
    announce(db, session, "log", node)
    return True

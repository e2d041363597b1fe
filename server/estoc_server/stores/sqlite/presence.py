"""Processes' leases and connected seats, in SQLite."""

import time
from sqlite3 import Connection

from estoc_server.stores.interface import SessionKey
from estoc_server.stores.names import by_sound_name, sound_names
from estoc_server.stores.sqlite.database import Database, stored_name
from estoc_server.stores.sqlite.writes import LOG_OF, announce

_NODE = stored_name("node")


def _living(db: Connection, now: float) -> set[str]:
    rows = db.execute(f"SELECT {_NODE} FROM leases WHERE expires_at > ?", (now,))
    return set(sound_names((name for (name,) in rows), "the nodes"))


class SqlitePresence:
    def __init__(self, database: Database, writer: str) -> None:
        self._database = database
        self._writer = writer

    async def lease(self, node: str, seconds: float, *, new: bool) -> set[str]:
        def write(db: Connection) -> set[str]:
            now = time.time()
            db.execute("DELETE FROM leases WHERE expires_at <= ?", (now,))
            if new:
                db.execute("INSERT INTO leases VALUES (?, ?)", (node, now + seconds))
            else:
                db.execute("UPDATE leases SET expires_at = ? WHERE node = ?", (now + seconds, node))
            return _living(db, now)

        return await self._database.write(write)

    async def living(self) -> set[str]:
        return await self._database.read(lambda db: _living(db, time.time()))

    async def write_seats(self, session: SessionKey, node: str, seats: bytes | None) -> None:
        def write(db: Connection) -> None:
            if seats:
                db.execute(
                    "INSERT OR REPLACE INTO presence"
                    " SELECT log, ?, ? FROM sessions WHERE tenant = ? AND id = ?",
                    (node, seats, *session),
                )
            else:
                db.execute(f"DELETE FROM presence WHERE log = {LOG_OF} AND node = ?", (*session, node))
            announce(db, session, "presence", self._writer)

        await self._database.write(write)

    async def read_seats(self, session: SessionKey) -> dict[str, bytes]:
        query = f"SELECT {_NODE}, CAST(seats AS BLOB) FROM presence WHERE log = {LOG_OF}"
        return by_sound_name(await self._database.rows(query, *session), "the nodes")

"""`Records` in SQLite."""

from collections.abc import Sequence
from sqlite3 import Connection

from estoc_server.stores.names import by_sound_name
from estoc_server.stores.records import Clear, Edit, Increment, Record
from estoc_server.stores.sqlite.database import Database, stored_name

_IN_TABLE = "FROM records WHERE tenant = ? AND topic = ?"


def _value(db: Connection, tenant: str, table: str, name: str) -> bytes | None:
    query = f"SELECT CAST(value AS BLOB) {_IN_TABLE} AND name = ?"
    row = db.execute(query, (tenant, table, name)).fetchone()
    return row[0] if row else None


def _write(db: Connection, tenant: str, edit: Edit) -> None:
    if isinstance(edit, Increment):
        total = int(_value(db, tenant, edit.table, edit.name) or 0) + edit.amount
        edit = Record(edit.table, edit.name, b"%d" % total)
    if isinstance(edit, Clear):
        db.execute(f"DELETE {_IN_TABLE}", (tenant, edit.table))
    elif edit.value is None:
        db.execute(f"DELETE {_IN_TABLE} AND name = ?", (tenant, edit.table, edit.name))
    else:
        db.execute("INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?)", (tenant, *edit))


class SqliteRecords:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, tenant: str, table: str, *names: str) -> list[bytes | None]:
        return await self._database.read(lambda db: [_value(db, tenant, table, name) for name in names])

    async def all(self, tenant: str, table: str) -> dict[str, bytes]:
        query = f"SELECT {stored_name('name')}, CAST(value AS BLOB) {_IN_TABLE}"
        rows = await self._database.rows(query, tenant, table)
        return by_sound_name(rows, f"the records {table!r} of tenant {tenant!r}")

    async def edit(
        self, tenant: str, edits: Sequence[Edit], expect: Sequence[Record] = (), *, durable: bool = True
    ) -> bool:
        def job(db: Connection) -> bool:
            if any(_value(db, tenant, table, name) != value for table, name, value in expect):
                return False
            for edit in edits:
                _write(db, tenant, edit)
            return True

        return await self._database.write(job)

"""Damage to what a store keeps around its commits: names, heads and indexes."""

import asyncio
import sqlite3
from contextlib import closing

import pytest
from structlog.testing import capture_logs

from estoc_server.stores.interface import APPENDED, Head
from estoc_server.stores.opening import open_store
from estoc_server.stores.records import Record
from estoc_server.stores.redis.keys import NODES, TENANTS, index_of, keys_of
from tests.server.stores.logs import entry, head, line, new_key, refused, started
from tests.support.redis import Standalone

NOT_UTF8 = b"na\xedme"


class InRedis:
    def __init__(self, server):
        self.url, self.call = server.url, server.call

    def add_bad_record(self, tenant, table):
        self.call("HSET", f"estoc:{{{tenant}/}}:{table}", NOT_UTF8, b"?")

    def spoil_tenant(self, tenant):
        self.call("SREM", TENANTS, tenant)
        self.call("SADD", TENANTS, tenant.encode() + NOT_UTF8)

    def spoil_id(self, session):
        position = self.call("ZSCORE", index_of(session.tenant), session.id)
        self.call("ZREM", index_of(session.tenant), session.id)
        self.call("ZADD", index_of(session.tenant), position, NOT_UTF8)

    def add_bad_node(self, session):
        self.call("HSET", keys_of(session).presence, NOT_UTF8, b'["eve"]')
        self.call("ZADD", NODES, 2**50, NOT_UTF8)

    def spoil_seats(self, session, node):
        self.call("HSET", keys_of(session).presence, node, NOT_UTF8)

    def move_head_back(self, session, to):
        self.call("HSET", keys_of(session).meta, "seq", to.seq, "hash", to.hash)


class InSqlite:
    """One flipped bit can leave a name that is not UTF-8, or turn its type from text to blob."""

    def __init__(self, path, name_type="TEXT"):
        self.url, self._path, self._name = f"sqlite://{path}", path, f"CAST(? AS {name_type})"
        self._bad = NOT_UTF8 if name_type == "TEXT" else b"name"

    def call(self, statement, *values):
        with closing(sqlite3.connect(self._path)) as db, db:
            db.execute(statement, values)

    def add_bad_record(self, tenant, table):
        self.call(f"INSERT INTO records VALUES (?, ?, {self._name}, '?')", tenant, table, self._bad)

    def spoil_tenant(self, tenant):
        bad = tenant.encode() + self._bad
        self.call(f"UPDATE sessions SET tenant = {self._name} WHERE tenant = ?", bad, tenant)

    def spoil_id(self, session):
        self.call(f"UPDATE sessions SET id = {self._name} WHERE id = ?", self._bad, session.id)

    def add_bad_node(self, session):
        query = f"INSERT INTO presence SELECT log, {self._name}, '[\"eve\"]' FROM sessions WHERE id = ?"
        self.call(query, self._bad, session.id)
        self.call(f"INSERT INTO leases VALUES ({self._name}, 1e15)", self._bad)

    def spoil_seats(self, session, node):
        self.call("UPDATE presence SET seats = ? WHERE node = ?", NOT_UTF8, node)

    def move_head_back(self, session, to):
        self.call("UPDATE sessions SET seq = ?, hash = ? WHERE id = ?", to.seq, to.hash, session.id)


@pytest.fixture(params=["redis", "sqlite-TEXT", "sqlite-BLOB"])
def raw(request, tmp_path):
    """A way into a store's own data."""
    if request.param == "redis":
        with Standalone(tmp_path) as server:
            yield InRedis(server)
    else:
        yield InSqlite(tmp_path / "store.db", request.param.removeprefix("sqlite-"))


@pytest.fixture
async def store(raw):
    async with open_store(raw.url) as opened:
        yield opened


def errors_in(said):
    return [(each["event"], each["among"]) for each in said if each["log_level"] == "error"]


async def test_a_damaged_record_name_is_reported_once_and_hides_no_other(raw, store):
    tenant = new_key().tenant
    await store.records.edit(tenant, [Record("usage", "sound \ufffd", b"1")])
    raw.add_bad_record(tenant, "usage")
    with capture_logs() as said:
        for _ in range(2):
            assert await store.records.all(tenant, "usage") == {"sound \ufffd": b"1"}
    assert errors_in(said) == [
        ("a name in the store is damaged", f"the records 'usage' of tenant '{tenant}'")
    ]


async def test_a_store_opens_and_lists_past_a_damaged_tenant_or_session_name(raw, store):
    elsewhere, bad = await started(store), await started(store)
    sound = await started(store, 1, new_key(bad.tenant))
    raw.spoil_tenant(elsewhere.tenant)
    raw.spoil_id(bad)
    with capture_logs() as said:
        async with open_store(raw.url) as again:
            assert await again.tenants() == [sound.tenant]
            listed, cursor, more = [], 0, True
            while more:
                page = await again.sessions(sound.tenant, cursor, 1)
                listed, cursor, more = [*listed, *page.sessions], page.cursor, page.more
    assert [listing.id for listing in listed] == [sound.id]
    assert [among for _, among in errors_in(said)] == [
        "the tenants",
        f"the sessions of tenant '{bad.tenant}'",
    ]


async def test_damaged_presence_hides_no_other_nodes_seats(raw, store):
    session = await started(store)
    async with open_store(raw.url) as other:
        await other.set_presence(session, ["ada"])
        [node] = await store.presence(session)
        raw.add_bad_node(session)
        assert await store.presence(session) == {node: {"ada"}}
        assert await store.old_nodes() == 0
        raw.spoil_seats(session, node)
        assert await store.presence(session) == {}


async def test_a_head_behind_its_log_fails_no_other_append_of_the_batch(raw, store):
    before, bad, after = [await started(store, 3) for _ in range(3)]
    raw.move_head_back(bad, head(2))
    first, second, third = (
        store.append(before, entry(4)),
        store.append(bad, entry(3, "b")),
        store.append(after, entry(4)),
    )
    assert await asyncio.gather(first, third) == [APPENDED, APPENDED]
    with refused("unreadable", "is damaged"):
        await second
    assert await store.read(bad, 2) == [line(3)]


@pytest.mark.parametrize("stored", ["0", "r", "-1"])
async def test_a_damaged_seq_of_a_command_is_not_taken_for_an_outcome(redis, stored):
    async with open_store(redis.url) as store:
        bad, sound = await started(store, 2), await started(store, 2)
        redis.call("HSET", keys_of(bad).commands, "gm/2", stored)
        again, beside = store.append(bad, entry(3, key="gm/2")), store.append(sound, entry(3))
        assert await beside == APPENDED
        for attempt in (again, store.find(bad, "gm/2")):
            with refused("unreadable", f"'{bad.id}' is damaged"):
                await attempt
        assert await store.append(bad, entry(3)) == APPENDED


@pytest.mark.parametrize("harm", [("HDEL", "seq"), ("HSET", "seq", "r")])
async def test_a_session_whose_seq_is_damaged_in_redis_is_listed_and_plays_on(redis, harm):
    async with open_store(redis.url) as store:
        session = await started(store, 2)
        redis.call(harm[0], keys_of(session).meta, *harm[1:])
        assert [listing.head for listing in (await store.sessions(session.tenant)).sessions] == [head(2)]
        assert await store.append(session, entry(3)) == APPENDED


@pytest.mark.parametrize("harm", ["hash = CAST(hash AS BLOB)", "seq = 'r'"])
async def test_a_head_of_the_wrong_type_in_sqlite_reads_as_a_wrong_head(tmp_path, harm):
    raw = InSqlite(tmp_path / "store.db")
    async with open_store(raw.url) as store:
        session = await started(store, 2)
        raw.call(f"UPDATE sessions SET {harm}")
        found = await store.head(session)
        assert found == Head(int(found.seq), str(found.hash)) != head(2)
        assert (await store.contents(session)).listing.head == found
        assert (await store.append(session, entry(3))).head == found


@pytest.mark.parametrize(
    ("old", "new"),
    [(b"CREATE TABLE seeds", b"CREATE T\xc1BLE seeds"), (b"secret BLOB", b"secres BLOB")],
    ids=["keyword", "column"],
)
async def test_a_damaged_name_in_the_sqlite_schema_is_told_as_damage(tmp_path, old, new):
    path = tmp_path / "store.db"
    async with open_store(f"sqlite://{path}") as store:
        session = await started(store)
    path.write_bytes(path.read_bytes().replace(old, new))
    with refused("unreadable", "The SQLite file is damaged"):
        async with open_store(f"sqlite://{path}") as store:
            await store.contents(session)

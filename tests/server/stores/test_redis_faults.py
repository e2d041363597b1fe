"""One Redis that is down, full, stalled or badly set."""

import asyncio
import time

import pytest

from estoc_server.stores.interface import APPENDED, KeyUsed, Snapshot
from estoc_server.stores.opening import open_store
from estoc_server.stores.redis.keys import POSITION, index_of, keys_of, pending_of
from tests.server.stores.logs import SEED, entry, head, line, new_key, refused, started, watched
from tests.support.redis import Standalone
from tests.support.waiting import eventually, once_granted


@pytest.fixture
async def store(redis):
    async with open_store(redis.url) as opened:
        yield opened


async def test_play_goes_on_after_redis_is_killed_and_started_again(redis, store):
    session = await started(store, 3)
    calls = await watched(store, session)
    redis.kill()
    with refused("unavailable"):
        await store.ping()
    with refused("unavailable", "Try again"):
        await store.append(session, entry(4))
    await store.set_presence(session, ["ada"])
    redis.start()
    assert await store.append(session, entry(4)) == APPENDED
    assert await store.read(session) == [line(seq) for seq in range(1, 5)]
    await eventually(lambda: "log" in calls)
    async with open_store(redis.url) as other:
        seen = await watched(other, session)
        if not await other.presence(session):
            await eventually(lambda: seen)
        assert list((await other.presence(session)).values()) == [{"ada"}]


async def test_a_lazy_store_opens_before_its_redis(redis):
    redis.stop()
    with refused("unavailable", f"cannot connect to Redis at 127.0.0.1:{redis.port}"):
        async with open_store(redis.url):
            pass
    async with open_store(redis.url, lazy=True) as store:
        calls = await watched(store, new_key())
        redis.start()
        await store.ping()
        await eventually(lambda: "log" in calls)


async def test_an_append_with_no_answer_is_unknown_and_lands_once(redis):
    async with open_store(redis.url + "?socket_timeout=1&retry_on_timeout=true") as store:
        session = await once_granted(lambda: started(store, 2))
        calls = await watched(store, session)
        redis.call("CONFIG", "RESETSTAT")
        redis.pause()
        with refused("outcome_unknown", "no answer"):
            await store.append(session, entry(3))
        redis.resume()
        await eventually(lambda: "log" in calls)
        assert redis.info("commandstats").get("cmdstat_evalsha", "calls=1,").startswith("calls=1,")
        assert await once_granted(lambda: store.append(session, entry(3))) in (KeyUsed(3), APPENDED)
        assert await store.read(session, 2) == [line(3)]


async def test_a_connection_that_redis_closed_while_idle_costs_no_commit(redis, store):
    session = await started(store, 2)
    redis.call("CLIENT", "KILL", "TYPE", "normal")
    await once_granted(store.ping)
    assert await store.append(session, entry(3)) == APPENDED


async def test_a_cancelled_read_does_not_give_its_reply_to_the_next(store):
    session = await started(store, 2)
    reading = asyncio.create_task(store.header(session))
    for _ in range(2):
        await asyncio.sleep(0)
    reading.cancel()
    assert await store.head(session) == head(2)


async def test_too_few_replicas_for_redis_itself_is_a_refusal_with_nothing_written(redis, store):
    session = await started(store)
    redis.call("CONFIG", "SET", "min-replicas-to-write", 1)
    for attempt in (lambda: store.append(session, entry(2)), store.ping):
        with refused("unavailable", "too few replicas"):
            await attempt()
    assert await store.head(session) == head(1)


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("resetchannels", "SSUBSCRIBE, SPUBLISH at .* the channels &estoc"),
        ("-time", "may not run TIME"),
        ("-xadd", "may not run XADD"),
        ("-hscan", "may not run HSCAN"),
        ("-@scripting", "lacks a permission .*eval"),
        ("resetkeys", "lacks a permission .*key"),
    ],
)
async def test_a_missing_right_fails_readiness_by_name(redis, store, rule, cause):
    await store.ping()
    redis.call("ACL", "SETUSER", "default", rule)
    with refused("unavailable", cause):
        await store.ping()


async def test_a_port_that_is_not_a_redis_is_told():
    async def serve(reader, writer):
        await reader.read(1000)
        writer.write(b"HTTP/1.1 400 Bad Request\r\n\r\n")
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        with refused("unavailable", r"cannot connect to Redis at 127\.0\.0\.1.*Protocol error"):
            async with open_store(f"redis://127.0.0.1:{server.sockets[0].getsockname()[1]}"):
                pass


async def test_a_flushed_script_cache_goes_unnoticed(redis, store):
    session = await started(store, 2)
    redis.call("SCRIPT", "FLUSH")
    assert await store.append(session, entry(3)) == APPENDED


async def test_a_full_redis_refuses_commits_and_can_still_be_read_and_pruned(redis, store):
    session, old = await started(store, 2), await started(store)
    redis.call("CONFIG", "SET", "maxmemory", 1)
    for attempt in (lambda: store.append(session, entry(3)), lambda: started(store), store.ping):
        with refused("unavailable", "Redis is full"):
            await attempt()
    async with open_store(redis.url) as admin:
        assert await admin.read(session) == [line(1), line(2)]
        assert await admin.snapshot(session) is None
        assert await admin.delete(old)
    redis.call("CONFIG", "SET", "maxmemory", 0)
    assert await store.append(session, entry(3)) == APPENDED


async def test_a_demoted_primary_refuses_commits_and_is_dialled_again(redis, store, tmp_path):
    session = await started(store)
    calls = await watched(store, session)
    with Standalone(tmp_path / "primary") as primary:
        redis.call("REPLICAOF", "127.0.0.1", primary.port)
        await eventually(lambda: redis.info("replication")["master_link_status"] == "up")
        with refused("unavailable", "read-only"):
            await store.append(session, entry(2))
        assert await once_granted(lambda: store.head(session)) is None  # A replica can still be read.
        await eventually(lambda: redis.call("PUBSUB", "SHARDCHANNELS") == [])
        redis.call("REPLICAOF", "NO", "ONE")
        await eventually(lambda: "log" in calls)


async def test_a_redis_that_is_loading_refuses_commits(tmp_path):
    slowly = {"key_load_delay": 20_000, "loading_process_events_interval_bytes": 1024}
    with Standalone(tmp_path, appendonly="no", rdbcompression="no", **slowly) as redis:
        async with open_store(redis.url) as store:
            session = await started(store)
            redis.call("MSET", *(part for n in range(50) for part in (n, "x" * 2000)))
            redis.call("SAVE")
            redis.kill()
            starting = asyncio.create_task(asyncio.to_thread(redis.start))
            causes = []

            async def append():
                [outcome] = await asyncio.gather(store.append(session, entry(2)), return_exceptions=True)
                causes.append(outcome)
                return outcome

            await asyncio.sleep(0.05)
            while await append() != APPENDED:
                await asyncio.sleep(0.02)
            await starting
    assert {cause.code for cause in causes if "loading" in str(cause)} == {"unavailable"}


async def test_the_appends_of_many_sessions_share_one_script_call(redis, store):
    sessions = await asyncio.gather(*(started(store, 2) for _ in range(100)))
    redis.call("CONFIG", "RESETSTAT")
    assert await asyncio.gather(*(store.append(s, entry(3)) for s in sessions)) == [APPENDED] * 100
    assert redis.info("commandstats")["cmdstat_evalsha"].startswith("calls=1,")


async def test_watching_takes_no_more_connections_and_own_commits_publish_nothing(redis, store):
    sessions = await asyncio.gather(*(started(store) for _ in range(150)))
    await asyncio.gather(*(watched(store, session) for session in sessions))
    redis.call("CONFIG", "RESETSTAT")
    await asyncio.gather(*(store.append(session, entry(2)) for session in sessions))
    assert "cmdstat_spublish" not in redis.info("commandstats")
    assert int(redis.info("clients")["connected_clients"]) == 3 + 1  # The last one is this question's.
    for session in sessions:
        store.unwatch(session)
    await eventually(lambda: redis.call("PUBSUB", "SHARDCHANNELS") == [])


async def test_a_node_whose_lease_lapsed_writes_its_seats_again(redis, store):
    session = await started(store)
    async with open_store(redis.url, lease_seconds=0.5) as stalled:
        await stalled.set_presence(session, ["ada"])
        calls = await watched(store, session)
        time.sleep(0.6)
        await eventually(lambda: calls)
        while not (seen := await store.presence(session)):
            await asyncio.sleep(0.02)
        assert list(seen.values()) == [{"ada"}]


async def test_listing_skips_entries_that_lead_nowhere(redis, store):
    tenant = new_key().tenant
    redis.call("ZADD", index_of(tenant), 1, "crashed", 2, "crashed too")
    redis.call("SET", POSITION, 2)
    session = await started(store, 1, new_key(tenant))
    page = await store.sessions(tenant, limit=2)
    assert ([found.id for found in page.sessions], page.more) == ([session.id], False)


@pytest.mark.parametrize(
    "send_again",
    [
        lambda store, session: store.create(session, b"header", entry(1), SEED),
        lambda store, session: store.import_log(session, b"header", [entry(1)]),
    ],
    ids=["create", "import"],
)
async def test_a_creation_sent_again_reaches_a_cursor_that_had_passed_its_entry(redis, store, send_again):
    session = await started(store)
    cursor = (await store.sessions(session.tenant)).cursor
    redis.call("SADD", pending_of(session.tenant), session.id)  # As a creator that died midway leaves it.
    assert not await send_again(store, session)
    assert [found.id for found in (await store.sessions(session.tenant, cursor)).sessions] == [session.id]


async def test_a_snapshot_does_not_outlive_its_commit(redis, store):
    session = await started(store, 3)
    for seq in (2, 3):
        await store.save_snapshot(session, Snapshot(seq, f"h{seq}", b"state"))
    redis.call("XDEL", keys_of(session).log, "3-0")
    assert (await store.snapshot(session)).seq == 2


async def test_imports_leave_no_staged_key_and_no_expiry(redis, store):
    with refused("invalid"):
        await store.import_log(new_key(), b"h", [*map(entry, range(1, 600)), entry(1)])
    session = new_key()
    await store.import_log(session, b"h", map(entry, range(1, 600)))
    assert await store.head(session) == head(599)
    assert redis.call("KEYS", "*staged*") == []
    assert ",expires=0," in redis.info("keyspace")["db0"]


@pytest.mark.parametrize(
    ("setting", "value", "loss"),
    [
        ("appendonly", "no", "since its last dump"),
        ("appendfsync", "everysec", "last seconds"),
        ("no-appendfsync-on-rewrite", "yes", "during a rewrite"),
        ("maxmemory-policy", "allkeys-lru", "may delete logs"),
    ],
)
async def test_each_unsafe_setting_is_named_with_what_it_can_lose(redis, store, setting, value, loss):
    redis.call("CONFIG", "SET", setting, value)
    [risk] = await store.durability()
    assert f"`{setting} {value}`" in risk
    assert loss in risk


async def test_hidden_settings_are_a_risk_too(redis, store):
    redis.call("ACL", "SETUSER", "default", "-config")
    [risk] = await store.durability()
    assert "does not show its settings" in risk

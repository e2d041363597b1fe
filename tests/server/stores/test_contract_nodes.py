"""What every store promises to several nodes: wake-up calls and presence."""

import asyncio
import sys

from estoc_server.stores.opening import open_store
from tests.server.stores.logs import entry, head, new_key, refused, started, watched
from tests.support.waiting import eventually

SEATED_NODE = """
import asyncio, sys
from estoc_server.stores.interface import SessionKey
from estoc_server.stores.opening import open_store

async def main():
    async with open_store(sys.argv[1], lease_seconds=2) as store:
        await store.set_presence(SessionKey(*sys.argv[2:]), ["ada"])
        print(flush=True)
        await asyncio.sleep(120)

asyncio.run(main())
"""


async def quiet_session(store, watcher):
    """A session whose creation the watcher has already heard of."""
    session = new_key()
    calls = await watched(watcher, session)
    await started(store, 1, session)
    await eventually(lambda: calls)
    calls.clear()
    return session, calls


async def test_a_watcher_is_woken_by_another_nodes_commit_and_deletion(store, other):
    session, calls = await quiet_session(store, other)
    await store.append(session, entry(2))
    await eventually(lambda: "log" in calls)
    assert await other.head(session) == head(2)
    calls.clear()
    await store.delete(session)
    await eventually(lambda: "log" in calls)


async def test_a_node_is_not_woken_by_its_own_commit(store, other):
    session, calls = await quiet_session(other, store)
    await watched(other, session)
    await store.append(session, entry(2))
    await other.set_presence(session, ["ada"])
    await eventually(lambda: calls)
    assert calls == ["presence"]


async def test_watching_can_stop_and_start_again(store, other):
    session, old_calls = await quiet_session(store, other)
    other.unwatch(session)
    calls = await watched(other, session)
    await store.append(session, entry(2))
    await eventually(lambda: calls)
    assert old_calls == []


async def test_every_node_hears_of_a_tenants_new_session(store, other):
    session, heard = new_key(), set()
    await store.watch_tenant(session.tenant, lambda: heard.add("own"))
    await other.watch_tenant(session.tenant, lambda: heard.add("other"))
    await other.watch_tenant("stranger", lambda: heard.add("stranger"))
    await started(store, 1, session)
    await eventually(lambda: len(heard) >= 2)
    assert heard == {"own", "other"}
    assert [found.id for found in (await other.sessions(session.tenant)).sessions] == [session.id]


async def test_seats_are_seen_from_other_nodes_until_they_leave(store, other):
    session, calls = await quiet_session(store, other)
    await store.set_presence(session, ["gm", "ada"])
    await eventually(lambda: "presence" in calls)
    assert list((await other.presence(session)).values()) == [{"gm", "ada"}]
    assert await store.presence(session) == {}
    await store.set_presence(session, [])
    assert await other.presence(session) == {}


async def test_a_node_that_stops_takes_its_seats_and_finishes_its_appends(backend, store):
    session = await started(store)
    async with open_store(**backend) as leaving:
        await leaving.set_presence(session, ["ada"])
        assert await store.presence(session)
        leaving.append(session, entry(2))
    assert await store.presence(session) == {}
    assert await store.head(session) == head(2)
    with refused("unavailable"):
        await leaving.append(session, entry(3))


async def test_the_seats_of_a_killed_node_expire_with_a_wake_up_call(backend):
    async with open_store(**backend, lease_seconds=1) as store:
        session = await started(store)
        calls = await watched(store, session)
        command = (sys.executable, "-c", SEATED_NODE, backend["url"], *session)
        node = await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.PIPE)
        try:
            await node.stdout.readline()
            await eventually(lambda: calls)
            assert list((await store.presence(session)).values()) == [{"ada"}]
        finally:
            calls.clear()
            node.kill()
            await node.wait()
        await eventually(lambda: "presence" in calls)
        assert await store.presence(session) == {}

"""Requests that meet a load, a crowd, another release or a lost tail."""

import asyncio
import sqlite3

import pytest

from estoc_server.sessions import stored
from estoc_server.sessions.replica import Replica
from estoc_server.stores.redis.keys import POSITION
from estoc_server.stores.sqlite.store import SqliteStore
from tests.server.peers import Party
from tests.support.waiting import eventually

NOTE = {"type": "note", "text": "x"}


def run_sql(tmp_path, *statements):
    with sqlite3.connect(tmp_path / "fights.db") as database:
        for statement in statements:
            assert database.execute(statement).rowcount
    database.close()


async def test_a_resume_that_waits_for_a_load_is_judged_against_the_stores_head(party, serve, monkeypatch):
    gm, other = await party.join("gm"), await serve()
    loaded, go_on, load = asyncio.Event(), asyncio.Event(), Replica.load

    async def slow_load(replica):
        await load(replica)
        loaded.set()
        await go_on.wait()

    monkeypatch.setattr(Replica, "load", slow_load)
    first, back = (
        await party.connect(party.token("ann"), other),
        await party.connect(party.token("gm"), other),
    )
    await first.post("seek")
    await loaded.wait()
    await gm.note()
    resume = await back.post("join", after=gm.receipt)
    await back.get("ping")
    go_on.set()
    assert (await back.sees(id=resume))["resume"] == "resumed"


@pytest.mark.parametrize(
    ("flood", "fields", "command"),
    [
        ("invite", {"seat": "x"}, NOTE),
        ("command", {"command": NOTE}, {"type": "remove_seat", "seat": "ann"}),
    ],
)
async def test_a_flood_leaves_room_for_the_gm(serve, monkeypatch, flood, fields, command):
    async with Party(await serve({"queue_max": 5})) as party:
        gm, ann = await party.join("gm"), await party.join("ann")
        go_on, read = asyncio.Event(), SqliteStore.read

        async def slow_read(*arguments):
            await go_on.wait()
            return await read(*arguments)

        monkeypatch.setattr(SqliteStore, "read", slow_read)
        await ann.post("seek")
        await ann.get("ping")
        for _ in range(20):
            await ann.post(flood, **fields)
        await ann.get("ping")
        sent = await gm.post("command", command=command)
        await gm.get("ping")
        go_on.set()
        assert (await gm.sees(id=sent))["type"] == "update"


async def test_a_node_that_cannot_read_a_commit_ends_its_feeds(party, serve, monkeypatch):
    ann, read = await party.join("ann", on=await serve()), SqliteStore.read
    gm = await party.join("gm")
    await ann.reaches(gm.seq)

    async def read_a_later_release(*arguments):
        return [line.replace(b'"type":"noted"', b'"type":"sung"') for line in await read(*arguments)]

    monkeypatch.setattr(SqliteStore, "read", read_a_later_release)
    await gm.note()
    await ann.sees(code="unreadable", session=party.session)


async def test_another_releases_snapshots_are_not_used(serve, tmp_path, monkeypatch):
    async with Party(await serve(snapshot_commits=2)) as party:
        title = (await party.join("gm")).joined["view"]["table"]["title"]
        await party.admin.note()
        altered = f"CAST(replace(CAST(data AS TEXT), '{title}', 'Folded otherwise') AS BLOB)"
        run_sql(tmp_path, f"UPDATE snapshots SET data = {altered}")
        monkeypatch.setattr(stored, "RELEASE", "99.0")
        assert (await party.join("gm", on=await serve())).joined["view"]["table"]["title"] == title


@pytest.mark.parametrize(("seat", "new_seeds"), [("gm", 1), ("ann", 0)])
async def test_a_gms_lost_receipt_brings_one_new_seed(party, serve, tmp_path, seat, new_seeds):
    await party.join("gm")
    peer = await party.join(seat)
    kept = peer.receipt
    lost = await peer.play("roll", expression="20d100")
    run_sql(
        tmp_path,
        f"DELETE FROM commits WHERE seq > {kept['seq']}",
        "UPDATE sessions SET seq = {seq}, hash = '{hash}'".format(**kept),
    )
    other = await serve()
    back, tab = [await party.join(seat, on=other, after=peer.receipt) for _ in range(2)]
    assert (back.joined["resume"], tab.joined["seq"]) == ("past_head", kept["seq"] + new_seeds)
    again = await back.play("roll", expression="20d100")
    assert (again["events"][0]["dice"] != lost["events"][0]["dice"]) == bool(new_seeds)


async def test_a_seats_readings_go_one_at_a_time_over_all_its_connections(party, monkeypatch):
    tabs = [await party.join("ann") for _ in range(3)]
    go_on, started, state_at = asyncio.Event(), [], stored.StoredLog.state_at

    async def slow_state_at(log, seq):
        started.append(seq)
        await go_on.wait()
        return await state_at(log, seq)

    monkeypatch.setattr(stored.StoredLog, "state_at", slow_state_at)
    ids = [await tab.post("seek", seq=1) for tab in tabs]
    await eventually(lambda: started)
    for tab in tabs:
        await tab.ask("invite", seat="x")
    at_once = len(started)
    go_on.set()
    assert [(await tab.sees(id=id))["type"] for tab, id in zip(tabs, ids, strict=True)] == ["moment"] * 3
    assert at_once == 1


async def test_a_table_does_not_wait_for_one_who_resumes(party, monkeypatch):
    gm = await party.join("gm")
    receipt, go_on, changes = gm.receipt, asyncio.Event(), stored.StoredLog.changes
    await gm.note()

    async def slow_changes(log, point, until):
        if point.hash == receipt["hash"]:
            await go_on.wait()
        async for change in changes(log, point, until):
            yield change

    monkeypatch.setattr(stored.StoredLog, "changes", slow_changes)
    back = await party.join("crowd", "spectator", after=receipt)
    await gm.note()
    go_on.set()
    await back.reaches(gm.seq)
    assert back.seqs == gm.seqs


@pytest.mark.redis
async def test_a_backend_hears_of_new_sessions_after_the_index_has_lost_its_tail(serve, shared_redis):
    async with Party(await serve(store=shared_redis.url)) as party:
        backend = await party.connect(party.server.mint("service", tenant=party.session))
        position = shared_redis.call("GET", POSITION)
        for _ in range(2):
            await backend.get("create", ruleset="d10")
        await backend.get("follow")
        shared_redis.call("SET", POSITION, position)
        made = await backend.get("create", ruleset="d10")
        assert (await backend.sees(type="session_created"))["info"]["session"] == made["session"]

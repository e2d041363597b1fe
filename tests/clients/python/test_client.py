"""The async SDK on a connection that holds."""

import asyncio
import json
import time

import jwt
import pytest

from estoc_client import Client, Refusal
from estoc_rules.warhammer.melee import Melee
from estoc_server.history.audit import audit_lines
from tests.clients.python.tables import ADD_BOTH, gm_table, node, note, notes_in
from tests.support.ports import HOST, free_port


async def code_of(awaitable):
    with pytest.raises(Refusal) as caught:
        await awaitable
    return caught.value.code


@pytest.mark.parametrize(
    "attack",
    [
        lambda table: table.send({"type": "melee", "who": "hero", "target": "orc", "offensive": 2}),
        lambda table: table.send(Melee(who="hero", target="orc", offensive=2)),
        lambda table: table.take(next(a for a in table.awaited if a.command["type"] == "melee"), offensive=2),
    ],
    ids=["a dict", "a typed command", "a legal action"],
)
async def test_a_player_attacks_with(estoc, attack):
    async with gm_table(estoc) as gm, Client(estoc.link(await gm.invite("ann"))) as client:
        await gm.send(ADD_BOTH)
        await gm.send({"type": "start_fight"})
        ann = await client.join()
        update = await attack(ann)
        assert "Gunnar declares: attack Orc (2 offensive)." in [line.text for line in update.narration]
        assert ann.awaited == ()
        assert ann.view == (await ann.seek()).view


async def test_a_refusal_has_its_code_and_path_and_keeps_the_connection(estoc):
    async with gm_table(estoc) as gm:
        with pytest.raises(Refusal) as caught:
            await gm.send({"type": "roll", "expression": "2d"})
        assert (caught.value.code, caught.value.path) == ("bad_dice", "expression")
        before = gm.seq
        assert (await gm.send(note("on"))).seq == gm.seq == before + 1


async def test_one_id_is_one_commit_even_when_sent_at_once(estoc):
    async with gm_table(estoc) as gm:
        before = gm.seq
        answers = await asyncio.gather(*(gm.send(note("once"), id="mine") for _ in range(3)))
        assert {answer.seq for answer in answers} == {before + 1} == {gm.seq}
        assert await code_of(gm.send(note("other"), id="mine")) == "conflict"


async def test_a_service_runs_many_sessions_on_one_connection_and_acts_for_a_user(estoc):
    async with Client(estoc.url, estoc.mint("service", sub="tabletop")) as client:
        made = [await client.create("warhammer", external_id=f"map-{n}", metadata=f"m{n}") for n in range(5)]
        again = await client.create("warhammer", external_id="map-0")
        assert (again.session, again.existed) == (made[0].session, True)
        tables = [await client.join(created.session) for created in made]
        feeds = [table.feed() for table in tables]
        await asyncio.gather(*(table.send(note(table.id), seat="ann") for table in tables))
        assert [notes_in(feed.take_all()) for feed in feeds] == [[table.id] for table in tables]
        assert [(s.metadata, s.seq) for s in await client.sessions()] == [
            (f"m{n}", table.seq) for n, table in enumerate(tables)
        ]
        last = json.loads((await tables[0].export()).splitlines()[-1])
        assert (last["seat"], last["via"]) == ("ann", "tabletop")


async def test_a_tenant_sees_only_its_own_sessions(estoc):
    async with gm_table(estoc) as gm, Client(estoc.url, estoc.mint("service", tenant="other")) as other:
        assert await other.sessions() == []
        assert await code_of(other.join(gm.id)) == "not_found"


async def test_more_requests_at_once_than_the_server_takes_all_go_through(tmp_path):
    async with node(tmp_path, requests_max=4) as server, gm_table(server) as gm:
        feed = gm.feed()
        await asyncio.gather(*(gm.send(note(n)) for n in range(20)))
        assert sorted(map(int, notes_in(feed.take_all()))) == list(range(20))


async def test_an_export_of_several_pages_audits_against_the_receipt(estoc):
    async with Client(estoc.url, estoc.admin_token) as client:
        gm = await client.join((await client.create("d10")).session)
        await asyncio.gather(*(gm.send(note("é" * 2000)) for _ in range(120)))
        await gm.send({"type": "close"})
        report = audit_lines((await gm.export()).splitlines(), gm.receipt.hash)
        assert (report.verdict, report.commits) == ("sound", gm.seq)


async def test_the_readings_of_a_session(estoc):
    async with gm_table(estoc) as gm:
        added = await gm.send(ADD_BOTH)
        await gm.send({"type": "start_fight"})
        rows = await gm.odds({"type": "melee", "who": "hero", "target": "orc"})
        assert [row.split for row in rows] == [0, 1, 2]
        assert (await gm.history(added.seq - 1, limit=1)).commits[0].narration == added.narration
        assert (await gm.seek(added.seq - 1)).view.combatants == ()
        assert [c.name for c in (await gm.stats()).combatants] == ["Gunnar", "Orc"]
        assert (await gm.audit(gm.receipt.hash)).chain.status == "passed"
        async with Client(estoc.url, (await gm.fork(added.seq - 1)).gm_token) as client:
            fork, roster = await client.join(), await gm.export_roster()
            await fork.import_roster(roster.filename, roster.content)
            assert [c.name for c in fork.view.combatants] == ["Gunnar", "Orc"]


async def test_a_removed_seat_and_a_deleted_session_end_their_tables(estoc):
    async with gm_table(estoc) as gm, Client(estoc.url, await gm.invite("ann")) as client:
        ann = await client.join()
        await gm.send({"type": "remove_seat", "seat": "ann"})
        assert await code_of(ann.until(lambda: False)) == "seat_removed"
        async with Client(estoc.url, estoc.admin_token) as admin:
            await admin.session(gm.id).delete()
        assert await code_of(gm.until(lambda: False)) == "not_found"


async def test_a_frame_that_is_too_large_is_refused_once_and_the_table_goes_on(tmp_path):
    async with node(tmp_path, frame_bytes_max=2000) as server, gm_table(server) as gm:
        assert await code_of(gm.send(note("x" * 5000))) == "limit"
        assert (await gm.send(note("small"))).seq == gm.seq


async def test_an_id_that_the_server_could_not_answer_to_is_refused(estoc):
    async with gm_table(estoc) as gm:
        for unfit in (42, "x" * 65):
            assert await code_of(gm.send(note("never"), id=unfit)) == "invalid"
        assert (await gm.send(note("once"), id="x" * 64)).seq == gm.seq


@pytest.mark.parametrize(
    "link", ["", [], "localhost:8765", "ftp://host/#token=t", "http://host:port/#token=t"]
)
def test_a_bad_link_is_refused(link):
    with pytest.raises(Refusal, match="a link looks like"):
        Client(link)


async def test_a_first_connection_fails_at_once_with_its_reason(estoc):
    expired = jwt.encode({"role": "admin", "exp": int(time.time()) - 5}, estoc.secret)
    forged = jwt.encode({"role": "admin", "exp": int(time.time()) + 500}, "x" * 32)
    assert await code_of(Client(estoc.url, expired).connect()) == "token_expired"
    assert await code_of(Client(estoc.url, forged).connect()) == "token_invalid"
    assert await code_of(Client(f"ws://{HOST}:{free_port()}", estoc.admin_token).connect()) == "unavailable"

"""A session is renamed, and a fork keeps its seats."""

import json

import pytest

from estoc_client import Client
from estoc_protocol.errors import Refusal
from estoc_rules.table.registry import ruleset_names
from estoc_server.archive.store import ArchivingStore
from estoc_server.requests import forks


@pytest.mark.parametrize("format", [1, 2])
async def test_a_title_and_metadata_change_in_the_view_and_the_list_and_outlast_an_undo(estoc, format):
    async with Client(estoc.url, estoc.admin_token) as client:
        made = await client.create("warhammer", title="Draft", metadata="a", format=format)
        gm = await client.join(made.session)
        await gm.send({"type": "add_stock", "stock": "gobelin"})
        await gm.send({"type": "edit_session", "title": "Bögenhafen", "metadata": "b"})
        await gm.send({"type": "undo"})
        assert (gm.view.table.title, gm.view.table.metadata, gm.view.combatants) == ("Bögenhafen", "b", ())
        assert [(s.title, s.metadata) for s in await client.sessions() if s.session == gm.id] == [
            ("Bögenhafen", "b")
        ]
        with pytest.raises(Refusal, match="only the GM"):
            await client.session(gm.id).send({"type": "edit_session", "title": "Mine"}, seat="ann")
        with pytest.raises(Refusal, match="give a title"):
            await gm.send({"type": "edit_session"})
        await gm.send({"type": "close"})
        await gm.send({"type": "edit_session", "metadata": ""})
        assert (gm.view.table.title, gm.view.table.metadata) == ("Bögenhafen", None)
        await gm.send({"type": "disclose"})
        assert (await gm.audit()).verdict == "sound"


@pytest.mark.parametrize("game", ruleset_names())
async def test_a_kept_seat_follows_its_old_link_into_the_fork_and_no_other_does(estoc, game):
    async with Client(estoc.url, estoc.admin_token) as client:
        gm = await client.join((await client.create(game, format=2)).session, name="Max")
        tokens = {seat: await gm.invite(seat, name=seat.title()) for seat in ("ann", "bob", "cy")}
        for seat in ("ann", "bob"):
            async with Client(estoc.url, tokens[seat]) as theirs:
                await theirs.join()
        before = gm.seq
        await gm.send({"type": "remove_seat", "seat": "bob"})
        await gm.send({"type": "close"})
        private = await gm.fork(before, format=2)
        fork = await gm.fork(before, title="Again", format=2, keep_seats=True)
        for seat, target in (("bob", fork), ("cy", fork), ("ann", private)):
            async with Client(estoc.url, tokens[seat]) as theirs:
                with pytest.raises(Refusal) as refused:
                    await theirs.session(gm.id).enter_fork(target.session)
                assert refused.value.code == ("seat_removed" if seat == "bob" else "forbidden")
        async with Client(estoc.url, tokens["ann"]) as old:
            parent = await old.join()
            (kept,) = parent.view.table.forks
            token = await parent.enter_fork(kept.session)
        async with Client(estoc.url, token) as hers, Client(estoc.url, fork.gm_token) as his:
            await hers.join()
            table = await his.join()
            assert (table.id, kept.title) == (fork.session, "Again")
            assert [(s.name, s.role) for s in table.view.table.seats] == [("Ann", "player"), ("Max", "gm")]
            await table.send({"type": "close"})
            assert (await table.audit()).verdict == "sound"
        await gm.send({"type": "disclose"})
        assert (await gm.audit()).verdict == "sound"


@pytest.mark.parametrize("format", [1, 2])
async def test_a_fork_keeps_its_parent_s_format(estoc, format):
    async with Client(estoc.url, estoc.admin_token) as client:
        parent = client.session((await client.create("d10", format=format)).session)
        fork = client.session((await parent.fork(1)).session)
        assert json.loads((await fork.export()).splitlines()[0])["format"] == format


async def test_a_fork_is_made_once_and_listed_later_if_its_parent_cannot_be_written(serve, monkeypatch):
    async def down(*_):
        raise Refusal("unavailable", "the parent's shard is down")

    monkeypatch.setattr(forks, "_LISTING_SECONDS", 0.01)
    server = await serve()
    async with Client(server.url, server.admin_token) as client:
        gm = await client.join((await client.create("d10")).session)
        with monkeypatch.context() as patch:
            patch.setattr(ArchivingStore, "append", down)
            fork = await gm.fork(gm.seq, keep_seats=True)
            assert {info.session for info in await client.sessions()} == {gm.id, fork.session}
        await gm.until(lambda: gm.view.table.forks)
        assert [kept.session for kept in gm.view.table.forks] == [fork.session]

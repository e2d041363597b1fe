"""Nothing is lost or doubled when a connection, a node or the end of a log goes away."""

import asyncio
import json
import shutil
import sqlite3
import time
from contextlib import AsyncExitStack, closing

import jwt
import pytest

from estoc_client import Client, Feed, LostTail, Offline, Refusal
from estoc_client.terminal.seat import _play_as_bot
from estoc_protocol.wire import Update
from estoc_server import Settings, running
from tests.chaos.proxy import Proxy
from tests.clients.python.tables import ADD_BOTH, gm_table, node, note, notes_in, read_until
from tests.support.ports import HOST, free_port
from tests.support.redis import Standalone
from tests.support.server import SECRET, ServerProcess


def seqs_in(notices):
    return [notice.news.seq for notice in notices if isinstance(notice.news, Update)]


async def logged_notes(table):
    commits = map(json.loads, (await table.export()).splitlines()[1:])
    return [commit["command"]["text"] for commit in commits if commit["command"]["type"] == "note"]


def cutting(server, marker):
    return Proxy(lambda: server.port, lambda asked, data: marker in data)


async def test_a_command_whose_answer_is_cut_off_is_applied_and_told_once(tmp_path):
    async with (
        node(tmp_path) as server,
        cutting(server, b'"noted"') as proxy,
        gm_table(server, f"ws://{HOST}:{proxy.port}") as gm,
    ):
        feed, proxy.cuts_due = gm.feed(), 3
        update = await gm.send(note("once"))
        notices = feed.take_all()
        assert proxy.cuts_due == 0
        assert any(isinstance(notice.news, Offline) for notice in notices)
        assert seqs_in(notices) == [update.seq]
        assert await logged_notes(gm) == ["once"]


async def test_a_played_command_is_not_called_refused_when_its_token_then_fails(tmp_path):
    async with node(tmp_path) as server, cutting(server, b'"noted"') as proxy, gm_table(server) as gm:
        tokens = iter([server.admin_token, "no longer good"])
        async with Client(f"ws://{HOST}:{proxy.port}", lambda: next(tokens)) as client:
            table, proxy.cuts_due = await client.join(gm.id), 1
            with pytest.raises(Refusal) as caught:
                await table.send(note("once"))
            assert (caught.value.code, caught.value.__cause__.code) == ("outcome_unknown", "token_invalid")
            with pytest.raises(Refusal) as caught:
                await table.send(note("never sent"))
            assert caught.value.code == "token_invalid"
        assert await logged_notes(gm) == ["once"]


async def test_a_played_command_is_not_called_refused_when_its_client_is_closed(tmp_path):
    async with node(tmp_path) as server, cutting(server, b'"noted"') as proxy, gm_table(server) as gm:
        async with Client(f"ws://{HOST}:{proxy.port}", server.admin_token) as client:
            proxy.cuts_due = 1000
            sending = asyncio.create_task(client.session(gm.id).send(note("once")))
            await gm.reach(gm.seq + 1)
        with pytest.raises(Refusal) as caught:
            await sending
        assert caught.value.code == "outcome_unknown"


async def test_an_erasure_with_no_answer_is_not_said_to_have_changed_nothing(tmp_path):
    async with (
        node(tmp_path) as server,
        cutting(server, b'"erased"') as proxy,
        Client(f"ws://{HOST}:{proxy.port}", server.admin_token, patience_seconds=0.2) as admin,
    ):
        proxy.cuts_due = 1000
        with pytest.raises(Refusal) as caught:
            await admin.erase("ann")
        assert caught.value.code == "outcome_unknown"


async def test_a_token_function_that_fails_once_does_not_end_the_client(tmp_path, caplog):
    async with node(tmp_path) as server, cutting(server, b'"rulesets"') as proxy:
        fails = iter([False, True, False])

        def mint():
            if next(fails):
                raise OSError("the vault is down")
            return server.admin_token

        async with Client(f"ws://{HOST}:{proxy.port}", mint) as client:
            proxy.cuts_due = 1
            assert await client.rulesets()
    assert "the vault is down" in caplog.text


async def test_a_played_command_is_not_called_refused_when_its_log_is_then_found_damaged(tmp_path):
    ports = []
    async with (
        node(tmp_path) as first,
        node(tmp_path) as second,
        Proxy(lambda: ports.pop(), lambda asked, data: b'"noted"' in data) as proxy,
    ):
        ports += [second.port, first.port]
        async with gm_table(first, f"ws://{HOST}:{proxy.port}") as gm:
            await gm.send(ADD_BOTH)
            with closing(sqlite3.connect(tmp_path / "fights.db")) as database, database:
                database.execute("UPDATE commits SET line = x'7b7d' WHERE seq = 1")
            proxy.cuts_due = 1
            with pytest.raises(Refusal, match="cannot be read from commit 1") as caught:
                await gm.send(note("once"))
            assert caught.value.code == "outcome_unknown"


async def test_a_creation_whose_answer_is_cut_off_is_repeated_only_with_an_external_id(tmp_path):
    async with (
        node(tmp_path) as server,
        cutting(server, b'"created"') as proxy,
        Client(f"ws://{HOST}:{proxy.port}", server.admin_token) as admin,
    ):
        proxy.cuts_due = 1
        assert (await admin.create("d10", external_id="map")).existed
        proxy.cuts_due = 1
        with pytest.raises(Refusal, match="may have been carried out"):
            await admin.create("d10")
        assert len(await admin.sessions()) == 2


async def test_a_receipt_brings_each_later_commit_to_a_new_client(estoc):
    async with gm_table(estoc) as gm, Client(estoc.url, await gm.invite("w", "spectator")) as client:
        receipt, feed = gm.receipt, Feed()
        for number in range(30):
            await gm.send(note(number))
        assert (await client.join(after=receipt, feed=feed)).receipt == gm.receipt
        assert notes_in(feed.take_all()) == [str(number) for number in range(30)]


async def cancel_a_join(client):
    """Cancel it when the server has seated the client, and before it returns."""

    class Cancelling(Feed):
        def put(self, notice):
            joining.cancel()

    joining = asyncio.create_task(client.join(feed=Cancelling()))
    with pytest.raises(asyncio.CancelledError):
        await joining


async def test_a_cancelled_join_leaves_the_table(estoc):
    async with (
        gm_table(estoc) as gm,
        Client(estoc.url, await gm.invite("ann")) as ann,
        Client(estoc.url, await gm.invite("bob")) as bob,
    ):
        await cancel_a_join(ann)
        await ann.session(gm.id).send(note("answered after any leave"))
        await bob.join()
        await gm.until(lambda: "bob" in gm.present)
        assert "ann" not in gm.present


async def test_a_cancelled_join_does_not_stop_the_next_one(estoc):
    async with gm_table(estoc) as gm, Client(estoc.url, await gm.invite("ann")) as client:
        await cancel_a_join(client)
        ann = await client.join()
        await ann.seek()
        update = await gm.send(note("heard"))
        async with asyncio.timeout(60):
            await ann.reach(update.seq)


async def test_a_token_that_a_function_gives_is_renewed_when_it_expires(tmp_path):
    lifetimes, renewed = [600, 2], asyncio.Event()

    def mint():
        if len(lifetimes) == 1:
            renewed.set()
        return jwt.encode({"role": "service", "exp": time.time() + lifetimes.pop()}, SECRET)

    async with node(tmp_path) as server, gm_table(server) as gm, Client(server.url, mint) as client:
        table = await client.join(gm.id)
        await renewed.wait()
        assert (await table.send(note("renewed"))).seq == table.seq


async def test_patience_runs_out_while_the_server_is_down(tmp_path):
    async with AsyncExitStack() as clients:
        async with node(tmp_path) as server:
            gm = await clients.enter_async_context(gm_table(server))
            feed = gm.feed()
        await read_until(feed, lambda read: isinstance(read[-1].news, Offline))
        gm._connection.patience_seconds = 0.1  # Only now, or a busy machine could fail the join.
        with pytest.raises(Refusal) as caught:
            await gm.send(note("too late"))
        assert caught.value.code == "unavailable"


async def backed_up_table(tmp_path, clients):
    """A GM whose node has stopped, that node's folder, a copy of it, and its port."""
    kept, backup, port = tmp_path / "kept", tmp_path / "backup", free_port()
    async with node(kept, port) as server:
        gm = await clients.enter_async_context(gm_table(server))
    shutil.copytree(kept, backup)
    return gm, kept, backup, port


@pytest.mark.parametrize("written_since", [0, 3], ids=["past the head", "another commit in its place"])
async def test_a_lost_tail_is_reported_and_the_view_starts_afresh(tmp_path, written_since):
    async with AsyncExitStack() as clients:
        gm, kept, backup, port = await backed_up_table(tmp_path, clients)
        async with node(kept, port):
            await gm.send(ADD_BOTH)
            held, feed = gm.receipt, gm.feed()
        async with node(backup) as other, Client(other.url, other.admin_token) as admin:
            for number in range(written_since):
                await admin.session(gm.id).send(note(number))
        async with node(backup, port):
            notices = await read_until(feed, lambda read: isinstance(read[-1].news, LostTail))
            assert notices[-1].news.held == held
            assert (gm.lost, gm.view.combatants) == ([held], ())
            assert (await gm.send(note("on"))).seq == gm.seq


async def test_the_terminal_s_bot_looks_again_after_a_lost_tail(tmp_path):
    sizes = asyncio.Queue()
    async with AsyncExitStack() as clients:
        gm, kept, backup, port = await backed_up_table(tmp_path, clients)
        async with node(kept, port):
            await gm.send(ADD_BOTH)
            bot = asyncio.create_task(
                _play_as_bot(gm, lambda view, _: sizes.put_nowait(len(view.combatants)))
            )
            clients.callback(bot.cancel)
            assert await sizes.get() == 2
        async with node(backup, port), asyncio.timeout(60):
            assert await sizes.get() == 0


async def write_notes(table, count, midway):
    """Call `midway` while some of them are on their way."""

    async def write(first):
        for number in range(first, count, 4):
            await table.send(note(number))

    async with asyncio.TaskGroup() as writers:
        for first in range(4):
            writers.create_task(write(first))
        await table.reach(table.seq + count // 3)
        await midway()


async def check_whole(gm, watcher, feed, count):
    await watcher.reach(gm.seq)
    logged = await logged_notes(gm)
    assert sorted(map(int, logged)) == list(range(count))
    notices = feed.take_all()
    assert any(isinstance(notice.news, Offline) for notice in notices)
    assert notes_in(notices) == logged
    assert (watcher.receipt, watcher.view) == (gm.receipt, (await watcher.seek()).view)


@pytest.mark.redis
async def test_play_goes_on_across_kill_9_with_its_open_prompt(tmp_path):
    with ServerProcess(tmp_path) as server:
        async with gm_table(server) as gm, Client(server.url, await gm.invite("ann")) as client:
            ann = await client.join()
            await gm.send(ADD_BOTH)
            await gm.send({"type": "allow_physical_dice", "seat": "ann"})
            await gm.send({"type": "call_test", "members": ["hero"], "stat": "I"})
            await ann.until(lambda: ann.awaited)
            prompt, feed = ann.awaited, ann.feed()

            async def restart():
                server.kill()
                await asyncio.to_thread(server.start)

            await write_notes(gm, 60, restart)
            await check_whole(gm, ann, feed, 60)
            assert ann.awaited == prompt
            (rolled,) = [line for line in (await ann.take(prompt[0], faces=[7])).narration if line.dice]
            assert (rolled.dice[0].face, rolled.dice[0].source) == (7, "entered")


@pytest.mark.redis
async def test_clients_move_to_another_node_when_theirs_is_killed(tmp_path):
    with Standalone(tmp_path) as redis, ServerProcess(tmp_path / "a", redis.url) as doomed:
        async with running(Settings(port=0, store=redis.url, secrets=(SECRET,))) as spare:
            urls = [f"ws://{HOST}:{free_port()}", doomed.url, spare.url]
            async with gm_table(spare, urls) as gm, Client(urls, await gm.invite("ann")) as client:
                ann = await client.join()
                feed = ann.feed()

                async def kill():
                    doomed.kill()

                await write_notes(gm, 60, kill)
                await check_whole(gm, ann, feed, 60)

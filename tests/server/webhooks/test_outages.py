"""Receivers that die, and nodes that do: nothing is lost, and no table waits."""

import asyncio
import ssl
from contextlib import ExitStack
from time import monotonic

import pytest
from aiohttp import web

from estoc_client import Client
from estoc_server.archive.store import open_with_archive
from estoc_server.stores.interface import SessionKey
from estoc_server.webhooks.dispatcher import Dispatcher
from tests.server.peers import metric
from tests.support.certificates import write_certificates
from tests.support.receiver import LOOPBACK, Receiver
from tests.support.redis import Cluster, Replicated
from tests.support.server import ServerProcess
from tests.support.waiting import PATIENCE_SECONDS, eventually

NOTE = {"type": "note", "text": "a note"}


async def status_once(admin, state, **fields):
    async with asyncio.timeout(PATIENCE_SECONDS):
        while True:
            [found] = [webhook.status for webhook in await admin.webhooks()]
            if found.state == state and all(getattr(found, name) == fields[name] for name in fields):
                return found
            await asyncio.sleep(0.02)


async def with_notes(admin, count, **fields):
    """A session of `count + 2` commits: its opening, the GM's seat, and the notes."""
    session = admin.session((await admin.create("d10", **fields)).session)
    for _ in range(count):
        await session.send(NOTE)
    return session


@pytest.fixture(params=["sqlite", "cluster", "sentinel"])
def store(request, tmp_path):
    with ExitStack() as stack:
        if request.param == "sqlite":
            yield f"sqlite://{tmp_path}/fights.db"
        elif request.param == "cluster":
            yield stack.enter_context(Cluster(tmp_path / "redis")).url
        else:
            yield stack.enter_context(Replicated(tmp_path / "redis", down_after_ms=60_000)).url


@pytest.mark.redis
async def test_a_dead_receiver_shows_and_then_catches_up_on_two_nodes_archives_and_deletions(
    node, connect, receiver, store, tmp_path
):
    servers = [await node(store=store) for _ in range(2)]
    one, other = [await connect(server) for server in servers]
    await one.add_webhook(receiver.url, secret=receiver.secret)
    reused = await with_notes(other, 1, external_id="again")
    await receiver.reaches(reused.id, 3)

    receiver.answer = lambda _: 500
    await reused.send(NOTE)
    long, archived, brief = await with_notes(one, 60), await with_notes(other, 2), await with_notes(one, 1)
    await other.session(long.id).send(NOTE)
    failing = await status_once(other, "failing", sessions_behind=4)
    assert failing.error == "it answered 500" and failing.failing_since >= failing.delivered_at
    for name, wanted in (("estoc_webhooks_failing", 1), ("estoc_webhook_backlog", 4)):
        assert sum([await metric(server, name) for server in servers]) == wanted
    await brief.delete()
    await reused.delete()
    await other.create("warhammer", external_id="again")
    async with open_with_archive(store, None, str(tmp_path / "blobs")) as opened:
        assert await opened.archive(SessionKey("default", archived.id))

    receiver.answer = lambda _: 200
    assert (await status_once(one, "active", sessions_behind=0)).error is None
    assert receiver.seqs(long.id) == list(range(1, 64))
    assert receiver.seqs(archived.id) == [1, 2, 3, 4]
    missed = {data["session"]: data["missed"] for data in receiver.of("session.deleted")}
    assert missed == {brief.id: 3, reused.id: 1}
    last = [told["type"] for told in receiver.taken.values() if told["data"]["session"] == reused.id][-3:]
    assert last == ["session.deleted", "session.created", "commit.appended"]
    assert [info.archived for info in await one.sessions(archived.id)] == [True]


async def test_a_receiver_that_hangs_holds_up_no_table_and_no_other_webhook(admin, receiver):
    async with Receiver() as hanging:
        hanging.answer = lambda _: None
        for each in (hanging, receiver):
            await admin.add_webhook(each.url, secret=each.secret)
        session = await with_notes(admin, 10)
        await receiver.reaches(session.id, 12)
        await eventually(lambda: hanging.attempts)
        assert [delivery["type"] for delivery in hanging.attempts] == ["session.created"]


async def test_a_commit_whose_node_died_before_any_word_of_it_is_delivered(
    node, connect, receiver, monkeypatch
):
    admin = await connect(await node())
    await admin.add_webhook(receiver.url, secret=receiver.secret)
    session = await with_notes(admin, 1)
    await receiver.reaches(session.id, 3)
    monkeypatch.setattr(Dispatcher, "notice", lambda *_: None)
    mute = await connect(await node())
    await mute.session(session.id).send(NOTE)
    await receiver.reaches(session.id, 4)


async def test_another_node_goes_on_from_the_cursor_of_one_that_was_killed(node, connect, receiver, tmp_path):
    url = f"sqlite://{tmp_path}/fights.db"
    process = ServerProcess(tmp_path / "killed", url, webhook_network=LOOPBACK, webhook_seconds=0.05)
    with ExitStack() as stack:
        stack.push(process)
        await asyncio.to_thread(process.start)
        async with Client(process.url, process.admin_token) as admin:
            await admin.add_webhook(receiver.url, secret=receiver.secret, kinds=["commit.appended"])
            session = await with_notes(admin, 3)
            await receiver.reaches(session.id, 5)
            await status_once(admin, "active", sessions_behind=0)
            receiver.answer = lambda _: None
            await session.send(NOTE)
            await session.send(NOTE)
            await eventually(lambda: len(receiver.attempts) == 6)
        process.kill()
    receiver.answer = lambda _: 200
    await node(store=url)
    await receiver.reaches(session.id, 7)
    seqs = [delivery["data"]["seq"] for delivery in receiver.attempts]
    assert (
        seqs[:6] == [1, 2, 3, 4, 5, 6] and seqs[-2:] == [6, 7] and receiver.seqs(session.id) == [*range(1, 8)]
    )


async def test_a_redirect_is_not_followed_and_a_410_disables_until_a_retry(admin, receiver):
    async with Receiver() as elsewhere:
        receiver.answer = lambda _: web.Response(status=307, headers={"location": elsewhere.url})
        hook = await admin.add_webhook(receiver.url, secret=receiver.secret)
        session = await with_notes(admin, 0)
        assert "redirects are not followed" in (await status_once(admin, "failing")).error
        assert not elsewhere.attempts and not elsewhere.forgeries
    receiver.answer = lambda _: 410
    await status_once(admin, "disabled")
    receiver.answer = lambda _: 200
    await session.send(NOTE)
    await status_once(admin, "disabled")
    assert not receiver.taken
    await admin.retry_webhook(hook.webhook.id)
    await receiver.reaches(session.id, 3)


async def test_a_receiver_that_asks_for_a_pause_gets_it_and_then_every_message(admin, receiver):
    arrivals = []

    def busy_once(_):
        arrivals.append(monotonic())
        return web.Response(status=429, headers={"retry-after": "1"}) if len(arrivals) == 1 else 204

    receiver.answer = busy_once
    await admin.add_webhook(receiver.url, secret=receiver.secret)
    session = await with_notes(admin, 1)
    await receiver.reaches(session.id, 3)
    assert arrivals[1] - arrivals[0] >= 1  # Its own pause would be 0.05 s.
    assert receiver.seqs(session.id) == [1, 2, 3]


@pytest.fixture
async def tls_receiver(tmp_path):
    """Its `authority` is the file of the certificate that vouches for it."""
    authority, certificate, key = write_certificates(tmp_path)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate, key)
    async with Receiver(context) as receiver:
        receiver.authority = authority
        yield receiver


async def test_a_certificate_of_an_unknown_authority_is_refused(admin, tls_receiver):
    await admin.add_webhook(tls_receiver.url, secret=tls_receiver.secret)
    await admin.create("d10")
    assert "certificate" in (await status_once(admin, "failing")).error
    assert not tls_receiver.attempts


async def test_a_delivery_goes_over_https_once_the_authority_is_trusted(tls_receiver, tmp_path):
    trust = {"SSL_CERT_FILE": str(tls_receiver.authority)}
    store = f"sqlite://{tmp_path}/fights.db"
    with ServerProcess(tmp_path, store, env=trust, webhook_network=LOOPBACK, webhook_seconds=0.05) as server:
        async with Client(server.url, server.admin_token) as admin:
            await admin.add_webhook(tls_receiver.url, secret=tls_receiver.secret)
            session = await with_notes(admin, 1)
            await tls_receiver.reaches(session.id, 3)
    assert tls_receiver.seqs(session.id) == [1, 2, 3] and not tls_receiver.forgeries

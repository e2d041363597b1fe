"""A backend follows all of its tables on one connection."""

from contextlib import aclosing

import pytest

from estoc_client import Client, Ended, LostTail, follow_all
from estoc_client.following import JOINS_MAX
from tests.clients.python.tables import ORC, node, note, notes_in, read_until
from tests.support.ports import free_port


async def session_with(client, *texts):
    session = client.session((await client.create("warhammer")).session)
    for text in texts:
        await session.send(note(text))
    return session


async def read_notes(notices, count):
    return await read_until(notices, lambda read: len(notes_in(read)) == count)


async def test_old_and_new_sessions_are_read_and_receipts_carry_on_after_downtime(estoc):
    async with Client(estoc.url, estoc.admin_token) as writer:
        old = await session_with(writer, "a1")
        async with Client(estoc.url, estoc.admin_token) as client, aclosing(follow_all(client)) as notices:
            read = await read_notes(notices, 1)
            new = await session_with(writer, "b1")
            read += await read_notes(notices, 1)
        assert notes_in(read) == ["a1", "b1"]
        receipts = {notice.session: notice.receipt for notice in read}

        await old.send(note("a2"))
        await old.send({"type": "close"})
        await new.send(note("b2"))
        await session_with(writer, "c1", "c2")
        async with Client(estoc.url, estoc.admin_token) as client:
            async with aclosing(follow_all(client, receipts)) as notices:
                read = await read_notes(notices, 4)
            assert sorted(notes_in(read), key=lambda text: text[0]) == ["a2", "b2", "c1", "c2"]


async def test_a_session_made_while_the_connection_was_down_is_not_missed(tmp_path):
    port = free_port()
    async with node(tmp_path, port) as server:
        client = Client(server.url, server.admin_token)
        await client.connect()
        await session_with(client, "before")
        notices = follow_all(client)
        read = await read_notes(notices, 1)
    async with node(tmp_path) as other, Client(other.url, other.admin_token) as writer:
        await session_with(writer, "meanwhile")
    async with node(tmp_path, port):
        read += await read_notes(notices, 1)
        await client.close()
        assert notes_in(read + [notice async for notice in notices]) == ["before", "meanwhile"]


@pytest.mark.parametrize("closed", [False, True])
async def test_a_session_that_is_made_again_under_its_external_id_is_read_from_its_start(estoc, closed):
    async with Client(estoc.url, estoc.admin_token) as client, aclosing(follow_all(client)) as notices:
        session = client.session((await client.create("d10", external_id="ford")).session)
        await session.send(note("old"))
        await read_notes(notices, 1)
        if closed:
            closing = await session.send({"type": "close"})
            while (await anext(notices)).receipt.seq < closing.seq:
                pass
        await session.delete()
        await client.create("d10", external_id="ford")
        await session.send(note("new"))
        read = await read_notes(notices, 1)
    assert notes_in(read) == ["new"]
    assert not any(isinstance(notice.news, LostTail) for notice in read)


async def test_without_secrets_it_sees_what_a_spectator_does_and_lets_go_of_a_closed_session(estoc):
    async with Client(estoc.url, estoc.admin_token) as writer, Client(estoc.url, estoc.admin_token) as client:
        session = await session_with(writer)
        await session.send({"type": "add", "entries": [ORC | {"name": "Lurker", "visibility": "hidden"}]})
        await session.send(note("seen"))
        await session.send({"type": "close", "disclose": False})
        async with aclosing(follow_all(client, secrets=False)) as notices:
            read = await read_until(notices, lambda read: read[-1].news == Ended())
        assert notes_in(read) == ["seen"]
        assert "Lurker" not in repr(read)


async def test_more_sessions_than_are_joined_at_once_are_read_past_one_that_is_refused(estoc, caplog):
    async with Client(estoc.url, estoc.admin_token) as client:
        broken = await session_with(client, "unread")
        async with Client(estoc.url, await broken.invite("other", "gm")) as other:
            await (await other.join()).send({"type": "remove_seat", "seat": "gm"})
        for number in range(JOINS_MAX + 4):
            await session_with(client, number)
        async with aclosing(follow_all(client)) as notices:
            read = await read_notes(notices, JOINS_MAX + 4)
    assert sorted(map(int, notes_in(read))) == list(range(JOINS_MAX + 4))
    assert f"session {broken.id} cannot be followed" in caplog.text

"""A damaged record is logged, and holds up no session, webhook or tenant."""

from unittest.mock import AsyncMock

import pytest
from structlog.testing import capture_logs

from estoc_server.archive.store import open_with_archive
from estoc_server.stores.records import NO_TENANT, Record
from estoc_server.webhooks.dispatcher import Dispatcher
from estoc_server.webhooks.storage import _report_damage
from tests.support.receiver import Receiver
from tests.support.waiting import eventually

NOTE = {"type": "note", "text": "a note"}


@pytest.fixture
async def records(server, tmp_path):
    _report_damage.cache_clear()
    async with open_with_archive(f"sqlite://{tmp_path}/fights.db") as store:
        yield store.records


def damage_in(said):
    return [line for line in said if line["event"] == "a webhook's record is damaged"]


async def test_a_damaged_registration_costs_only_its_own_webhook(admin, receiver, records):
    async with Receiver() as lost:
        hooks = [await admin.add_webhook(each.url, secret=each.secret) for each in (lost, receiver)]
        [stored] = await records.get(NO_TENANT, "webhooks", "default")
        edits = {"default": stored.replace(b'"url":', b'"url"\xff', 1), "other": b"Z]", "/version": b"new"}
        with capture_logs() as said:
            await records.edit(NO_TENANT, [Record("webhooks", *edit) for edit in edits.items()])
            assert [hook.id for hook in await admin.webhooks()] == [hooks[1].webhook.id]
            await admin.add_webhook(lost.url, secret=lost.secret)
        assert {line["record"] for line in damage_in(said)} == {"default", "other"}
        assert lost.secret not in repr(said)
        session = admin.session((await admin.create("d10")).session)
        await session.delete()
        await eventually(lambda: receiver.of("session.deleted") and lost.of("session.deleted"))


@pytest.mark.parametrize("what", ["report", "cursor", "deletion"])
async def test_deliveries_go_on_past_a_damaged_record(admin, receiver, records, monkeypatch, what):
    session = admin.session((await admin.create("d10")).session)
    with capture_logs() as said:
        with monkeypatch.context() as patch:
            patch.setattr(Dispatcher, "refresh", AsyncMock())  # No worker delivers until the damage is done.
            hook = (await admin.add_webhook(receiver.url, secret=receiver.secret, from_start=True)).webhook
            own = f"webhook:{hook.id}"
            table, name = {
                "report": (own, "report"),
                "cursor": (f"{own}:cursors", session.id),
                "deletion": (f"{own}:cursors", f"{session.id}/deleted"),
            }[what]
            await records.edit("default", [Record(table, name, b"Z]")])
        await session.send(NOTE)
        await receiver.reaches(session.id, 3)
        await session.delete()
        await eventually(lambda: receiver.of("session.deleted"))
    assert receiver.seqs(session.id) == [1, 2, 3]
    assert [line["record"] for line in damage_in(said)] == [name]


async def test_a_bug_does_not_end_the_dispatcher(node, monkeypatch):
    rounds = []

    async def refresh(_):
        rounds.append(None)
        raise RuntimeError("a bug")

    monkeypatch.setattr(Dispatcher, "refresh", refresh)
    await node()
    await eventually(lambda: len(rounds) > 1)

"""A session that comes back under its id is news, even to a receiver that drops repeats."""

import pytest

from estoc_server.archive.store import open_with_archive
from estoc_server.backups.files import Backup, restore, saved_sessions
from estoc_server.backups.importing import ImportedLog
from tests.support.waiting import eventually

CREATED, DELETED = "session.created", "session.deleted"


@pytest.fixture
async def store(server, tmp_path):
    async with open_with_archive(f"sqlite://{tmp_path}/fights.db", None, str(tmp_path / "blobs")) as store:
        yield store


async def backup_of(store):
    return b"".join([chunk async for chunk in Backup(store).chunks()]).splitlines(keepends=True)


def kinds(receiver):
    return [delivery["type"] for delivery in receiver.taken.values()]


@pytest.mark.parametrize("how", ["restored", "imported"])
async def test_each_return_and_each_deletion_has_its_own_id(admin, receiver, store, how):
    await admin.add_webhook(receiver.url, secret=receiver.secret, kinds=[CREATED, DELETED])
    session = admin.session((await admin.create("d10")).session)
    saved = next(saved_sessions(await backup_of(store)))
    for lives in (1, 2, 3):
        await eventually(lambda lives=lives: len(receiver.taken) == 2 * lives - 1)
        assert not await ImportedLog(saved.lines).enter(store, "default", read_only=True)
        await session.delete()
        await eventually(lambda lives=lives: len(receiver.taken) == 2 * lives)
        assert kinds(receiver) == [CREATED, DELETED] * lives
        if how == "restored":
            assert await restore(store, saved)
        else:
            assert await ImportedLog(saved.lines).enter(store, "default", read_only=True)


async def test_a_deletion_that_was_not_yet_told_comes_before_the_restore_and_ids_last(admin, receiver, store):
    hook = (await admin.add_webhook(receiver.url, secret=receiver.secret)).webhook
    session = admin.session((await admin.create("d10")).session)
    await receiver.reaches(session.id, 1)
    saved = next(saved_sessions(await backup_of(store)))
    receiver.answer = lambda _: 500
    await session.delete()
    assert await restore(store, saved)

    # The turn hangs before its cursor is stored, so the next courier repeats it.
    receiver.answer = lambda told: None if told["data"].get("seq") == 2 else 204
    await eventually(lambda: receiver.attempts[-1]["data"].get("seq") == 2)
    receiver.answer = lambda _: 204
    await admin.retry_webhook(hook.id)
    await receiver.reaches(session.id, 2)
    assert [kind for kind in kinds(receiver) if kind != "commit.appended"] == [CREATED, DELETED, CREATED]
    assert receiver.seqs(session.id) == [1, 1, 2]

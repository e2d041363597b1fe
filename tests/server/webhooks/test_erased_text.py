"""Lines that were read for a webhook are not posted once their text is gone."""

import asyncio

import pytest

from estoc_server.archive.store import ArchivingStore
from tests.support.waiting import eventually


@pytest.mark.parametrize("how", ["erased", "deleted and made again"])
async def test_text_that_goes_while_the_log_is_read_is_not_posted(admin, receiver, monkeypatch, how):
    session = admin.session((await admin.create("d10", format=2, external_id="room")).session)
    await session.send({"type": "note", "text": "Hello"}, seat="ann")
    await admin.add_webhook(receiver.url, secret=receiver.secret, kinds=["commit.appended"])
    read, waiting, gone = ArchivingStore.read, asyncio.Event(), asyncio.Event()

    async def slow_once(self, *arguments):
        lines = await read(self, *arguments)
        is_courier = asyncio.current_task().get_coro().__name__ == "_take_turn"
        if is_courier and b"Zorglub" in b"".join(lines) and not waiting.is_set():
            waiting.set()
            await gone.wait()
        return lines

    monkeypatch.setattr(ArchivingStore, "read", slow_once)
    monkeypatch.setattr("estoc_server.webhooks.deletions.LAST_COMMITS_SECONDS", 0)
    await session.send({"type": "note", "text": "Zorglub"}, seat="ann")
    await eventually(waiting.is_set)
    if how == "erased":
        await admin.erase("ann")
    else:
        await session.delete()
        await admin.create("d10", format=2, external_id="room")
    await session.send({"type": "note", "text": "Afterwards"})
    gone.set()
    await eventually(lambda: "Afterwards" in receiver.everything)
    assert "Zorglub" not in receiver.everything

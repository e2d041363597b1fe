"""What a backup makes of sessions that change under it, or that lack a seed or their images."""

import sqlite3
from contextlib import closing

import pytest

from estoc_client import Client
from estoc_server.archive.store import open_with_archive
from estoc_server.backups.files import Backup, check_whole, saved_sessions
from estoc_server.history import catalog
from estoc_server.history.audit.stored import audit_store
from estoc_server.images.storage import Images
from estoc_server.stores.interface import SessionKey
from estoc_server.usage.ledger import Ledger
from tests.server.archive.test_images import picture

NOTE = {"type": "note", "text": "a note"}


@pytest.fixture
async def admin(serve, tmp_path):
    server = await serve(blobs=str(tmp_path / "blobs"))
    async with Client(server.url, server.admin_token) as admin:
        yield admin


@pytest.fixture
async def store(admin, tmp_path):
    async with open_with_archive(f"sqlite://{tmp_path}/fights.db", None, str(tmp_path / "blobs")) as store:
        yield store


async def new(admin, **fields):
    return admin.session((await admin.create("d10", **fields)).session)


async def saved_by(backup):
    lines = b"".join([chunk async for chunk in backup.chunks()]).splitlines(keepends=True)
    check_whole(lines)
    return list(saved_sessions(lines))


@pytest.mark.parametrize("page", [1, 200])
@pytest.mark.parametrize("before", ["header", "seed"])
async def test_a_session_that_is_made_again_meanwhile_is_saved_once_as_it_now_is(
    admin, store, monkeypatch, before, page
):
    remade, other = await new(admin, external_id="room"), await new(admin)
    await remade.send(NOTE)
    ask = getattr(store, before)

    async def remake_first(*arguments):
        monkeypatch.setattr(store, before, ask)
        await remade.delete()
        await new(admin, external_id="room")
        return await ask(*arguments)

    monkeypatch.setattr(store, before, remake_first)
    monkeypatch.setattr(catalog, "PAGE_SESSIONS", page)
    saved = await saved_by(backup := Backup(store))
    assert [each.kept.session for each in saved] == [remade.id, other.id]
    assert saved[0].lines == (await remade.export()).splitlines() and saved[0].seeds
    assert (backup.sessions, backup.damaged) == (2, [])


async def test_a_missing_seed_is_damage_unless_it_was_disclosed(admin, store, tmp_path):
    disclosed, sealed = await new(admin), await new(admin)
    first_seeds = [saved.seeds[0] for saved in await saved_by(Backup(store))]
    await disclosed.send({"type": "disclose"})
    with closing(sqlite3.connect(tmp_path / "fights.db")) as database, database:
        database.executemany("DELETE FROM seeds WHERE hash = ? AND secret = ?", first_seeds)
    saved = await saved_by(backup := Backup(store))
    assert [damage.session.id for damage in backup.damaged] == [sealed.id]
    assert [(each.kept.damaged, each.kept.read_only) for each in saved] == [(False, False), (True, True)]
    verdicts = {key.id: report.verdict async for key, report in audit_store(store)}
    assert verdicts == {disclosed.id: "sound", sealed.id: "unreadable"}


async def test_images_that_are_lost_are_named_and_removed_ones_are_not(admin, store, tmp_path):
    kept, removed = await new(admin), await new(admin)
    await kept.upload_image(picture())
    image, key = (await removed.upload_image(picture())).image, SessionKey("default", removed.id)
    async with Ledger(store).changing_images(key):
        await Images(store.blobs, key).delete(image)
    await saved_by(sound := Backup(store))
    (tmp_path / "blobs" / "default").rename(tmp_path / "lost")
    await saved_by(lacking := Backup(store))
    assert not sound.bad_images
    assert [kept.id in str(refusal) for refusal in lacking.bad_images] == [True]

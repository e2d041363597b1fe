"""An archiver, a return, an erasure and a deletion that come between each other's steps."""

import pytest

from estoc_protocol.errors import Refusal
from estoc_server.archive import moves
from estoc_server.archive.store import open_with_archive
from estoc_server.images.storage import Images
from estoc_server.stores.blobs import prefix_of
from tests.server.archive.test_archive import archived, blobs_of, key_of
from tests.server.peers import Party


async def test_the_loser_of_two_archivers_leaves_the_copy_that_a_failover_would_need(
    duel, store, another, monkeypatch
):
    key, check, copy = key_of(duel), moves._check_copy, []

    async def lose_the_race(*arguments):
        await check(*arguments)
        monkeypatch.setattr(moves, "_check_copy", check)
        async with another() as winner:
            assert await winner.archive(key)
        copy.extend(await blobs_of(store, duel))
        await duel.gm.note()

    monkeypatch.setattr(moves, "_check_copy", lose_the_race)
    assert not await store.archive(key) and not await archived(store, duel)
    assert await blobs_of(store, duel) == copy != []


async def test_an_erasure_keeps_the_copy_until_the_replicas_have_the_session_back(duel, store, monkeypatch):
    key = key_of(duel)
    await store.archive(key)
    copy = await blobs_of(store, duel)
    await duel.gm.note()

    async def no_replica_answers(*_):
        raise Refusal("unavailable", "no replica")

    monkeypatch.setattr(store._store, "confirm", no_replica_answers)
    with pytest.raises(Refusal, match="no replica"):
        await store.rewrite(key, {}, b"", await store.describe(key))
    assert await blobs_of(store, duel) == copy


async def test_a_deletion_that_left_its_blobs_removes_them_when_it_is_sent_again(duel, store):
    await store.archive(key_of(duel))
    await store._store.delete(key_of(duel))
    assert (await duel.admin.ask("delete"))["code"] == "not_found"
    assert await blobs_of(store, duel) == []


async def test_a_copy_made_during_a_deletion_goes_too(duel, store, another, monkeypatch):
    delete = store._store.delete

    async def archived_just_before(key):
        async with another() as other:
            assert await other.archive(key)
        return await delete(key)

    monkeypatch.setattr(store._store, "delete", archived_just_before)
    assert await store.delete(key_of(duel))
    assert await blobs_of(store, duel) == []


async def test_a_draft_that_a_killed_writer_left_in_a_folder_goes_with_the_next_copy_or_the_session(
    serve, tmp_path
):
    def files():
        return sorted(path.name.rpartition(".")[2] for path in blobs.glob("*/**/*") if path.is_file())

    blobs = tmp_path / "blobs"
    async with (
        Party(await serve(blobs=str(blobs))) as party,
        open_with_archive(f"sqlite://{tmp_path}/fights.db", None, str(blobs)) as store,
    ):
        gm, key = await party.join("gm"), key_of(party)
        for name in ("archive/0-1-abc.jsonl.xz#1", f"images/{'a' * 64}#1"):
            (draft := blobs / prefix_of(key) / name).parent.mkdir(parents=True)
            draft.write_text("half")
        await gm.note()
        assert await Images(store.blobs, key).sizes() == {}
        assert await store.archive(key)
        assert "xz#1" not in files() and "xz" in files()
        assert await store.delete(key) and files() == []


async def test_an_archiver_whose_draft_is_removed_by_the_winner_has_only_lost_a_race(
    duel, store, another, monkeypatch
):
    async def lose_the_draft(*_):
        async with another() as winner:
            assert await winner.archive(key_of(duel))
        raise Refusal("unavailable", "its draft is gone")

    monkeypatch.setattr(store.blobs, "put", lose_the_draft)
    assert not await store.archive(key_of(duel)) and await archived(store, duel)

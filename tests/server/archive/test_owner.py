"""A store uses no blob store but its own: not an unmounted one, a mistyped one, nor another store's."""

import asyncio
import shutil

import pytest
from structlog.testing import capture_logs

from estoc_client import Client
from estoc_protocol.errors import Refusal
from estoc_server.archive.store import open_with_archive
from estoc_server.backups.files import Backup
from estoc_server.stores.blobs import Blobs
from estoc_server.stores.interface import SessionKey
from estoc_server.stores.redis import client
from tests.server.archive.test_images import picture
from tests.server.peers import Party
from tests.support.redis import Replicated
from tests.support.waiting import eventually, once_granted


@pytest.fixture
def opened(tmp_path):
    def opening(blobs="blobs", store="fights.db"):
        return open_with_archive(f"sqlite://{tmp_path / store}", None, str(tmp_path / blobs))

    return opening


@pytest.fixture
async def server(serve, tmp_path):
    return await serve(blobs=str(tmp_path / "blobs"))


@pytest.fixture
async def session(server, opened):
    """Back from the archive, where a copy still has what Ann said."""
    async with Client(server.url, server.admin_token) as admin:
        session = admin.session((await admin.create("d10", format=2)).session)
        async with Client(server.url, await session.invite("ann")) as ann:
            await (await ann.join()).send({"type": "say", "text": "Zorglub"})
        await session.send({"type": "note", "text": "the last word"})
        async with opened() as store:
            assert await store.archive(SessionKey("default", session.id))
        await session.send({"type": "note", "text": "back"})
        yield session


async def refusal_of(call):
    with pytest.raises(Refusal) as raised:
        await call
    assert raised.value.code == "unavailable"
    return str(raised.value)


async def test_with_its_folder_unmounted_a_table_plays_on_and_nothing_is_left_or_put_astray(
    server, session, opened, tmp_path
):
    (tmp_path / "blobs").rename(tmp_path / "unmounted")
    (tmp_path / "blobs").mkdir()
    await session.send({"type": "note", "text": "still playing"})
    async with opened() as store, Party(server) as party:

        async def back_up():
            return [chunk async for chunk in Backup(store).chunks()]

        archiving, adding = store.archive(SessionKey("default", session.id)), session.upload_image(picture())
        for call in (archiving, adding, back_up()):
            assert "lacks its file owner.txt" in await refusal_of(call)
        for kind, fields in (("erase", {"seat": "ann"}), ("delete", {})):
            assert (await party.admin.ask(kind, session=session.id, **fields))["code"] == "unavailable"
        assert not list((tmp_path / "blobs").iterdir()) and b"Zorglub" in await session.export()

        (tmp_path / "unmounted").replace(tmp_path / "blobs")
        await party.admin.get("erase", session=session.id, seat="ann")
    assert b"Zorglub" not in await session.export()
    assert not list((tmp_path / "blobs").rglob("*.xz"))


async def test_what_an_unmounted_folder_lacks_is_not_taken_for_lost(server, session, opened, tmp_path):
    image = (await session.upload_image(picture())).image
    mapped = await session.send({"type": "set_map", "image": image, "width": 100, "height": 100})
    (tmp_path / "blobs").rename(tmp_path / "unmounted")
    assert "lacks its file owner.txt" in await refusal_of(session.image(image))
    async with Party(server) as party:
        assert (await party.admin.ask("fork", session=session.id, seq=mapped.seq))["code"] == "unavailable"

    (tmp_path / "unmounted").rename(tmp_path / "blobs")
    async with opened() as store, opened("mistyped") as mistyped:
        assert await store.archive(key := SessionKey("default", session.id))
        with capture_logs() as logs:
            assert "mistyped" not in await refusal_of(mistyped.read(key))
    assert [(line["blobs"], "owner.txt" in line["cause"]) for line in logs] == [
        (str(tmp_path / "mistyped"), True)
    ]


async def test_a_store_with_no_blob_store_is_not_held_up_by_the_one_in_its_data_folder(
    serve, opened, tmp_path
):
    server = await serve(data=str(tmp_path))
    async with Party(server) as party, opened(store="other.db") as theirs:
        key = SessionKey("default", party.session)
        await theirs.blobs.put(name := f"default/{key.id}/images/{'0' * 64}", b"theirs")
        async with open_with_archive(f"sqlite://{tmp_path}/fights.db", tmp_path) as ours:
            assert [chunk async for chunk in Backup(ours).chunks()]
            assert "belongs to another store" in await refusal_of(ours.blobs.put("a/b/c", b"ours"))
            await ours.blobs.delete([name])
        session = (await party.admin.get("create", ruleset="d10", format=2, title="Zorglub"))["session"]
        await party.admin.get("erase", session=session, seat="server")
        await party.admin.get("delete")
        assert await theirs.blobs.get(name) == b"theirs"


async def test_a_blob_store_is_moved_by_a_copy_and_replaced_with_an_empty_owner_file(
    session, opened, tmp_path
):
    shutil.copytree(tmp_path / "blobs", tmp_path / "moved")
    async with opened("moved") as store:
        await store.blobs.put("a/b/c", b"moved")

    (tmp_path / "new").mkdir()
    (tmp_path / "new" / "owner.txt").write_text("\r\n")
    async with opened("new") as store:
        assert await store.archive(SessionKey("default", session.id))
    assert (tmp_path / "new" / "owner.txt").read_text() == (tmp_path / "blobs" / "owner.txt").read_text()


async def test_another_store_is_kept_out_until_the_owner_file_is_emptied(session, opened, tmp_path):
    async with opened() as ours, opened(store="other.db") as theirs:
        files = await ours.blobs.sizes("default")
        for call in (theirs.delete(SessionKey("default", session.id)), theirs.blobs.put("a/b/c", b"theirs")):
            assert "belongs to another store" in await refusal_of(call)
        assert files and await ours.blobs.sizes("default") == files

        (tmp_path / "blobs" / "owner.txt").write_text("")
        await theirs.blobs.put("a/b/c", b"theirs")
        assert "belongs to another store" in await refusal_of(ours.blobs.delete(files))


async def test_nodes_with_no_blobs_option_each_keep_their_own_folder(tmp_path):
    for node in ("one", "two"):
        async with open_with_archive(f"sqlite://{tmp_path}/fights.db", tmp_path / node) as store:
            await store.blobs.put("a/b/c", node.encode())
    assert [(tmp_path / node / "blobs/a/b/c").read_text() for node in ("one", "two")] == ["one", "two"]


async def test_nodes_that_write_first_together_agree(opened):
    async with opened() as one, opened() as other:
        await asyncio.gather(*(store.blobs.put(f"a/b/{n}", b"x") for n, store in enumerate([one, other] * 4)))
        assert len(await one.blobs.sizes("a")) == 8


@pytest.mark.parametrize("written", [False, True])
async def test_a_claim_that_was_cut_short_is_made_again(opened, monkeypatch, written):
    async def die(self, name, content, put=Blobs.put):
        if written:
            await put(self, name, content)
        raise Refusal("unavailable", "killed")

    async with opened() as store:
        with monkeypatch.context() as patch:
            patch.setattr(Blobs, "put", die)
            await refusal_of(store.blobs.put("a/b/c", b"first"))
        await store.blobs.put("a/b/c", b"second")
    async with opened("mistyped") as store:
        assert "owner.txt" in await refusal_of(store.blobs.put("a/b/c", b"astray"))


@pytest.mark.redis
async def test_an_id_that_a_failover_could_lose_is_not_written_in_the_blob_store(tmp_path, monkeypatch):
    with Replicated(tmp_path, down_after_ms=60_000) as redis:
        async with open_with_archive(redis.url, None, str(tmp_path / "blobs"), wait_replicas=1) as store:
            redis.cut_replication()
            monkeypatch.setattr(client, "REPLICA_WAIT_MS", 100)
            for _ in range(2):  # The second time, the primary has the id.
                with pytest.raises(Refusal, match="replicas"):
                    await store.blobs.put("a/b/c", b"x")
            assert not (tmp_path / "blobs").exists()
            redis.mend_replication()
            await once_granted(lambda: store.blobs.put("a/b/c", b"x"))
            assert await store.blobs.check_owner()


@pytest.mark.redis
async def test_a_failover_just_after_the_first_blob_leaves_the_blob_store_in_use(serve, tmp_path):
    def opening():
        return open_with_archive(redis.url, None, str(tmp_path / "blobs"))

    with Replicated(tmp_path, down_after_ms=60_000) as redis:
        await serve(store=redis.url, blobs=str(tmp_path / "blobs"))
        await eventually(lambda: redis.replicas[0].call("HEXISTS", "estoc:{/}:blobs", "owner"))
        redis.cut_replication()
        async with opening() as store:
            await store.blobs.put("a/b/c", b"x")
        old = redis.primary
        await asyncio.to_thread(redis.fail_over)
        old.kill()

        async def sizes():
            async with opening() as store:
                return await store.blobs.sizes("a")

        assert await once_granted(sizes) == {"a/b/c": 1}


async def test_a_node_warns_of_the_wrong_blob_store_as_it_starts(serve, opened, tmp_path):
    async with opened() as store:
        await store.blobs.put("a/b/c", b"x")
    with capture_logs() as said:
        await serve(blobs=str(tmp_path / "mistyped"))
        await eventually(lambda: any(line["event"] == "the blob store is the wrong one" for line in said))

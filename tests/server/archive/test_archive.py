"""An archived session is read like any other, comes back whole, and never passes for an empty one."""

import asyncio
import json
import lzma
import os

import pytest
from click.testing import CliRunner

from estoc_cli.main import main
from estoc_protocol.errors import Refusal
from estoc_server.archive import files, moves
from estoc_server.archive.store import open_with_archive
from estoc_server.backups.files import Backup, restore, saved_sessions
from estoc_server.history.audit.stored import audit_store
from estoc_server.sessions import stored
from estoc_server.stores.blobs import Blobs, prefix_of
from estoc_server.stores.interface import SessionKey
from estoc_server.stores.redis.keys import keys_of
from tests.server.peers import Party, metric
from tests.support.waiting import eventually


@pytest.fixture(autouse=True)
def short_streams(monkeypatch):
    """So that a short duel takes several."""
    monkeypatch.setattr(files, "_STREAM_BYTES", 1500)


def key_of(party):
    return SessionKey("default", party.session)


async def archived(store, party):
    return (await store.describe(key_of(party))).archived


async def blobs_of(store, party):
    return sorted(await store.blobs.sizes(prefix_of(key_of(party))))


async def blob(store, party, suffix):
    [name] = [name for name in await blobs_of(store, party) if name.endswith(suffix)]
    return name


async def readings(party, node):
    """All that a GM and a player can read, through a node that has never had the session."""
    found = []
    for seat in ("gm", "ann"):
        peer = await party.connect(party.token(seat), node)
        head = (await peer.get("seek", seq=party.gm.seq))["seq"]
        answers = [await peer.get("seek", seq=seq) for seq in range(head, 0, -2)]
        answers += [await peer.get("read_history"), await peer.get("export")]
        found += [answer | {"id": None} for answer in answers]
    return found


async def test_every_reader_finds_what_it_found_before_and_leaves_it_archived(duel, store, node):
    before, listed = await readings(duel, await node()), await duel.admin.get("list", query=duel.session)
    audit = (await duel.gm.get("ask_audit"))["report"]
    assert await store.archive(key_of(duel))
    assert await readings(duel, await node()) == before
    assert (await duel.gm.get("ask_audit"))["report"] == audit
    [info] = (await duel.admin.get("list", query=duel.session))["sessions"]
    assert info == listed["sessions"][0] | {"archived": True}
    fork = await duel.gm.get("fork", seq=duel.gm.seq)
    assert (await store.head(SessionKey("default", fork["session"]))).seq == 1
    assert await archived(store, duel) and not await store.archive(key_of(duel))


async def test_the_log_s_blob_is_an_export_that_any_xz_unpacks(duel, store):
    export = await duel.gm.export()
    await store.archive(key_of(duel))
    unpacked = lzma.decompress(await store.blobs.get(await blob(store, duel, ".jsonl.xz")))
    assert unpacked.decode().splitlines() == export


async def test_a_command_brings_it_back_with_its_seed_and_its_ids(duel, store, node):
    first = await duel.gm.note("Pluie.", id="once")
    await store.archive(key_of(duel))
    gm = await duel.connect(duel.token("gm"), await node())
    again = await gm.note("Pluie.", id="once")
    assert (again["seq"], again["hash"]) == (first["seq"], first["hash"]) and not await archived(store, duel)
    assert (await gm.note("Neige.", id="once"))["code"] == "conflict"

    await store.archive(key_of(duel))
    parried = await duel.ann.get("command", command=duel.defence)
    await duel.gm.reaches(parried["seq"])
    await store.archive(key_of(duel))
    await gm.get("command", id="end", command={"type": "close"})
    await store.archive(key_of(duel))
    assert (await gm.get("command", id="end", command={"type": "close"}))["seq"] == parried["seq"] + 1
    assert (await gm.get("ask_audit"))["report"]["verdict"] == "sound"
    assert len({name.partition(".")[0] for name in await blobs_of(store, duel)}) == 1


async def test_commands_and_archivers_race_and_nothing_is_lost(duel, store, another, node):
    gm, start, playing = await duel.connect(duel.token("gm"), await node()), duel.gm.seq, True
    moved = []

    async def keep_archiving(store):
        while playing:
            moved.append(await store.archive(key_of(duel)))

    async with another() as second:
        archivers = asyncio.gather(keep_archiving(store), keep_archiving(second))
        for number in range(10):
            assert (await (gm, duel.gm)[number % 2].note(f"n{number}"))["seq"] == start + number + 1
            if number % 3 == 0:
                so_far = sum(moved)
                await eventually(lambda so_far=so_far: sum(moved) > so_far)
        playing = False
        await archivers
    await duel.ann.reaches(start + 10)
    assert [commit["command"]["text"] for commit in (await gm.commits())[start:]] == [
        f"n{n}" for n in range(10)
    ]


async def test_a_blob_that_is_deleted_before_it_is_flushed_is_no_outage(tmp_path, monkeypatch):
    blobs, sync = Blobs(tmp_path / "blobs"), Blobs._sync

    def delete_first(self, name):
        self._store.delete(name)
        sync(self, name)

    monkeypatch.setattr(Blobs, "_sync", delete_first)
    await blobs.put("tenant/session/archive/copy", b"old")
    assert await blobs.get("tenant/session/archive/copy") is None
    blobs.close()


async def test_the_store_is_not_trimmed_if_the_head_moved_or_the_copy_is_bad(duel, store, monkeypatch):
    put = Blobs.put

    async def put_late(self, name, content):
        await duel.gm.note()
        await put(self, name, content)

    monkeypatch.setattr(Blobs, "put", put_late)
    assert not await store.archive(key_of(duel))
    assert await blobs_of(store, duel) == []

    monkeypatch.setattr(Blobs, "put", lambda self, name, content: put(self, name, content[:-1]))
    with pytest.raises(Refusal, match="has been altered"):
        await store.archive(key_of(duel))
    assert not await archived(store, duel)


async def test_a_copy_made_before_a_rewrite_never_replaces_it(duel, store, another, monkeypatch):
    key, check = key_of(duel), moves._check_copy
    [line] = await store.read(key, 1, 1)

    async def rewrite_meanwhile(*arguments):
        await check(*arguments)
        async with another() as other:
            assert await other.rewrite(key, {2: line}, b"new", await other.describe(key))

    monkeypatch.setattr(moves, "_check_copy", rewrite_meanwhile)
    assert not await store.archive(key)
    monkeypatch.setattr(moves, "_check_copy", check)
    assert await store.archive(key)
    assert await store.rewrite(key, {2: b"erased"}, b"newer", await store.describe(key))
    listing = await store.describe(key)
    assert (listing.summary, listing.rewrites, await store.read(key, 1, 1)) == (b"newer", 2, [b"erased"])
    assert await blobs_of(store, duel) == []
    await store.delete(key)


@pytest.mark.parametrize(
    ("suffix", "harm", "cause"),
    [
        (".index", None, "is missing"),
        (".jsonl.xz", None, "is missing"),
        (".jsonl.xz", lambda content: content[: len(content) // 2], "has been altered|cut short"),
        (".jsonl.xz", lambda content: content[:-40] + bytes(40), "has been altered"),
        (".index", lambda content: content.replace(b"[1,", b"[2,", 1), "has been altered"),
    ],
)
async def test_a_missing_or_altered_blob_is_named(duel, store, another, node, suffix, harm, cause):
    await store.archive(key_of(duel))
    name = await blob(store, duel, suffix)
    sound = await store.blobs.get(name)
    await (store.blobs.put(name, harm(sound)) if harm else store.blobs.delete([name]))
    gm = await duel.connect(duel.token("gm"), await node())
    for refused in (await gm.ask("export"), await gm.note()):
        assert refused["code"] == "unreadable" and name in refused["message"]
        assert any(words in refused["message"] for words in cause.split("|"))
    async with another() as other:
        backup = Backup(other)
        _ = [chunk async for chunk in backup.chunks()]
        reports = {session: report async for session, report in audit_store(other)}
    assert [name in str(damage) for damage in backup.damaged] == [True]
    assert reports[key_of(duel)].verdict == "unreadable" and name in reports[key_of(duel)].summary

    await store.blobs.put(name, sound)
    assert (await gm.note())["type"] == "update"
    await store.delete(key_of(duel))


async def test_it_reads_the_same_without_its_snapshots_or_after_an_upgrade(duel, store, node, monkeypatch):
    before = await readings(duel, await node())
    await store.archive(key_of(duel))
    monkeypatch.setattr(stored, "RELEASE", "a later one")
    assert await readings(duel, await node()) == before
    assert await store.archive(key_of(duel))  # It came back to have its snapshots made again.
    await store.blobs.delete([await blob(store, duel, ".snapshots")])
    assert await readings(duel, await node()) == before and await archived(store, duel)


async def test_a_backup_holds_it_and_a_restore_archives_it_again(duel, store, tmp_path):
    export = await duel.gm.export()
    await store.archive(key_of(duel))
    lines = b"".join([chunk async for chunk in Backup(store).chunks()]).splitlines()
    async with open_with_archive(f"sqlite://{tmp_path}/new.db", None, str(tmp_path / "new")) as new:
        for saved in saved_sessions(lines):
            assert saved.kept.session != duel.session or await restore(new, saved)
        restored = await new.read(key_of(duel))
        assert await archived(new, duel) and [line.decode() for line in restored[:-1]] == export[1:]
        assert json.loads(restored[-1])["command"]["type"] == "reseed"


async def test_its_blobs_go_when_it_is_deleted(duel, store):
    await store.archive(key_of(duel))
    await duel.admin.get("delete")
    assert (await store.describe(key_of(duel)), await blobs_of(store, duel)) == (None, [])


async def test_a_blob_store_that_is_down_costs_nothing_but_time(duel, store, node, place, tmp_path):
    await store.archive(key_of(duel))
    (down := tmp_path / "not a folder").touch()
    async with Party(await node(blobs=str(down))) as other:
        refused = await (await duel.connect(duel.token("gm"), other.server)).note()
        assert refused["code"] == "unavailable" and str(down) not in json.dumps(refused)
        assert (await (await other.join("gm")).note())["type"] == "update"
        async with open_with_archive(place.store, None, str(down)) as cut_off:
            with pytest.raises(Refusal, match="cannot reach its blob store"):
                await cut_off.archive(key_of(other))
        assert not await archived(store, other)
    assert (await duel.gm.note())["type"] == "update"


async def test_a_server_archives_what_is_closed_or_idle_unless_its_blobs_may_be_its_own(serve, tmp_path):
    quick = {"limits": {"idle_seconds": 0.1}, "archive_seconds": 0.2}
    async with Party(await serve(data=tmp_path / "data", **quick)) as kept:
        async with Party(await serve(store=None, data=tmp_path / "own", **quick)) as party:
            await eventually(lambda: list((tmp_path / "own/blobs").rglob("*.index")))
            while not await metric(party.server, "estoc_archived_total"):
                await asyncio.sleep(0.02)
            assert (await party.admin.get("list"))["sessions"][0]["archived"]
        assert "archived" not in (await kept.admin.get("list"))["sessions"][0]


@pytest.mark.redis
async def test_a_stub_weighs_under_1_kb_whatever_the_log_s_length(own_redis, serve, tmp_path):
    async with Party(await serve(store=own_redis.url)) as party:
        gm = await party.join("gm")
        for _ in range(30):
            await gm.play("roll", expression="1d6")
            await gm.play("disclose")  # Each takes a new seed.
            await gm.note(os.urandom(200).hex())
        async with open_with_archive(own_redis.url, None, str(tmp_path / "blobs")) as store:
            assert await store.archive(key_of(party))
            keys = keys_of(key_of(party))
            assert own_redis.call("EXISTS", keys.log, keys.commands, keys.snapshots) == 0
            assert own_redis.call("MEMORY", "USAGE", keys.meta, "SAMPLES", 0) < 900
            await store.delete(key_of(party))


def test_a_bad_url_is_refused_and_no_two_sessions_share_blobs():
    for url, cause in (("gs://fights", "s3://BUCKET"), ("s3://ann:secret@fights", "AWS_ACCESS_KEY_ID")):
        with pytest.raises(Refusal, match=cause):
            Blobs(url)
    keys = [SessionKey("..", "a"), SessionKey("A", "a"), SessionKey("a", "A"), SessionKey("a", "a")]
    prefixes = [prefix_of(key).lower() for key in keys]
    assert len(set(prefixes)) == 4 and not any(".." in prefix for prefix in prefixes)


async def test_the_command_archives_what_is_named_or_due(serve, tmp_path):
    async def estoc(*arguments, exit=0):
        arguments += (f"--store=sqlite://{tmp_path}/fights.db", f"--data={tmp_path}/data")
        result = await asyncio.to_thread(CliRunner().invoke, main, arguments, catch_exceptions=False)
        assert result.exit_code == exit, result.output
        return result.output

    blobs = f"--blobs={tmp_path}/blobs"
    async with Party(server := await serve()) as playing, Party(server) as over:
        await (await over.join("gm")).play("close")
        assert "give --blobs" in await estoc("archive", exit=2)
        assert "Archived 1 session in" in await estoc("archive", blobs)
        assert "closed, archived" in (listed := await estoc("sessions")) and listed.count("archived") == 1
        assert "must check --blobs" in await estoc("export", over.session, exit=2)
        await estoc("export", over.session, blobs, f"--out={tmp_path}/fight.jsonl")
        assert '"close"' in (tmp_path / "fight.jsonl").read_text()
        said = await estoc("archive", "nothing", playing.session, blobs, exit=2)
        assert "Archived 1 session in" in said and "There is no session 'nothing'" in said

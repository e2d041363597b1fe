"""Erasing a seat: its text is then in no answer, node, snapshot, fork or backup, and its logs stay sound."""

import asyncio
import json
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

from estoc_cli.main import main
from estoc_client import Client
from estoc_protocol.errors import Refusal
from estoc_protocol.texts import ABSENT
from estoc_rules.table import registry
from estoc_server.archive.store import ArchivingStore, open_with_archive
from estoc_server.backups.files import Backup, restore, saved_sessions
from estoc_server.backups.importing import ImportedLog
from estoc_server.history.audit import audit_lines
from estoc_server.requests import erasure
from estoc_server.sessions.erasure import erase_seat
from estoc_server.stores.interface import SessionKey
from estoc_server.stores.opening import open_store
from estoc_server.stores.owned_blobs import OwnedBlobs

NAME, NOTE, SECRET, LABEL, WAIT, METADATA = HERS = tuple(
    f"Zorglub {what}" for what in ("Dupré", "a dit", "a caché", "a lancé", "attend", "user:42")
)


async def play_an_evening(admin, format=2):
    """Ann leaves one text of each kind. An undo copies two of them, and the GM's commands copy her name."""
    session = admin.session((await admin.create("warhammer", format=format)).session)
    await session.send({"type": "rename_seat", "name": NAME}, seat="ann")
    await session.send({"type": "note", "text": NOTE}, seat="ann")
    await session.send({"type": "note", "text": SECRET, "secret": True}, seat="ann")
    await session.send({"type": "roll", "expression": "1d6", "label": LABEL}, seat="ann")
    await session.send({"type": "note", "text": "Bob reste"}, seat="bob")
    hero = {"id": "hero", "stock": "humain", "owner": "ann", "metadata": METADATA}
    await session.send({"type": "add", "entries": [hero, {"id": "foe", "stock": "orque", "sheet": {"I": 1}}]})
    started = await session.send({"type": "start_fight"})
    turn = next(action.command["turn"] for action in started.actions if action.awaited)
    await session.send({"type": "wait", "who": "hero", "note": WAIT, "turn": turn}, seat="ann")
    await session.send({"type": "hand_over", "who": "hero", "owner": "ann"})
    await session.send({"type": "rename", "who": "foe", "name": "Snaga"})
    await session.send({"type": "undo"})
    return session


async def all_answers(session):
    head = (await session.seek()).seq
    answers = [await session.seek(seq) for seq in range(1, head + 1)]
    answers += [
        await session.history(),
        await session.stats(),
        await session.audit(),
        await session.rewinds(),
    ]
    return repr([*answers, await session.export(), await session.export_roster()])


def with_no_blobs(store):
    return ArchivingStore(store, OwnedBlobs(None, store.records, shared=False), may_archive=False)


async def all_stored(url, tenant):
    """The tenant's snapshots and summaries, and its part of a new backup."""
    async with open_store(url) as store:
        backup = b"".join([chunk async for chunk in Backup(with_no_blobs(store)).chunks()])
        kept = [saved.lines for saved in saved_sessions(backup.splitlines()) if saved.kept.tenant == tenant]
        for listing in (await store.sessions(tenant)).sessions:
            key = SessionKey(tenant, listing.id)
            kept += [listing, *[await store.snapshot(key, at) for at in range(listing.head.seq + 1)]]
    return repr(kept)


@pytest.mark.parametrize("kind", ["sqlite", "redis"])
async def test_after_an_erasure_the_text_is_nowhere_and_play_goes_on(kind, serve, shared_redis, tmp_path):
    url = shared_redis.url if kind == "redis" else f"sqlite://{tmp_path}/fights.db"
    one, other = [await serve(store=url, snapshot_commits=7) for _ in range(2)]
    token = one.mint("admin", tenant="erasing")
    async with Client(one.url, token) as admin, Client(other.url, token) as far:
        session = await play_an_evening(admin)
        fork = admin.session((await session.fork((await session.seek()).seq, format=2)).session)
        await admin.create("d10", format=2)
        watching = await far.join(session.id, seat="bob")
        before = await all_answers(session)
        assert all(text in before for text in HERS) and "Zorglub" in repr(watching.view)
        assert "Snapshot(" in await all_stored(url, "erasing")

        found = await admin.erase("ann", dry_run=True)
        assert NOTE.encode() in await session.export()
        erased = await admin.erase("ann")
        assert [(one.session, one.outcome) for one in erased] == [(session.id, "erased"), (fork.id, "erased")]
        assert [one.texts for one in found] == [one.texts for one in erased]
        assert {text.text for text in erased[0].texts} == {*HERS, "ann"}
        assert {text.text for text in erased[1].texts} == {WAIT, METADATA}

        await watching.until(lambda: "Zorglub" not in repr(watching.view))
        update = await far.session(session.id).send({"type": "note", "text": "Me revoilà"}, seat="ann")
        assert update.narration[0].text == f"{ABSENT}: Me revoilà"
        await watching.send({"type": "note", "text": "On continue"})
        await session.send({"type": "undo"})
        later = admin.session((await session.fork((await session.seek()).seq)).session)
        for reader in (session, fork, later, far.session(session.id), far.session(fork.id)):
            assert "Zorglub" not in await all_answers(reader)
        assert "Zorglub" not in await all_stored(url, "erasing")
        assert "Bob reste" in await all_answers(session)
        for log in (session, fork):
            await log.send({"type": "close"})
            assert audit_lines((await log.export()).splitlines()).verdict == "sound"


async def test_what_a_node_copies_from_its_old_state_during_an_erasure_is_erased_too(serve, tmp_path):
    server = await serve()
    async with Client(server.url, server.admin_token) as admin:
        session = await play_an_evening(admin)
        async with open_store(f"sqlite://{tmp_path}/fights.db") as store:
            rewrite, copies = store.rewrite, []

            async def rewrite_as_play_goes_on(*arguments):
                done = await rewrite(*arguments)
                if not copies:
                    copies.append(await session.send({"type": "allow_physical_dice", "seat": "ann"}))
                return done

            store.rewrite = rewrite_as_play_goes_on
            await erase_seat(store, SessionKey("default", session.id), "ann", dry_run=False)
        assert NAME in repr(copies)
        assert "Zorglub" not in await all_answers(session)


async def test_a_fork_knows_who_wrote_its_texts_even_once_its_parent_is_deleted(serve):
    server = await serve()
    async with Client(server.url, server.admin_token) as admin:
        parent = await play_an_evening(admin, format=1)
        kept = await parent.send({"type": "prepare", "entries": [{"stock": "orque", "metadata": "Du MJ"}]})
        fork = admin.session((await parent.fork(kept.seq, format=2)).session)
        await parent.delete()
        for seat, texts in (("ann", {WAIT, METADATA}), ("gm", {"Du MJ"})):
            (erased,) = await admin.erase(seat)
            assert {text.text for text in erased.texts} == texts
        assert "Zorglub" not in await all_answers(fork)


async def test_a_namesake_keeps_their_name_and_a_second_erasure_writes_nothing(serve):
    server = await serve()
    async with Client(server.url, server.admin_token) as admin:
        session = admin.session((await admin.create("d10", format=2, metadata="Chez Zorglub")).session)
        for seat in ("ann", "bob"):
            await session.send({"type": "rename_seat", "name": "Alex"}, seat=seat)
            await session.send({"type": "note", "text": "oui"}, seat=seat)
        await session.send({"type": "close"})
        await admin.erase("ann")
        story = [line.text for commit in (await session.history()).commits for line in commit.narration]
        assert f"{ABSENT}: {ABSENT}" in story and "Alex: oui" in story
        head = (await session.seek()).seq
        assert (await admin.erase("ann"))[0].texts == () and (await session.seek()).seq == head
        await admin.erase("server", session=session.id)
        assert [(info.metadata, info.closed) for info in await admin.sessions()] == [(ABSENT, True)]


async def test_an_imported_log_is_erased_and_a_restored_one_stays_so(serve, tmp_path):
    source, target = await serve(), await serve(store=(url := f"sqlite://{tmp_path}/other.db"))
    async with Client(source.url, source.admin_token) as admin, Client(target.url, target.admin_token) as far:
        session = await play_an_evening(admin)
        async with open_store(url) as store, open_store(f"sqlite://{tmp_path}/restored.db") as restored:
            await ImportedLog((await session.export()).splitlines()).enter(store, "default", read_only=True)
            assert NAME in repr(await far.session(session.id).seek())
            await erase_seat(store, key := SessionKey("default", session.id), "ann", dry_run=False)
            assert "Zorglub" not in await all_answers(far.session(session.id))
            backup = b"".join([chunk async for chunk in Backup(with_no_blobs(store)).chunks()])
            assert await restore(with_no_blobs(restored), next(saved_sessions(backup.splitlines())))
            assert await restored.read(key) == await store.read(key)


async def test_an_erasure_goes_through_every_page_and_past_a_damaged_session(serve, tmp_path, monkeypatch):
    monkeypatch.setattr(erasure, "_SESSIONS_MAX", 1)
    server = await serve()
    async with Client(server.url, server.admin_token) as admin:
        for number in range(12):
            session = admin.session((await admin.create("d10", format=2)).session)
            await session.send({"type": "note", "text": "Abîmé" if number == 3 else NOTE}, seat="ann")
        with closing(sqlite3.connect(tmp_path / "fights.db")) as database, database:
            database.execute("UPDATE commits SET line = CAST(replace(line, 'Abîmé', 'Abimé') AS BLOB)")
        outcomes = [found.outcome for found in await admin.erase("ann")]
        assert outcomes == [*["erased"] * 3, "unreadable", *["erased"] * 8]


async def test_only_an_admin_erases_and_only_in_their_own_tenant_or_session(serve):
    server = await serve()
    async with Client(server.url, server.admin_token) as admin:
        session, another = await play_an_evening(admin), await play_an_evening(admin)
        for token in (server.mint("service"), await session.invite("gm", "gm")):
            async with Client(server.url, token) as client:
                with pytest.raises(Refusal, match="only an admin"):
                    await client.erase("ann")
        async with Client(server.url, server.mint("admin", tenant="other")) as stranger:
            assert await stranger.erase("ann") == []
        async with Client(server.url, server.mint("admin", session=session.id)) as confined:
            assert [one.session for one in await confined.erase("ann")] == [session.id]
        assert NOTE.encode() in await another.export()
        with pytest.raises(Refusal, match="session"):
            await admin.erase("ann", session="missing")


async def test_the_command_exports_then_erases_and_lists_what_needs_deletion(serve, tmp_path):
    server, out = await serve(), tmp_path / "ann.jsonl"

    def estoc(*arguments, input=None):
        arguments = ["erase", *arguments, f"--store=sqlite://{tmp_path}/fights.db", f"--out={out}"]
        return asyncio.to_thread(CliRunner().invoke, main, arguments, input)

    async with Client(server.url, server.admin_token) as admin:
        new, old = await play_an_evening(admin), await play_an_evening(admin, format=1)
        assert (await estoc("Anne Dupré")).exit_code == 2
        assert (await estoc("ann", input="n\n")).exit_code == 1 and NOTE.encode() in await new.export()
        result = await estoc("ann", "--yes")
        assert (result.exit_code, result.stderr.splitlines()[-1].strip()) == (3, old.id)
        for exported in map(json.loads, out.read_text().splitlines()):
            assert {text["text"] for text in exported["texts"]} == {*HERS, "ann"}
        assert "Zorglub" not in await all_answers(new)
        assert NOTE.encode() in await old.export()

        again = await estoc("ann", "--yes")
        assert again.exit_code == 2 and "give --out a new name" in again.stderr
        assert out.read_text().count(NOTE) == 2
        mistyped = await estoc("Anne", "--yes", f"--session={new.id}")
        assert mistyped.exit_code == 2 and "no seat of the id or name 'Anne'" in mistyped.stderr


@pytest.mark.parametrize("meanwhile", [(), ({"type": "note", "text": "Bis"}, {"type": "redo"})])
async def test_an_erasure_that_stopped_before_its_commit_is_finished_by_the_next(serve, tmp_path, meanwhile):
    server = await serve()
    async with Client(server.url, server.admin_token) as admin:
        session = await play_an_evening(admin)
        await admin.erase("bob")
        async with open_store(f"sqlite://{tmp_path}/fights.db") as store:

            async def fail(*_):
                raise Refusal("unavailable", "the store is down")

            store.append = fail
            with pytest.raises(Refusal, match="down"):
                await erase_seat(store, SessionKey("default", session.id), "ann", dry_run=False)
        for command, seat in zip(meanwhile, ("ann", "gm"), strict=False):  # They copy her old texts.
            await session.send(command, seat=seat)
        await admin.erase("ann")
        assert "Zorglub" not in await all_answers(session)


async def new_session(admin, game="warhammer", format=2):
    return admin.session((await admin.create(game, format=format)).session)


async def fork_of(admin, session, **options):
    return admin.session((await session.fork((await session.seek()).seq, **options)).session)


@pytest.mark.parametrize("format", [1, 2])
@pytest.mark.parametrize("writer", ["ann", "gm"])
async def test_in_a_fork_a_character_s_notes_are_their_writer_s_whoever_now_owns_it(serve, format, writer):
    server = await serve()
    async with Client(server.url, server.admin_token) as admin:
        parent = await new_session(admin, format=format)
        for seat in ("ann", "bob"):
            await parent.send({"type": "note", "text": "Bonsoir"}, seat=seat)
        hero = {"id": "hero", "stock": "humain", "owner": "ann", "metadata": "PJ"}
        await parent.send({"type": "add", "entries": [hero, hero | {"id": "other", "owner": "cy"}]})
        await parent.send({"type": "write_notes", "who": "hero", "text": NOTE}, seat=writer)
        await parent.send({"type": "note", "text": NOTE}, seat="dan")  # The same words are not the source.
        await parent.send({"type": "hand_over", "who": "hero", "owner": "bob"})
        await parent.send({"type": "rename", "who": "hero", "name": "Snaga"})
        await parent.send({"type": "undo"})  # It copies the notes, with Bob as their character's owner.
        fork = await fork_of(admin, await fork_of(admin, parent, format=2))

        async def texts_of(seat):
            found = await admin.erase(seat, session=fork.id, dry_run=True)
            return {text.text for one in found for text in one.texts}

        assert await texts_of("bob") == set() and "PJ" in await texts_of("cy")
        assert NOTE in await texts_of(writer)
        await admin.erase(writer)
        assert "Zorglub" not in await all_answers(fork)


@pytest.mark.parametrize("forked", [False, True])
async def test_a_character_s_new_owner_is_not_given_its_earlier_texts_and_does_not_erase_them(serve, forked):
    server = await serve()
    async with Client(server.url, server.admin_token) as admin:
        session = await new_session(admin)
        hero = {
            "id": "hero",
            "stock": "humain",
            "owner": "ann",
            "metadata": METADATA,
            "character_notes": NOTE,
        }
        await session.send({"type": "add", "entries": [hero]})
        await session.send({"type": "note", "text": "Bonsoir"}, seat="bob")
        await session.send({"type": "hand_over", "who": "hero", "owner": "bob"})
        session = await fork_of(admin, session, keep_seats=True) if forked else session
        await session.send({"type": "rename", "who": "hero", "name": "Snaga"})
        await session.send({"type": "undo"})  # Its copies bear the seat of their character's owner.
        assert "Zorglub" not in repr(await admin.erase("bob"))
        assert NOTE in repr(view := (await session.seek()).view) and METADATA in repr(view)
        await admin.erase("ann")
        assert "Zorglub" not in await all_answers(session)


async def test_in_a_fork_those_who_wrote_the_same_words_keep_theirs(serve):
    server = await serve()
    async with Client(server.url, server.admin_token) as admin:
        parent, seats = await new_session(admin), ("ann", "bob", "cy", "dan", "eve")
        entries = [{"id": seat, "stock": "humain", "owner": seat, "metadata": "PJ"} for seat in seats]
        await parent.send({"type": "add", "entries": entries})
        for erased in seats:  # Each in turn, since a commit's texts are in the order of their random digests.
            fork = await fork_of(admin, parent)
            await admin.erase(erased, session=fork.id)
            first = json.loads((await fork.export()).splitlines()[1])
            kept = {text["seat"] for text in first["texts"].values() if text and text["text"] == "PJ"}
            assert kept == {*seats} - {erased}


async def test_a_title_that_the_gm_wrote_goes_from_a_fork_and_from_its_parent_s_list_of_forks(serve):
    server = await serve()
    async with Client(server.url, server.admin_token) as admin:
        parent = await new_session(admin)
        await parent.send({"type": "edit_session", "title": "Chez Zorglub"})
        await parent.send({"type": "note", "text": "Chez Zorglub"}, seat="cy")
        fork = await fork_of(admin, parent, keep_seats=True)
        assert "Zorglub" not in repr(await admin.erase("server"))
        await admin.erase("cy")
        assert (await fork.seek()).view.table.title == "Chez Zorglub"
        assert [kept.title for kept in (await parent.seek()).view.table.forks] == ["Chez Zorglub"]
        erased = await admin.erase("gm")
        assert [[text.text for text in one.texts].count("Chez Zorglub") for one in erased] == [1, 1]
        answers = [await all_answers(parent), await all_answers(fork), await admin.sessions()]
        assert "Zorglub" not in repr(answers)


async def test_an_archive_that_is_out_of_reach_is_not_listed_for_deletion(serve, tmp_path):
    server = await serve(blobs=(blobs := str(tmp_path / "blobs")))
    async with Client(server.url, server.admin_token) as admin:
        session = await play_an_evening(admin)
        async with open_with_archive(f"sqlite://{tmp_path}/fights.db", None, blobs) as store:
            assert await store.archive(SessionKey("default", session.id))
        (tmp_path / "blobs" / "default").rename(tmp_path / "astray")
        (found,) = await admin.erase("ann")
        assert found.outcome == "unreadable" and "missing from the blob store" in found.cause
        (tmp_path / "astray").rename(tmp_path / "blobs" / "default")
        assert [one.outcome for one in await admin.erase("ann")] == ["erased"]


async def test_an_erasure_goes_past_a_session_whose_game_is_not_installed(serve, monkeypatch):
    server = await serve()
    async with Client(server.url, server.admin_token) as admin:
        for game in ("d10", "warhammer"):
            await (await new_session(admin, game)).send({"type": "note", "text": NOTE}, seat="ann")
        with monkeypatch.context() as patch:
            installed = {name: point for name, point in registry._entry_points().items() if name != "d10"}
            patch.setattr(registry, "_entry_points", lambda: installed)
            patch.setattr("estoc_server.sessions.stored.engine_for", registry.engine_for.__wrapped__)
            lacking, other = await admin.erase("ann")
        assert (lacking.outcome, other.outcome) == ("unreadable", "erased") and "d10" in lacking.cause

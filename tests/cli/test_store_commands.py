"""The commands that work on a store, beside a server that is using it."""

import asyncio
import csv
import gzip
import json
import shlex
import sqlite3
import stat
from contextlib import closing

import jwt
import pytest
from click.testing import CliRunner

from estoc_cli.main import main
from estoc_server import Settings, running
from tests.server.peers import Party, start_duel, until_prompt
from tests.support.server import SECRET


@pytest.fixture
def estoc(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ESTOC_DATA", str(tmp_path / "data"))

    async def run(*arguments, store="live.db", exit=0, input=None):
        arguments = [*map(str, arguments), f"--store=sqlite://{tmp_path / store}"]
        result = await asyncio.to_thread(CliRunner().invoke, main, arguments, input, catch_exceptions=False)
        assert result.exit_code == exit, result.output
        return result

    return run


def serving(path):
    return running(Settings(port=0, store=f"sqlite://{path}", secrets=(SECRET,)))


@pytest.fixture
async def party(tmp_path):
    """A duel that waits for Ann to choose her defence, with a hidden watcher."""
    async with serving(tmp_path / "live.db") as server, Party(server) as party:
        party.gm, party.ann = await party.join("gm"), await party.join("ann")
        await start_duel(party.gm, party.ann)
        await party.gm.play("note", text="=Guetteur", secret=True)
        party.defence = await until_prompt(party.gm, party.ann)
        yield party


async def test_an_export_is_the_log_that_the_gm_reads(estoc, party, tmp_path):
    await estoc("export", party.session, "--out", "fight.jsonl")
    assert (tmp_path / "fight.jsonl").read_text().splitlines() == await party.gm.export()
    as_ann = await estoc("export", party.session, "--seat", "ann")
    assert as_ann.stdout.splitlines() == await party.ann.export()
    assert (
        "the choices are gm, ann, spectator"
        in (await estoc("export", party.session, "--seat", "bob", exit=2)).stderr
    )


async def test_the_name_of_an_export_chooses_its_format(estoc, party, tmp_path):
    await estoc("export", party.session, "--out", "fight.md", "--lang", "fr", "--seat", "spectator")
    await estoc("export", party.session, "--out", "fight.CSV")
    story = (tmp_path / "fight.md").read_text()
    assert story.startswith("# ") and "Guetteur" not in story
    rows = list(csv.DictReader((tmp_path / "fight.CSV").read_text("utf-8-sig").splitlines()))
    assert any("Guetteur" in row["text"] for row in rows)


async def test_a_failed_export_leaves_the_old_file(estoc, party, tmp_path):
    (tmp_path / "fight.jsonl").write_text("last week's")
    assert "no session 'typo'" in (await estoc("export", "typo", "--out", "fight.jsonl", exit=2)).stderr
    assert (tmp_path / "fight.jsonl").read_text() == "last week's"
    assert "no session" in (await estoc("export", "\udcff", exit=2)).stderr
    assert "cannot write in" in (await estoc("export", party.session, "--out", "no/such.md", exit=2)).stderr


@pytest.mark.parametrize(
    "name", ["live.db", "live.db-wal", "data/signing.key", "data/estoc.sqlite3", "data/redis/log/1.incr.aof"]
)
async def test_no_output_replaces_a_file_of_the_store(estoc, party, tmp_path, name):
    if not (file := tmp_path / name).exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    before = file.stat().st_ino
    for arguments in (("export", party.session, "--out"), ("backup",)):
        assert "belongs to the store" in (await estoc(*arguments, name, exit=2)).stderr
    assert file.stat().st_ino == before


async def test_a_mistyped_store_is_not_made(estoc, tmp_path):
    assert "no SQLite store" in (await estoc("sessions", store="typo.db", exit=2)).stderr
    assert not list(tmp_path.iterdir())


async def test_sessions_are_listed_and_searched(estoc, party):
    made = await party.admin.get("create", ruleset="d10", title="La Crypte é\x1b[2J\nX", external_id="room-9")
    listed = (await estoc("sessions")).stdout.splitlines()
    assert [line.split()[0] for line in listed] == ["SESSION", party.session, made["session"]]
    assert "\x1b" not in listed[2]
    (found,) = json.loads((await estoc("sessions", "CRYPTÉ", "room", "--json")).stdout)
    assert (found["session"], found["seq"], found["ruleset"]) == (made["session"], 1, "d10")
    assert (await estoc("sessions", "--tenant", "other", "--json")).stdout == "[]\n"


async def test_an_import_keeps_its_id_is_read_only_and_can_be_forked(estoc, party, tmp_path):
    lines = await party.gm.export()
    (tmp_path / "fight.jsonl").write_text("\ufeff" + "\r\n".join(lines) + "\r\n\r\n")
    imported = await estoc("import", "fight.jsonl", store="other.db")
    assert imported.stdout == f"{party.session}\n" and "Incomplete" in imported.stderr
    assert "already has" in (await estoc("import", "fight.jsonl", store="other.db", exit=2)).stderr
    fork = (await estoc("fork", party.session, "--at", party.gm.seq, store="other.db")).stdout.strip()
    async with serving(tmp_path / "other.db") as other:
        gm = await party.join("gm", on=other)
        assert gm.joined["read_only"] and await gm.export() == lines
        assert (await gm.note())["code"] == "closed"
        await estoc("delete", party.session, "--yes", store="other.db")
        await gm.sees(type="error", code="not_found")
        party.session = fork
        ann = await party.join("ann", on=other)
        assert (await ann.ask("command", command=party.defence))["type"] == "update"


async def test_a_tampered_or_partial_log_is_not_imported(estoc, party, tmp_path):
    (tmp_path / "forged.jsonl").write_text("\n".join(await party.gm.export()).replace("Guetteur", "Rat"))
    (tmp_path / "anns.jsonl").write_text("\n".join(await party.ann.export()))
    (tmp_path / "empty.jsonl").touch()
    assert "Tampered" in (await estoc("import", "forged.jsonl", store="other.db", exit=1)).output
    assert "redacted" in (await estoc("import", "anns.jsonl", store="other.db", exit=2)).stderr
    assert "empty" in (await estoc("import", "empty.jsonl", store="other.db", exit=2)).output
    assert not (tmp_path / "other.db").exists()


async def test_a_fork_can_keep_its_seats(estoc, party):
    await party.join("ann")
    fork = (await estoc("fork", party.session, "--keep-seats")).stdout.strip()
    lines = (await estoc("export", fork)).stdout.splitlines()
    assert [line for line in lines if '"seat_invited"' in line and '"seat":"ann"' in line] != []


async def test_a_fork_past_the_head_is_refused(estoc, party):
    refused = await estoc("fork", party.session, "--at", 999, exit=2)
    assert f"runs from 1 to {party.gm.seq}" in refused.stderr


async def test_delete_asks_first(estoc, party):
    await estoc("delete", party.session, input="n\n", exit=1)
    await party.gm.get("seek")
    await estoc("delete", party.session, input="y\n")
    assert "no session" in (await estoc("delete", party.session, exit=2)).stderr


async def test_a_restored_fight_says_so_takes_a_new_seed_and_goes_on(estoc, party, tmp_path):
    acme = await party.connect(party.server.mint("admin", tenant="acme"))
    await acme.get("create", ruleset="d10")
    assert "2 sessions" in (await estoc("backup", "all.gz")).stderr
    assert stat.S_IMODE((tmp_path / "all.gz").stat().st_mode) == 0o600
    saved = await party.gm.export()
    for _ in range(2):
        await party.gm.note("after the backup")
    assert "Restored 2 sessions." in (await estoc("restore", "all.gz", store="new.db")).stderr
    assert "2 already in the store" in (await estoc("restore", "all.gz", store="new.db")).stderr
    assert "d10" in (await estoc("sessions", "--tenant", "acme", store="new.db")).stdout
    async with serving(tmp_path / "new.db") as new:
        gm = await party.join("gm", on=new, after=party.gm.receipt)
        assert gm.joined["resume"] == "past_head"
        *old, mark, _ = await gm.export()  # The GM's lost receipt takes a seed too.
        assert old == saved
        assert [event["type"] for event in json.loads(mark)["events"]] == ["interrupted", "seed_committed"]
        await gm.get("command", command=party.defence)
        await gm.play("close")
        assert (await gm.get("ask_audit"))["report"]["verdict"] == "sound"


async def test_a_backup_and_an_audit_that_miss_a_session_for_its_damaged_name_fail(estoc, party, tmp_path):
    other = (await party.admin.get("create", ruleset="d10"))["session"]
    with closing(sqlite3.connect(tmp_path / "live.db")) as db, db:
        db.execute("UPDATE sessions SET id = CAST(? AS TEXT) WHERE id = ?", (b"na\xedme", other))
    saved, audited = await estoc("backup", "all.gz", exit=2), await estoc("audit", exit=2)
    assert "Saved 1 session" in saved.stderr and party.session in audited.stdout
    for result in (saved, audited):
        assert "A damaged name was left out of the sessions of tenant 'default'." in result.stderr
    assert "Restored 1 session" in (await estoc("restore", "all.gz", store="new.db")).stderr


async def test_a_restore_refuses_the_blob_store_of_another_store(estoc, party, tmp_path):
    await estoc("archive", party.session, "--blobs=blobs")
    await estoc("backup", "all.gz", "--blobs=blobs")
    refused = await estoc("restore", "all.gz", "--blobs=blobs", store="drill.db", exit=2)
    assert "belongs to another store" in refused.stderr
    assert "1 already in the store" in (await estoc("restore", "all.gz", "--blobs=blobs")).stderr
    assert "Restored 1" in (await estoc("restore", "all.gz", "--blobs=other", store="drill.db")).stderr
    assert party.session in (await estoc("export", party.session, "--blobs=blobs")).stdout


async def test_a_damaged_backup_restores_nothing(estoc, party, tmp_path):
    await estoc("backup", "all")
    whole = (tmp_path / "all").read_bytes()
    for content, cause in (
        (whole[:-200], "cut short"),
        (whole[: whole.rindex(b"\n", 0, -1) + 1], "cut short"),
        (whole.replace(b"Guetteur", b"Guetteuse"), "damaged"),
        (gzip.compress(whole)[:-30], "damaged or cut short"),
        (whole.split(b"\n", 2)[2], "not an Estoc backup"),
        (b"", "not an Estoc backup"),
    ):
        (tmp_path / "bad").write_bytes(content)
        assert cause in (await estoc("restore", "bad", store="new.db", exit=2)).stderr
    assert not (tmp_path / "new.db").exists()


@pytest.mark.parametrize("name", ["export", "fork", "token", "delete"])
async def test_the_help_s_example_runs_with_a_listed_id(estoc, party, name):
    listed = (await estoc("sessions")).stdout.splitlines()[1].split()[0]
    example = main.get_command(None, name).help.partition("Example: estoc ")[2]
    assert "SESSION" in example
    await estoc(*shlex.split(example.replace("SESSION", listed)))


async def test_a_token_seats_its_bearer(estoc, party):
    made = await estoc("token", "--session", party.session, "--seat", "bob", "--secret", SECRET)
    bob = await party.connect(made.stdout.strip())
    assert (bob.welcome["role"], bob.welcome["seat"]) == ("player", "bob")


async def test_a_token_defaults_to_the_admin_and_the_folders_key(estoc, tmp_path):
    first = await estoc("token", "--ttl", "2h", "--url", "https://fights.example.org/")
    address, _, token = first.stdout.strip().partition("#token=")
    key = tmp_path / "data" / "signing.key"
    assert address == "https://fights.example.org/" and "new key" in first.stderr
    assert jwt.decode(token, key.read_text().strip(), ["HS256"])["role"] == "admin"
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    assert "names a `session` and a `seat`" in (await estoc("token", "--role", "player", exit=2)).stderr
    assert "such as 90m" in (await estoc("token", "--ttl", "soon", exit=2)).stderr


@pytest.mark.parametrize("url", ["localhost:8765", "http://localhost:8765/#token=eyJ"])
async def test_a_link_that_could_not_be_opened_is_not_made(estoc, url):
    assert "such as http://localhost:8765" in (await estoc("token", "--url", url, exit=2)).stderr

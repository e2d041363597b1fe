"""Log format 2: personal text rides beside the hash, and can be taken away from a log that stays sound."""

from itertools import pairwise
from random import Random

import pytest
from msgspec import json

from estoc_protocol.errors import Refusal
from estoc_protocol.log import canonical
from estoc_protocol.texts import ABSENT, digest_of
from estoc_rules.table import bots
from estoc_rules.table.core import limits
from estoc_rules.table.core.secrets import SPECTATOR, Viewer
from estoc_rules.table.core.state import Session
from estoc_rules.table.local import LocalTable
from estoc_server.history.audit import audit_lines
from estoc_server.history.lines import stored_lines
from estoc_server.history.redaction import line_for
from estoc_server.history.replay import Narrator, Replay, passages, replay_lines
from estoc_server.history.seat_texts import SeatTexts
from tests.rules.table.evenings import Evening
from tests.server.history.logs import GAMES, first_of_type, records, written

ANN, BOB = Viewer("ann", "player"), Viewer("bob", "player")


def table_with_notes():
    table = LocalTable("d10", players=("ann", "bob"), seed=1, format=2)
    table.send({"type": "rename_seat", "name": "Anne Dupré"}, "ann")
    table.send({"type": "note", "text": 'Je "vole" la bourse', "secret": True}, "ann")
    table.send({"type": "note", "text": "Le traître est Bob", "secret": True}, "ann")
    table.send({"type": "roll", "expression": "1d6", "label": "en douce", "secrecy": "gm"}, "ann")
    table.send({"type": "note", "text": "Bonsoir"}, "bob")
    return table


def export(table, viewer):
    session = table.state.session
    commits = [line_for(line, viewer, session) for line in table.lines[1:]]
    return [table.lines[0], *commits]


def story(lines):
    reader = Replay()
    narrator = Narrator(reader, "en")
    return [line.text for passage in passages(reader, lines) for line in narrator.tell(passage)]


def without_texts(lines, erases=lambda: True):
    log = records(lines)
    for texts in (commit.get("texts", {}) for commit in log):
        texts.update({digest: None for digest in texts if erases()})
    return written(log)


def rehashed(log):
    """The lines of a forger who hashes every commit again, and leaves the texts beside them."""
    for before, commit in pairwise(log[1:]):
        commit["prev"] = before["hash"]
        hashed = {key: value for key, value in commit.items() if key not in ("hash", "texts")}
        commit["hash"] = digest_of(hashed).removeprefix("sha256:")
    return written(log)


def test_a_note_is_a_digest_in_its_commit_and_a_text_beside_it():
    commit = records(table_with_notes().lines)[6]
    digest = commit["command"]["text"]
    salted = commit["texts"][digest]
    assert commit["events"][0]["text"] == digest == digest_of(salted)
    assert (salted["text"], salted["seat"], salted["audience"]) == ('Je "vole" la bourse', "ann", ["ann"])


def test_one_text_written_twice_has_two_digests():
    table = table_with_notes()
    table.send({"type": "note", "text": "Bonsoir"}, "bob")
    first, second = records(table.lines[-2:])
    assert first["command"]["text"] != second["command"]["text"]


@pytest.mark.parametrize("game", GAMES)
def test_after_any_commands_the_log_is_sound_with_all_some_or_none_of_its_texts(game):
    """It fails if a rule copies a personal text to a field that is not declared so, or decides from one."""
    evening = Evening(game, seed=5, format=2)
    list(evening.wander(120))
    evening.send({"type": "close"})
    assert replay_lines(evening.lines).state == evening.state
    some = without_texts(evening.lines, lambda: evening.random.random() < 0.5)
    for lines in (evening.lines, some, without_texts(evening.lines)):
        report = audit_lines(lines)
        assert report.verdict == "sound", report.summary
    assert {seat.name for seat in replay_lines(without_texts(evening.lines)).state.session.seats} == {ABSENT}

    # With the title gone, no other text passes for the copy of one that was erased.
    stranger = SeatTexts(evening.header, "stranger")
    for line in (*list(stored_lines(without_texts(evening.lines[:2])))[1:], *evening.lines[2:]):
        stranger.feed(line)
    assert not stranger.erased_lines


def test_a_close_opens_secret_rolls_and_leaves_secret_notes_shut():
    table = table_with_notes()
    assert "en douce" not in b"".join(export(table, BOB)).decode()
    assert 'Anne Dupré: Je "vole" la bourse' in story(export(table, ANN))
    table.send({"type": "close"})
    for viewer in (BOB, SPECTATOR):
        lines = export(table, viewer)
        assert b"bourse" not in b"".join(lines) and b"en douce" in b"".join(lines)
        assert story(lines).count(f"Anne Dupré: {ABSENT}") == 2
        report = audit_lines(lines)
        assert report.verdict == "sound"
        assert any("withheld from this copy, or erased: 2" in note for note in report.notes)
    assert export(table, ANN) == table.lines


def test_only_its_writer_opens_a_note_one_at_a_time_or_all_at_once():
    table = table_with_notes()
    table.send({"type": "close"})

    def shown():
        return [word for word in ("bourse", "traître") if word in b"".join(export(table, BOB)).decode()]

    table.send({"type": "open_notes"}, "gm")
    table.send({"type": "open_notes", "seq": 6}, "bob")
    assert shown() == []
    table.send({"type": "open_notes", "seq": 7}, "ann")
    assert shown() == ["traître"]
    table.send({"type": "open_notes"}, "ann")
    assert shown() == ["bourse", "traître"]
    with pytest.raises(Refusal, match="no commit 99"):
        table.send({"type": "open_notes", "seq": 99}, "ann")


def change_a_text(log):
    log[6]["texts"][log[6]["command"]["text"]]["text"] = "Je rends la bourse"


def change_who_may_read(log):
    del log[6]["texts"][log[6]["command"]["text"]]["audience"]


def add_a_text(log):
    salted = {"salt": "00", "text": "Je triche"}
    log[6]["texts"][digest_of(salted)] = salted


@pytest.mark.parametrize("forge", [change_a_text, change_who_may_read, add_a_text])
def test_a_forged_text_is_caught_at_its_commit(forge):
    log = records(table_with_notes().lines)
    forge(log)
    report = audit_lines(written(log))
    assert (report.verdict, report.first_bad_seq) == ("tampered", 6)


def test_an_event_cannot_hold_another_text_than_its_command():
    log = records(table_with_notes().lines)
    salted = {"salt": "00", "text": "Je triche"}
    log[9]["events"][0]["text"] = digest_of(salted)
    log[9]["texts"][digest_of(salted)] = salted
    report = audit_lines(rehashed(log))
    assert (report.verdict, report.first_bad_seq, report.chain.status) == ("tampered", 9, "passed")


def test_what_is_not_personal_cannot_hide_behind_a_digest():
    log = records(table_with_notes().lines)
    seq, event = first_of_type(log, "freely_rolled")
    event["expression"] = digest = digest_of("1d6")
    log[seq]["texts"][digest] = None
    report = audit_lines(rehashed(log))
    assert (report.verdict, report.first_bad_seq, report.chain.status) == ("tampered", seq, "passed")


def test_format_1_has_no_texts_beside_it():
    log = records(LocalTable("d10", seed=1).lines)
    log[2]["texts"] = {digest_of("gm"): None}
    assert "texts" in audit_lines(written(log)).summary


def test_a_name_that_looks_like_a_digest_is_only_a_name():
    table = table_with_notes()
    secret = records(table.lines)[6]["command"]["text"]
    table.send({"type": "note", "text": secret}, "bob")
    table.send({"type": "close"})
    assert f"bob: {secret}" in story(export(table, BOB))
    assert audit_lines(table.lines).verdict == "sound"


def test_a_file_that_a_tool_has_spaced_and_sorted_is_the_same_log():
    table = table_with_notes()
    table.send({"type": "close"})
    spaced = [json.format(canonical(record), indent=0) for record in records(table.lines)]
    assert list(stored_lines(spaced)) == table.lines
    assert story(spaced) == story(table.lines)
    assert b"bourse" not in line_for(spaced[6], BOB, Session(disclosed_through=99))


def test_a_digest_that_takes_a_command_past_a_limit_condemns_no_one(monkeypatch):
    table = table_with_notes()
    table.send({"type": "note", "text": "x"}, "bob")
    table.send({"type": "close"})
    monkeypatch.setattr(limits, "COMMAND_BYTES_MAX", 90)  # More than any text takes, and less than a digest.
    assert audit_lines(table.lines).verdict == "sound"
    report = audit_lines(without_texts(table.lines))
    assert (report.verdict, report.chain.status, report.dice.status) == ("incomplete", "passed", "passed")
    assert "so near a limit of size" in report.summary


@pytest.mark.parametrize("game", ["grimoire", "warhammer"])  # No step of d10's sample fight weighs the game.
def test_erasing_the_texts_that_fill_a_table_changes_no_step_of_its_fight(game, monkeypatch):
    table = LocalTable(game, seed=1, format=2)
    [sample, *_] = table.rules.samples.values()
    table.add(*({**entry, "metadata": "x" * 4000} for entry in sample.entries))
    table.send({"type": "add_effect", "name": "Burn", "damage": "1d2", "members": table.game.roster})
    # Steps stop at one and a half times the limit: here, halfway through the texts.
    most = (limits.size_of(table.game)[0] - 2000 * len(table.game.roster)) * 2 // 3
    monkeypatch.setattr(limits, "GAME_LIMITS", (most, *limits.GAME_LIMITS[1:]))
    table.send({"type": "start_fight"})
    while table.game.clock < 2 and table.game.fight and len(table.commits) < 100:
        table.send(bots.choose(table.view(), table.actions(), Random(len(table.commits))))
    table.send({"type": "close"})
    report = audit_lines(without_texts(table.lines))
    assert report.verdict == "sound", report.summary

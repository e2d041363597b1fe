"""What can happen to a log file, in every game."""

import json
import os
import subprocess
import sys

import pytest

from estoc_protocol.errors import Refusal
from estoc_server.history.audit import audit_lines
from estoc_server.history.files import read_lines
from estoc_server.history.lines import stored_lines
from estoc_server.history.replay import replay_lines
from tests.long.keep_logs import fresh
from tests.server.history.logs import (
    GAMES,
    change_a_face,
    first_of_type,
    records,
    rehashed,
    written,
)

pytestmark = pytest.mark.parametrize("game", GAMES)


def verdict(lines, head=None):
    report = audit_lines(lines, head)
    return report.verdict, report.first_bad_seq


def reversed_keys(text):
    pairs_reversed = [
        json.loads(line, object_pairs_hook=lambda p: dict(p[::-1])) for line in text.splitlines()
    ]
    return "\n".join(map(json.dumps, pairs_reversed)).encode()


SAVINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be with no mark": lambda text: text.encode("utf-16-be"),
    "blank lines": lambda text: ("\n" + text.replace("\n", " \n\n") + "\n \t\n").encode(),
    "keys in another order, spaces and escapes": reversed_keys,
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_log_saved_another_way_is_the_same_log(game, saving, tmp_path):
    file = tmp_path / "fight.jsonl"
    file.write_bytes(SAVINGS[saving](b"\n".join([*fresh(game), b""]).decode()))
    assert verdict(read_lines(file)) == ("sound", None)
    assert list(stored_lines(read_lines(file))) == fresh(game)
    replay = replay_lines(read_lines(file))
    assert (replay.state, replay.caveats()) == (replay_lines(fresh(game)).state, [])


def test_a_changed_face_is_found_at_its_commit(game):
    log = records(fresh(game))
    seq = change_a_face(log)
    assert verdict(written(log)) == ("tampered", seq)
    assert replay_lines(written(log)).broken_at == seq


def test_a_dropped_commit_is_named(game):
    lines = fresh(game)
    assert verdict(lines[:9] + lines[10:]) == ("tampered", 9)
    with pytest.raises(Refusal, match="line 10 holds commit 10 where commit 9 is due"):
        replay_lines(lines[:9] + lines[10:])


def test_two_swapped_commits_are_found_at_the_first(game):
    lines = fresh(game)
    lines[9], lines[10] = lines[10], lines[9]
    assert verdict(lines) == ("tampered", 9)


def test_the_seed_gives_a_changed_face_away_when_the_hashes_are_computed_again(game):
    log = records(fresh(game))
    seq = change_a_face(log)
    report = audit_lines(rehashed(log))
    assert (report.verdict, report.first_bad_seq) == ("tampered", seq)
    assert (report.chain.status, report.dice.status) == ("passed", "failed")


def test_the_rules_give_a_changed_damage_away_when_the_hashes_are_computed_again(game):
    log = records(fresh(game))
    seq, blow = first_of_type(log, "struck")
    blow["wounds"] += 1
    report = audit_lines(rehashed(log))
    assert (report.verdict, report.first_bad_seq) == ("tampered", seq)
    assert (report.chain.status, report.dice.status) == ("passed", "passed")
    assert f"wounds` is {blow['wounds']}, and they give {blow['wounds'] - 1}" in report.rules.detail


@pytest.mark.parametrize("write", [written, rehashed])
@pytest.mark.parametrize("place", ["commit", "command", "event", "die"])
def test_a_planted_key_is_tampering(game, place, write):
    log = records(fresh(game))
    seq, event = first_of_type(log, "freely_rolled")
    places = {"commit": log[seq], "command": log[seq]["command"], "event": event, "die": event["dice"][0]}
    places[place]["planted"] = 1
    assert verdict(write(log)) == ("tampered", seq)


def test_another_revision_is_incomplete_and_its_dice_are_still_checked(game):
    log = records(fresh(game))
    for commit in log[1:]:
        commit["revision"] = "0.0"
    report = audit_lines(rehashed(log))
    assert (report.verdict, report.dice.status, report.rules.status) == ("incomplete", "passed", "incomplete")
    seq = change_a_face(log)
    assert verdict(rehashed(log)) == ("tampered", seq)


def test_a_log_without_its_disclosure_is_never_sound(game):
    assert verdict(fresh(game)[:-1]) == ("incomplete", None)
    log = records(fresh(game))
    log[-1]["events"] = [event for event in log[-1]["events"] if event["type"] != "disclosed"]
    assert verdict(rehashed(log)) == ("tampered", len(log) - 1)


def test_another_hash_seed_changes_nothing(game, tmp_path):
    (file := tmp_path / "fight.jsonl").write_bytes(b"\n".join(fresh(game)))
    audit = [sys.executable, "-m", "estoc_cli", "audit", file]
    done = subprocess.run(audit, env=os.environ | {"PYTHONHASHSEED": "4242"}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_later_receipt_catches_a_cut_tail(game):
    lines, log = fresh(game), records(fresh(game))
    disclosure, _ = first_of_type(log, "disclosed")
    cut = lines[: disclosure + 1]
    assert verdict(cut) == verdict(cut, log[3]["hash"]) == ("sound", None)
    assert verdict(cut, log[-1]["hash"]) == verdict(lines[:1], log[-1]["hash"]) == ("tampered", None)


def test_a_file_cut_in_mid_line_is_unreadable_at_that_line(game):
    lines = fresh(game)
    cut = [*lines[:5], b"", *lines[5:11], lines[11][:-80]]
    assert audit_lines(cut).summary == "Unreadable: line 13 is cut short."
    with pytest.raises(Refusal, match="line 13 is cut short"):
        replay_lines(cut)


def test_an_unknown_event_stops_a_replay_with_its_seq(game):
    log = records(fresh(game))
    seq, blow = first_of_type(log, "struck")
    blow["type"] = "smitten"
    with pytest.raises(Refusal, match=rf"commit {seq}\).*smitten"):
        replay_lines(rehashed(log))

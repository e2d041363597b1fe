"""A bad frame gets a coded error, changes nothing, and keeps the connection."""

import json
import sys
from typing import get_args

import pytest
from msgspec import Struct

from estoc_protocol import wire
from estoc_protocol.actions import FieldKind
from estoc_protocol.errors import Code, Fault, Refusal
from estoc_protocol.http import ReadSession, ReadUpdates
from estoc_rules.table.engine import Engine
from estoc_server.messages import encode, error_of
from estoc_server.requests.handlers import HANDLERS, SESSION_HANDLERS


async def refusal_of(peer, frame):
    start = len(peer.messages)
    await peer.socket.send(frame)
    refusal = await peer.sees(start, type="error")
    assert len(refusal["message"]) < 1000
    return refusal


async def test_each_bad_frame_is_told_its_fault(party):
    gm = await party.join("gm")

    def request(kind, **fields):
        return json.dumps({"type": kind, "id": "x", "session": party.session} | fields)

    def command(**fields):
        return request("command", command=fields)

    for frame, code, path in (
        ("", "malformed", None),
        ("{'type': 'ping'}", "malformed", None),
        (b"\xff\xfe", "malformed", None),
        ('{"type":"ping","id":"\\ud800"}', "malformed", None),
        ("[]", "invalid", None),
        ('{"type":"ping"}', "invalid", "id"),
        ('{"type":"dance","id":"x"}', "invalid", "type"),
        ('{"type":"hello","id":"x","token":""}', "invalid", "type"),
        ('{"type":"list","id":"x","cursor":"²"}', "forbidden", None),
        (request("seek", sek=1), "invalid", "sek"),
        (request("seek", seq=-1), "invalid", "seq"),
        (request("seek", seq=99), "not_found", "seq"),
        (request("seek", session="../x"), "invalid", "session"),
        (request("export", after=2, head=1), "not_found", "after"),
        (request("fork", seq=0), "not_found", "seq"),
        (request("invite", seat="bot"), "invalid", "seat"),
        (request("import_roster", filename="a.csv", content="not base64!"), "invalid", "content"),
        (command(), "invalid", "type"),
        (command(type=["note"]), "invalid", "type"),
        (command(type="note", text="x", loud=True), "invalid", "loud"),
        (command(type="note", text="x" * 100_000), "invalid", "text"),
        (command(type="roll", expression="2d"), "bad_dice", "expression"),
        (
            command(type="set_options", options={"deadline_seconds": 1.5}),
            "invalid",
            "options.deadline_seconds",
        ),
        (command(type="set_gauge", who="nobody", gauge="wounds", change=1), "not_found", "who"),
        (command(type="undo"), "illegal", "steps"),
        (command(type="note", text=[0] * 60_000), "limit", None),
    ):
        refusal = await refusal_of(gm, frame)
        assert (refusal["code"], refusal.get("path")) == (code, path), (frame[:100], refusal)
    assert (await gm.note(id="x"))["seq"] == gm.joined["seq"] + 1


async def test_a_refused_frame_is_named_if_its_id_can_be_echoed(party):
    for frame, named in (
        (json.dumps({"type": "ping", "id": "x" * 65}), "x" * 65),
        ('{"type":"ping","id":""}', ""),
        (json.dumps({"type": "ping", "id": "🎲", "text": "\ud83c"}), None),
        (json.dumps({"type": "ping", "id": "x" * 511}), None),
        (json.dumps({"type": "ping", "id": "\x01" * 100}), None),
        (json.dumps({"type": "ping", "id": "x\ud83c"}), None),
        (b'{"type":"ping","id":"\xff"}', None),
        ('{"type":"ping","id":7,"a":{"id":"inner"}}', None),
        ('{"type":"ping","id":"cut', None),
        ('[{"type":"ping","id":"x"}]', None),
    ):
        assert (await refusal_of(party.admin, frame)).get("id") == named, frame[:100]


@pytest.mark.parametrize("depth", [40, 600, 10_000, 50_000])
async def test_deep_nesting_is_refused_wherever_it_is(party, depth):
    gm = await party.join("gm")
    command = {"type": "set_options", "options": {"a": "DEEP"}}
    paths = {"options.a" + "[0]" * 31}  # The command's 33rd level.
    if depth >= 10_000:  # A parser that gives up names no path. Since Python 3.12, it may go deeper.
        paths = {None} if sys.version_info < (3, 12) else {None, *paths}
    for peer, request in (
        (gm, {"type": "command", "session": party.session, "command": command}),
        (party.admin, {"type": "ask_odds", "session": party.session, "command": command}),
        (party.admin, {"type": "create", "ruleset": "d10", "options": {"a": "DEEP"}}),
    ):
        frame = json.dumps(request | {"id": "x"}).replace('"DEEP"', "[" * depth + "]" * depth)
        refusal = await refusal_of(peer, frame)
        assert (refusal["code"], "nested" in refusal["message"]) == ("limit", True), (request, refusal)
        assert refusal.get("path") in paths, (request, refusal)
    assert (await gm.note(id="x"))["seq"] == gm.joined["seq"] + 1


async def test_a_bad_creation_makes_no_session(party):
    for fields, cause in (
        ({"ruleset": "chess"}, "warhammer"),
        ({"ruleset": "d10", "sample": "picnic"}, "the samples of d10 are"),
        ({"ruleset": "d10", "options": {"speed": 2}}, "unknown field `speed`"),
    ):
        assert cause in (await party.admin.ask("create", **fields))["message"]
    assert (await party.admin.ask("list", cursor="²"))["path"] == "cursor"
    assert len((await party.admin.get("list"))["sessions"]) == 1


async def test_nothing_is_served_before_a_hello(party):
    peer = await party.connect()
    assert (await peer.ask("export"))["code"] == "unauthenticated"
    await peer.get("hello", token=party.token("gm"))


async def test_a_message_may_come_in_fragments_or_as_bytes(party):
    await party.admin.socket.send(['{"type":"pi', 'ng","id"', ':"parts"}'])
    await party.admin.socket.send(b'{"type":"ping","id":"bytes"}')
    for id in ("parts", "bytes"):
        await party.admin.sees(type="done", id=id)


async def test_a_bug_in_the_rules_tells_the_client_nothing_and_the_table_goes_on(party, monkeypatch):
    gm = await party.join("gm")
    with monkeypatch.context() as broken:
        broken.setattr(Engine, "decide_encoded", lambda *_: {}["a secret"])
        assert (await gm.note())["code"] == "internal"
    assert "a secret" not in gm.everything
    assert (await gm.note())["seq"] == gm.joined["seq"] + 1


def test_every_request_has_a_handler_and_the_manual_names_each_message_and_code(pytestconfig):
    kinds = [kind for kind in vars(wire).values() if isinstance(kind, type) and issubclass(kind, Struct)]
    tagged = {kind: tag for kind in kinds if (tag := kind.__struct_config__.tag)}
    requests = {kind for kind in tagged if issubclass(kind, wire.Request)}
    assert requests | {ReadSession, ReadUpdates} == {wire.Hello, *HANDLERS, *SESSION_HANDLERS}
    manual = (pytestconfig.rootpath / "docs" / "protocol.md").read_text()
    names = (*tagged.values(), *get_args(Code), *get_args(FieldKind))
    assert [name for name in names if f"`{name}`" not in manual] == []


async def test_a_bad_id_is_refused_in_words(party):
    entry = {"stock": "orque"}
    for kind, fields, words in (
        ("seek", {"session": "room:7"}, "letters, digits or _ -"),
        ("invite", {"seat": "user:7"}, "letters, digits or _ . @ + | -"),
        ("ask_audit", {"head": "abc"}, "64 hexadecimal digits"),
        ("command", {"command": {"type": "add", "entries": [entry | {"owner": "user:7"}]}}, "@ + |"),
        ("command", {"command": {"type": "add", "entries": [entry | {"id": "Orc"}]}}, "a lowercase letter"),
    ):
        refusal = await party.admin.ask(kind, **fields)
        assert words in refusal["message"] and "regex" not in refusal["message"]


async def test_an_error_does_not_echo_a_long_request(party):
    long = "\x01" * 200_000
    for kind, fields in (
        ("ping", {long: 1}),
        ("create", {"ruleset": long}),
        ("create", {"ruleset": "d10", "options": {long: 1}}),
        ("command", {"command": {"type": "note", "text": "x", long: 1}}),
    ):
        refusal = await party.admin.ask(kind, **fields)
        assert refusal["code"] in ("invalid", "not_found", "limit") and len(json.dumps(refusal)) < 20_000


def test_an_error_lists_the_faults_that_fit_and_counts_the_rest():
    faults = tuple(Fault(f"entries[{n}]", "\ud83d" + "\x01" * 5000) for n in range(10_000))
    error = error_of(Refusal("illegal_sheet", "bad sheets", faults=faults), "fr", request_id="\x01" * 64)
    assert len(encode(error)) <= 64 * 1024 and error.faults[1].path == "entries[1]"
    left_out = 10_000 - len(error.faults)
    assert f"({left_out} more faults" in error.message and f"({left_out} autres erreurs" in error.text

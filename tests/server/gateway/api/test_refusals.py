"""Bad requests and those past a limit get a problem that names the cause. Other origins get CORS."""

import asyncio

import pytest

from estoc_server import Settings, running
from estoc_server.gateway.api import decoding
from tests.server.http_peers import HttpParty, http_client
from tests.support.ports import HOST

NOTE = {"command": {"type": "note", "text": "Rain."}}
SITE = "https://tabletop.example"


async def test_each_bad_request_is_told_its_cause(serve):
    async with HttpParty(await serve({"frame_bytes_max": 200_000})) as party:
        here = f"/v1/sessions/{party.session}"
        commands = f"POST {here}/commands"

        async def endless():
            for _ in range(21):
                yield b" " * 10_000

        expired = {"Authorization": f"Bearer {party.token('gm', ttl_seconds=-1)}"}
        for request, given, expected in (
            (commands, {"content": b"{"}, (400, "malformed", "")),
            (commands, {"content": b'"\xff"'}, (400, "malformed", "")),
            (commands, {"json": []}, (400, "malformed", "")),
            (commands, {"content": b'{"command":' + b"[" * 50_000}, (422, "limit", "")),
            (commands, {"content": b"," * 60_001}, (422, "limit", "")),
            (commands, {"content": b" " * 200_001}, (413, "limit", "")),
            (commands, {"content": endless()}, (413, "limit", "")),
            (commands, {}, (422, "invalid", "command")),
            (commands, {"json": NOTE["command"]}, (422, "invalid", "command")),
            (commands, {"json": NOTE | {"colour": 1}}, (422, "invalid", "colour")),
            (commands, {"json": NOTE | {"session": "other"}}, (422, "invalid", "session")),
            (commands, {"json": NOTE, "params": {"seat": "ann"}}, (422, "invalid", "")),
            (
                commands,
                {"json": NOTE, "headers": {"Idempotency-Key": "k" * 65}},
                (422, "invalid", "Idempotency-Key"),
            ),
            (
                commands,
                {"json": {"command": {"type": "roll", "expression": "d"}}},
                (422, "bad_dice", "expression"),
            ),
            (
                commands,
                {"json": NOTE, "headers": {"Authorization": "Basic eDp5"}},
                (401, "unauthenticated", ""),
            ),
            (commands, {"json": NOTE, "headers": expired}, (401, "token_expired", "token")),
            (f"GET {here}/updates?wait=61", {}, (422, "invalid", "wait")),
            (f"GET {here}/updates?wait=nan", {}, (422, "invalid", "wait")),
            (f"GET {here}/updates?after=one", {}, (422, "invalid", "after")),
            (f"GET {here}?seat=ann&seat=gm", {}, (422, "invalid", "seat")),
            (f"GET {here}?sit=ann", {}, (422, "invalid", "sit")),
            (f"GET {here}/log?after=9", {}, (404, "not_found", "after")),
            ("GET /v1/sessions/a%20b", {}, (422, "invalid", "session")),
            ("GET /v1/sessions/a%20b/images/c", {}, (422, "invalid", "session")),
            (
                f"POST {here}/roster",
                {"json": {"filename": "a.json", "content": "ew=="}},
                (422, "unreadable", ""),
            ),
            ("GET /v1/fights", {}, (404, "not_found", "")),
            (f"PUT {here}", {}, (405, "invalid", "")),
        ):
            response = await party.admin.client.request(*request.split(), **given)
            problem = response.json()
            assert (response.status_code, problem["code"], problem["path"]) == expected, problem
            assert response.headers["Content-Type"] == "application/problem+json"
            assert problem["status"] == response.status_code and problem["detail"]
        assert response.headers["Allow"] == "DELETE, GET, HEAD"
        assert {commit["seat"] for commit in await party.admin.commits()} == {"server"}


async def test_a_problem_has_its_faults_in_the_readers_language(serve):
    async with HttpParty(await serve()) as party:
        gm = await party.connect(party.token("gm"), lang="fr-FR,fr;q=0.9,en;q=0.8")
        entries = [{"stock": "humain", "sheet": {"CC": "beaucoup"}}]
        problem = await gm.ask("command", command={"type": "add", "entries": entries})
        (fault,) = problem["faults"]
        assert fault["path"] == "entries[0].sheet.CC" and "entier" in fault["text"]


async def test_a_token_that_was_good_is_refused_once_it_has_expired(serve):
    async with HttpParty(await serve()) as party:
        ann = await party.connect(party.token("ann", ttl_seconds=2))
        assert (await ann.get("read_updates", after=1, wait=60))["updates"] == []
        while (answer := await ann.ask("ping"))["type"] == "done":
            await asyncio.sleep(0.01)
        assert answer["code"] == "token_expired"


async def test_a_seat_has_one_rate_whatever_its_tokens_and_connections(serve):
    async with HttpParty(await serve({"frames_per_second": 1})) as party:
        tabs = [await party.connect(party.token("ann", name=f"Tab {number}")) for number in range(2)]
        # 40,000 bytes count as nine requests more, and the burst is of five.
        await tabs[0].ask("command", command={"type": "note", "text": "x" * 40_000})
        refused = await tabs[1].client.get("/v1/ping")
        assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
        assert "1 requests a second" in refused.json()["message"]
        await (await party.connect(party.token("bob"))).get("ping")
        for _ in range(20):
            await party.admin.get("ping")


async def test_a_body_that_stalls_is_refused(serve, monkeypatch):
    monkeypatch.setattr(decoding, "_BODY_SECONDS", 0.05)
    server = await serve()
    reader, writer = await asyncio.open_connection(HOST, server.port)
    head = f"Host: here\r\nAuthorization: Bearer {server.admin_token}\r\nContent-Length: 9"
    writer.write(f"POST /v1/sessions HTTP/1.1\r\n{head}\r\n\r\n{{".encode())
    assert (await reader.readline()).startswith(b"HTTP/1.1 408")
    writer.close()


async def test_a_client_that_offers_http_2_is_answered_in_http_1(serve):
    """Java's own client does so by default."""
    server = await serve()
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": ""}
    async with http_client(server, server.admin_token, **offer) as http:
        assert (await http.post("/v1/sessions", json={"ruleset": "d10"})).status_code == 201


async def test_a_stopping_node_answers_those_who_wait(tmp_path):
    async with running(Settings(port=0, store=f"sqlite://{tmp_path}/fights.db", drain_seconds=5)) as server:
        party = await HttpParty(server).__aenter__()
        poll = asyncio.create_task(party.admin.get("read_updates", after=1, wait=60))
        for _ in range(3):
            await party.admin.get("read_session")
    assert (await poll)["updates"] == []
    await party.__aexit__()


@pytest.mark.parametrize(
    ("origins", "answers"),
    [((), ["*", "*"]), ((f"{SITE}/",), [SITE, None])],
    ids=["any origin", "one origin"],
)
async def test_the_allowed_origins_may_call_the_api_and_load_the_sdk(serve, origins, answers):
    server = await serve(origins=origins)
    asked = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization, idempotency-key",
    }
    for origin, answer in zip((SITE, f"{SITE}.org"), answers, strict=True):
        async with http_client(server, Origin=origin) as http:
            preflight = await http.options("/v1/sessions", headers=asked)
            assert preflight.is_success == bool(answer)
            for response in (preflight, await http.post("/v1/sessions"), await http.get("/sdk/index.js")):
                assert response.headers.get("Access-Control-Allow-Origin") == answer
            assert "Access-Control-Allow-Origin" not in (await http.get("/metrics")).headers
            policy = (await http.get("/")).headers["Content-Security-Policy"]
            assert policy.endswith(f"frame-ancestors 'self' {SITE}" if origins else "frame-ancestors 'self'")

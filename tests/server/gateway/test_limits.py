"""Each stated limit refuses clearly, and what is left idle is let go."""

import asyncio
import gc

import pytest
from websockets.exceptions import InvalidStatus

from estoc_protocol.errors import Refusal
from estoc_server.gateway.connection import Connection
from estoc_server.offload.pool import SideProcesses
from estoc_server.sessions.live import LiveSession
from estoc_server.sessions.registry import Registry
from tests.server.peers import Party, metric, start_duel
from tests.support.waiting import eventually

NOTE = {"type": "note", "text": "x"}


@pytest.fixture
def no_collector():
    """A server seldom collects cycles, so what it drops must not be one."""
    gc.collect()
    gc.disable()
    yield
    gc.enable()


async def until_metric(server, name, value):
    async with asyncio.timeout(60):
        while await metric(server, name) != value:
            await asyncio.sleep(0.02)


async def test_a_bug_in_one_sweep_does_not_keep_idle_sessions_in_memory(serve, monkeypatch):
    sweep, bugs = Registry.sweep, [RuntimeError("a bug")]

    def fail_once(registry):
        if bugs:
            raise bugs.pop()
        sweep(registry)

    monkeypatch.setattr(Registry, "sweep", fail_once)
    async with Party(await serve({"idle_seconds": 0.1})) as party:
        gm = await party.join("gm")
        assert await metric(party.server, "estoc_sessions") == 1
        await gm.socket.close()
        await until_metric(party.server, "estoc_sessions", 0)
    assert not bugs


async def test_a_frame_that_is_too_long_ends_the_connection_with_the_limit(serve):
    async with Party(await serve({"frame_bytes_max": 1000})) as party:
        await party.admin.socket.send("x" * 1001)
        assert "at most 1000 bytes" in (await party.admin.sees(code="limit"))["message"]
        assert await party.admin.closed() == 1009


async def test_a_flood_is_refused_and_the_connection_kept(serve):
    async with Party(await serve({"frames_per_second": 4})) as party:
        ann = await party.connect(party.token("ann"))
        answers = [await ann.sees(id=id) for id in [await ann.post("ping") for _ in range(40)]]
        assert answers[0]["type"] == "done"
        assert any("4 frames a second" in answer.get("message", "") for answer in answers)
        while (await ann.ask("ping"))["type"] != "done":
            await asyncio.sleep(0.25)


@pytest.mark.parametrize(
    ("limit", "cause"), [("requests_max", "of this connection"), ("queue_max", "session")]
)
async def test_only_so_many_commands_may_wait(serve, limit, cause):
    async with Party(await serve({limit: 3})) as party:
        gm = await party.join("gm")
        ids = [await gm.post("command", command=NOTE) for _ in range(30)]
        refused = [answer for id in ids if (answer := await gm.sees(id=id))["type"] == "error"]
        assert refused and all(r["code"] == "rate_limited" and cause in r["message"] for r in refused)
        assert (await gm.note())["seq"] == gm.joined["seq"] + 31 - len(refused)


async def test_a_full_node_turns_clients_away_and_still_answers_its_checks(serve):
    async with Party(await serve({"connections_max": 1, "sessions_max": 1})) as party:
        with pytest.raises(InvalidStatus, match="503"):
            await party.connect()
        assert await metric(party.server, 'estoc_drops_total{cause="connections"}') == 1
        await party.admin.get("join")
        other = (await party.admin.get("create", ruleset="d10"))["session"]
        assert (await party.admin.ask("join", session=other))["code"] == "limit"


async def test_a_client_has_only_so_long_to_say_hello(serve):
    server = await serve({"hello_seconds": 1.5})
    silent = await Party(server).connect()
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    assert "1.5 seconds" in (await silent.sees(code="unauthenticated"))["message"]
    assert await reader.read() == b""
    writer.close()


async def test_costly_readings_are_bounded(serve):
    async with Party(await serve({"reading_commits_max": 1, "reading_seconds": 0.001})) as party:
        gm = await party.join("gm")
        for kind in ("ask_audit", "ask_stats"):
            assert "up to 1 commits" in (await gm.ask(kind))["message"]
        assert "more than 0.001 seconds" in (await gm.ask("ask_odds", command=NOTE))["message"]


@pytest.mark.redis
async def test_an_idle_table_keeps_its_players_and_drops_the_dead(serve, shared_redis):
    limits = {"ping_seconds": 0.4, "idle_seconds": 0.1}
    async with Party(await serve(limits, store=shared_redis.url)) as party:
        gm, dead = await party.join("gm"), await party.join("bob")
        ann = await party.join("ann", on=await serve(limits, store=shared_redis.url))
        dead.socket.transport.pause_reading()
        await until_metric(party.server, 'estoc_drops_total{cause="silence"}', 1)
        seq = (await gm.note())["seq"]
        await ann.reaches(seq)
        assert ann.seqs == [seq]


@pytest.mark.redis
async def test_watchers_that_come_and_go_leave_nothing_behind(serve, shared_redis, no_collector):
    def kept():
        # By type, since `isinstance` raises on the dead weak proxy that another test may have left.
        return sum(issubclass(type(thing), Connection | LiveSession) for thing in gc.get_objects())

    server = await serve({"idle_seconds": 0.1}, store=shared_redis.url)
    before = kept()
    async with Party(server) as party:
        gm = await party.join("gm")
        await gm.note()
        await gm.ask("command", command={"type": "undo"})
        clients = shared_redis.info("clients")["connected_clients"]
        await asyncio.gather(*(party.join("crowd", "spectator") for _ in range(50)))
        assert shared_redis.info("clients")["connected_clients"] <= clients
    await until_metric(server, "estoc_sessions", 0)
    await eventually(lambda: not shared_redis.call("PUBSUB", "SHARDCHANNELS", f"*{party.session}*"))
    await eventually(lambda: kept() <= before)


@pytest.mark.redis
async def test_a_spectator_that_stops_reading_is_closed_with_a_reason_and_can_resume(split_party, serve):
    party = split_party
    node = await serve({"backlog_bytes_max": 10_000}, store=party.store)
    gm = await party.join("gm", on=node if party.other is party.server else party.server)
    slow = await party.join("crowd", "spectator", on=node)
    slow.socket.transport.pause_reading()
    # The system's buffers fill first.
    while not await metric(node, 'estoc_drops_total{cause="slow_reader"}'):
        for _ in range(50):
            await party.admin.note("𝔵" * 2000)
    slow.socket.transport.resume_reading()
    assert await slow.closed() == 1013
    assert "left unread" in slow.messages[-1]["message"]
    last = (await party.admin.note())["seq"]
    back = await party.join("crowd", "spectator", on=node, after=slow.receipt)
    await back.reaches(last)
    assert slow.seqs + back.seqs == list(range(gm.joined["seq"] + 1, last + 1))


async def test_a_deadline_passes_even_when_its_session_has_left_memory(serve):
    async with Party(await serve({"idle_seconds": 0.05})) as party:
        gm, ann = await party.join("gm"), await party.join("ann")
        await start_duel(gm, ann)
        await ann.get("leave")
        await gm.get("leave")
        armed = await gm.play("set_options", options={"deadline_seconds": 1})
        while (await party.admin.get("list"))["sessions"][0]["seq"] == armed["seq"]:
            await asyncio.sleep(0.05)
        assert (await gm.commits())[-1]["command"]["type"] == "timeout"


async def test_a_deadline_that_finds_its_node_full_has_its_session_loaded_later(serve, monkeypatch):
    load, set_alarm, loads = Registry._load, Registry._set_alarm, []

    async def full_at_first(registry, key):
        loads.append(key)
        if len(loads) == 1:
            raise Refusal("limit", "the node is full")
        await load(registry, key)

    async with Party(await serve({"idle_seconds": 0.05})) as party:
        gm, ann = await party.join("gm"), await party.join("ann")
        await start_duel(gm, ann)
        await gm.play("set_options", options={"deadline_seconds": 600})
        monkeypatch.setattr(Registry, "_load", full_at_first)
        monkeypatch.setattr(Registry, "_set_alarm", lambda self, key, _, n: set_alarm(self, key, 0.01, n))
        for peer in (ann, gm):
            await peer.get("leave")
        await eventually(lambda: len(loads) > 1)


async def test_bots_that_no_one_watches_stop_until_someone_comes(serve):
    server = await serve({"unwatched_moves_max": 3, "idle_seconds": 0.1}, bots_use_odds=False)
    async with Party(server) as party:
        bot = {"stock": "orque", "owner": "bot", "sheet": {"B": 99}}
        await party.admin.play("add", entries=[bot | {"side": "red"}, bot | {"side": "blue"}], admit=True)
        start = (await party.admin.play("start_fight"))["seq"]
        await until_metric(server, "estoc_sessions", 0)
        assert (await party.admin.get("list"))["sessions"][0]["seq"] == start + 3
        await (await party.join("gm")).reaches(start + 8)


async def test_a_trickle_after_an_http_request_does_not_keep_the_connection(serve):
    server = await serve({"hello_seconds": 0.2})
    _, writer = await asyncio.open_connection("127.0.0.1", server.port)
    writer.write(b"GET /livez HTTP/1.1\r\nHost: here\r\n\r\n")
    with pytest.raises(ConnectionError):
        async with asyncio.timeout(20):
            while True:
                await asyncio.sleep(0.02)
                writer.write(b"x")
                await writer.drain()
    writer.close()


async def test_a_seat_queues_no_more_costly_readings_by_opening_more_connections(serve, monkeypatch):
    monkeypatch.setattr(SideProcesses, "_call", lambda *_: asyncio.Event().wait())
    async with Party(await serve({"requests_max": 2}, drain_seconds=0)) as party:
        for _ in range(2):
            tab = await party.join("ann")
            await tab.post("ask_stats")
            await tab.get("seek")
        refusal = await (await party.join("ann")).ask("ask_stats")
        assert refusal["code"] == "rate_limited" and "2 costly readings" in refusal["message"]


@pytest.mark.parametrize(("role", "most"), [("player", 2), ("spectator", 3)])
async def test_a_seat_has_only_so_many_connections(serve, role, most):
    async with Party(await serve({"seat_connections_max": 2, "spectator_connections_max": 3})) as party:
        tabs = [await party.join("ann", role) for _ in range(most)]
        extra = await party.connect(party.token("ann", role), lang="fr")
        assert extra.welcome["code"] == "limit" and "déjà" in extra.welcome["text"]
        assert await extra.closed() == 1013
        await party.join("bob", role)
        await tabs[0].socket.close()
        await party.admin.get("ping")
        await party.join("ann", role)


async def test_a_killed_side_process_gives_a_code_to_retry_on(party, monkeypatch):
    gm, take = await party.join("gm"), SideProcesses._take

    async def take_and_kill(side):
        process = await take(side)
        process.kill()
        return process

    with monkeypatch.context() as patched:
        patched.setattr(SideProcesses, "_take", take_and_kill)
        for kind in ("ask_audit", "export_roster"):
            assert (await gm.ask(kind))["code"] == "unavailable"
    await gm.get("ask_audit")


async def test_http_headers_that_never_end_do_not_keep_the_connection(serve):
    server = await serve({"hello_seconds": 0.2})
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    writer.write(b"GET /livez HTTP/1.1\r\nHost: he")
    assert await reader.read() == b""
    writer.close()

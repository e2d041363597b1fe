"""A draw on real servers, while witnesses sleep, leave and come back, and nodes race and die."""

import asyncio
from secrets import token_hex

import pytest

from estoc_client import Refusal
from estoc_protocol.draws import hash_secret
from estoc_rules.table.witnesses.draws import DrawClosed
from estoc_rules.table.witnesses.joining import SEAT_WITNESSES_MAX
from estoc_server.sessions.budget import Budget
from tests.support.server import ServerProcess
from tests.support.waiting import PATIENCE_SECONDS, eventually
from tests.witnesses.tables import PATIENT, ROLL, evening, types_in, until


class Manual:
    """A witness that the test drives by hand."""

    async def sit(self, night, seat="cat"):
        self.peer, self.secret = await night.bare_peer(seat), token_hex(32)
        await self.peer.get("witness", secret_hash=hash_secret(self.secret))
        return self

    async def sees_a_draw(self):
        def is_open():
            return "draw_opened" in types_in(self.peer.updates[-1].get("events", ()))

        await eventually(is_open)
        return self.peer.receipt["hash"]

    async def reveal(self, draw):
        secret, self.secret = self.secret, token_hex(32)
        return await self.peer.ask("reveal", draw=draw, secret=secret, next_hash=hash_secret(self.secret))


def passed_over(commits):
    return [e["seat"] for commit in commits for e in commit["events"] if e["type"] == "witness_passed_over"]


async def test_a_witness_that_sleeps_costs_the_table_its_patience_once(serve):
    async with evening(await serve()) as night:
        ann, phone = await night.sit("ann"), await night.sit("bob")
        socket = (await night.clients[phone]._connection.channel())._socket.transport
        socket.pause_reading()
        night.seats.remove(phone)
        first, second = [await night.play(night.gm, ROLL) for _ in range(2)]
        commits = await night.commits()
        assert passed_over(commits) == ["bob"]
        opened = [commit for commit in commits if "draw_opened" in types_in(commit["events"])]
        assert commits[first.seq - 1]["at"] - opened[0]["at"] >= 1990
        assert [w["seat"] for w in opened[1]["events"][0]["witnesses"]] == ["ann"]
        assert (ann.dice_checks[first.seq].passed_over, ann.dice_checks[second.seq].passed_over) == (
            ("bob",),
            (),
        )

        socket.resume_reading()
        await until(phone, lambda: phone.seq > second.seq and phone.is_witness)
        third = await night.play(phone, ROLL)
        assert [phone.dice_checks[u.seq].status for u in (first, third)] == ["checked", "witnessed"]
        assert not phone.dice_warnings


async def test_two_tabs_are_two_witnesses_and_no_one_waits_for_one_that_is_closed(serve):
    async with evening(await serve(**PATIENT)) as night:
        tabs = [await night.sit("ann") for _ in range(SEAT_WITNESSES_MAX)]
        late = await (await night.connect(await night.gm.invite("ann"))).join()
        update = await night.play(tabs[0], ROLL)
        await late.reach(update.seq)
        assert [t.dice_checks[update.seq].status for t in (*tabs, late)] == ["witnessed"] * 4 + ["checked"]
        for tab in tabs:
            night.seats.remove(tab)
            await night.clients[tab].close()
        await until(late, lambda: late.is_witness)
        update = await night.play(late, ROLL)
        assert late.dice_checks[update.seq].status == "witnessed"
        await late.leave()
        await night.gm.reach(update.seq + 1)
        update = await night.play(night.gm, ROLL)
        assert night.gm.dice_checks[update.seq].status == "unwitnessed"
        assert not passed_over(await night.commits())
        assert "Unwitnessed: 2 dice, which the host could foresee." in (await night.audit()).notes


async def test_other_commands_wait_in_order_and_one_sent_again_is_rolled_once(serve):
    async with evening(await serve(**PATIENT)) as night:
        ann, cat = await night.sit("ann"), await Manual().sit(night)
        rolling = asyncio.create_task(night.gm.send(ROLL, id="once"))
        draw = await cat.sees_a_draw()
        twin = (await night.connect(night.server.admin_token)).session(night.gm.id)
        waiting = [asyncio.create_task(ann.send({"type": "note", "text": str(n)})) for n in range(3)]
        again = asyncio.create_task(twin.send(ROLL, id="once"))
        noting = await cat.peer.post("command", command={"type": "note", "text": "behind my own secret"})
        wrong = await cat.peer.ask("reveal", draw=draw, secret=token_hex(32), next_hash=token_hex(32))
        assert wrong["code"] == "stale" and not any(task.done() for task in (rolling, again, *waiting))

        assert (await cat.reveal(draw))["type"] == "done"
        answer = await rolling
        assert types_in(answer.events) == ["freely_rolled", "draw_closed", "key_published"]
        assert (await again).hash == (await twin.send(ROLL, id="once")).hash == answer.hash
        seqs = [(await task).seq for task in waiting]
        assert (
            answer.seq < seqs[0] < seqs[1] < seqs[2] and (await cat.peer.sees(id=noting))["seq"] > answer.seq
        )
        with pytest.raises(Refusal, match="another command"):
            await twin.send({"type": "roll", "expression": "1d4"}, id="once")


async def test_a_fight_s_last_command_sent_again_still_brings_its_signed_receipt(serve):
    async with evening(await serve(**PATIENT)) as night:
        await night.sit("ann")
        entries = [{"stock": "orque", "side": side} for side in ("north", "south")]
        await night.gm.send({"type": "add", "entries": entries})
        answer = await night.gm.send({"type": "start_fight"})
        while night.gm.view.turn.phase != "idle":
            command, command_id = night.gm.awaited[0].command, f"move-{answer.seq}"
            answer = await night.gm.send(command, id=command_id)
        assert "draw_closed" in types_in(answer.events) and answer.signed
        assert (await night.gm.send(command, id=command_id)).signed == answer.signed


async def test_a_client_that_knows_nothing_of_witnesses_gets_one_answer_with_its_dice(serve):
    async with evening(await serve(**PATIENT)) as night:
        await night.sit("ann")
        old = await night.bare_peer("old")
        answer = await old.play("roll", expression="2d10")
        assert len(answer["narration"][0]["dice"]) == 2 and old.updates[-1] is answer
        assert old.seqs == [answer["seq"] - 1, answer["seq"]] and "id" not in old.updates[0]
        refused = await old.ask("command", command={"type": "roll", "expression": "2d"})
        assert (refused["code"], old.seq) == ("bad_dice", answer["seq"])


async def test_only_a_player_who_has_joined_a_witnessed_table_is_a_witness(serve):
    async with evening(await serve(**PATIENT)) as night:
        peer, fields = await night.bare_peer("cat"), {"secret_hash": token_hex(32)}
        for role, seat in (("gm", "gm"), ("spectator", "watcher")):
            other = await type(peer).open(night.server, await night.gm.invite(seat, role), night.gm.id)
            assert (await other.ask("witness", **fields))["code"] == "forbidden"
            await other.get("join")
            assert (await other.ask("witness", **fields))["code"] == "forbidden"
            await other.socket.close()
        ann = await night.sit("ann")
        await night.play(night.gm, {"type": "set_options", "options": {"witnessed_dice": False}})
        assert (await peer.ask("witness", **fields))["code"] == "illegal"
        assert types_in((await night.play(ann, ROLL)).events) == ["freely_rolled"]
        await night.play(night.gm, {"type": "undo"})
        assert ann.dice_checks[(await night.play(ann, ROLL)).seq].status == "witnessed"
        assert not ann.dice_warnings
        night.seats.remove(ann)
        await night.play(night.gm, {"type": "remove_seat", "seat": "ann"})
        assert types_in((await night.play(night.gm, ROLL)).events) == ["freely_rolled"]


async def test_a_command_that_its_own_dice_make_fail_is_called_off_and_the_table_goes_on(serve):
    def no_d7(sides):
        if sides == 7:
            raise Refusal("bad_dice", "no face fits")

    async with evening(await serve(scripted_face=no_d7, **PATIENT)) as night:
        ann = await night.sit("ann")
        for expected in ("bad_dice", "stale"):
            with pytest.raises(Refusal) as refusal:
                await ann.send({"type": "roll", "expression": "1d7"}, id="doomed")
            assert refusal.value.code == expected
        assert ann.dice_checks[(await night.play(ann, ROLL)).seq].status == "witnessed"
        assert [warning.cause for warning in ann.dice_warnings] == ["called_off"]
        assert (await night.audit()).verdict == "sound"


async def test_a_bug_that_leaves_a_draw_open_does_not_pass_for_a_refusal(serve, monkeypatch):
    def bug(*_):
        raise RuntimeError("a bug")

    async with evening(await serve(**PATIENT)) as night:
        await night.sit("ann")
        bob = await night.bare_peer("bob")
        with monkeypatch.context() as patch:
            patch.setattr(DrawClosed, "apply_to_session", bug)
            assert (await bob.ask("command", "once", command=ROLL))["code"] == "outcome_unknown"
            last = (await night.commits())[-1]
            assert last["id"] == "once" and "draw_opened" in types_in(last["events"])
        assert "freely_rolled" in types_in((await night.play(night.gm, ROLL)).events)


async def test_those_who_roll_fast_do_not_use_up_a_witness_s_frames(serve):
    async with evening(await serve(limits={"frames_per_second": 2}, **PATIENT)) as night:
        ann = await night.sit("ann")
        for _ in range(40):
            update = await night.play(night.gm, ROLL)
            assert ann.dice_checks[update.seq].status == "witnessed"


@pytest.mark.redis
async def test_witnesses_on_three_nodes_all_count(serve, shared_redis):
    nodes = [await serve(store=shared_redis.url, **PATIENT) for _ in range(3)]
    async with evening(nodes[0]) as night:
        players = [
            await night.sit(seat, node.url) for seat, node in zip("abcd", [*nodes, nodes[2]], strict=True)
        ]
        updates = await asyncio.gather(*[night.play(table, ROLL) for table in night.seats * 3])
        assert len({update.seq for update in updates}) == 15
        for table in players:
            checks = [table.dice_checks[update.seq] for update in updates]
            assert {(check.status, check.witnesses) for check in checks} == {("witnessed", tuple("abcd"))}
            assert not table.dice_warnings
        report = await night.audit()
        assert (report.verdict, report.witnessed_dice) == ("sound", 30)


@pytest.mark.redis
async def test_a_node_that_rests_after_a_costly_command_still_logs_its_witnesses(
    serve, shared_redis, monkeypatch
):
    loop, rest, wake_ups = asyncio.get_running_loop(), 1234.5, []
    call_later = loop.call_later

    def hold_rests(seconds, callback, *arguments, **options):
        if seconds == rest:
            return wake_ups.append(callback)
        return call_later(seconds, callback, *arguments, **options)

    here, there = [
        await serve(store=shared_redis.url, witness_seconds=2 * PATIENCE_SECONDS) for _ in range(2)
    ]
    async with evening(here) as night:
        ann = await night.sit("ann", there.url)
        with monkeypatch.context() as patch:
            patch.setattr(loop, "call_later", hold_rests)
            patch.setattr(Budget, "take_rest", lambda _: rest)
            note = await ann.send({"type": "note", "text": "a costly one"})
        rolling = asyncio.create_task(night.gm.send(ROLL))
        await ann.reach(note.seq + 1)
        (wake_up,) = wake_ups
        wake_up()
        await until(ann, lambda: ann.seq > note.seq + 1)
        assert ann.dice_checks[(await rolling).seq].status == "witnessed"


async def test_a_draw_outlives_its_server(tmp_path):
    with ServerProcess(tmp_path, f"sqlite://{tmp_path}/fights.db", **PATIENT) as server:
        async with evening(server) as night:
            ann, cat = await night.sit("ann"), await Manual().sit(night)
            rolling = asyncio.create_task(night.play(night.gm, ROLL | {"label": "Luck"}))
            draw = await cat.sees_a_draw()
            await asyncio.to_thread(server.kill)
            await asyncio.to_thread(server.start)
            cat.peer = await night.bare_peer("cat")
            await cat.reveal(draw)
            update = await rolling
            assert update.narration[0].text.endswith("Luck")
            assert (ann.dice_checks[update.seq].witnesses, ann.dice_warnings) == (("ann", "cat"), [])
            assert (await night.audit()).witnessed_dice == 2

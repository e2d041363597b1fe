"""Dropping, resuming and sending twice, on one node and across two."""

import asyncio

import pytest

from tests.server.peers import start_duel, until_prompt

pytestmark = pytest.mark.redis


async def test_a_resume_gives_each_later_commit_once_and_in_order(split_party):
    party = split_party
    gm, ann = await party.join("gm"), await party.join("ann")
    while gm.seq < 10:
        await gm.note()
    await ann.reaches(10)
    ann.drop()
    for _ in range(3):
        await gm.note()
    back = await party.connect(party.token("ann"), party.other)
    joined, _ = await asyncio.gather(back.ask("join", after=ann.receipt), gm.note())
    await gm.note()
    await back.reaches(15)
    assert (joined["resume"], joined["seq"]) == ("resumed", 10)
    assert back.seqs == [11, 12, 13, 14, 15]


async def test_a_long_resume_catches_up_with_a_busy_table(split_party):
    party = split_party
    gm, ann = await party.join("gm"), await party.join("ann")
    start = ann.receipt

    async def chatter(count):
        for _ in range(count):
            await gm.note()

    await chatter(60)
    back, _ = await asyncio.gather(party.join("ann", on=party.other, after=start), chatter(60))
    await back.reaches(gm.seq)
    await ann.reaches(gm.seq)
    assert back.seqs == list(range(start["seq"] + 1, gm.seq + 1))
    assert back.updates == ann.updates


async def test_damage_sent_again_is_applied_once_and_gets_its_first_answer(split_party):
    party = split_party
    gm, ann = await party.join("gm"), await party.join("ann")
    await start_duel(gm, ann)
    damage = {"type": "set_gauge", "who": "hero", "gauge": "wounds", "change": -3}
    first = await gm.ask("command", "blow", command=damage)
    gm.drop()
    await ann.note()
    back = await party.join("gm", on=party.other)
    assert await back.ask("command", "blow", command=damage) == first
    hero = (await back.get("seek"))["view"]["combatants"][0]
    assert hero["gauges"][0]["value"] == 96


async def test_a_resent_action_is_not_taken_for_one_out_of_turn(split_party):
    party = split_party
    gm, ann = await party.join("gm"), await party.join("ann")
    await start_duel(gm, ann)
    attack = ann.actions[0]["command"]
    first = await ann.ask("command", "attack", command=attack)
    unjoined = await party.connect(party.token("ann"), party.other)
    assert first["type"] == "update"
    assert await unjoined.ask("command", "attack", command=attack) == first
    assert (await unjoined.ask("command", command=attack))["code"] == "not_your_turn"


async def test_the_same_id_with_another_command_is_a_conflict(split_party):
    gm, tab = await split_party.join("gm"), await split_party.join("gm", on=split_party.other)
    first = await gm.note("one", id="1")
    refusal = await tab.note("two", id="1")
    assert (refusal["code"], refusal["path"]) == ("conflict", "id")
    assert (await tab.get("seek"))["seq"] == first["seq"]


async def test_two_seats_may_use_the_same_id(split_party):
    gm, ann = await split_party.join("gm"), await split_party.join("ann", on=split_party.other)
    answers = await asyncio.gather(gm.note(id="1"), ann.note(id="1"))
    assert sorted(answer["seq"] for answer in answers) == [4, 5]


async def test_of_two_answers_to_one_prompt_the_late_one_is_stale(split_party):
    gm, ann = await split_party.join("gm"), await split_party.join("ann", on=split_party.other)
    await start_duel(gm, ann)
    parry = await until_prompt(gm, ann)
    answers = await asyncio.gather(gm.ask("command", command=parry), ann.ask("command", command=parry))
    assert sorted(answer.get("code", "applied") for answer in answers) == ["applied", "stale"]

    await gm.play("undo")
    assert (await ann.ask("command", command=parry))["code"] == "stale"
    assert (await ann.ask("command", command=await until_prompt(gm, ann)))["type"] == "update"


@pytest.mark.parametrize(("seq", "verdict"), [(99, "past_head"), (1, "wrong_hash"), (2, "wrong_hash")])
async def test_a_receipt_that_does_not_fit_gets_a_fresh_view(split_party, seq, verdict):
    ann = await split_party.join("ann")
    back = await split_party.join("ann", on=split_party.other, after={"seq": seq, "hash": "0" * 64})
    assert (back.joined["resume"], back.receipt, back.joined["view"]) == (
        verdict,
        ann.receipt,
        ann.joined["view"],
    )


async def test_two_tabs_are_one_seat_and_both_are_kept_up_to_date(split_party):
    party = split_party
    one, two = await asyncio.gather(party.join("ann"), party.join("ann", on=party.other))
    answer = await one.note()
    assert await two.sees(seq=3, type="update") | {"id": answer["id"]} == answer
    assert [seat["id"] for seat in (await two.get("seek"))["view"]["table"]["seats"]] == ["ann"]
    await one.sees(type="presence", seats=["ann"])


async def test_commands_from_both_sides_make_one_order_for_all(split_party):
    party = split_party
    gm, ann = await party.join("gm"), await party.join("ann", on=party.other)
    sent = [
        (peer, await peer.post("command", command={"type": "note", "text": str(n)}))
        for n in range(25)
        for peer in (gm, ann)
    ]
    answers = [await peer.sees(id=id) for peer, id in sent]
    assert sorted(answer["seq"] for answer in answers) == list(range(4, 54))
    await gm.reaches(53)
    await ann.reaches(53)
    assert gm.seqs[1:] == ann.seqs == list(range(4, 54))
    assert [c["command"]["text"] for c in await gm.commits() if c["seat"] == "ann"] == [
        str(n) for n in range(25)
    ]


async def test_hello_join_and_commands_can_be_sent_without_waiting(split_party):
    peer = await split_party.connect(on=split_party.other)
    await peer.post("hello", token=split_party.token("ann"))
    await peer.post("join")
    await peer.post("command", command={"type": "note", "text": "first"})
    await peer.note("second")
    assert [m["type"] for m in peer.messages if m["type"] != "presence"] == [
        "welcome",
        "joined",
        "update",
        "update",
    ]
    assert "first" in peer.updates[0]["narration"][0]["text"]


async def test_presence_counts_the_seats_and_spectators_of_every_node(split_party):
    party = split_party
    gm, ann = await party.join("gm"), await party.join("ann", on=party.other)
    await party.join("crowd", "spectator")
    await party.join("crowd", "spectator", on=party.other)
    await gm.sees(type="presence", seats=["ann", "gm"], spectators=2)
    start = len(gm.messages)
    ann.drop()
    await gm.sees(start, type="presence", seats=["gm"], spectators=2)


async def test_a_removed_seat_is_cut_at_once_and_its_token_is_dead(split_party):
    gm, ann = await split_party.join("gm"), await split_party.join("ann", on=split_party.other)
    removal = await gm.play("remove_seat", seat="ann")
    await gm.note("after she left")
    await ann.sees(type="error", code="seat_removed", session=split_party.session)
    for kind in ("join", "seek", "export", "read_history", "ask_audit", "ask_stats"):
        assert (await ann.ask(kind))["code"] == "seat_removed"
    assert (await ann.note())["code"] == "seat_removed"
    assert removal["seq"] not in ann.seqs and "after she left" not in ann.everything


async def test_a_deleted_session_ends_every_feed(split_party):
    ann = await split_party.join("ann", on=split_party.other)
    await split_party.admin.get("delete")
    await ann.sees(type="error", code="not_found", session=split_party.session)
    assert (await ann.note())["code"] == (await ann.ask("join"))["code"] == "not_found"


async def test_a_deadline_fires_once(split_party):
    gm, ann = await split_party.join("gm"), await split_party.join("ann", on=split_party.other)
    await start_duel(gm, ann)
    armed = await gm.play("set_options", options={"deadline_seconds": 1})
    await ann.reaches(armed["seq"] + 1)
    await asyncio.sleep(0.2)
    timeouts = [c for c in await gm.commits() if c["command"]["type"] == "timeout"]
    assert [(c["seat"], c["seq"]) for c in timeouts] == [("server", armed["seq"] + 1)]
    assert timeouts[0]["at"] >= armed["view"]["turn"]["deadline"]


async def test_bots_fight_to_the_end_and_the_log_audits(split_party):
    gm = await split_party.join("gm")
    watcher = await split_party.join("crowd", "spectator", on=split_party.other)
    await gm.play(
        "add", entries=[{"stock": "orque", "owner": "bot", "side": side} for side in ("red", "blue")]
    )
    start = (await gm.play("start_fight"))["seq"]
    while not any(
        u.get("view", {}).get("turn", {}).get("phase") == "idle" for u in watcher.updates if u["seq"] > start
    ):
        await watcher.reaches(watcher.seq + 1)
    await gm.play("close")
    assert {c["seat"] for c in (await gm.commits())[start:-1]} == {"bot"}
    assert (await watcher.get("ask_audit", head=gm.receipt["hash"]))["report"]["verdict"] == "sound"

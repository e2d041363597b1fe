"""What a tabletop's backend does over one connection."""

import asyncio
import base64
from random import Random

import pytest
from msgspec import convert

from estoc_protocol.actions import Action
from estoc_protocol.views import View
from estoc_rules.table import bots
from estoc_rules.table.registry import engine_for, ruleset_names
from tests.server.http_peers import http_client
from tests.server.peers import Party, start_duel


async def test_a_service_acts_for_its_users_on_the_record(party):
    service = await party.connect(party.server.mint("service", sub="tabletop"))
    await service.play("add", entries=[{"id": "hero", "stock": "humain", "owner": "ann"}])
    note = {"type": "note", "text": "for Ann"}
    await service.get("command", command=note, seat="ann")
    assert (await service.ask("command", command={"type": "undo"}, seat="ann"))["code"] == "forbidden"
    last = (await service.commits())[-1]
    assert (last["seat"], last["via"], last["command"]["text"]) == ("ann", "tabletop", "for Ann")


async def test_a_service_is_answered_as_the_seat_that_it_joined_as(party):
    service = await party.connect(party.server.mint("service"))
    await service.get("join", role="spectator")
    secret = {"type": "note", "text": "sealed", "secret": True}
    for _ in range(2):
        assert "events" not in await service.get("command", id="1", command=secret, seat="gm")


@pytest.mark.redis
async def test_one_external_id_makes_one_session(split_party):
    admins = [split_party.admin, await split_party.connect(split_party.server.admin_token, split_party.other)]
    wanted = {"ruleset": "d10", "external_id": f"room {split_party.session}", "metadata": '{"map": 7}'}
    made = await asyncio.gather(*(admin.get("create", **wanted) for admin in admins))
    assert made[0]["session"] == made[1]["session"]
    assert sorted(answer.get("existed", False) for answer in made) == [False, True]
    (found,) = (await admins[1].get("list", query=wanted["external_id"]))["sessions"]
    assert found["metadata"] == '{"map": 7}'
    assert (await admins[0].ask("create", **wanted | {"ruleset": "warhammer"}))["code"] == "conflict"


@pytest.mark.redis
async def test_a_backend_follows_all_its_tables_and_misses_nothing(split_party):
    token = split_party.server.mint("service", tenant=split_party.session)
    backend, maker = await split_party.connect(token), await split_party.connect(token, split_party.other)
    await backend.get("follow")
    made = [(await maker.get("create", ruleset="d10"))["session"] for _ in range(3)]
    receipts = {session: await backend.get("join", session=session) for session in made}
    while len(told := [m["info"]["session"] for m in backend.messages if "info" in m]) < 3:
        await backend.get("ping")
    assert told == made
    backend.drop()
    for session in made:
        await maker.get("command", session=session, command={"type": "note", "text": session})

    back = await split_party.connect(token)
    first = await back.get("list", limit=2)
    listed = first["sessions"] + (await back.get("list", cursor=first["cursor"]))["sessions"]
    assert [(info["session"], info["seq"]) for info in listed] == [(session, 3) for session in made]
    for session, joined in receipts.items():
        await back.get("join", session=session, after={"seq": joined["seq"], "hash": joined["hash"]})
        assert (await back.sees(type="update", session=session))["events"][0]["text"] == session


async def test_after_a_leave_no_update_comes(party):
    gm, ann = await party.join("gm"), await party.join("ann")
    await ann.get("leave")
    await gm.note()
    await ann.get("ping")
    assert ann.updates == []


async def test_a_roster_file_goes_in_as_one_commit_and_comes_out_again(party):
    gm, ann = await party.join("gm"), await party.join("ann")
    await start_duel(gm, ann, foe={"name": "Grub"})
    file = await gm.get("export_roster", format="csv", members=["foe"])
    other = (await party.admin.get("create", ruleset="warhammer"))["session"]
    upload = {"session": other, "filename": file["filename"], "content": file["content"], "admit": True}
    added = await party.admin.get("import_roster", id="file", **upload)
    assert await party.admin.get("import_roster", id="file", **upload) == added
    view = (await party.admin.get("seek", session=other))["view"]
    assert [(c["name"], c["gauges"][0]["value"]) for c in view["combatants"]] == [("Grub", 99)]

    faulty = base64.b64encode(b"name;stock;CC\nGrub;orque;lots\n").decode()
    refusal = await gm.ask("import_roster", filename="a.csv", content=faulty)
    assert "row 2" in refusal["faults"][0]["path"]


def _upload(text, **choices):
    return {"filename": "a.csv", "content": base64.b64encode(text.encode()).decode(), **choices}


async def test_a_roster_file_sent_again_is_read_as_it_was_the_first_time(party):
    def outcome(answer):
        return answer["hash"], [(guest["seat"], guest["name"]) for guest in answer["invitations"]]

    inviting = _upload("name;stock;owner\nUlrika;humain;Ann\n", invite=True)
    backends = [party.admin, await party.connect(party.server.admin_token)]
    first, twin = await asyncio.gather(*(b.get("import_roster", id="party", **inviting) for b in backends))
    await (await party.connect(twin["invitations"][0]["token"])).get("join")
    late = await party.admin.get("import_roster", id="party", **inviting)
    assert outcome(first) == outcome(twin) == outcome(late)

    reserving = _upload("id;name;stock\ngrub;Grub;orque\n", reserve=True)
    kept = await party.admin.get("import_roster", id="reserve", **reserving)
    assert await party.admin.get("import_roster", id="reserve", **reserving) == kept
    assert (await party.admin.ask("import_roster", **reserving))["code"] == "invalid"
    assert (await party.admin.ask("import_roster", id="reserve", **inviting))["code"] == "conflict"


async def test_a_second_join_sends_the_commit_of_its_seat_once(party):
    backend = party.admin
    await backend.get("join", seat="ann")
    seq, start = (await backend.note())["seq"], len(backend.messages)
    await backend.get("join", seat="bob", after=backend.receipt)
    await backend.note()
    told = [(m["type"], m["seq"]) for m in backend.messages[start:] if "seq" in m]
    assert told == [("joined", seq), ("update", seq + 1), ("update", seq + 2)]


async def test_a_refused_join_leaves_the_seat_and_its_feed_as_they_were(party):
    gm, backend = await party.join("gm"), party.admin
    await gm.play("remove_seat", seat="bob")
    await backend.get("join", seat="ann")
    assert (await backend.ask("join", seat="bob"))["code"] == "seat_removed"
    await backend.note()
    assert (await gm.commits())[-1]["seat"] == "ann"
    await backend.reaches((await gm.note())["seq"])
    assert (await backend.get("join"))["seat"] == "gm"


async def test_reading_as_spectator_shows_no_secret_of_a_player_who_has_that_id(any_party):
    gm, player = await any_party.join("gm"), await any_party.join("spectator")
    await gm.play("add", entries=[{"stock": "humain", "owner": "spectator", "visibility": "hidden"}])
    assert (await player.get("seek", seat="spectator"))["view"]["combatants"]
    for reader in (gm, any_party.admin):
        assert not (await reader.get("seek", seat="spectator"))["view"].get("combatants")


async def test_a_backend_may_fetch_images_once_the_gms_seat_is_removed(party):
    await (await party.join("deputy", "gm")).play("remove_seat", seat="gm")
    async with http_client(party.server, party.server.admin_token) as backend:
        answer = await backend.get(f"/v1/sessions/{party.session}/images/{'0' * 64}")
    assert (answer.json()["code"], answer.json()["path"]) == ("not_found", "image")


async def test_scripted_dice_come_first(serve):
    faces = [6, 1]
    async with Party(await serve(scripted_face=lambda sides: faces.pop(0) if faces else None)) as party:
        (rolled,) = (await party.admin.play("roll", expression="2d6"))["events"]
        assert [die["face"] for die in rolled["dice"]] == [6, 1]


@pytest.mark.parametrize("ruleset", ruleset_names())
async def test_a_gm_alone_plays_against_bots(party, ruleset, capsys):
    stock = next(iter(engine_for(ruleset).rules.stock))
    party.session = (await party.admin.get("create", ruleset=ruleset))["session"]
    gm, random = await party.join("gm"), Random(1)
    entries = [{"id": "red", "side": "red"}, {"id": "blue", "side": "blue"}, {"side": "blue", "owner": "bot"}]
    await gm.play("add", entries=[entry | {"stock": stock} for entry in entries])
    await gm.play("hand_over", who="blue", owner="bot")
    await gm.play("start_fight")
    while (now := await gm.get("seek"))["view"]["turn"]["phase"] != "idle":
        view = convert(now["view"], View)
        actions = [action for action in convert(gm.actions, list[Action]) if action.who == "red"]
        if view.turn.round > 2:
            await gm.ask("command", command={"type": "end_fight"})
        elif move := bots.choose(view, actions, random):
            await gm.ask("command", command=move)
        else:
            await gm.reaches(now["seq"] + 1)
    assert "bot" in {commit["seat"] for commit in await gm.commits()}
    assert "internal error" not in "".join(capsys.readouterr())


@pytest.mark.parametrize(
    ("lang", "options", "language"), [("en", {}, "en"), ("fr", {}, "fr"), ("en", {"language": "fr"}, "fr")]
)
async def test_a_session_takes_its_creators_language(party, lang, options, language):
    admin = await party.connect(party.server.admin_token, lang=lang)
    made = await admin.get("create", ruleset="d10", options=options)
    view = (await admin.get("seek", session=made["session"]))["view"]
    assert view["table"]["options"]["language"] == language

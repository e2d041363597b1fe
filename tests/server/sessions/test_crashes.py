"""Real processes that are killed, stopped and started again, in mid-fight."""

import asyncio
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.server.peers import Party, prompt_of, start_duel, until_prompt
from tests.support.redis import Replicated, Standalone
from tests.support.server import ServerProcess, get
from tests.support.waiting import eventually

pytestmark = pytest.mark.redis


async def at_a_prompt(party):
    gm, ann = await party.join("gm"), await party.join("ann")
    await start_duel(gm, ann)
    return gm, ann, await until_prompt(gm, ann)


async def until_granted(peer, kind, **fields):
    async with asyncio.timeout(60):
        while (answer := await peer.ask(kind, **fields)).get("code") in ("unavailable", "outcome_unknown"):
            await asyncio.sleep(0.05)
    assert answer["type"] != "error", answer
    return answer


async def status(server, path):
    return (await asyncio.to_thread(get, server.port, path)).status


def redis_starts(folder):
    return (folder / "redis" / "redis.log").read_text().count("eady to accept connections")


async def test_a_killed_server_comes_back_with_every_commit_and_the_open_prompt(tmp_path):
    with ServerProcess(tmp_path) as server:
        async with Party(server) as party:
            gm, ann, defence = await at_a_prompt(party)
            blow = await gm.note("acknowledged", id="last")
            await ann.reaches(blow["seq"])
            server.kill()
            await asyncio.to_thread(server.start)

            back = await party.join("ann", after=ann.receipt)
            assert (back.joined["resume"], prompt_of(back)) == ("resumed", prompt_of(ann))
            gm = await party.join("gm")
            assert await gm.note("acknowledged", id="last") == blow
            await back.get("command", command=defence)
            await gm.play("close")

            export = [sys.executable, "-m", "estoc_cli", "export", party.session, f"--data={server.data}"]
            exported = await asyncio.to_thread(subprocess.check_output, export, text=True)
            assert exported.splitlines() == await gm.export()
            assert redis_starts(server.data) == 1
        assert server.stop() == 0
    (seed,) = next(e for e in json.loads(exported.splitlines()[-1])["events"] if "seeds" in e)["seeds"]
    assert seed not in server.log and "eyJ" not in server.log
    assert all(json.loads(line)["level"] == "info" for line in server.log.splitlines())


async def test_play_waits_for_a_killed_redis_and_goes_on(tmp_path, serve):
    with Standalone(tmp_path / "redis") as redis:
        async with Party(await serve(store=redis.url)) as party:
            gm, ann, defence = await at_a_prompt(party)
            before = await gm.export()
            redis.kill()
            refusal = await ann.ask("command", "parry", command=defence)
            assert refusal["code"] in ("unavailable", "outcome_unknown") and "again" in refusal["message"]
            assert (await status(party.server, "/healthz"), await status(party.server, "/livez")) == (
                503,
                200,
            )

            await asyncio.to_thread(redis.start)
            answer = await until_granted(ann, "command", id="parry", command=defence)
            await gm.reaches(answer["seq"])
            assert (await gm.export())[:-1] == before
            assert gm.seqs == sorted(set(gm.seqs))
            assert await status(party.server, "/healthz") == 200


async def test_a_server_waits_for_its_redis_then_says_what_could_be_lost(tmp_path, serve, capsys):
    with Standalone(tmp_path / "redis", appendfsync="everysec") as redis:
        redis.stop()
        server = await serve(store=redis.url)
        assert await status(server, "/readyz") == 503
        await asyncio.to_thread(redis.start)
        said = []
        await eventually(lambda: said.extend(capsys.readouterr()) or "appendfsync" in "".join(said))


@pytest.mark.parametrize("first_to_know", ["a command", "a reading"])
async def test_a_lost_tail_is_told_and_its_dice_are_not_dealt_again(tmp_path, serve, first_to_know):
    folder = tmp_path / "redis"
    with Standalone(folder) as redis:
        async with Party(await serve(store=redis.url, snapshot_commits=1)) as party:
            gm = await party.join("gm")
            kept = gm.seq
            shutil.copytree(folder / "appendonlydir", tmp_path / "earlier")
            lost = await gm.play("roll", expression="20d100")
            await gm.note()
            redis.kill()
            shutil.rmtree(folder / "appendonlydir")
            Path(tmp_path / "earlier").rename(folder / "appendonlydir")
            await asyncio.to_thread(redis.start)

            if first_to_know == "a command":
                await until_granted(gm, "command", id="next", command={"type": "note", "text": "on"})
            else:
                await until_granted(gm, "seek")
            assert "lost commit" in (await gm.sees(code="stale", session=party.session))["message"]
            back = await party.join("gm", after={"seq": lost["seq"], "hash": lost["hash"]})
            assert back.joined["resume"] == "wrong_hash"
            again = await back.play("roll", expression="20d100")
            assert again["events"][0]["dice"] != lost["events"][0]["dice"]
            mark = (await back.commits())[kept]
            assert [event["type"] for event in mark["events"]] == ["interrupted", "seed_committed"]


async def test_no_one_is_told_of_a_commit_that_the_replica_lacks(tmp_path, serve):
    with Replicated(tmp_path) as redis:
        async with Party(await serve(store=redis.url, wait_replicas=1)) as party:
            gm = await party.join("gm")
            ann = await party.join("ann", on=await serve(store=redis.url, wait_replicas=1))
            await gm.reaches(ann.seq)
            await asyncio.to_thread(redis.cut_replication)
            assert (await gm.note("at risk", id="1"))["code"] == "outcome_unknown"
            assert "at risk" not in gm.everything + ann.everything
            await asyncio.to_thread(redis.mend_replication)
            answer = await until_granted(gm, "command", id="1", command={"type": "note", "text": "at risk"})
            await ann.reaches(answer["seq"])
            assert ann.seqs == [answer["seq"]]


async def test_a_stopping_node_answers_what_it_took_and_hands_its_clients_over(tmp_path, serve, shared_redis):
    other = await serve(store=shared_redis.url)
    with ServerProcess(tmp_path, shared_redis.url) as server:
        async with Party(server) as party:
            gm = await party.join("gm")
            ids = [await gm.post("command", command={"type": "note", "text": str(n)}) for n in range(40)]
            await gm.sees(id=ids[0])
            assert await asyncio.to_thread(server.stop) == 0
            assert await gm.closed() == 1012
            back = await party.join("gm", on=other, after=gm.receipt)
            assert (back.joined["resume"], back.joined["head"]) == ("resumed", gm.seq)

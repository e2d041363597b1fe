"""Undo, seek, fork and a cold join all start from a snapshot."""

import json
import sqlite3

import pytest

from estoc_server.sessions import stored
from tests.server.peers import Party, start_duel


def wounds(view):
    return view["combatants"][0]["gauges"][0]["value"]


@pytest.fixture
async def long_party(serve):
    """The hero's wounds were set 600 times: to `seq % 90 + 1`, at each `seq` from 6."""
    async with Party(await serve()) as party:
        party.gm = gm = await party.join("gm")
        await start_duel(gm, await party.join("ann"))
        for seq in range(6, 606):
            override = {"type": "set_gauge", "who": "hero", "gauge": "wounds", "value": seq % 90 + 1}
            last = await party.admin.post("command", command=override)
        assert (await party.admin.sees(id=last))["seq"] == 605
        yield party


async def test_going_back_costs_no_more_than_one_stretch_between_snapshots(long_party, serve, monkeypatch):
    party, gm, applied, apply = long_party, long_party.gm, [], stored.apply
    monkeypatch.setattr(stored, "apply", lambda state, commit: applied.append(1) or apply(state, commit))

    async def cheaply(work):
        applied.clear()
        result = await work
        assert len(applied) < 50
        return result

    assert wounds((await cheaply(gm.get("seek", seq=349)))["view"]) == 349 % 90 + 1
    cold = await cheaply(party.join("ann", on=await serve()))
    assert wounds(cold.joined["view"]) == 605 % 90 + 1
    fork = await cheaply(gm.get("fork", seq=420, title="What if"))
    assert wounds((await party.admin.get("seek", session=fork["session"]))["view"]) == 420 % 90 + 1
    assert (await gm.ask("command", command={"type": "undo", "to": 104}))["code"] == "illegal"
    await cheaply(gm.play("undo", steps=500))
    assert wounds((await gm.get("seek"))["view"]) == 105 % 90 + 1
    await cheaply(gm.play("redo", steps=499))
    assert wounds((await gm.get("seek"))["view"]) == 604 % 90 + 1

    first = await gm.get("export", limit=400)
    await gm.note()
    rest = await gm.get("export", after=first["last"], head=first["head"])
    assert [json.loads(line).get("seq", 0) for line in first["lines"] + rest["lines"]] == list(range(608))
    history = await gm.get("read_history", after=603, limit=2)
    assert [commit["seq"] for commit in history["commits"]] == [604, 605]


@pytest.mark.parametrize("harm", ["DELETE FROM snapshots", "UPDATE snapshots SET data = substr(data, 1, 60)"])
async def test_snapshots_are_only_a_cache(serve, tmp_path, harm):
    async with Party(await serve(snapshot_commits=2)) as party:
        gm = await party.join("gm")
        await start_duel(gm, await party.join("ann"))
        live = await gm.get("seek")
        with sqlite3.connect(tmp_path / "fights.db") as database:
            assert database.execute(harm).rowcount == 2
        database.close()
        assert (await party.join("gm", on=await serve())).joined["view"] == live["view"]


async def test_a_resume_from_before_the_first_commit_gives_the_whole_log(party):
    gm = await party.join("gm")
    start = await gm.get("seek", seq=0)
    back = await party.join("gm", after={"seq": 0, "hash": start["hash"]})
    await back.reaches(2)
    assert (back.joined["resume"], back.seqs) == ("resumed", [1, 2])

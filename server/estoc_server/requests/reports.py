"""Costly readings of a session, made in a side process: its audit, its statistics, the odds of an action."""

from collections.abc import AsyncIterator

from estoc_protocol.errors import Refusal
from estoc_protocol.log import check_plain
from estoc_protocol.wire import AskAudit, AskOdds, AskStats, Audited, Odds, Stats
from estoc_server.offload import jobs
from estoc_server.requests.caller import Caller
from estoc_server.sessions.live import LiveSession


def scene_for(caller: Caller, live: LiveSession, seat: str | None = None) -> jobs.Scene:
    return jobs.Scene.of(live.engine, live.state, caller.eyes_in(live, seat), caller.lang)


def _whole_log(caller: Caller, live: LiveSession) -> AsyncIterator[list[bytes]]:
    head, most = live.seq, caller.node.limits.reading_commits_max
    if head > most:
        raise Refusal(
            "limit", f"the server reads logs of up to {most} commits: export this one, and read the file"
        )

    async def pages() -> AsyncIterator[list[bytes]]:
        yield [live.log.header]
        async for page in live.log.pages(0, head):
            if not caller.channel.open:
                raise Refusal("unavailable", "the connection has closed")
            yield page

    return pages()


async def ask_audit(caller: Caller, request: AskAudit, live: LiveSession) -> Audited:
    scene, pages = scene_for(caller, live), _whole_log(caller, live)
    report = await caller.node.side.run_on_log(caller.asker, pages, jobs.audit, scene, request.head)
    return Audited(report, id=request.id)


async def ask_stats(caller: Caller, request: AskStats, live: LiveSession) -> Stats:
    scene, pages = scene_for(caller, live), _whole_log(caller, live)
    return Stats(
        await caller.node.side.run_on_log(caller.asker, pages, jobs.statistics, scene), id=request.id
    )


async def ask_odds(caller: Caller, request: AskOdds, live: LiveSession) -> Odds:
    check_plain(request.command)
    scene = scene_for(caller, live, request.seat)
    rows = await caller.node.side.run("question", caller.asker, jobs.odds, scene, request.command)
    return Odds(rows, id=request.id)

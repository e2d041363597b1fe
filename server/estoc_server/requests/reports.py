"""Costly readings of a session: its audit, its statistics, and the odds of an action."""

from collections.abc import Callable

from estoc_protocol.errors import Refusal
from estoc_protocol.wire import AskAudit, AskOdds, AskStats, Audited, Odds, Stats
from estoc_rules.table.secrets import Viewer
from estoc_rules.table.view import Sight
from estoc_server.history.audit import Audit
from estoc_server.history.redaction import line_for
from estoc_server.history.statistics import Tally
from estoc_server.offload import jobs
from estoc_server.requests.caller import Caller
from estoc_server.sessions.live import LiveSession


async def _read_whole(
    caller: Caller, live: LiveSession, viewer: Viewer, feed: Callable[[bytes], object]
) -> None:
    session, most = live.state.session, caller.node.limits.reading_commits_max
    if session.seq > most:
        raise Refusal(
            "limit", f"the server reads logs of up to {most} commits: export this one, and read the file"
        )
    async with caller.node.costly_reading(caller, long=True):
        feed(live.log.header)
        async for line in live.log.lines(0, session.seq):
            if not caller.line.open:
                raise Refusal("unavailable", "the connection has closed")
            feed(line_for(line, viewer, session.disclosed_through))


async def ask_audit(caller: Caller, request: AskAudit, live: LiveSession) -> Audited:
    audit = Audit(request.head)
    await _read_whole(caller, live, caller.eyes_in(live), audit.feed)
    return Audited(audit.report(), id=request.id)


async def ask_stats(caller: Caller, request: AskStats, live: LiveSession) -> Stats:
    viewer, tally = caller.eyes_in(live), Tally(caller.lang)
    view = Sight(live.engine.rules, live.state, viewer, caller.lang).view()
    await _read_whole(caller, live, viewer, tally.feed)
    return Stats(tally.statistics(view), id=request.id)


async def ask_odds(caller: Caller, request: AskOdds, live: LiveSession) -> Odds:
    viewer, engine = caller.eyes_in(live, request.seat), live.engine
    question = engine.rules.name, engine.codec.dump_state(live.state), viewer, request.command, caller.lang
    async with caller.node.costly_reading(caller):
        return Odds(await caller.node.side.run(jobs.odds, *question), id=request.id)

"""Combatants from a file, and to one. Files are read and written in a side process."""

from estoc_protocol.errors import Refusal
from estoc_protocol.wire import ExportRoster, File, ImportRoster
from estoc_server.offload import jobs
from estoc_server.requests.caller import Caller
from estoc_server.requests.commands import play, seated
from estoc_server.requests.reports import scene_for
from estoc_server.sessions.live import LiveSession


async def import_roster(caller: Caller, request: ImportRoster, live: LiveSession) -> None:
    viewer = await seated(caller, live)
    if viewer.role == "spectator":
        raise Refusal("forbidden", "a spectator only watches")
    scene = scene_for(caller, live)
    roster = await caller.node.side.run(
        "question", caller.asker, jobs.read_roster, scene, request.filename, request.content
    )
    try:
        play(caller, live, viewer, request.id, roster.command(request.admit), roster.located)
    except Refusal as refusal:
        raise roster.located(refusal) from None


async def export_roster(caller: Caller, request: ExportRoster, live: LiveSession) -> File:
    scene = scene_for(caller, live)
    content = await caller.node.side.run(
        "question", caller.asker, jobs.write_roster, scene, request.members, request.format
    )
    return File(f"{live.key.id}.{request.format}", content, id=request.id)

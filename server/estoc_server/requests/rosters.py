"""Combatants from a file, and to one. Files are read and written in a side process."""

from functools import partial

from msgspec import json
from msgspec.structs import replace

from estoc_protocol.errors import PASSING, Refusal
from estoc_protocol.wire import (
    CheckRoster,
    ExportRoster,
    File,
    ImportRoster,
    Previewed,
    PreviewRoster,
    SeatToken,
    Update,
)
from estoc_rules.table.core.secrets import Viewer
from estoc_rules.table.core.state import Seat
from estoc_rules.table.registry import engine_for
from estoc_rules.table.session.imports import Import
from estoc_server.offload import jobs
from estoc_server.requests.caller import Caller
from estoc_server.requests.commands import acting_seat, play
from estoc_server.requests.reports import scene_with_campaign
from estoc_server.rosters.phrases import phrase
from estoc_server.sessions.campaign import read_campaign
from estoc_server.sessions.live import LiveSession
from estoc_server.stores.interface import command_key
from estoc_server.tokens import TTL_SECONDS


def _check_choices(request: ImportRoster | PreviewRoster, viewer: Viewer) -> None:
    if request.invite and viewer.role != "gm":
        raise Refusal("forbidden", phrase("gm_invites"), "invite")
    if request.reserve or request.encounter:
        if viewer.role != "gm":
            raise Refusal("forbidden", phrase("gm_reserves"), "reserve")
        if request.update or request.invite:
            raise Refusal("invalid", phrase("reserve_only_adds"), "reserve")


async def import_roster(caller: Caller, request: ImportRoster, live: LiveSession) -> Update:
    viewer = await acting_seat(caller, live)
    _check_choices(request, viewer)
    try:
        return await _import(caller, request, live, viewer, await scene_with_campaign(caller, live))
    except Refusal as refusal:
        if refusal.code in PASSING:
            raise
        # The file's own first try may have changed how it reads, and drawn other ids for its guests.
        seq = await caller.node.store.find(live.key, command_key(viewer.seat, request.id))
        if seq is None:
            raise
    return await _import(caller, request, live, viewer, await _scene_of_first_try(caller, live, viewer, seq))


async def _scene_of_first_try(caller: Caller, live: LiveSession, viewer: Viewer, seq: int) -> jobs.Scene:
    """The session just before the commit `seq`, but with the seats that its command invited."""
    change = await live.log.change_at(seq)
    state, command = change.before, live.engine.codec.command(json.decode(change.commit.command))
    guests = command.invitations if isinstance(command, Import) else ()
    new = tuple(Seat(g.seat, g.name, "player") for g in guests if not state.session.known_seat(g.seat))
    state = replace(state, session=replace(state.session, invited=state.session.invited + new))
    campaign = await read_campaign(live.log, live.campaigns.copy(), state.game.campaign_seq)
    return jobs.Scene.of(live.engine, state, viewer, caller.lang)._replace(campaign=campaign)


async def _import(
    caller: Caller, request: ImportRoster, live: LiveSession, viewer: Viewer, scene: jobs.Scene
) -> Update:
    roster = await caller.node.side.run("question", caller.rate_limit_key, jobs.read_roster, scene, request)
    try:
        update = await play(caller, live, viewer, request.id, roster.command(request.admit))
    except Refusal as refusal:
        raise roster.located(refusal) from None
    label = live.engine.rules.words[caller.lang].label
    mint = partial(
        caller.node.keyring.mint, "player", renews=TTL_SECONDS, tenant=live.key.tenant, session=live.key.id
    )
    return replace(
        update,
        warnings=tuple(warning.worded(caller.lang, label) for warning in roster.warnings),
        invitations=tuple(SeatToken(s, name, mint(seat=s, name=name)) for s, name in roster.guests.items()),
    )


async def preview_roster(caller: Caller, request: PreviewRoster, live: LiveSession) -> Previewed:
    scene = await scene_with_campaign(caller, live)
    if scene.viewer.role == "spectator":
        raise Refusal("forbidden", phrase("spectator"))
    _check_choices(request, scene.viewer)
    preview = await caller.node.side.run(
        "question", caller.rate_limit_key, jobs.preview_roster, scene, request
    )
    return Previewed(preview, id=request.id)


async def check_roster(caller: Caller, request: CheckRoster) -> Previewed:
    caller.require_backend(phrase("checking"))
    engine_for(request.ruleset)  # Refuses an unknown game.
    preview = await caller.node.side.run(
        "question", caller.rate_limit_key, jobs.check_roster, request, caller.lang
    )
    return Previewed(preview, id=request.id)


async def export_roster(caller: Caller, request: ExportRoster, live: LiveSession) -> File:
    scene = await scene_with_campaign(caller, live)
    content = await caller.node.side.run(
        "question", caller.rate_limit_key, jobs.write_roster, scene, request.members, request.format
    )
    return File(f"{live.key.id}.{request.format}", content, id=request.id)

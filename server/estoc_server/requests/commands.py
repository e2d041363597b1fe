"""Playing a command."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from estoc_protocol.errors import Refusal
from estoc_protocol.update_parts import WHOLE
from estoc_protocol.wire import Submit, Update
from estoc_rules.table.core.secrets import Viewer
from estoc_rules.table.fight.fights import StartFight
from estoc_server.logs import as_refusal
from estoc_server.phrases import phrase
from estoc_server.requests.caller import Caller
from estoc_server.requests.seats import is_seated, take_seat
from estoc_server.sessions.live import LiveSession
from estoc_server.sessions.submissions import Submission
from estoc_server.stores.interface import command_key


async def submit(caller: Caller, request: Submit, live: LiveSession) -> Update:
    return await play(
        caller, live, await acting_seat(caller, live, request.seat), request.id, request.command
    )


async def acting_seat(caller: Caller, live: LiveSession, named: str | None = None) -> Viewer:
    """The seat that the caller plays as, taken now if it was not. Refuses a spectator."""
    viewer = caller.seat_in(live, named)
    if not is_seated(live.state, viewer):
        await live.refresh()  # Another node may have seated it, in a role that this one does not know yet.
        viewer = caller.seat_in(live, named)
        await take_seat(caller, live, viewer, None if caller.via else caller.claims.name)
    if viewer.role == "spectator":
        raise Refusal("forbidden", phrase("spectator"))
    return viewer


async def _check_quota(caller: Caller, live: LiveSession, key: str) -> None:
    try:
        await caller.node.meter.check_room(live.key.tenant)
    except Refusal as refusal:
        # A command that was played before the quota was reached still gives its first answer.
        if refusal.code != "limit" or await caller.node.store.find(live.key, key) is None:
            raise


async def play(
    caller: Caller, live: LiveSession, viewer: Viewer, request_id: str, plain: Mapping[str, Any]
) -> Update:
    """Play a command as a seat from `acting_seat`. The caller's feed skips the returned update."""
    command = live.engine.codec.command(plain)
    # The rules go by the seat's role in the log, which a closed session no longer brings in line.
    if command.sender != "seat" and command.sender != viewer.role:
        gm_only = phrase("gm_only", action=phrase("doing"))
        raise Refusal("forbidden", gm_only if command.sender == "gm" else phrase("server_only"))
    if type(command) is StartFight:
        await _check_quota(caller, live, command_key(viewer.seat, request_id))
    subscription = caller.subscriptions.get(live.key.id)
    # The role is checked again in its turn: a token for the same seat may have changed it meanwhile.
    still_seated = partial(is_seated, viewer=viewer)
    updates = await live.play(
        Submission(viewer.seat, request_id, command, caller.via, subscription, still_seated)
    )
    reader, parts = (subscription.viewer, subscription.parts) if subscription else (viewer, WHOLE)
    try:
        return live.budget.charged(partial(updates.to, reader, caller.lang, request_id, parts), command)
    except Exception as bug:
        reason = as_refusal(bug, session=live.key.id, seq=updates.change.commit.seq)
        if subscription:
            live.audience.cut_after_answer(subscription, reason)
        return updates.receipt_only(request_id)

"""Invitations, and joining and leaving a session."""

import secrets
from typing import Literal

from estoc_protocol.errors import Refusal
from estoc_protocol.log import FORMAT, Header, hash_of
from estoc_protocol.wire import Done, Invitation, Invite, Join, Joined, Leave, Receipt, Renew
from estoc_rules.table.core.secrets import Viewer
from estoc_rules.table.core.state import SERVER, State
from estoc_rules.table.engine import viewer_of
from estoc_rules.table.session.seats import RenameSeat, TakeSeat
from estoc_rules.table.shown.feed import Feed
from estoc_rules.table.shown.tools import tools
from estoc_rules.table.shown.view import Projection
from estoc_server.logs import log
from estoc_server.phrases import phrase
from estoc_server.requests.caller import Caller
from estoc_server.requests.past import whole_view
from estoc_server.requests.subscriptions import Subscription
from estoc_server.sessions.live import LiveSession
from estoc_server.sessions.stored import Checkpoint
from estoc_server.sessions.submissions import Submission, reseed_after
from estoc_server.tokens import check_seat_id

Resume = Literal["fresh", "resumed", "past_head", "wrong_hash"]


async def invite(caller: Caller, request: Invite, live: LiveSession) -> Invitation:
    caller.require_gm(live, phrase("inviting"))
    check_seat_id(request.seat)
    viewer_of(live.state.session, request.seat)
    token = caller.node.keyring.mint(
        request.role,
        ttl_seconds=request.ttl_seconds,
        tenant=live.key.tenant,
        session=live.key.id,
        seat=request.seat,
        name=request.name,
        renews=request.ttl_seconds if request.renews else None,
    )
    return Invitation(token, id=request.id)


async def renew(caller: Caller, request: Renew, live: LiveSession) -> Invitation:
    claims = caller.claims
    if claims.is_backend or claims.renews is None:
        raise Refusal("forbidden", phrase("does_not_renew"))
    caller.seat_in(live)  # Refuses a removed seat.
    same = {name: getattr(claims, name) for name in ("tenant", "session", "seat", "name", "renews")}
    return Invitation(caller.node.keyring.mint(claims.role, ttl_seconds=claims.renews, **same), id=request.id)


def is_seated(state: State, viewer: Viewer) -> bool:
    """Whether the seat needs no `take_seat`: it has its role, it only watches, or the session is closed."""
    seat = state.session.seat(viewer.seat)
    return (
        (seat is not None and seat.role == viewer.role) or viewer.role == "spectator" or state.session.closed
    )


async def take_seat(
    caller: Caller, live: LiveSession, viewer: Viewer, name: str | None, entropy: str = ""
) -> None:
    """Log that a seat is taken in its role, unless the log already says so."""
    if viewer.role == "spectator" or live.read_only or is_seated(live.state, viewer):
        return
    name = name or live.state.session.name_of(viewer.seat) or viewer.seat
    command = TakeSeat(viewer.seat, name, viewer.role, entropy)
    submission = Submission(
        SERVER, secrets.token_hex(8), command, caller.via, None, lambda s: not is_seated(s, viewer)
    )
    await _play_once(live, submission)


async def _name_seat(caller: Caller, live: LiveSession, viewer: Viewer, name: str | None) -> None:
    """Name a seat that is still known by its id, as it is when a backend played for it first."""

    def is_nameless(state: State) -> bool:
        seat = state.session.seat(viewer.seat)
        return seat is not None and seat.name == seat.id != name and not state.session.closed

    if name and viewer.role != "spectator" and not live.read_only and is_nameless(live.state):
        command = RenameSeat(name, viewer.seat)
        await _play_once(
            live, Submission(SERVER, secrets.token_hex(8), command, caller.via, None, is_nameless)
        )


async def _play_once(live: LiveSession, submission: Submission) -> None:
    try:
        await live.play(submission)
    except Refusal as refusal:
        if refusal.code != "stale":  # Another tab of the seat came first.
            raise


async def join(caller: Caller, request: Join, live: LiveSession) -> Joined:
    """Take a seat, and give its view. A transport that pushes updates then starts the new subscription."""
    viewer = caller.seat_to_take(live, request.seat, request.role)
    # Once the seat is granted, and before it is taken: the earlier feed would send that commit too.
    if earlier := caller.subscriptions.get(request.session):
        earlier.leave()
    # Judged before the seat is taken, since that commit moves the head.
    resume, start = await _starting_point(live, request.after)
    if request.after and resume != "resumed":
        await _reseed_for_lost_receipt(caller, live, viewer, request.after)
    own_name = None if caller.claims.is_backend else caller.claims.name
    await take_seat(caller, live, viewer, own_name or request.name, request.entropy)
    await _name_seat(caller, live, viewer, own_name or request.name)
    viewer_of(live.state.session, viewer.seat)
    state, commit_hash = start = start or Checkpoint(live.state, live.hash)
    rules = live.engine.rules
    view = await whole_view(Projection(rules, state, viewer, caller.lang))
    feed = Feed(rules, state, caller.lang)
    joined = Joined(
        session=request.session,
        seat=viewer.seat,
        role=viewer.role,
        seq=state.session.seq,
        hash=commit_hash,
        head=live.seq,
        view=view,
        actions=feed.offers.to(viewer) if request.parts.actions else (),
        tools=tools(rules, state, viewer.role, caller.lang) if request.parts.actions else (),
        resume=resume,
        read_only=live.read_only,
        format=live.log.format,
        id=request.id,
    )
    subscriptions = caller.subscriptions
    subscriptions[request.session] = Subscription(
        live, viewer, request.parts, feed, start, caller.channel, subscriptions
    )
    return joined


async def _starting_point(live: LiveSession, after: Receipt | None) -> tuple[Resume, Checkpoint | None]:
    if after is None:
        return "fresh", None
    if after.seq > live.seq:
        return "past_head", None
    point = Checkpoint(live.state, live.hash) if after.seq == live.seq else await live.log.state_at(after.seq)
    # A client works out the receipt for an empty log by itself, and need not know the log's format.
    empty = Receipt(0, hash_of(Header(FORMAT, live.key.id, live.engine.rules.name)))
    return ("resumed", point) if point.hash == after.hash or after == empty else ("wrong_hash", None)


async def _reseed_for_lost_receipt(
    caller: Caller, live: LiveSession, viewer: Viewer, receipt: Receipt
) -> None:
    """Take a new seed if a GM or a backend holds a receipt that the log lacks. A player could make one up."""
    if (viewer.role == "gm" or caller.claims.is_backend) and not (
        live.read_only or live.state.session.closed
    ):
        log.warning("a receipt is not in the log", session=live.key.id, seq=receipt.seq, head=live.seq)
        await live.play(reseed_after(receipt.hash))


async def leave(caller: Caller, request: Leave) -> Done:
    if subscription := caller.subscriptions.get(request.session):
        subscription.leave()
    return Done(id=request.id)

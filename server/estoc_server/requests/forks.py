"""Forking a session, and following a seat into a fork that has kept it."""

import asyncio
import math
import time

from estoc_protocol.errors import PASSING, Refusal
from estoc_protocol.wire import Created, EnterFork, Fork, Invitation
from estoc_rules.table.core.state import SERVER
from estoc_rules.table.session.forks import ListFork
from estoc_server.logs import log
from estoc_server.node import Node
from estoc_server.phrases import phrase
from estoc_server.requests.caller import Caller
from estoc_server.sessions import forking
from estoc_server.sessions.autoplay import RETRY_SECONDS
from estoc_server.sessions.live import LiveSession
from estoc_server.sessions.submissions import Submission
from estoc_server.stores.interface import SessionKey
from estoc_server.tokens import GM_SEAT, TTL_SECONDS

_LISTING_SECONDS = 3
"""How long the answer waits for the parent to list its fork. After that, the listing goes on alone."""


async def fork(caller: Caller, request: Fork, live: LiveSession) -> Created:
    caller.require_gm(live, phrase("forking"))
    node, tenant = caller.node, live.key.tenant
    # The seats as they are now, so that a link that was revoked since that commit stays so.
    seats = forking.seats_of(live.state.session) if request.keep_seats else ()
    session, title = await forking.fork(
        live.log,
        request.seq,
        head=live.seq,
        title=request.title,
        format=request.format,
        seats=seats,
        blobs=node.store.blobs,
        random_bytes=node.settings.random_bytes,
        admit=node.meter.new_session,
    )
    log.info("session created", tenant=tenant, session=session)
    if seats and not live.read_only:
        listing = ListFork(session, title, tuple(seat.id for seat in seats))
        submission = Submission(SERVER, f"fork-{session}", listing, caller.via)
        # The fork exists now. A refusal would have its caller make another.
        listed = node.tasks.start(_list_fork(node, live.key, submission))
        await asyncio.wait([listed], timeout=_LISTING_SECONDS)
    own = (caller.claims.seat if seats else None) or GM_SEAT
    token = node.keyring.mint("gm", tenant=tenant, session=session, seat=own, renews=caller.claims.renews)
    return Created(session, token, id=request.id)


async def _list_fork(node: Node, parent: SessionKey, submission: Submission) -> None:
    """Tell a session of its fork, however long it is busy or its store is down."""
    while True:
        try:
            live = await node.sessions.get(parent, refresh=False)
            with live.in_use():
                await live.play(submission)
            return
        except Refusal as refusal:
            if refusal.code not in PASSING:
                log.warning(
                    "a fork is not listed", tenant=parent.tenant, session=parent.id, code=refusal.code
                )
                return
        await asyncio.sleep(RETRY_SECONDS)


async def enter_fork(caller: Caller, request: EnterFork, live: LiveSession) -> Invitation:
    viewer = caller.seat_in(live)
    if not any(
        kept.session == request.fork and viewer.seat in kept.seats for kept in live.state.session.forks
    ):
        raise Refusal("forbidden", phrase("seat_not_kept"), "fork")
    token = caller.node.keyring.mint(
        viewer.role,
        ttl_seconds=min(TTL_SECONDS, math.floor(caller.claims.exp - time.time())),
        tenant=live.key.tenant,
        session=request.fork,
        seat=viewer.seat,
        renews=caller.claims.renews,
    )
    return Invitation(token, id=request.id)

"""An authenticated client: who it is, what it follows, and what it may do."""

from asyncio import Future
from collections.abc import Hashable

from estoc_protocol.errors import Refusal
from estoc_protocol.views import Lang, Role
from estoc_rules.table.core.secrets import SPECTATOR, Viewer
from estoc_rules.table.core.state import BOT
from estoc_rules.table.engine import viewer_of
from estoc_server.node import Node
from estoc_server.offload.jobs import TallyPoint
from estoc_server.phrases import phrase
from estoc_server.requests.subscriptions import Channel, Subscription
from estoc_server.sessions.live import LiveSession
from estoc_server.sessions.pace import Pace
from estoc_server.sessions.updates import Updates
from estoc_server.stores.interface import SessionKey
from estoc_server.tokens import GM_SEAT, Claims, check_seat_id

_GM = Viewer(GM_SEAT, "gm")
SPECTATOR_SEAT = "spectator"


def client_gone() -> Refusal:
    return Refusal("unavailable", phrase("connection_closed"))


class Caller:
    """A client with a valid token, for a socket's life or a single request. Call `disconnect` at the end."""

    def __init__(self, node: Node, channel: Channel, claims: Claims, lang: Lang) -> None:
        self.node = node
        self.channel = channel
        self.claims = claims
        self.lang: Lang = lang
        self.via = (claims.sub or claims.role) if claims.is_backend else None
        """What the log calls the backend that acts for a seat. None for a seat's own token."""
        self.subscriptions: dict[str, Subscription] = {}
        self.tallied: tuple[Hashable, TallyPoint] | None = None
        """What this caller's last statistics were about, and where in the log they stopped."""
        self.pace = Pace()
        """The pace of this caller's joins."""
        self.rate_limit_key: Hashable = (
            object() if claims.is_backend else (claims.tenant, claims.session, claims.seat)
        )
        """The key that audits, odds, statistics and files are limited by. A seat's connections share one."""
        self.wait: Future[Updates | None] | None = None
        """The commit that this caller is waiting for, if it has no feed."""

    def disconnect(self) -> None:
        """Stop following every session, and the tenant's new ones."""
        for subscription in list(self.subscriptions.values()):
            subscription.leave()
        if self.wait and not self.wait.done():
            self.wait.set_result(None)
        if announcer := self.node.announcers.get(self.claims.tenant):
            announcer.listeners.discard(self.channel.send)

    def key_of(self, session: str) -> SessionKey:
        if self.claims.session not in (None, session):
            raise Refusal("forbidden", phrase("other_session"), "session")
        return SessionKey(self.claims.tenant, session)

    def require_backend(self, action: str) -> None:
        if not self.claims.is_backend or self.claims.session:
            raise Refusal("forbidden", phrase("backend_only", action=action))

    def seat_in(self, live: LiveSession, named: str | None = None) -> Viewer:
        """The seat that the caller speaks for. A backend's is the one it names, or joined as, or the GM's."""
        joined = self.subscriptions.get(live.key.id)
        if joined and named in (None, joined.viewer.seat):
            viewer_of(live.state.session, joined.viewer.seat)  # Refuses a removed seat.
            return joined.viewer
        return self.seat_to_take(live, named)

    def seat_to_take(self, live: LiveSession, named: str | None, role: Role | None = None) -> Viewer:
        """The seat that the token and the request give, whatever the caller has joined as."""
        claims, session = self.claims, live.state.session
        if claims.role in ("gm", "player", "spectator"):
            assert claims.seat is not None
            if named not in (None, claims.seat) or role not in (None, claims.role):
                raise Refusal("forbidden", phrase("other_seat"), "seat")
            viewer = Viewer(claims.seat, claims.role)
        else:
            seat_id = named or (SPECTATOR_SEAT if role == "spectator" else GM_SEAT)
            check_seat_id(seat_id)
            seat = session.known_seat(named)
            viewer = Viewer(
                seat_id, role or (seat.role if seat else "gm" if seat_id == GM_SEAT else "player")
            )
        viewer_of(session, viewer.seat)  # Refuses a removed seat.
        return viewer

    def require_gm(self, live: LiveSession, action: str) -> None:
        if not self.claims.is_backend and self.seat_in(live).role != "gm":
            raise Refusal("forbidden", phrase("gm_only", action=action))

    def reader_in(self, live: LiveSession, named: str | None = None) -> Viewer:
        """The seat whose view the caller reads: its own, or for a GM or a backend, any that it names."""
        if named is None and self.claims.is_backend and live.key.id not in self.subscriptions:
            return _GM
        if named is None or named == self.claims.seat:
            return self.seat_in(live)
        self.require_gm(live, phrase("looking"))
        # What is read under this name may be shown to anyone, even if a player's seat has it as its id.
        if named == SPECTATOR_SEAT:
            return SPECTATOR
        if seat := live.state.session.seat(named):
            return Viewer(named, seat.role)
        if named == BOT or any(c.owner == named for c in live.state.game.everyone()):
            return Viewer(named, "player")
        if named != GM_SEAT:
            raise Refusal("not_found", phrase("empty_seat", seat=named, other=SPECTATOR_SEAT), "seat")
        return _GM

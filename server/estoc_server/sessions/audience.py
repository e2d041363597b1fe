"""Those who follow a session on this node, and the updates that they are sent."""

from collections.abc import Callable, Iterator
from typing import Protocol

from msgspec.structs import astuple

from estoc_protocol.errors import Refusal
from estoc_protocol.views import Lang
from estoc_protocol.wire import Update
from estoc_rules.table.feed import Change, Menus, News
from estoc_rules.table.secrets import SPECTATOR, Viewer
from estoc_rules.table.state import Session
from estoc_server.frames import encode, error_of, frame, frame_of
from estoc_server.journal import as_refusal


class Follower(Protocol):
    @property
    def viewer(self) -> Viewer: ...

    @property
    def write(self) -> Callable[[bytes], None]:
        """Sends a frame. It never blocks, raises, or changes the audience."""

    def dropped(self) -> None:
        """The session has ended its feed."""


def _opening(session: str, change: Change, news: News) -> bytes:
    """An update's JSON, up to where it may differ between seats that have the same news."""
    return encode(Update(session, change.commit.seq, change.commit.hash, *astuple(news)))[:-1]


def _menus_part(menus: Menus, change: Change) -> bytes:
    actions, tools = menus.advance(change)
    part = b"" if actions is None else b',"actions":' + encode(actions)
    return part if tools is None else part + b',"tools":' + encode(tools)


def _ending(request_id: str | None) -> bytes:
    return b"}" if request_id is None else b',"id":%b}' % encode(request_id)


def update_frame(session: str, change: Change, menus: Menus, request_id: str | None = None) -> bytes:
    """One seat's update. `menus` stand as before the change, and are moved past it."""
    opening = _opening(session, change, change.news(menus.viewer, menus.lang))
    return frame(opening, _menus_part(menus, change) + _ending(request_id))


class Audience:
    def __init__(self, session: str) -> None:
        self._session = session
        # The tabs of one seat share their menus, and so do all spectators.
        self._groups: dict[tuple[Viewer, Lang], tuple[Menus, dict[Follower, None]]] = {}

    def __bool__(self) -> bool:
        return bool(self._groups)

    def __iter__(self) -> Iterator[Follower]:
        return iter([follower for _, group in self._groups.values() for follower in group])

    def add(self, follower: Follower, menus: Menus) -> None:
        self._groups.setdefault(_group_key(follower, menus.lang), (menus, {}))[1][follower] = None

    def remove(self, follower: Follower) -> None:
        for lang in ("en", "fr"):
            key = _group_key(follower, lang)
            if key in self._groups:
                group = self._groups[key][1]
                group.pop(follower, None)
                if not group:
                    del self._groups[key]

    def cut(self, follower: Follower, reason: Refusal) -> None:
        self.remove(follower)
        follower.write(frame_of(error_of(reason, session=self._session)))
        follower.dropped()

    def cut_all(self, reason: Refusal) -> None:
        for follower in self:
            self.cut(follower, reason)

    def cut_removed(self, session: Session) -> None:
        removed = {seat.id for seat in session.seats if seat.removed}
        for follower in self if removed else ():
            if follower.viewer.seat in removed:
                self.cut(follower, Refusal("seat_removed", "the GM has removed this seat"))

    def tell(self, change: Change, sender: Follower | None = None, request_id: str | None = None) -> bool:
        """Send everyone their update. True if the sender was among them, and so has its answer."""
        openings: dict[int, bytes] = {}
        frames: dict[tuple[bytes, bytes], bytes] = {}
        broken: list[tuple[Follower, Refusal]] = []
        answered = False
        for menus, group in self._groups.values():
            try:
                news = change.news(menus.viewer, menus.lang)
                if (opening := openings.get(id(news))) is None:
                    opening = openings[id(news)] = _opening(self._session, change, news)
                own = _menus_part(menus, change)
            except Exception as bug:
                # The commit stands. With its receipt they can join again, past what could not be told.
                reason = as_refusal(bug, session=self._session, seq=change.commit.seq)
                broken += [(follower, reason) for follower in group]
                opening, own = _opening(self._session, change, News((), (), None)), b""
            for follower in group:
                if follower is sender:
                    follower.write(frame(opening, own + _ending(request_id)))
                    answered = True
                    continue
                if (shared := frames.get((opening, own))) is None:
                    shared = frames[opening, own] = frame(opening, own + b"}")
                follower.write(shared)
        for follower, reason in broken:
            self.cut(follower, reason)
        return answered


def _group_key(follower: Follower, lang: Lang) -> tuple[Viewer, Lang]:
    return SPECTATOR if follower.viewer.role == "spectator" else follower.viewer, lang

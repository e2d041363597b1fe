"""What an erasure found of a seat."""

from typing import Literal

from estoc_protocol.views import Shown


class SeatText(Shown, frozen=True):
    """A personal text, and the commit that brought it."""

    seq: int
    at: int
    command: str
    """The `type` of that commit's command."""
    text: str


class SeatInSession(Shown, frozen=True):
    session: str
    outcome: Literal["erased", "found", "needs_deletion", "unreadable"]
    """`found` is a dry run's. A session of format 1 keeps its text until it is deleted.

    An `unreadable` one may or may not hold some: mend it and erase again.
    """
    texts: tuple[SeatText, ...] = ()
    cause: str | None = None
    """Why the session is `unreadable`."""

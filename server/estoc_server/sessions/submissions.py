"""A command on its way through a session."""

from collections.abc import Callable

from msgspec import Struct

from estoc_protocol.errors import Refusal
from estoc_rules.table.core.parts import Command
from estoc_rules.table.core.state import SERVER, State
from estoc_rules.table.session.lifecycle import Reseed
from estoc_rules.table.shown.feed import Change
from estoc_server.sessions.audience import Follower

Answer = Callable[[Change | Refusal | None], None]
"""Called once: with None if the sender's update was its answer."""


class Submission(Struct, frozen=True):
    seat: str
    id: str
    command: Command
    via: str | None = None
    follower: Follower | None = None
    """The sender's feed, if it follows the session."""
    wanted: Callable[[State], bool] | None = None
    """For the server's own commands: whether there is still a reason for it, when its turn comes."""


def reseed_after(lost_hash: str) -> Submission:
    """A lost commit's dice were seen, so they must not be dealt again. Whoever notices, it is played once."""
    cause = "a receipt names a commit that the store does not have"
    return Submission(SERVER, f"reseed-{lost_hash[:32]}", Reseed(cause))

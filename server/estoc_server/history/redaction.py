"""A log as one seat may take it away."""

from typing import Generic, Literal

from msgspec import Raw, Struct, json

from estoc_protocol.log import Commit, E
from estoc_rules.table.core.secrets import Viewer, may_see, reader_of
from estoc_rules.table.core.state import Session


class Redacted(Struct, Generic[E], frozen=True, gc=False):
    """What is left of a commit that holds a secret. With the salt, its hash would give the rest away."""

    seq: int
    at: int
    prev: str
    hash: str
    redacted: Literal[True]
    events: tuple[E, ...]


class _Addressed(Struct, gc=False):
    audience: tuple[str, ...] | None = None


_commits = json.Decoder(Commit[Raw, Raw])
_addressed = json.Decoder(_Addressed)


def line_for(line: bytes, viewer: Viewer, disclosed_through: int) -> bytes:
    """A stored commit, whole if the viewer may read all of it."""
    if viewer.role == "gm":
        return line
    commit = _commits.decode(line)
    reader = reader_of(viewer, Session(disclosed_through=disclosed_through), commit.seq)
    visible = tuple([event for event in commit.events if may_see(reader, _addressed.decode(event).audience)])
    # With no event to vouch for it, a command may name anyone: only its sender reads it.
    whole = len(visible) == len(commit.events) if commit.events else may_see(reader, (commit.seat,))
    if whole:
        return line
    return json.encode(Redacted(commit.seq, commit.at, commit.prev, commit.hash, True, visible))

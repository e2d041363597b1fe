"""What the server asks of a store. A store knows nothing of rules: a commit is an opaque line.

Any call may raise `Refusal("unavailable")`: nothing was written, try again later. A write that got
no answer raises `Refusal("outcome_unknown")`: it may have happened, and is safe to send again.
A store that cannot read its own files raises `Refusal("unreadable")`. It does not check a line's content.
A store reconnects by itself. Reading a session that does not exist gives `None` or nothing.
"""

from collections.abc import AsyncIterable, Awaitable, Callable, Collection, Iterable, Mapping
from typing import Literal, NamedTuple, Protocol

from msgspec import Struct

from estoc_server.stores.records import Records

PAGE_LINES = 500


class SessionKey(NamedTuple):
    tenant: str
    id: str


def command_key(seat: str, command_id: str) -> str:
    return f"{seat}/{command_id}"


class HashedCommit(Struct, frozen=True, gc=False):
    """A commit on its way in. `key` names its command (seat and id) for as long as the log lasts."""

    seq: int
    prev: str
    hash: str
    key: str
    line: bytes


class Head(Struct, frozen=True, gc=False):
    seq: int
    hash: str


class Seed(NamedTuple):
    hash: str
    secret: bytes

    def __repr__(self) -> str:
        return f"Seed({self.hash})"


class Appended(Struct, frozen=True):
    """The commit is durable."""


class HeadMoved(Struct, frozen=True):
    """Nothing was written: the log ends at `head`, which is behind the caller if a tail was lost."""

    head: Head


class KeyUsed(Struct, frozen=True):
    """Nothing was written: the commit at `seq` has this key. Checked before the head."""

    seq: int


Outcome = Appended | HeadMoved | KeyUsed
APPENDED = Appended()


class Snapshot(Struct, frozen=True):
    """The state after the commit that has this `seq` and `hash`."""

    seq: int
    hash: str
    data: bytes
    rewrites: int = 0
    """On its way in: the session's count of rewrites when its commits were read."""


class Listing(Struct, frozen=True):
    id: str
    head: Head
    summary: bytes
    read_only: bool
    rewrites: int = 0
    """How many times `rewrite` has changed its lines."""
    archived: bool = False


class Stub(Struct, frozen=True, array_like=True):
    """All that a store keeps of an archived session. `name` is that of its copy in the blob store."""

    head: Head
    read_only: bool
    summary: bytes
    rewrites: int
    edition: int
    name: str


class Contents(NamedTuple):
    """What a session holds besides its commits and snapshots."""

    listing: Listing
    header: bytes
    seeds: dict[str, bytes]
    edition: int
    """It rises at each rewrite, import and return from the archive, which outdate a copy but not its head."""


class Listings(Struct, frozen=True):
    """Pass `cursor` as the next `after`: now if there is `more`, or later to see only newer sessions."""

    sessions: tuple[Listing, ...]
    cursor: int
    more: bool


# "log": the log may have grown, shrunk or been deleted. "presence": other nodes' seats may have changed.
Wake = Literal["log", "presence"]


class Store(Protocol):
    @property
    def description(self) -> str:
        """The kind and place of the store, with no password."""

    @property
    def records(self) -> Records: ...

    async def create(
        self, session: SessionKey, header: bytes, first: HashedCommit, seed: Seed, summary: bytes = b""
    ) -> bool:
        """Start a log, all at once. False, and nothing changed, if the session exists."""

    async def import_log(
        self,
        session: SessionKey,
        header: bytes,
        entries: Iterable[HashedCommit],
        summary: bytes = b"",
        *,
        seeds: Collection[Seed] = (),
        read_only: bool = True,
    ) -> bool:
        """Store a whole log of any length, unseen until it is complete. False if the session exists."""

    def append(
        self, session: SessionKey, entry: HashedCommit, seed: Seed | None = None, summary: bytes | None = None
    ) -> Awaitable[Outcome]:
        """Add a commit if its key is new and the head is `entry.prev`, with `seed` and `summary` if given.

        Cancelling the wait does not take it back.
        Refuses with `not_found` if there is no such session, and `closed` if it is read-only.
        """

    async def rewrite(
        self, session: SessionKey, lines: Mapping[int, bytes], summary: bytes, read: Listing
    ) -> bool:
        """Replace lines by `seq`, set the summary, drop the snapshots and count one rewrite, all at once.

        Hashes and keys stay, and appends may go on meanwhile. It works on a read-only session too.
        `read` is the session as it was when the lines were read. False, and nothing changed, if it has been
        rewritten since, or lacks that head: after a failover or a deletion, a `seq` may name another commit.
        """

    async def confirm(self, session: SessionKey, head: Head) -> bool:
        """Make sure that a commit which was read or found by key is as safe as an `Appended` one.

        Call it before telling anyone of that commit or earlier ones. False if a failover has lost it.
        Without replica waits, whatever can be read is durable: True at once, with no round trip.
        """

    async def find(self, session: SessionKey, key: str) -> int | None:
        """The `seq` of the commit that has this command key."""

    async def head(self, session: SessionKey) -> Head | None: ...

    async def hash_at(self, session: SessionKey, seq: int) -> str | None: ...

    async def read(self, session: SessionKey, after: int = 0, limit: int = PAGE_LINES) -> list[bytes]:
        """Up to `limit` lines, from `after + 1` on. They stop before one that is missing or unreadable."""

    async def header(self, session: SessionKey) -> bytes | None: ...

    async def describe(self, session: SessionKey) -> Listing | None: ...

    async def seed(self, session: SessionKey, seed_hash: str) -> bytes | None: ...

    async def save_snapshot(self, session: SessionKey, snapshot: Snapshot) -> None:
        """Keep it, unless the log has no such commit, or the snapshots would come to outweigh the log.

        Each snapshot must weigh no more than the commits since the one before it.
        One that was made before a rewrite is not kept either.
        """

    async def drop_snapshot(self, session: SessionKey, seq: int) -> None: ...

    async def snapshot(self, session: SessionKey, at: int | None = None) -> Snapshot | None:
        """The nearest snapshot at or before `at` (the head by default) whose commit is in the log."""

    async def sessions(self, tenant: str, after: int = 0, limit: int = 100) -> Listings:
        """Sessions in order of creation. One created during the listing may come twice, never be missed."""

    async def tenants(self) -> list[str]: ...

    async def delete(self, session: SessionKey) -> bool:
        """Remove the log, its seeds and its snapshots. False if there was none."""

    async def watch(self, session: SessionKey, wake: Callable[[Wake], None]) -> None:
        """Call `wake` when another node changes the session, or may have (an outage, an unknown outcome).

        Watch first, then read: no later change is missed. A session has one `wake`, which must not
        block. This never refuses: if the store is down, `wake` is called once it is back.
        """

    def unwatch(self, session: SessionKey) -> None: ...

    async def watch_tenant(self, tenant: str, wake: Callable[[], None]) -> None:
        """Like `watch`, for new sessions, those of this node included."""

    async def set_presence(self, session: SessionKey, seats: Collection[str]) -> None:
        """Say which seats are connected to this node. Never refuses: it is sent again after an outage."""

    async def presence(self, session: SessionKey) -> dict[str, frozenset[str]]:
        """The connected seats of each other living node."""

    async def old_nodes(self) -> int:
        """How many processes of release 1.0.0 hold a lease. One takes it when its first seat connects."""

    async def ping(self) -> None:
        """Return if a commit could be stored now; otherwise refuse, with the cause."""

    async def durability(self) -> list[str]:
        """A sentence for each way that an acknowledged commit could be lost. None is good."""


class ArchivableStore(Store, Protocol):
    """A store that can let a session go to the archive, and take it back.

    It still lists an archived session, and gives its head. It has none of its snapshots, and cannot `confirm`
    it. Whatever else reads or writes its log raises `Archived`.
    """

    async def contents(self, session: SessionKey) -> Contents | None: ...

    async def snapshot_seqs(self, session: SessionKey) -> list[int]: ...

    async def stub(self, session: SessionKey) -> Stub | None:
        """An archived session's stub, or None if it is not archived."""

    async def trim(self, session: SessionKey, stub: Stub) -> bool:
        """Replace a session with its stub, all at once. False if its head or its edition is another."""

    async def refill(
        self,
        session: SessionKey,
        stub: Stub,
        header: bytes,
        pages: AsyncIterable[list[HashedCommit]],
        seeds: Collection[Seed],
    ) -> bool:
        """Replace a stub with its session, unseen until it is complete. False if the stub is gone."""

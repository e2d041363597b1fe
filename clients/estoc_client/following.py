"""Follows all of a tenant's tables, and misses nothing after any downtime."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing

from estoc_client.client import Client
from estoc_client.notices import Feed, Notice
from estoc_client.table import Table
from estoc_protocol import wire
from estoc_protocol.errors import Refusal
from estoc_protocol.log import FORMAT, Header, hash_of
from estoc_protocol.views import Role

BACKLOG_MAX = 1000
"""With more notices than this unread, no other table is joined."""
JOINS_MAX = 16

_log = logging.getLogger("estoc_client")


async def follow_all(
    client: Client, receipts: Mapping[str, wire.Receipt] | None = None, *, secrets: bool = True
) -> AsyncGenerator[Notice, None]:
    """The notices of every session, old or new, with each commit once and in order.

    Store each notice's `receipt` under its `session`, along with what you did about it, and pass them
    back at the next start. A session with no receipt is read from its first commit. It reads in the GM's
    seat, or as a spectator if `secrets` is false.
    """
    follower = _Follower(client, dict(receipts or {}), None if secrets else "spectator")
    follower.feed.attach()
    joining = asyncio.create_task(follower.join_each())
    joining.add_done_callback(lambda _: follower.feed.detach())
    try:
        async for notice in follower.feed:
            yield notice
            await follower.has_read(notice)
            if joining.done():
                joining.result()
        joining.result()
    finally:
        joining.cancel()
        await asyncio.wait([joining])
        # All at once: after a `break` this runs in the background, and the program may be following again.
        await asyncio.gather(*(table.leave() for table in follower.tables.values()))


class _Follower:
    def __init__(self, client: Client, receipts: dict[str, wire.Receipt], role: Role | None) -> None:
        self.feed = Feed()
        self.tables: dict[str, Table] = {}
        self._client = client
        self._receipts = receipts
        self._created_at: dict[str, int] = {}
        self._role = role
        self._read = asyncio.Event()
        self._joining: set[str] = set()
        self._places = asyncio.Semaphore(JOINS_MAX)

    async def join_each(self) -> None:
        try:
            async with aclosing(self._client.announcements()) as announcements, asyncio.TaskGroup() as joins:
                async for info in announcements:
                    while self.feed.unread > BACKLOG_MAX:
                        self._read.clear()
                        await self._read.wait()
                    await self._forget_namesake(info)
                    if self._is_wanted(info):
                        await self._places.acquire()
                        self._joining.add(info.session)
                        joins.create_task(self._join(info))
        except ExceptionGroup as errors:
            for table in list(self.tables.values()):
                await table.leave()
            raise errors.exceptions[0] from None

    async def has_read(self, notice: Notice) -> None:
        self._read.set()
        if table := self.tables.get(notice.session):
            await self._let_go_if_over(table)

    async def _let_go_if_over(self, table: Table) -> None:
        """Or years of closed sessions would fill the connection."""
        if table.ended or (table.view.table.closed and table.live):
            self._receipts[table.id] = table.receipt
            await self.tables.pop(table.id).leave()

    async def _forget_namesake(self, info: wire.SessionInfo) -> None:
        """A session that is deleted and made again under its external id has the same id, and a new log."""
        if (known := self.tables.get(info.session)) and known.ended:
            await self._let_go_if_over(known)
        if self._created_at.get(info.session, info.created_at) != info.created_at:
            self._receipts.pop(info.session, None)
        self._created_at[info.session] = info.created_at

    def _is_wanted(self, info: wire.SessionInfo) -> bool:
        if info.session in self.tables or info.session in self._joining:
            return False
        return not (info.closed and info.seq == self._last_read(info).seq)

    def _last_read(self, info: wire.SessionInfo) -> wire.Receipt:
        before_the_first = wire.Receipt(0, hash_of(Header(FORMAT, info.session, info.ruleset)))
        return self._receipts.get(info.session, before_the_first)

    async def _join(self, info: wire.SessionInfo) -> None:
        session, after = info.session, self._last_read(info)
        try:
            while True:
                try:
                    table = await self._client.join(session, after=after, feed=self.feed, role=self._role)
                    self.tables[session] = table
                    await self._let_go_if_over(table)
                    return
                except Refusal as refusal:
                    if refusal.code != "unavailable":
                        raise
        except Refusal as refusal:
            if refusal.code == "conflict":
                raise
            # One broken session must not stop the others.
            if refusal.code not in ("not_found", "closed"):
                _log.warning("session %s cannot be followed: %s", session, refusal)
        finally:
            self._joining.discard(session)
            self._places.release()

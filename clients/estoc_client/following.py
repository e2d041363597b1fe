"""Follows all of a tenant's tables, and misses nothing after any downtime."""

import asyncio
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
        for table in follower.tables.values():
            await table.leave()


class _Follower:
    def __init__(self, client: Client, receipts: dict[str, wire.Receipt], role: Role | None) -> None:
        self.feed = Feed()
        self.tables: dict[str, Table] = {}
        self._client = client
        self._receipts = receipts
        self._role = role
        self._read = asyncio.Event()

    async def join_each(self) -> None:
        try:
            async with aclosing(self._client.announcements()) as announcements:
                async for info in announcements:
                    while self.feed.unread > BACKLOG_MAX:
                        self._read.clear()
                        await self._read.wait()
                    await self._join(info)
        except Refusal:
            for table in list(self.tables.values()):
                await table.leave()
            raise

    async def has_read(self, notice: Notice) -> None:
        """Let go of a closed session, or years of them would fill the connection."""
        self._read.set()
        table = self.tables.get(notice.session)
        if table and (table.ended or (table.view.table.closed and table.live)):
            self._receipts[table.id] = table.receipt
            await self.tables.pop(table.id).leave()

    async def _join(self, info: wire.SessionInfo) -> None:
        start = wire.Receipt(0, hash_of(Header(FORMAT, info.session, info.ruleset)))
        after = self._receipts.get(info.session, start)
        if info.session in self.tables or (info.closed and info.seq == after.seq):
            return
        while True:
            try:
                table = await self._client.join(info.session, after=after, feed=self.feed, role=self._role)
            except Refusal as refusal:
                if refusal.code in ("not_found", "closed"):
                    return
                if refusal.code != "unavailable":
                    raise
            else:
                self.tables[info.session] = table
                return

"""The async client: one connection, and any number of sessions on it."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Iterable, Mapping, Sequence
from secrets import token_hex
from ssl import SSLContext
from typing import Any, Self

from estoc_client.channel import new_id
from estoc_client.connection import Connection
from estoc_client.links import read_link
from estoc_client.notices import Feed
from estoc_client.session import Session
from estoc_client.table import Table
from estoc_protocol import wire
from estoc_protocol.erasure import SeatInSession
from estoc_protocol.errors import Refusal
from estoc_protocol.log import FORMAT, Format
from estoc_protocol.previews import Mend, RosterPreview
from estoc_protocol.update_parts import WHOLE, UpdateParts
from estoc_protocol.usage import TenantUsage
from estoc_protocol.views import Lang, Role
from estoc_protocol.webhooks import WebhookInfo, WebhookKind


class _Switchboard:
    """Hands what the connection hears to the table that it is about."""

    def __init__(self) -> None:
        self.tables: dict[str, Table] = {}
        self.followers: list[asyncio.Queue[wire.SessionInfo | None]] = []

    def hear(self, message: wire.Message) -> None:
        if isinstance(message, wire.SessionCreated):
            self._announce(message.info)
        elif isinstance(message, wire.Update | wire.Presence | wire.Joined | wire.Witnessing | wire.Error):
            table = self.tables.get(message.session or "")
            if table is not None and table.ended is None:
                table.hear(message)

    def lost(self, reason: str) -> None:
        for table in self.open_tables():
            table.lose(reason)

    def regained(self) -> None:
        for table in self.open_tables():
            table.resume()
        self._announce(None)

    def ended(self, refusal: Refusal) -> None:
        for table in self.open_tables():
            table.end(None if refusal.code == "closed" else refusal)
        self._announce(None)

    def open_tables(self) -> list[Table]:
        self.tables = {session: table for session, table in self.tables.items() if table.ended is None}
        return list(self.tables.values())

    def _announce(self, info: wire.SessionInfo | None) -> None:
        for follower in self.followers:
            follower.put_nowait(info)


class Client:
    """Use it as `async with Client(link) as client`.

    Given the addresses of several nodes, it goes on to the next whenever one fails. `token` stands in for
    the first link's. If it is a function, it is called for each new connection, so tokens may be
    short-lived. A request is sent again until `patience_seconds` have passed, and then raises a
    `Refusal`: `outcome_unknown` if it may have been carried out, else `unavailable`.
    """

    def __init__(
        self,
        url: str | Sequence[str],
        token: str | Callable[[], str] | None = None,
        *,
        lang: Lang = "en",
        patience_seconds: float | None = 60,
        ssl: SSLContext | None = None,
    ) -> None:
        links = [read_link(each) for each in ([url] if isinstance(url, str) else url or [""])]
        self._link = links[0]
        given = token or self._link.token
        if given is None:
            raise Refusal("unauthenticated", "the link has no token: it should end with #token=...", "url")
        mint = given if callable(given) else lambda: given
        self._board = _Switchboard()
        urls = [link.socket_url for link in links]
        self._connection = Connection(urls, mint, lang, ssl, patience_seconds, self._board)
        self._ask = self._connection.ask

    async def __aenter__(self) -> Self:
        await self.connect()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def connect(self) -> None:
        await self._connection.open()

    async def close(self) -> None:
        await self._connection.close()

    @property
    def welcome(self) -> wire.Welcome:
        """Who the server takes this client for."""
        if self._connection.welcome is None:
            raise RuntimeError("the client is not connected: use `async with Client(...)`")
        return self._connection.welcome

    @property
    def default_session(self) -> str | None:
        """The one that the token or the link names."""
        return self.welcome.session or self._link.session

    async def rulesets(self) -> tuple[wire.RulesetInfo, ...]:
        return (await self._ask(wire.ListRulesets(new_id()), wire.Rulesets)).rulesets

    async def check_roster(
        self, ruleset: str, filename: str, content: bytes, *, mends: Iterable[Mend] = ()
    ) -> RosterPreview:
        """How a new session of that game would read a roster file."""
        request = wire.CheckRoster(new_id(), ruleset, filename, content, tuple(mends))
        return (await self._ask(request, wire.Previewed)).preview

    async def create(
        self,
        ruleset: str,
        *,
        title: str | None = None,
        options: Mapping[str, Any] | None = None,
        sample: str | None = None,
        external_id: str | None = None,
        metadata: str | None = None,
        format: Format = FORMAT,
        map: bool = False,
    ) -> wire.Created:
        """Make a session. One `external_id` makes one session, however often it is sent."""
        request = wire.Create(
            new_id(),
            ruleset,
            title,
            dict(options or {}),
            sample,
            external_id,
            metadata,
            map=map,
            format=format,
        )
        return await self._ask(request, wire.Created)

    async def erase(
        self, seat: str, *, session: str | None = None, dry_run: bool = False
    ) -> list[SeatInSession]:
        """Erase a seat's personal text from all the tenant's sessions, or from one. Returns what it was."""
        found: list[SeatInSession] = []
        cursor = None
        while True:
            page = await self._ask(wire.Erase(new_id(), seat, session, dry_run, cursor), wire.Erased)
            found += page.sessions
            if (cursor := page.cursor) is None:
                return found

    async def sessions(
        self, query: str | None = None, *, seat: str | None = None, external_id: str | None = None
    ) -> list[wire.SessionInfo]:
        """All the tenant's sessions, or those that match, oldest first."""
        found: list[wire.SessionInfo] = []
        cursor = None
        while True:
            request = wire.ListSessions(new_id(), query, cursor, 500, seat, external_id)
            page = await self._ask(request, wire.Sessions)
            found += page.sessions
            if (cursor := page.cursor) is None:
                return found

    async def usage(self, tenant: str | None = None) -> TenantUsage:
        """What the token's tenant uses. Another's takes a token with `manages_quotas`."""
        return (await self._ask(wire.AskUsage(new_id(), tenant), wire.Usage)).usage

    async def set_quota(
        self,
        tenant: str | None = None,
        *,
        sessions: int | None = None,
        bytes: int | None = None,
        commands_per_month: int | None = None,
    ) -> TenantUsage:
        """Replace a tenant's quota, with a token that has `manages_quotas`. What is left out has no cap."""
        request = wire.SetQuota(new_id(), tenant, sessions, bytes, commands_per_month)
        return (await self._ask(request, wire.Usage)).usage

    async def add_webhook(
        self,
        url: str,
        *,
        kinds: Iterable[WebhookKind] = (),
        role: Role | None = None,
        seat: str | None = None,
        lang: Lang | None = None,
        secret: str | None = None,
        from_start: bool = False,
    ) -> wire.WebhookAdded:
        """Have the tenant's news posted to `url`: by default all kinds, as a spectator reads them."""
        request = wire.AddWebhook(new_id(), url, tuple(kinds), role, seat, lang, secret, from_start)
        return await self._ask(request, wire.WebhookAdded)

    async def webhooks(self) -> tuple[WebhookInfo, ...]:
        return (await self._ask(wire.ListWebhooks(new_id()), wire.Webhooks)).webhooks

    async def update_webhook(
        self, webhook: str, *, url: str | None = None, secret: str | None = None
    ) -> None:
        await self._ask(wire.UpdateWebhook(new_id(), webhook, url, secret), wire.Done)

    async def retry_webhook(self, webhook: str) -> None:
        await self._ask(wire.RetryWebhook(new_id(), webhook), wire.Done)

    async def remove_webhook(self, webhook: str) -> None:
        await self._ask(wire.RemoveWebhook(new_id(), webhook), wire.Done)

    def session(self, session: str) -> Session:
        """A session to ask things of, without following it."""
        return Session(self._connection, session)

    async def join(
        self,
        session: str | None = None,
        *,
        after: wire.Receipt | None = None,
        feed: Feed | None = None,
        seat: str | None = None,
        role: Role | None = None,
        name: str | None = None,
        entropy: str | None = None,
        witness: bool = True,
        parts: UpdateParts = WHOLE,
    ) -> Table:
        """Follow a session, by default the token's, and return once caught up with it.

        `feed` is given every notice from the first, and so each commit `after` a receipt. At a table with
        `witnessed_dice`, a player's client is a witness unless `witness` is false. `parts` spares the server
        and the network what the program does not read.
        """
        session = session or self.default_session
        if session is None:
            raise Refusal("invalid", "this token is not for one session: name the one to join", "session")
        if (twin := self._board.tables.get(session)) and twin.ended is None:
            raise Refusal("conflict", "this client follows that session already", "session")
        entropy = token_hex(16) if entropy is None else entropy
        request = wire.Join(new_id(), session, after, entropy, seat, role, name, parts)
        table = self._board.tables[session] = Table(self._connection, request, feed, witness)
        table.resume()
        try:
            async with asyncio.timeout(self._connection.patience_seconds):
                await table.started()
            await table.until(lambda: True)
        except BaseException as error:
            table.abandon()
            self._board.open_tables()
            if isinstance(error, TimeoutError):
                raise Refusal("unavailable", "the server did not open the session in time") from None
            raise
        return table

    async def announcements(self) -> AsyncGenerator[wire.SessionInfo, None]:
        """Every session of the tenant, then each new one. After a disconnection, all of them again."""
        news: asyncio.Queue[wire.SessionInfo | None] = asyncio.Queue()
        self._board.followers.append(news)
        try:
            while True:
                try:
                    # In this order, a session made in between is seen twice rather than never.
                    await self._ask(wire.Follow(new_id()), wire.Done)
                    listed = await self.sessions()
                except Refusal as refusal:
                    if refusal.code == "closed":
                        return
                    if refusal.code != "unavailable":
                        raise
                    continue
                for known in listed:
                    yield known
                while (info := await news.get()) is not None:
                    yield info
        finally:
            self._board.followers.remove(news)

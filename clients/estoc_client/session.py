"""The requests about one session."""

import warnings
from collections.abc import AsyncIterator, Iterable, Mapping
from typing import Any, Literal
from urllib.parse import quote

from msgspec import Struct, json, to_builtins

from estoc_client.channel import new_id
from estoc_client.connection import Connection
from estoc_protocol import wire
from estoc_protocol.actions import Action
from estoc_protocol.campaign import KeptItem, PastFight, Trials
from estoc_protocol.images import ImageInfo
from estoc_protocol.log import Format
from estoc_protocol.previews import Mend, RosterPreview
from estoc_protocol.receipts import SignedReceipt, is_genuine
from estoc_protocol.reports import AuditReport, OddsRow, Statistics
from estoc_protocol.views import Role

Command = Mapping[str, Any] | Struct
"""Plain data, or one of a ruleset's typed commands."""


class Session:
    """A session that is not followed. Each method raises the server's `Refusal`."""

    def __init__(self, connection: Connection, session: str) -> None:
        self.id = session
        self._connection = connection
        self._ask = connection.ask

    async def send(self, command: Command, *, seat: str | None = None, id: str | None = None) -> wire.Update:
        """Play a command, for `seat` if this is a service. One `id` is never carried out twice."""
        return await self._commit(wire.Submit(id or new_id(), self.id, self._plain(command), seat))

    async def invite(
        self,
        seat: str,
        role: Role = "player",
        *,
        name: str | None = None,
        ttl_seconds: int = 30 * 86400,
        renews: bool = False,
    ) -> str:
        """A token for a seat. With `renews`, its holder can `renew` it before it expires."""
        request = wire.Invite(new_id(), self.id, seat, role, name, ttl_seconds, renews)
        return (await self._ask(request, wire.Invitation)).token

    async def renew(self) -> str:
        """A fresh copy of this client's token, if it was made with `renews`."""
        return (await self._ask(wire.Renew(new_id(), self.id), wire.Invitation)).token

    async def seek(self, seq: int | None = None, *, seat: str | None = None) -> wire.Moment:
        """The view at a past commit, or at the head."""
        return await self._ask(wire.Seek(new_id(), self.id, seq, seat), wire.Moment)

    async def history(self, after: int = 0, *, limit: int = 100, seat: str | None = None) -> wire.History:
        """The narration of the commits that follow `after`."""
        return await self._ask(wire.ReadHistory(new_id(), self.id, after, limit, seat), wire.History)

    async def export(self) -> bytes:
        """The whole log as this seat may read it, as a file for `estoc audit`."""
        page = await self._ask(wire.Export(new_id(), self.id), wire.Page)
        lines = list(page.lines)
        while page.last < page.head:
            page = await self._ask(wire.Export(new_id(), self.id, page.last, page.head), wire.Page)
            lines += page.lines
        return "".join(f"{line}\n" for line in lines).encode()

    async def fork(
        self, seq: int, *, title: str | None = None, format: Format | None = None, keep_seats: bool = False
    ) -> wire.Created:
        return await self._ask(wire.Fork(new_id(), self.id, seq, title, format, keep_seats), wire.Created)

    async def enter_fork(self, fork: str) -> str:
        """This seat's token for one of `view.table.forks`."""
        return (await self._ask(wire.EnterFork(new_id(), self.id, fork), wire.Invitation)).token

    async def delete(self) -> None:
        await self._ask(wire.Delete(new_id(), self.id), wire.Done)

    async def odds(self, command: Command, *, seat: str | None = None) -> tuple[OddsRow, ...]:
        """The exact odds of an action. Leave its split out to get a row for each."""
        return (await self._ask(wire.AskOdds(new_id(), self.id, self._plain(command), seat), wire.Odds)).rows

    async def preview(self, command: Command, *, seat: str | None = None) -> wire.Preview:
        """What a command would cost, and the refusal that it would get. It changes nothing."""
        return await self._ask(wire.AskPreview(new_id(), self.id, self._plain(command), seat), wire.Preview)

    async def forms(self, tool: str, who: str, *, seat: str | None = None) -> tuple[Action, ...]:
        """A combatant's own forms for a tool that `has_forms`. `tool` is its command's type."""
        return (await self._ask(wire.AskForms(new_id(), self.id, tool, who, seat), wire.Forms)).forms

    async def signed_receipt(self, seq: int | None = None) -> SignedReceipt:
        """The server's signature over the hash of a commit, by default the last."""
        receipt = (await self._ask(wire.AskReceipt(new_id(), self.id, seq), wire.Signed)).receipt
        self._check(receipt, seq)
        return receipt

    def _check(self, receipt: SignedReceipt, seq: int | None) -> None:
        if receipt.session != self.id or seq not in (None, receipt.seq) or not self._is_true(receipt):
            self._warn_of(receipt)

    def _is_true(self, receipt: SignedReceipt) -> bool:
        return is_genuine(receipt)

    def _warn_of(self, receipt: SignedReceipt) -> None:
        warnings.warn(f"the signed receipt for commit {receipt.seq} of {self.id} is false", stacklevel=1)

    async def audit(self, head: str | None = None) -> AuditReport:
        """The server's own audit. To trust no one, run `estoc audit` on an export."""
        return (await self._ask(wire.AskAudit(new_id(), self.id, head), wire.Audited)).report

    async def stats(self, after: int = 0) -> Statistics:
        return (await self._ask(wire.AskStats(new_id(), self.id, after), wire.Stats)).statistics

    async def rewinds(self) -> wire.Rewinds:
        """What the GM's next undo and redo would do, each with the command that does it."""
        return await self._ask(wire.AskRewinds(new_id(), self.id), wire.Rewinds)

    async def import_roster(
        self,
        filename: str,
        content: bytes,
        *,
        admit: bool = False,
        id: str | None = None,
        mends: Iterable[Mend] = (),
        update: bool = False,
        invite: bool = False,
        reserve: bool = False,
        encounter: str | None = None,
    ) -> wire.Update:
        """Add a file's combatants, or `update` those that it matches. `invite` gives its owners tokens."""
        request = wire.ImportRoster(
            id or new_id(),
            self.id,
            filename,
            content,
            admit,
            tuple(mends),
            update,
            invite,
            reserve,
            encounter,
        )
        return await self._commit(request)

    async def preview_roster(
        self,
        filename: str,
        content: bytes,
        *,
        mends: Iterable[Mend] = (),
        update: bool = False,
        invite: bool = False,
        reserve: bool = False,
        encounter: str | None = None,
    ) -> RosterPreview:
        """How `import_roster` would read the file, with its faults and warnings. It changes nothing."""
        request = wire.PreviewRoster(
            new_id(), self.id, filename, content, tuple(mends), update, invite, reserve, encounter
        )
        return (await self._ask(request, wire.Previewed)).preview

    async def export_roster(
        self, format: Literal["json", "yaml", "csv", "xlsx"] = "yaml", members: Iterable[str] = ()
    ) -> wire.File:
        return await self._ask(wire.ExportRoster(new_id(), self.id, format, tuple(members)), wire.File)

    async def upload_image(self, content: bytes) -> ImageInfo:
        """Store a PNG, JPEG or WebP image with the session (GM). `set_map` takes its hash."""
        answer = await self._connection.fetch(f"v1/sessions/{quote(self.id, '')}/images", content)
        return json.decode(answer, type=ImageInfo)

    async def image(self, image: str) -> bytes:
        """One of the session's images, by its hash."""
        return await self._connection.fetch(f"v1/sessions/{quote(self.id, '')}/images/{quote(image, '')}")

    async def search_campaign(
        self,
        kinds: Iterable[str] = (),
        query: str = "",
        *,
        offset: int = 0,
        limit: int = 100,
        forms: bool = False,
    ) -> wire.Found:
        """A page of the library and the reserve. With `forms`, also the game's shelves."""
        request = wire.SearchCampaign(new_id(), self.id, tuple(kinds), query, offset, limit, forms)
        return await self._ask(request, wire.Found)

    async def campaign(self, kinds: Iterable[str] = (), query: str = "") -> list[KeptItem]:
        """All the items of the library and the reserve that match."""
        kinds = tuple(kinds)
        items: list[KeptItem] = []
        while True:
            page = await self.search_campaign(kinds, query, offset=len(items), limit=500)
            items += page.items
            if not page.items or len(items) >= page.total:
                return items

    async def export_library(self, format: Literal["json", "yaml"] = "json") -> wire.File:
        """The library, as a file for another session's `import_roster`."""
        return await self._ask(wire.ExportLibrary(new_id(), self.id, format), wire.File)

    async def difficulty(self, encounter: str, *, fights: int = 100) -> AsyncIterator[wire.Difficulty]:
        """How hard a prepared encounter is for the party: the figures so far, until the last is `done`."""
        so_far, done = Trials(), False
        while not done:
            request = wire.AskDifficulty(new_id(), self.id, encounter, fights, so_far)
            step = await self._ask(request, wire.Difficulty)
            so_far, done = step.trials, step.done
            yield step

    async def fights(self, *, seat: str | None = None) -> tuple[PastFight, ...]:
        """The session's fights, oldest first."""
        return (await self._ask(wire.ListFights(new_id(), self.id, seat), wire.Fights)).fights

    def _plain(self, command: Command) -> dict[str, Any]:
        return dict(to_builtins(command) if isinstance(command, Struct) else command)

    async def _commit(self, request: wire.Submit | wire.ImportRoster) -> wire.Update:
        return await self._ask(request, wire.Update)

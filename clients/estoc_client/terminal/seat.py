"""A seat in the terminal, from the link to the parting receipt."""

import asyncio
from collections.abc import Callable, Coroutine, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from msgspec import json
from rich.console import Console
from rich.text import Text

from estoc_client.client import Client
from estoc_client.links import read_link
from estoc_client.notices import Ended, FalseReceipt, Feed, LostTail, Offline
from estoc_client.table import Table
from estoc_client.terminal import receipts
from estoc_client.terminal.board import board
from estoc_client.terminal.fields import pick
from estoc_client.terminal.menus import Menus
from estoc_client.terminal.narration import render
from estoc_client.terminal.questions import Back, Row
from estoc_client.terminal.renewal import RenewingToken
from estoc_client.terminal.screens import LineScreen, Screen, screen_for
from estoc_client.terminal.words import Words
from estoc_client.witness import DiceCheck, DiceWarning
from estoc_protocol import wire
from estoc_protocol.actions import Action, Option
from estoc_protocol.errors import Refusal
from estoc_protocol.receipts import SignedReceipt
from estoc_protocol.update_parts import UpdateParts
from estoc_protocol.views import Lang, Line, View

Bot = Callable[[View, Sequence[Action]], dict[str, Any] | None]

RECAP_COMMITS = 10
_OVERRUN = "      "


async def take_seat(link: str, lang: Lang, session: str | None = None, bot: Bot | None = None) -> None:
    """Play until the user quits or the input ends. A bot plays until the session is closed."""
    console, say = Console(highlight=False), Words(lang)
    first = read_link(link).token
    token = RenewingToken(first) if first else None
    async with Client(link, token, lang=lang, patience_seconds=None) as client:
        screen = LineScreen(console, say) if bot else screen_for(console, say)
        seat = _Seat(screen, client, link.partition("#")[0], token)
        try:
            if bot:
                await seat.play(session, bot)
            else:
                with screen.opened(), suppress(Back):
                    await _first_of(seat.play(session), screen.ended.wait())
        finally:
            if seat.table is not None:
                screen.tell(say("receipt", seat.table.seq, seat.table.receipt.hash), "dim")


async def _first_of(*works: Coroutine[Any, Any, object]) -> None:
    tasks = [asyncio.create_task(work) for work in works]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        outcomes = await asyncio.gather(*tasks, return_exceptions=True)
    for outcome in outcomes:
        if isinstance(outcome, Exception):
            raise outcome


class _Seat:
    def __init__(self, screen: Screen, client: Client, address: str, token: RenewingToken | None) -> None:
        self._token = token
        self.table: Table | None = None
        self._screen = screen
        self._client = client
        self._address = address

    async def play(self, session: str | None, bot: Bot | None = None) -> None:
        screen, feed = self._screen, Feed()
        if session is None and self._client.default_session is None and bot is None:
            session = await self._chosen_session()
        table = self.table = await self._client.join(session, feed=feed, parts=UpdateParts(events=False))
        await self._recap(table)
        screen.board = lambda rows_max: board(table.view, screen.say, table.seat, rows_max)
        screen.board_rows = lambda: len(table.view.combatants)
        acting = (
            _play_as_bot(table, bot)
            if bot
            else Menus(screen, table, self._address, self._client.rulesets).run()
        )
        renewing = [self._token.keep_fresh(table)] if self._token else []
        await _first_of(self._narrate(feed), self._count_down(table), acting, *renewing)

    async def _chosen_session(self) -> str:
        """An admin's link is for no session in particular."""
        screen, client = self._screen, self._client
        choices: list[tuple[wire.SessionInfo | wire.RulesetInfo, Row]] = [
            *((info, Row(screen.say("new_session", info.title))) for info in await client.rulesets()),
            *((s, Row(s.title, s.session)) for s in reversed(await client.sessions()) if not s.closed),
        ]
        chosen = await pick(screen, screen.say("which_session"), choices)
        if isinstance(chosen, wire.SessionInfo):
            return chosen.session
        samples: list[tuple[Option | None, Row]] = [(sample, Row(sample.label)) for sample in chosen.samples]
        create = partial(
            client.create, chosen.name, options={"witnessed_dice": True, "lock_sheets": True}, format=2
        )
        samples.append((None, Row(screen.say("empty_table"))))
        if (sample := await pick(screen, screen.say("which_sample"), samples)) is None:
            return (await create()).session
        return (await create(title=sample.label, sample=str(sample.value))).session

    async def _recap(self, table: Table) -> None:
        seq = table.receipts[0].seq
        for commit in (await table.history(max(0, seq - RECAP_COMMITS), limit=RECAP_COMMITS)).commits:
            if commit.seq <= seq:
                self._print(commit.narration)

    def _print(self, lines: Sequence[Line], check: DiceCheck | None = None) -> None:
        if shown := [render(line, self._screen.say, check) for line in lines if line.kind != "detail"]:
            self._screen.console.print(*(row for text in shown for row in self._wrapped(text)), sep="\n")

    def _wrapped(self, text: Text) -> Iterator[Text]:
        """What runs over is indented, so that a long note cannot pass for a line of the table's own."""
        console = self._screen.console
        for row in text.split():
            first, *rest = row.wrap(console, max(1, console.width - len(_OVERRUN)))
            yield first
            yield from (Text.assemble(_OVERRUN, part) for part in rest)

    async def _narrate(self, feed: Feed) -> None:
        screen, say = self._screen, self._screen.say
        async for notice in feed:
            match notice.news:
                case wire.Update(narration=lines, seq=seq, signed=signed):
                    self._print(lines, self.table.dice_checks.get(seq) if self.table else None)
                    if signed is not None:
                        self._keep(signed)
                case FalseReceipt(receipt):
                    screen.tell(say("receipt_false", receipt.seq), "bold red")
                case DiceWarning(seq, cause):
                    screen.tell(say("dice_warning", seq, say(f"dice_{cause}")), "bold red")
                case Offline():
                    screen.offline = True
                    screen.tell(say("offline"), "bold yellow")
                case wire.Joined() if screen.offline:
                    screen.offline = False
                    screen.tell(say("online"), "green")
                case LostTail(held):
                    screen.tell(say("lost_tail", held.seq, held.hash), "bold red")
                case Ended(refusal) if refusal is not None:
                    raise refusal
            if not feed.unread:
                screen.refresh()

    def _keep(self, receipt: SignedReceipt) -> None:
        screen = self._screen
        try:
            screen.tell(screen.say("receipt_kept", receipts.keep(receipt)), "dim")
        except OSError as error:
            screen.tell(
                screen.say("receipt_not_kept", error.strerror, json.encode(receipt).decode()), "yellow"
            )

    async def _count_down(self, table: Table) -> None:
        while True:
            await asyncio.sleep(1)
            if table.view.turn.deadline:
                self._screen.refresh()


async def _play_as_bot(table: Table, bot: Bot) -> None:
    while not (table.view.table.closed or table.read_only):
        seen = table.receipt
        if (command := bot(table.view, table.actions)) is not None:
            try:
                await table.send(command)
            except Refusal as refusal:
                # Someone else was quicker, and the update that says so is on its way.
                if refusal.code not in ("stale", "not_your_turn", "illegal", "closed"):
                    raise
        await table.until(partial(_has_moved, table, seen))


def _has_moved(table: Table, seen: wire.Receipt) -> bool:
    """After a lost tail, the table may have moved back."""
    return table.receipt != seen

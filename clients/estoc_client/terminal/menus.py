"""The menu of a seat: its legal actions, its tools, and what the terminal can do besides."""

import asyncio
import re
import shlex
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from estoc_client.table import Table
from estoc_client.terminal.board import name_of, sheet
from estoc_client.terminal.fields import ask_field, pick
from estoc_client.terminal.forms import filled
from estoc_client.terminal.questions import Back, Row
from estoc_client.terminal.screens import LineScreen, Screen
from estoc_protocol.actions import Action, Field
from estoc_protocol.errors import Refusal
from estoc_protocol.text import folded
from estoc_protocol.views import Role

Entry = tuple[Callable[[], Awaitable[None]] | None, Row]


class Overtaken(Exception):
    """What was being chosen is no longer on offer."""


class Menus:
    def __init__(self, screen: Screen, table: Table, address: str) -> None:
        self._screen = screen
        self._say = screen.say
        self._table = table
        self._address = address

    async def run(self) -> None:
        """Until the user quits."""
        while True:
            try:
                with suppress(Back, Overtaken):
                    chosen = await self._main_choice()
                    if chosen is None:
                        return
                    await chosen()
            except (Refusal, OSError) as error:
                if self._table.ended is not None:
                    raise
                self._screen.tell(str(error), "red")

    async def _unless(self, overtaken: Callable[[], object], work: Coroutine[Any, Any, Any]) -> Any:
        working, watching = asyncio.create_task(work), asyncio.create_task(self._table.until(overtaken))
        try:
            await asyncio.wait([working, watching], return_when=asyncio.FIRST_COMPLETED)
        finally:
            working.cancel()
            watching.cancel()
            await asyncio.wait([working, watching])
        if not working.cancelled():
            return working.result()
        watching.result()
        raise Overtaken

    async def _main_choice(self) -> Any:
        table, title, entries = self._table, self._title(), self._entries()
        actions, rows = table.actions, [row for _, row in entries]
        if isinstance(self._screen, LineScreen):
            self._screen.console.print(self._screen.board(None))

        def outdated() -> bool:
            return (table.actions, self._title(), [row for _, row in self._entries()]) != (
                actions,
                title,
                rows,
            )

        # A stray Enter must not play for someone else.
        start = 0 if table.awaited or table.view.turn.phase == "idle" else len(self._action_entries())
        return await self._unless(outdated, pick(self._screen, title, entries, start, bool(table.awaited)))

    def _title(self) -> str:
        view, awaited = self._table.view, self._table.awaited
        if awaited:
            mine = dict.fromkeys(name_of(view, action.who) for action in awaited if action.who)
            return " · ".join([self._say("your_move"), *(mine if len(mine) == 1 else ())])
        others = ", ".join(name_of(view, who) for who in view.turn.awaited)
        return self._say("waiting", others) if others else self._say("nothing_due")

    def _entries(self) -> list[Entry]:
        table = self._table
        extras = [
            ("tools", table.tools, lambda: self._choose(self._say("tools"), table.tools)),
            ("sheets", table.view.sheets, self._read_sheet),
            ("invite", table.role == "gm", self._invite),
            ("save", True, self._save),
            ("quit", True, None),
        ]
        return self._action_entries() + [(do, Row(self._say(key))) for key, shown, do in extras if shown]

    def _action_entries(self) -> list[Entry]:
        """Awaited ones first. With several combatants, each has a menu of its own."""
        actions = sorted(self._table.actions, key=lambda action: not action.awaited)
        by_actor: dict[str | None, list[Action]] = {}
        for action in actions:
            by_actor.setdefault(action.who, []).append(action)
        awaited = [who for who, own in by_actor.items() if own[0].awaited]
        entries: list[Entry] = []
        for who, own in by_actor.items():
            if who is None or len(own) == 1 or awaited == [who]:
                entries += [(partial(self._take, a), Row(a.label, a.group or "")) for a in own]
            else:
                name = name_of(self._table.view, who)
                entries.append((partial(self._choose, name, own), Row(self._say("act_for", name))))
        return entries

    async def _choose(self, title: str, actions: Sequence[Action]) -> None:
        choices = [(action, Row(action.label, action.group or "")) for action in actions]
        choosing = pick(self._screen, title, choices)
        await self._take(await self._unless(lambda: not any(map(self._stands, actions)), choosing))

    def _stands(self, action: Action) -> bool:
        return any(action.command == other.command for other in (*self._table.actions, *self._table.tools))

    async def _take(self, action: Action) -> None:
        filling = filled(self._screen, self._table, action)
        try:
            command = await self._unless(lambda: not self._stands(action), filling)
        except Overtaken:
            self._screen.tell(self._say("overtaken"), "yellow")
        else:
            self._screen.refresh()
            await self._table.send(command)

    async def _read_sheet(self) -> None:
        view = self._table.view
        bearers = {combatant.id: combatant for combatant in view.combatants}
        choices = [(shown, Row(bearers[shown.id].name)) for shown in view.sheets]
        shown = await pick(self._screen, self._say("sheets"), choices)
        self._screen.console.print(sheet(bearers[shown.id], shown))

    async def _invite(self) -> None:
        screen, view = self._screen, self._table.view
        name = await ask_field(screen, view, Field("name", "", "text", max=60), self._say("name"))
        roles: tuple[Role, ...] = ("player", "spectator", "gm")
        role = await pick(screen, self._say("role"), [(role, Row(self._say(role))) for role in roles])
        seat = re.sub(r"[^a-z0-9]+", "-", folded(name)).strip("-") or name.encode().hex()
        token = await self._table.invite(seat[:64], role, name=name)
        screen.tell(f"{self._address}#token={token}", "cyan")

    async def _save(self) -> None:
        receipt = self._table.receipt
        file = Path(f"{re.sub(r'[^A-Za-z0-9_-]', '_', self._table.id)}-{receipt.seq}.jsonl")
        file.write_bytes(await self._table.export())
        check = shlex.join(["estoc", "audit", str(file.resolve()), "--head", receipt.hash])
        self._screen.tell(self._say("saved", check), "green")

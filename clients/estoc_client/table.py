"""A session that is followed: a mirror of what one seat sees, kept whole across disconnections."""

import asyncio
from collections import deque
from collections.abc import Callable, Coroutine, Mapping
from contextlib import suppress
from typing import Any
from weakref import WeakSet

from msgspec.structs import replace

from estoc_client.channel import Dropped, new_id, refusal_of
from estoc_client.connection import Connection, delays
from estoc_client.notices import Ended, FalseReceipt, Feed, LostTail, News, Notice, Offline
from estoc_client.session import Command, Session
from estoc_client.witness import DiceCheck, DiceWarning, TableWitness
from estoc_protocol import wire
from estoc_protocol.actions import Action
from estoc_protocol.errors import PASSING, Refusal
from estoc_protocol.receipts import SignedReceipt
from estoc_protocol.views import Role, View, patched

RECEIPTS_MAX = 1000

_RESUMABLE = (*PASSING, "stale", "internal")
"""Why a feed may end while its session goes on."""


class Table(Session):
    """Made by `Client.join`. Read its attributes; only the server changes them."""

    seat: str
    role: Role
    view: View
    actions: tuple[Action, ...]
    tools: tuple[Action, ...]
    read_only: bool

    def __init__(
        self, connection: Connection, join: wire.Join, feed: Feed | None, witness: bool = True
    ) -> None:
        super().__init__(connection, join.session)
        self.receipts: deque[wire.Receipt] = deque(maxlen=RECEIPTS_MAX)
        """The latest ones, oldest first."""
        self.signed_receipts: deque[SignedReceipt] = deque(maxlen=RECEIPTS_MAX)
        """Those that came with the end of a fight or the close, and those that were asked for."""
        self.false_receipts: deque[SignedReceipt] = deque(maxlen=RECEIPTS_MAX)
        """Those of them that failed their check."""
        self.lost: list[wire.Receipt] = []
        """Receipts for commits that the server no longer has."""
        self.dice_warnings: list[DiceWarning] = []
        """Each time that the server did not keep to the rules of witnessed dice."""
        self.present: tuple[str, ...] = ()
        self.ended: Ended | None = None
        self._join = join
        self._head = 0
        self._witness = TableWitness(join.session, self._ask_aside, takes_part=witness)
        self._asides: set[asyncio.Task[None]] = set()
        self._in_step = False
        """The server is feeding it, from its last receipt."""
        self._changed = asyncio.Event()
        self._joining: asyncio.Task[None] | None = None
        # A feed that the program has let go of must not go on growing.
        self._feeds: WeakSet[Feed] = WeakSet()
        if feed is not None:
            self._attach(feed)

    @property
    def receipt(self) -> wire.Receipt:
        return self.receipts[-1]

    @property
    def seq(self) -> int:
        return self.receipt.seq

    @property
    def live(self) -> bool:
        """Whether the table is connected, and has caught up."""
        return self._in_step and self.seq >= self._head

    @property
    def awaited(self) -> tuple[Action, ...]:
        """The actions among which the fight is waiting for this seat to choose."""
        return tuple(action for action in self.actions if action.awaited)

    @property
    def dice_checks(self) -> Mapping[int, DiceCheck]:
        """What this client found of the latest commits' dice, by `seq`, at a table with `witnessed_dice`."""
        return self._witness.checks

    @property
    def is_witness(self) -> bool:
        """Whether the table's dice wait for a secret from this client."""
        return self._witness.stands

    async def take(self, action: Action, /, **values: Any) -> wire.Update:
        """Play one of `actions` or `tools`. A field that is given no value takes its default."""
        usual = {f.name: f.default for f in action.fields if f.default is not None and not f.optional}
        return await self.send(action.command | usual | values)

    def feed(self) -> Feed:
        """The notices from now on, for `async for`."""
        feed = Feed()
        if self.ended is None:
            self._attach(feed)
        return feed

    async def until(self, condition: Callable[[], object]) -> None:
        """Wait for the table to be live and the condition to hold. Raises a `Refusal` if it ends first."""
        while not (self.live and condition()):
            if self.ended is not None:
                raise self.ended.refusal or Refusal("closed", "this table has been left")
            self._changed.clear()
            await self._changed.wait()

    async def reach(self, seq: int) -> None:
        """Wait for a commit, such as one that another seat has made."""
        await self.until(lambda: self.seq >= seq)

    async def signed_receipt(self, seq: int | None = None) -> SignedReceipt:
        receipt = await super().signed_receipt(seq)
        if receipt not in self.signed_receipts:
            self.signed_receipts.append(receipt)
        return receipt

    def _is_true(self, receipt: SignedReceipt) -> bool:
        is_as_told = all(told.hash == receipt.hash for told in self.receipts if told.seq == receipt.seq)
        return is_as_told and super()._is_true(receipt)

    def _warn_of(self, receipt: SignedReceipt) -> None:
        self.false_receipts.append(receipt)
        self._tell(FalseReceipt(receipt))

    async def leave(self) -> None:
        if self.ended is None:
            self.end(None)
            await self._send_leave()

    def abandon(self) -> None:
        """Leave without waiting for the server, which may have taken a join that was given up on."""
        if self.ended is None:
            self.end(None)
            self._start_aside(self._send_leave())

    async def _send_leave(self) -> None:
        if self._connection.online:
            with suppress(Dropped, Refusal):
                await (await self._connection.channel()).ask(wire.Leave(new_id(), self.id))

    def _plain(self, command: Command) -> dict[str, Any]:
        """An action that names no turn is for the one that this mirror shows."""
        plain = super()._plain(command)
        if not plain.get("turn"):
            for action in self.actions:
                if "turn" in action.command and action.command["type"] == plain.get("type"):
                    return plain | {"turn": action.command["turn"]}
        return plain

    async def _commit(self, request: wire.Submit | wire.ImportRoster) -> wire.Update:
        losses = len(self.lost)
        update = await super()._commit(request)
        # The answer to a command sent again can overtake the commits that were missed.
        if self.seq < update.seq:
            with suppress(Refusal, TimeoutError):
                async with asyncio.timeout(self._connection.patience_seconds):
                    await self.until(lambda: self.seq >= update.seq or len(self.lost) > losses)
        return update

    async def started(self) -> None:
        """Wait for the first answer to its join."""
        while not self.receipts and self.ended is None:
            self._changed.clear()
            await self._changed.wait()

    def hear(self, message: wire.Joined | wire.Update | wire.Presence | wire.Witnessing | wire.Error) -> None:
        match message:
            case wire.Joined() if message.id == self._join.id:
                self._start_from(message)
            case wire.Update() if self._in_step and message.seq == self.seq + 1:
                self._apply(message)
            case wire.Update() if self._in_step and message.seq > self.seq and message.id is None:
                self.resume()
            case wire.Witnessing():
                self._witness.note_logged(message)
                self._changed.set()
            case wire.Presence():
                self.present = message.seats
                self._tell(message)
            case wire.Error(id=None) if message.code in _RESUMABLE:
                self.lose(message.message)
                self.resume(pause_seconds=0.25)
            case wire.Error(id=None):
                self.end(refusal_of(message))
        if self.live:
            self._witness.act(self.view)

    def lose(self, reason: str) -> None:
        if self._in_step:
            self._in_step = False
            self._tell(Offline(reason))

    def resume(self, pause_seconds: float = 0) -> None:
        """Join from the last receipt, in the background."""
        self._in_step = False
        if self._joining is not None:
            self._joining.cancel()
        self._joining = asyncio.create_task(self._keep_joining(pause_seconds))

    def end(self, refusal: Refusal | None) -> None:
        if self.ended is not None:
            return
        self.ended, self._in_step = Ended(refusal), False
        if self._joining is not None:
            self._joining.cancel()
        self._tell(self.ended)
        for feed in self._feeds:
            feed.detach()
        self._feeds.clear()

    def _held(self) -> wire.Receipt | None:
        return self.receipt if self.receipts else self._join.after

    async def _keep_joining(self, pause_seconds: float) -> None:
        if pause_seconds:
            await asyncio.sleep(pause_seconds)
        for delay in delays():
            try:
                channel = await self._connection.channel()
                self._join = replace(self._join, id=new_id(), after=self._held())
                await channel.ask(self._join)
            except Dropped:
                pass
            except Refusal as refusal:
                if refusal.code not in PASSING:
                    self.end(refusal)
                    return
            else:
                return
            await asyncio.sleep(delay)

    def _start_from(self, joined: wire.Joined) -> None:
        held = self._held()
        warnings = self._witness.start_from(joined, afresh=joined.resume != "resumed" or not self.receipts)
        self.seat, self.role, self.read_only = joined.seat, joined.role, joined.read_only
        self.view, self.actions, self.tools = joined.view, joined.actions, joined.tools
        self._head, self._in_step = joined.head, True
        if joined.resume != "resumed" or not self.receipts:
            self.receipts.clear()
            self.receipts.append(wire.Receipt(joined.seq, joined.hash))
        if held is not None and joined.resume in ("past_head", "wrong_hash"):
            self.lost.append(held)
            self._tell(LostTail(held))
        self._tell(joined)
        self._warn(warnings)

    def _apply(self, update: wire.Update) -> None:
        warnings = self._witness.read(update, self.view)
        if update.view is not None:
            self.view = patched(self.view, update.view)
        if update.actions is not None:
            self.actions = update.actions
        if update.tools is not None:
            self.tools = update.tools
        self.receipts.append(wire.Receipt(update.seq, update.hash))
        if update.signed is not None:
            self.signed_receipts.append(update.signed)
        self._tell(update)
        self._warn(warnings)
        if update.signed is not None:
            self._check(update.signed, update.seq)

    def _warn(self, warnings: list[DiceWarning]) -> None:
        for warning in warnings:
            self.dice_warnings.append(warning)
            self._tell(warning)

    def _ask_aside(self, request: wire.Request, answered: Callable[[], None] | None) -> None:
        """Send one of the witness's requests. If it is lost, the next `joined` has it sent again."""

        async def ask() -> None:
            with suppress(Dropped, Refusal):
                await self._ask_once(request)
                if answered:
                    answered()

        self._start_aside(ask())

    def _start_aside(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._asides.add(task)
        task.add_done_callback(self._asides.discard)

    async def _ask_once(self, request: wire.Request) -> wire.Message:
        """Ask on the present socket alone, again for as long as it is refused for a passing cause."""
        channel, waits = await self._connection.channel(), delays()
        while True:
            try:
                return await channel.ask(request)
            except Refusal as refusal:
                if refusal.code not in PASSING or self.ended:
                    raise
            await asyncio.sleep(next(waits))

    def _attach(self, feed: Feed) -> None:
        feed.attach()
        self._feeds.add(feed)

    def _tell(self, news: News) -> None:
        self._changed.set()
        if self.receipts:
            for feed in self._feeds:
                feed.put(Notice(self.id, news, self.view, self.receipt))

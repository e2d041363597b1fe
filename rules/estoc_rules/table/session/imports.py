"""An import that updates the combatants that it matches, adds the rest, and invites their owners."""

import re
from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta, to_builtins
from msgspec.structs import asdict, replace

from estoc_protocol.errors import Fault, Refusal
from estoc_protocol.personal import Personal
from estoc_protocol.wire import Name, SeatId
from estoc_rules.table.combatants.adding import Add
from estoc_rules.table.combatants.belongings import BelongingsSet, NotesWritten, counter_faults
from estoc_rules.table.combatants.conditions import AddEffect
from estoc_rules.table.combatants.entries import Entry
from estoc_rules.table.combatants.equipping import equipped, profile_named, read_equipped
from estoc_rules.table.combatants.matching import Matches
from estoc_rules.table.combatants.overrides import EditSheet, SetGauge, SetOut
from estoc_rules.table.combatants.roster import (
    ChangeSide,
    HandOver,
    Move,
    Place,
    Rename,
    SetVisibility,
    owner_for,
)
from estoc_rules.table.combatants.sheets import sheet_refusal
from estoc_rules.table.core.parts import Command, Event
from estoc_rules.table.core.phrases import phrase
from estoc_rules.table.core.play import Play
from estoc_rules.table.core.prompts import GiveOrder
from estoc_rules.table.core.records import SEATS_MAX, Record
from estoc_rules.table.core.state import Game
from estoc_rules.table.session.seats import ListInvitation

_ENTRY = re.compile(r"^entries\[(\d+)\]")


class Guest(Record, frozen=True):
    seat: SeatId
    name: Personal[Name]


class Relinked(Event, frozen=True, tag="relinked"):
    """What a backend keeps on a combatant is given again."""

    kind = "detail"
    privacy = "sheet"

    who: str
    external_id: str | None
    metadata: Personal[str] | None

    def apply(self, game: Game) -> Game:
        return game.with_combatant(self.who, external_id=self.external_id, metadata=self.metadata)


class Import(Add, frozen=True, tag="import"):
    """`add`, which can also update the combatants that its entries match, and list invitations."""

    update: bool = False
    """An entry that matches by `id`, `external_id` or name changes only the fields that it gives."""
    invitations: Annotated[tuple[Guest, ...], Meta(max_length=SEATS_MAX)] = ()

    def decide(self, play: Play) -> None:
        if self.invitations and play.sender.role != "gm":
            raise Refusal("forbidden", phrase("only_gm_invites"), "invitations")
        for guest in self.invitations:
            if play.session.name_of(guest.seat) is None:
                ListInvitation(guest.seat, guest.name).decide(play)
        if not self.update:
            return Add.decide(self, play)
        Add.decide(replace(self, entries=()), play)  # The definitions, which the sheets may name.
        matches = Matches(play.rules, play.game, play.sender, self.entries)
        refusals = [
            Refusal("invalid", phrase("ambiguous_entry"), f"entries[{i}].name")
            for i in sorted(matches.ambiguous)
        ]
        for index, entry in enumerate(self.entries):
            for combatant in matches.found[index]:
                refusals += _updated(play, entry, combatant.id, f"entries[{index}]", self.admit)
        refusals += self._added(play, matches)
        if refusals:
            faults = [fault for r in refusals for fault in r.faults or [Fault(r.path, r.message)]]
            raise sheet_refusal(list(dict.fromkeys(faults)), all(r.code == "illegal_sheet" for r in refusals))
        return None

    def _added(self, play: Play, matches: Matches) -> list[Refusal]:
        """Add those that matched no one. A refusal names each entry by its place in the whole command."""
        places = [index for index in range(len(self.entries)) if matches.missing(index)]
        entries = tuple(replace(self.entries[index], count=matches.missing(index)) for index in places)

        def placed(path: str) -> str:
            return _ENTRY.sub(lambda found: f"entries[{places[int(found[1])]}]", path)

        try:
            Add.decide(replace(self, entries=entries, define={}), play)
        except Refusal as refusal:
            if not refusal.faults:
                raise Refusal(refusal.code, refusal.message, placed(refusal.path)) from None
            faults = tuple(Fault(placed(fault.path), fault.message) for fault in refusal.faults)
            return [Refusal(refusal.code, refusal.message, faults=faults)]
        return []


def _updated(play: Play, entry: Entry, who: str, path: str, admit: bool) -> list[Refusal]:
    """Bring a combatant in line with its entry. Returns the refusal of each change that cannot be made."""
    if entry.stock is not None and profile_named(play, entry.stock) is None:
        return [Refusal("invalid", phrase("no_such_profile", name=entry.stock), f"{path}.stock")]
    if fault := next(counter_faults(entry.counters), None):
        return [Refusal("invalid", fault.message, f"{path}.{fault.path}")]
    refusals = []
    for field, change in _changes(play, entry, who, admit):
        try:
            if isinstance(change, Event):
                play.emit(change)
            elif change.sender == "gm" and play.sender.role != "gm":
                raise Refusal("forbidden", phrase("only_gm_updates"))
            else:
                change.decide(play)
        except Refusal as refusal:
            at = f"{path}.{field}"
            faults = tuple(Fault(at + f.path.removeprefix("changes"), f.message) for f in refusal.faults)
            refusals.append(Refusal(refusal.code, refusal.message, at, faults))
    return refusals


def _changes(play: Play, entry: Entry, who: str, admit: bool) -> Iterator[tuple[str, Command | Event]]:
    """Each field that differs, with what changes it. Play each before taking the next: they interact."""
    was = play[who]
    is_identified = entry.id or (entry.external_id and entry.external_id == was.external_id)
    if is_identified and entry.name not in (None, was.name, was.stem):
        yield "name", Rename(who, entry.name or "")
    if changes := _sheet_changes(play, entry, who):
        yield "sheet", EditSheet(changes, admit, who=who)
    for index, condition in enumerate(entry.effects):
        if all(effect.name != condition.name for effect in was.effects):
            yield f"effects[{index}]", AddEffect(**asdict(condition), members=(who,))
    for gauge, value in sorted(entry.gauges.items()):
        if play[who].gauges.get(gauge) != value:
            yield f"gauges.{gauge}", SetGauge(gauge, value, who=who)
    if entry.out not in (None, play[who].out):
        yield "out", SetOut(entry.out, who=who)
    if entry.side is not None and entry.side != was.side:
        yield "side", ChangeSide(who, entry.side)
    if entry.owner is not None and owner_for(play, entry.owner) != was.owner:
        yield "owner", HandOver(who, entry.owner)
    if entry.visibility is not None and entry.visibility != was.visibility:
        yield "visibility", SetVisibility(who, entry.visibility)
    for question, answer in sorted(entry.orders.items()):
        if was.orders.get(question) != answer:
            yield "orders", GiveOrder(who, question, answer)
    if entry.position and entry.position.point() != was.position:
        yield "position", Place((Move(who, entry.position),))
    inventory, counters = entry.inventory or was.inventory, entry.counters or was.counters
    if (inventory, counters) != (was.inventory, was.counters):
        yield "inventory", BelongingsSet(who, inventory, counters)
    # Notes and metadata are never compared, since an audit may have only their digests.
    if entry.character_notes:
        yield "character_notes", NotesWritten(who, entry.character_notes)
    if entry.metadata or entry.external_id not in (None, was.external_id):
        yield "metadata", Relinked(who, entry.external_id or was.external_id, entry.metadata or was.metadata)


def _sheet_changes(play: Play, entry: Entry, who: str) -> dict[str, object]:
    """The fields of the entry and of its profile, or none if the sheet has them all. Rolled figures stay."""
    profile = profile_named(play, entry.stock) if entry.stock else None
    # A profile's copies of the library's items date from when it was defined.
    stock = equipped(play, profile[1], refresh=True) if profile else {}
    given = {key: value for key, value in {**stock, **entry.sheet}.items() if key not in entry.rolls}
    sheet = play[who].sheet
    return {} if read_equipped(play, to_builtins(sheet) | given, refresh=False)[0] == sheet else given

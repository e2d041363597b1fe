"""The reserve: combatants who are kept and take no part, and the encounters that the GM has prepared."""

from typing import Annotated, Any

from msgspec import Meta, convert
from msgspec.structs import replace

from estoc_protocol.errors import Refusal
from estoc_protocol.views import Visibility
from estoc_protocol.wire import Name
from estoc_rules.table.campaign.items import item_of, keep, keep_command_secret, phrase
from estoc_rules.table.campaign.library import kept_item
from estoc_rules.table.combatants.adding import Add
from estoc_rules.table.combatants.entries import HEROES, Entry, entry_of
from estoc_rules.table.combatants.roster import remove
from estoc_rules.table.core.campaign import ENCOUNTERS, RESERVE, EntryText, Item
from estoc_rules.table.core.parts import Command
from estoc_rules.table.core.play import Play, Rules
from estoc_rules.table.core.records import COMBATANTS_MAX, Id, Ids, Members, Record
from estoc_rules.table.core.secrets import is_hidden
from estoc_rules.table.core.state import BOT, Combatant, Game


class Group(Record, frozen=True):
    """The data of an item of the reserve. Its entries roll their dice as they are brought on."""

    entries: tuple[Entry, ...]


def entries_of(item: Item) -> tuple[Entry, ...]:
    """Those whom an encounter, or a member of the reserve, brings to the table."""
    entries = list(convert(item.data, Group).entries)
    for text in item.texts:
        entries[text.index] = replace(entries[text.index], **{text.field: text.text})
    return (replace(entries[0], id=item.id),) if item.id else tuple(entries)


def _item(name: str, entries: tuple[Entry, ...], who: str = "") -> Item:
    """An encounter, or with an id a member of the reserve."""
    group = Group(tuple(replace(entry, metadata=None, character_notes="") for entry in entries))
    texts = tuple(
        EntryText(n, text, entry.owner, field)
        for n, entry in enumerate(entries)
        for field in ("metadata", "character_notes")
        if (text := getattr(entry, field))
    )
    return replace(item_of(RESERVE if who else ENCOUNTERS, name, group), id=who, texts=texts)


def lasting_entry(rules: Rules, game: Game, combatant: Combatant) -> Entry:
    """A combatant as it would come back another day: off the map, with only the effects that last."""
    entry = entry_of(game, combatant)
    # An effect that stays behind may have raised a gauge past what the sheet alone allows.
    bare = replace(combatant, effects=tuple(condition.effect() for condition in entry.effects))
    gauges = {
        gauge.name: max(gauge.floor, value if gauge.rises else min(value, gauge.max))
        for gauge in rules.gauges(bare)
        if (value := combatant.gauges.get(gauge.name)) is not None
    }
    return replace(entry, gauges=gauges, position=None)


def is_of_the_party(combatant: Combatant) -> bool:
    return combatant.owner not in (None, BOT) or combatant.side == HEROES


class Prepare(Command, frozen=True, tag="prepare"):
    """Put entries in the reserve: as the encounter `name`, or with no name as single combatants."""

    entries: Annotated[tuple[Entry, ...], Meta(min_length=1, max_length=COMBATANTS_MAX)]
    name: Name | None = None
    extend: bool = False
    """Add to the encounter of that name, rather than replace it."""
    admit: bool = False
    define: dict[str, Any] = {}

    def decide(self, play: Play) -> None:
        known = play.campaign.find(ENCOUNTERS, self.name) if self.name and self.extend else None
        earlier = entries_of(known) if known else ()
        present = sum(entry.count for entry in earlier)
        read = Add(self.entries, self.admit, self.define).checked(play, present)
        if self.name:
            name = known.name if known else self.name
            keep(play, [_item(name, (*earlier, *self.entries))])
            return
        members: dict[str, Item] = {}
        for index, (entry, (_, combatant, _)) in enumerate(zip(self.entries, read, strict=True)):
            if entry.id and play.campaign.find(RESERVE, entry.id):
                raise Refusal("illegal", phrase("id_in_reserve", id=entry.id), f"entries[{index}].id")
            if "count" in entry.rolls:
                raise Refusal("invalid", phrase("rolled_count"), f"entries[{index}].rolls.count")
            for _ in range(entry.count):
                who = entry.id or play.new_id("c")
                members[who] = _item(combatant.name, (replace(entry, id=None, count=1),), who)
        keep(play, members.values())


class PrepareStock(Command, frozen=True, tag="prepare_stock"):
    """`prepare`, to add one entry of stock to an encounter, which is made if need be."""

    encounter: Name
    stock: Name
    count: Annotated[int, Meta(ge=1, le=COMBATANTS_MAX)] = 1

    def decide(self, play: Play) -> None:
        Prepare((Entry(stock=self.stock, count=self.count),), self.encounter, extend=True).decide(play)


class SetAside(Command, frozen=True, tag="set_aside"):
    """Move combatants to the reserve, with their wounds, their lasting effects and their owners."""

    members: Members

    def decide(self, play: Play) -> None:
        _set_aside(play, [play.find(who, "members") for who in dict.fromkeys(self.members)])


def _set_aside(play: Play, combatants: list[Combatant]) -> None:
    items = []
    for combatant in combatants:
        if (kept := play.rules.exported(combatant)) is None:
            raise Refusal("illegal", phrase("made_by_a_spell", name=combatant.name), "members")
        who = play.new_id("c") if play.campaign.find(RESERVE, combatant.id) else combatant.id
        entry = lasting_entry(play.rules, play.game, kept)
        if is_hidden(combatant):
            # It is numbered afresh as it comes back: "Gobelin 3" would tell of two others.
            entry = replace(entry, name=combatant.stem or combatant.name)
        items.append(_item(combatant.name, (entry,), who))
    keep(play, items)
    _remove_all(play, combatants)


def _remove_all(play: Play, combatants: list[Combatant]) -> None:
    for combatant in combatants:
        if combatant.id in play.game.combatants:  # A summoned one may have left with its summoner.
            remove(play, combatant.id)


class BringOn(Command, frozen=True, tag="bring_on"):
    """Bring an encounter, or some members of the reserve, to the table."""

    encounter: Name | None = None
    members: Ids = ()
    visibility: Visibility | None = None
    """How they all enter, instead of as they were prepared."""
    keep: bool = False
    """Leave the encounter in the reserve, to be used again."""

    def decide(self, play: Play) -> None:
        items = [kept_item(play, RESERVE, who, "members") for who in dict.fromkeys(self.members)]
        if self.encounter:
            items.append(kept_item(play, ENCOUNTERS, self.encounter, "encounter"))
        if not items:
            raise Refusal("invalid", phrase("name_someone"), "encounter")
        entries = [self._as_of_now(play, entry) for item in items for entry in entries_of(item)]
        if taken := [item for item in items if item.kind == RESERVE or not self.keep]:
            keep(play, dropped=taken, quiet=True)
        else:
            keep_command_secret(play)
        Add(tuple(entries), admit=True).decide(play)

    def _as_of_now(self, play: Play, entry: Entry) -> Entry:
        """An entry, less its id if that has been taken since, and its owner if that seat was removed."""
        seat = play.session.seat(entry.owner) if entry.owner else None
        who: Id | None = None if entry.id in play.game.combatants else entry.id
        owner = None if seat and seat.removed else entry.owner
        return replace(entry, id=who, owner=owner, visibility=self.visibility or entry.visibility)


class ClearFallen(Command, frozen=True, tag="clear_fallen"):
    """Remove the foes who are out of the fight. The party's dead go to the reserve, and its wounded stay."""

    def decide(self, play: Play) -> None:
        fallen = [combatant for combatant in play.game.everyone() if combatant.out is not None]
        foes = [c for c in fallen if not is_of_the_party(c) or play.rules.exported(c) is None]
        mourned = [c for c in fallen if c.out in play.rules.deaths and c not in foes]
        if not (foes or mourned):
            raise Refusal("illegal", phrase("no_one_has_fallen"))
        _set_aside(play, mourned)
        _remove_all(play, foes)

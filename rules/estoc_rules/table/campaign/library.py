"""The GM's library: their own profiles, and whatever else the game has shelves for."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from msgspec import Meta, ValidationError, convert, to_builtins

from estoc_protocol.errors import Fault, Refusal, fault_of, invalid
from estoc_protocol.wire import Name
from estoc_rules.table.campaign.items import item_of, keep, phrase
from estoc_rules.table.combatants.equipping import (
    equipped,
    lend,
    profile_named,
    read_equipped,
    unknown_profile,
)
from estoc_rules.table.combatants.overrides import set_sheet
from estoc_rules.table.combatants.sheets import shape_faults, under
from estoc_rules.table.core.campaign import ENCOUNTERS, RESERVE, STOCK, Campaign, Item
from estoc_rules.table.core.glossary import Glossary
from estoc_rules.table.core.limits import BLOCKING_FAULTS_MAX
from estoc_rules.table.core.parts import Command
from estoc_rules.table.core.play import Play, Rules
from estoc_rules.table.core.records import Id, Record, Text, tag_of
from estoc_rules.table.core.shelves import Plain, Shelf, name_of
from estoc_rules.table.kit.faults import refusal_for

DEFINE = "define"
Definitions = Annotated[tuple[dict[str, Any], ...], Meta(max_length=2000)]
"""A field of `define`. Its items are read one by one, so that a refusal lists the faults of them all."""


class Profile(Record, frozen=True, kw_only=True):
    """A sheet to add combatants from. `sheet` is laid over the `stock` profile, if one is named."""

    name: Name
    stock: Name | None = None
    sheet: dict[str, Any] = {}
    description: Text = ""


class Define(Command, frozen=True, kw_only=True, tag="define"):
    """Add to the library, all or none. An item with a known name replaces the old one.

    A game with shelves has a subclass under the same tag, with a field of `Definitions` for each.
    """

    stock: Definitions = ()

    def decide(self, play: Play) -> None:
        was, earlier = play.game, play.campaign.items
        faults = self.fill_shelves(play)
        if not faults and play.game is not was:
            defined = {key: item for key, item in play.campaign.items.items() if item is not earlier.get(key)}
            faults = list(_reequip(play, Campaign(defined)))
        faults += _add_profiles(play, self.stock)
        if faults:
            raise refusal_for("invalid", faults)

    def fill_shelves(self, play: Play) -> list[Fault]:
        """Add all but the profiles, which may name these items. Returns the faults found."""
        return [fault for shelf in play.rules.shelves for fault in self.fill(play, shelf)]

    def fill(self, play: Play, shelf: Shelf) -> list[Fault]:
        items, faults = [], []
        for index, plain in enumerate(getattr(self, shelf.kind)):
            item, found = _typed(shelf.item_type, plain)
            if item is not None:
                found = list(shelf.faults(item))
                if shelf.is_stock(item.name):
                    found.append(Fault("name", phrase("name_is_stock", name=item.name)))
            if found:
                faults += under(f"{shelf.kind}[{index}]", found)
            else:
                items.append(item_of(shelf.kind, item.name, item))
            if len(faults) >= BLOCKING_FAULTS_MAX:
                break
        keep(play, items)
        return faults


def shelve(play: Play, kind: str, name: str, item: object) -> None:
    """Put an item in the library, for a game that reads it and tells the GM of it in its own way."""
    keep(play, [item_of(kind, name, item)], quiet=True)


def definitions_of(in_game: Mapping[str, Any], campaign: Campaign) -> dict[str, list[Plain]]:
    """The fields of a `define` that gives another session this library, and what the game itself holds."""
    named = {kind: {name_of(item): item for item in items} for kind, items in in_game.items()}
    for item in campaign.items.values():
        if item.kind not in (ENCOUNTERS, RESERVE):
            named.setdefault(item.kind, {})[item.name] = item.data
    return {kind: list(items.values()) for kind, items in named.items()}


def define_of(rules: Rules) -> type[Command]:
    """A game's `define`: its own if it has one, else the table's."""
    return next((p for p in rules.parts if issubclass(p, Command) and tag_of(p) == DEFINE), Define)


def _typed(kind: Any, plain: Plain) -> tuple[Any, list[Fault]]:
    try:
        item = convert(plain, kind)
    except ValidationError as error:
        return None, shape_faults(kind, plain) or [fault_of(invalid(error))]
    return (item, []) if item.name.strip() else (None, [Fault("name", phrase("blank_name"))])


def _reequip(play: Play, defined: Campaign) -> Iterator[Fault]:
    """Give the combatants at the table the new version of what they carry.

    Only what was just `defined` counts, or a player would get any secret item by putting its name on a sheet.
    """
    for combatant in play.game.everyone():
        sheet, faults = read_equipped(play, to_builtins(combatant.sheet), only=defined)
        if sheet is None:
            yield Fault("", phrase("breaks_sheet", name=combatant.name, cause=faults[0].message))
            continue
        lend(play, sheet)
        if sheet != combatant.sheet:
            set_sheet(play, combatant.id, sheet)


def _add_profiles(play: Play, given: tuple[Plain, ...]) -> list[Fault]:
    sheets: dict[str, Plain] = {}
    items, faults = [], []
    for index, plain in enumerate(given):
        profile, found = _typed(Profile, _nested(plain))
        if profile is not None:
            sheet, found = _sheet_of(play, profile, sheets)
        if found:
            faults += under(f"{STOCK}[{index}]", found)
        else:
            sheets[profile.name] = sheet
            kept = Profile(name=profile.name, sheet=dict(sheet), description=profile.description)
            items.append(item_of(STOCK, profile.name, kept))
        if len(faults) >= BLOCKING_FAULTS_MAX:
            break
    keep(play, items)
    return faults


def _nested(plain: Plain) -> Plain:
    """A profile with all of its sheet under `sheet`. As in a roster file, fields may be given beside it."""
    beside = {key: value for key, value in plain.items() if key not in Profile.__struct_fields__}
    if not beside or not isinstance(sheet := plain.get("sheet", {}), dict):
        return plain
    return {key: value for key, value in plain.items() if key not in beside} | {"sheet": beside | sheet}


def _sheet_of(play: Play, profile: Profile, earlier: dict[str, Plain]) -> tuple[Plain, list[Fault]]:
    """A profile's whole sheet, and what makes it unplayable. A monster may break the rules of characters."""
    if profile.name in play.rules.stock:
        return {}, [Fault("name", phrase("name_is_stock", name=profile.name))]
    base: Plain = {}
    if profile.stock in earlier:
        base = earlier[profile.stock]
    elif profile.stock is not None:
        if (named := profile_named(play, profile.stock)) is None:
            return {}, [unknown_profile(play, profile.stock)]
        base = named[1]
    data = equipped(play, {**base, **profile.sheet}, refresh=True)
    sheet, faults = read_equipped(play, data)
    return data, under("sheet", faults) if sheet is None else []


class SaveProfile(Command, frozen=True, tag="save_profile"):
    """Put a combatant's sheet in the library, by default under its name without a number."""

    who: Id
    name: Name | None = None

    def decide(self, play: Play) -> None:
        combatant = play.find(self.who)
        kept = play.rules.exported(combatant) or combatant
        profile = {"name": self.name or combatant.stem or combatant.name, "sheet": to_builtins(kept.sheet)}
        if faults := _add_profiles(play, (profile,)):
            raise refusal_for("invalid", faults, "name")


class Forget(Command, frozen=True, tag="forget"):
    """Drop an item from the library or the reserve. Whoever carries a copy of it keeps that."""

    kind: Name
    name: Name
    """The item's name, or the id of a combatant in reserve."""

    def decide(self, play: Play) -> None:
        shelves = {shelf.kind: shelf for shelf in play.rules.shelves}
        kinds = [STOCK, *shelves, ENCOUNTERS, RESERVE]
        if self.kind not in kinds:
            raise Refusal("invalid", phrase("unknown_kind", kinds=kinds), "kind")
        name = self.name
        if self.kind in shelves and not play.campaign.find(self.kind, name):
            # An item that replaces one of the game's is kept under its key, whichever label defined it.
            kept = (item.name for item in play.campaign.of_kind(self.kind))
            name = Glossary(play.rules.package, kept).key(name) or name
        item = kept_item(play, self.kind, name, "name")
        keep(play, dropped=[item])
        for event in shelves[self.kind].forgotten(item.name, play.game) if self.kind in shelves else ():
            play.emit(event)


def kept_item(play: Play, kind: str, name: str, path: str) -> Item:
    """An item that the GM names. Refuses one that is not there."""
    if (item := play.campaign.find(kind, name)) is None:
        key = "not_in_reserve" if kind in (RESERVE, ENCOUNTERS) else "not_in_library"
        raise Refusal("not_found", phrase(key, name=name), path)
    return item

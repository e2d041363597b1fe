"""The GM's own spells: written out as data, or designed from priced parts."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Annotated, Any

from msgspec import Meta, Struct, convert, json
from msgspec.structs import asdict, replace

from estoc_rules.table import (
    Campaign,
    Event,
    Fault,
    Game,
    Name,
    Play,
    Record,
    Refusal,
    Shelf,
    Voice,
    dice_for,
    listed_in,
    shelve,
    tell_reading,
)
from estoc_rules.warhammer.magic.spellbook import OwnSpell, source_spells, spells_of
from estoc_rules.warhammer.magic.spells import Spell
from estoc_rules.warhammer.magic.targeting import cheapest_working, cost_of
from estoc_rules.warhammer.magic.validation import read_spell
from estoc_rules.warhammer.names import data, key_among
from estoc_rules.warhammer.phrases import phrase
from estoc_rules.warhammer.revisions import SPELLS_ARE_SHELVED
from estoc_rules.warhammer.sheet import COLLEGES, LEVEL_MAX, College

DEFINITIONS_MAX = 200
PM_A_LEVEL = 10
SPELLS, PRICES = "spells", "prices"
_FROM_THE_DESIGN = ("name", "college", "level", "pm", "ti", "parts")
_SETTABLE = [name for name in Spell.__struct_fields__ if name not in _FROM_THE_DESIGN]
_COUNTED = re.compile(r"(\d{1,2})\s*(.+)")


class Price(Record, frozen=True):
    """A row of the price list."""

    name: Name
    pm: Annotated[int, Meta(ge=0, le=1000)]
    dice: Annotated[str, Meta(max_length=20)] = ""
    """The damage dice that this part adds to a spell."""
    sets: dict[str, Any] = {}
    """The fields of the spell that this part sets. Its `effects` add to those of the other parts."""


class OwnPrice(Record, frozen=True, tag="own_price"):
    price: Price


class Design(Record, frozen=True):
    """A custom spell. Among its parts, `4d6` is four times `d6`."""

    name: Name
    college: College
    parts: Annotated[
        tuple[Annotated[Name, Meta(examples=list(data("prices")))], ...], Meta(min_length=1, max_length=20)
    ]


class Defined(Event, frozen=True, tag="defined"):
    kind = "gm"
    privacy = "gm"

    entry: OwnSpell | OwnPrice
    pm: int
    ti: int = 0
    shelved: bool = False
    """Whether it went to the library, and so not into the game."""

    def apply(self, game: Game) -> Game:
        if self.shelved:
            return game
        kept = (e for e in game.library if type(e) is not type(self.entry) or _name(e) != _name(self.entry))
        return replace(game, library=(*kept, self.entry))

    def sentence(self, voice: Voice) -> str:
        values = {"name": _name(self.entry), "pm": self.pm, "ti": self.ti}
        if isinstance(self.entry, OwnPrice):
            return voice.say("event", "price_defined", values)
        return voice.say("event", "spell_defined", values | {"level": self.entry.spell.level})


class SpellLent(Event, frozen=True, tag="spell_lent"):
    """A spell of the library comes into play, or with no `spell` leaves it."""

    kind = "detail"
    privacy = "gm"

    name: str
    spell: Spell | None = None

    def apply(self, game: Game) -> Game:
        kept = tuple(e for e in game.library if not (isinstance(e, OwnSpell) and e.spell.name == self.name))
        return replace(game, library=(*kept, OwnSpell(self.spell)) if self.spell else kept)

    def sentence(self, voice: Voice) -> str:
        return voice.say("event", "spell_lent" if self.spell else "spell_withdrawn", {"name": self.name})


def _define(play: Play, entry: OwnSpell | OwnPrice, pm: int, ti: int = 0) -> None:
    shelved = SPELLS_ARE_SHELVED.in_force
    play.emit(Defined(entry, pm, ti, shelved))
    if shelved and isinstance(entry, OwnPrice):
        shelve(play, PRICES, entry.price.name, entry.price)
    elif shelved and isinstance(entry, OwnSpell):
        shelve(play, SPELLS, entry.spell.name, entry.spell)


def _name(entry: OwnSpell | OwnPrice) -> str:
    return entry.price.name if isinstance(entry, OwnPrice) else entry.spell.name


@cache
def _source_prices() -> Mapping[str, Price]:
    return {name: convert({"name": name, **row}, Price) for name, row in data("prices").items()}


def _prices_of(play: Play) -> Mapping[str, Price]:
    older = {e.price.name: e.price for e in play.game.library if isinstance(e, OwnPrice)}
    shelved = {item.name: convert(item.data, Price) for item in play.campaign.of_kind(PRICES)}
    return {**_source_prices(), **older, **shelved}


def _add_price(play: Play, price: Price) -> None:
    if unknown := sorted(set(price.sets) - set(_SETTABLE)):
        raise Refusal(
            "invalid", phrase("part_may_set", name=price.name, fields=_SETTABLE), f"sets.{unknown[0]}"
        )
    try:
        dice_for(price.dice, strict=True)
    except Refusal as refusal:
        raise Refusal(refusal.code, refusal.message, "dice") from None
    # Through JSON, so that it is the same as once it has been stored.
    sets, name = json.decode(json.encode(price.sets)), key_among(price.name, _prices_of(play))
    _define(play, OwnPrice(replace(price, name=name, sets=sets)), price.pm)
    tell_reading(play, None, price.dice, audience=())


def _add_spell(play: Play, plain: Mapping[str, Any]) -> None:
    spell = read_spell(json.decode(json.encode(plain)))
    known = (*spells_of(play.game), *(item.name for item in play.campaign.of_kind(SPELLS)))
    spell = replace(spell, name=key_among(spell.name, known))
    _define(play, OwnSpell(spell), *cost_of(spell, cheapest_working(spell, spell.level)))
    for dice in dict.fromkeys(_damage_texts(spell)):
        tell_reading(play, None, dice, audience=())


def _damage_texts(part: object) -> Iterator[str]:
    """Each `dice` and `bracket` of a spell that is written as text, at any depth."""
    if isinstance(part, tuple):
        for item in part:
            yield from _damage_texts(item)
    elif isinstance(part, Struct):
        for field, value in asdict(part).items():
            if field in ("dice", "bracket") and isinstance(value, str):
                yield value
            yield from _damage_texts(value)


def _bought(design: Design, prices: Mapping[str, Price]) -> Iterator[Price]:
    for index, part in enumerate(design.parts):
        counted = None if key_among(part, prices) in prices else _COUNTED.fullmatch(part)
        price = prices.get(key_among(counted[2] if counted else part, prices))
        if price is None:
            message = phrase("unknown_part", name=design.name, typed=part, parts=tuple(prices))
            raise Refusal("invalid", message, f"parts[{index}]")
        yield from [price] * (int(counted[1]) if counted else 1)


def _add_design(play: Play, design: Design) -> None:
    bought = list(_bought(design, _prices_of(play)))
    fields: dict[str, Any] = {}
    effects: list[Any] = []
    if dice := Counter(dice_for(price.dice) for price in bought if price.dice):
        sums = [f"{n}{die}" if re.fullmatch(r"d\d+", die) else "+".join([die] * n) for die, n in dice.items()]
        effects.append({"effect": "damage", "dice": "+".join(sums)})
    for price in bought:
        more = price.sets.get("effects", [])
        effects += more if isinstance(more, list) else [more]
        fields |= price.sets
    pm = sum(price.pm for price in bought)
    level = max(2, min(LEVEL_MAX, -(-pm // PM_A_LEVEL)))
    fields |= {"name": design.name, "college": design.college, "level": level, "pm": pm, "effects": effects}
    if SPELLS_ARE_SHELVED.in_force:
        fields["parts"] = design.parts
    _add_spell(play, fields)


class SpellShelf(Shelf):
    """A spell enters the game with the first wizard who knows it, since a sheet only names its spells."""

    secret = False

    def form(self) -> tuple[str, type[Struct]]:
        return "custom", Design

    def lent(self, sheet: Mapping[str, Any], campaign: Campaign, game: Game) -> Iterator[Event]:
        level, names = (
            sheet.get("level"),
            [name for name in listed_in(sheet, "spells") if isinstance(name, str)],
        )
        if not (names or sheet.get("college")):
            return
        in_play = spells_of(game)
        shelved = {item.name: convert(item.data, Spell) for item in campaign.of_kind(self.kind)}
        latest = {**in_play, **shelved}
        if names:
            known = [key for name in names if (key := key_among(name, latest)) in latest]
        else:
            college = key_among(str(sheet.get("college")), COLLEGES)
            # Its old version counts too, or the wizard would keep one that was redefined out of their reach.
            known = sorted(
                spell.name
                for spell in (*in_play.values(), *shelved.values())
                if spell.college == college and isinstance(level, int) and spell.level <= level
            )
        if any(latest[name].borrows() for name in known):
            known += sorted(shelved)
        for name in dict.fromkeys(known):
            if latest[name] != in_play.get(name):
                yield SpellLent(name, latest[name])

    def forgotten(self, name: str, game: Game) -> Iterator[Event]:
        is_listed = any(key_among(n, (name,)) == name for c in game.everyone() for n in c.sheet.spells)
        # Whoever lists the replacement of a source spell falls back on that one.
        if name in source_spells() or (not is_listed and name in spells_of(game)):
            yield SpellLent(name)


class PriceShelf(Shelf):
    secret = False


def add_magic(
    play: Play, prices: Sequence[Price], spells: Sequence[Mapping[str, Any]], custom: Sequence[Design]
) -> list[Fault]:
    """Add prices, spells and designs. Returns the faults of those that could not be."""
    adders: dict[str, tuple[Callable[[Play, Any], None], Sequence[Any]]]
    adders = {"prices": (_add_price, prices), "spells": (_add_spell, spells), "custom": (_add_design, custom)}
    faults: list[Fault] = []
    for field, (add, items) in adders.items():
        for index, given in enumerate(items):
            try:
                add(play, given)
            except Refusal as refusal:
                found = list(refusal.faults) or [Fault(refusal.path, refusal.message)]
                faults += [replace(f, path=f"{field}[{index}].{f.path}".rstrip(".")) for f in found]
    known = {(type(e) is OwnPrice, _name(e)) for e in play.game.library if isinstance(e, OwnSpell | OwnPrice)}
    known |= {
        (kind == PRICES, item.name) for kind in (SPELLS, PRICES) for item in play.campaign.of_kind(kind)
    }
    if not faults and len(known) > DEFINITIONS_MAX:
        raise Refusal("limit", phrase("too_many_definitions", most=DEFINITIONS_MAX))
    return faults


def definitions(game: Game) -> dict[str, Any]:
    own = {
        "prices": [entry.price for entry in game.library if isinstance(entry, OwnPrice)],
        "spells": [entry.spell for entry in game.library if isinstance(entry, OwnSpell)],
    }
    return {field: json.decode(json.encode(entries)) for field, entries in own.items() if entries}

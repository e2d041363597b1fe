"""What a GM can add to the library: weapons, armour, skills and spells."""

from collections.abc import Collection, Iterator
from typing import Annotated, Any

from msgspec import Meta, Struct

from estoc_rules.table import Definitions, Fault, Glossary, Play, Shelf
from estoc_rules.table.commands import Define as DefineProfiles
from estoc_rules.warhammer.gear import (
    ARMOUR,
    MISSILES,
    WEAPONS,
    OwnArmour,
    OwnMissile,
    OwnSkill,
    OwnWeapon,
)
from estoc_rules.warhammer.magic.definitions import (
    DEFINITIONS_MAX,
    PRICES,
    SPELLS,
    Design,
    Price,
    PriceShelf,
    SpellShelf,
    add_magic,
)
from estoc_rules.warhammer.magic.spells import Spell
from estoc_rules.warhammer.names import PACKAGE
from estoc_rules.warhammer.own_gear import item_faults
from estoc_rules.warhammer.sheet import SKILLS

_Some = Meta(max_length=DEFINITIONS_MAX)


class _GearShelf(Shelf):
    def __init__(self, kind: str, item_type: type[Struct], stock: Collection[str], *named_in: str) -> None:
        super().__init__(kind, item_type, named_in, f"own_{kind}")
        self._stock = Glossary(PACKAGE, stock)

    def is_stock(self, name: str) -> bool:
        return self._stock.key(name) is not None

    def faults(self, item: Any) -> Iterator[Fault]:
        return item_faults(item)


# A roster file puts the skills that it does not know in `other_skills`.
SKILL_SHELF = _GearShelf("skills", OwnSkill, SKILLS, "skills", "other_skills")
_GEAR = (
    _GearShelf("weapons", OwnWeapon, WEAPONS, "weapon"),
    _GearShelf("missiles", OwnMissile, MISSILES, "missile"),
    _GearShelf("armour", OwnArmour, ARMOUR, "armour"),
    SKILL_SHELF,
)
SHELVES = (*_GEAR, SpellShelf(SPELLS, Spell, ("spells",)), PriceShelf(PRICES, Price))


class Define(DefineProfiles, frozen=True, tag="define"):
    """Add to the library, all or none. An item with a known name replaces the old one."""

    prices: Annotated[tuple[Price, ...], _Some] = ()
    spells: Annotated[tuple[dict[str, Any], ...], _Some] = ()
    custom: Annotated[tuple[Design, ...], _Some] = ()
    weapons: Definitions = ()
    missiles: Definitions = ()
    armour: Definitions = ()
    skills: Definitions = ()

    def fill_shelves(self, play: Play) -> list[Fault]:
        faults = [fault for shelf in _GEAR for fault in self.fill(play, shelf)]
        return faults + add_magic(play, self.prices, self.spells, self.custom)

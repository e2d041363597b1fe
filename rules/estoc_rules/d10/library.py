"""What a GM can add to the library. A sheet spells its gear and skills out, so these are models."""

from collections.abc import Iterator, Mapping
from typing import Any

from estoc_rules.d10.revisions import MODELS_RAISE_NO_SKILL
from estoc_rules.d10.sheet import Armour, Skill, Weapon, characteristic_named, not_a_characteristic
from estoc_rules.table import Campaign, Definitions, Fault, Shelf, name_of
from estoc_rules.table.commands import Define as DefineProfiles


class _ModelShelf(Shelf):
    def faults(self, item: Any) -> Iterator[Fault]:
        if isinstance(item, Skill) and item.characteristic and not characteristic_named(item.characteristic):
            yield Fault("characteristic", not_a_characteristic(item.characteristic))

    def equipped(self, sheet: Mapping[str, Any], campaign: Campaign, *, refresh: bool) -> Mapping[str, Any]:
        """An item given by its name alone, or with only a skill's level, is filled in from its model."""
        items = sheet.get(self.kind)
        if not isinstance(items, list | tuple):
            return sheet
        return {**sheet, self.kind: [self._filled(item, campaign) for item in items]}

    def _filled(self, item: Any, campaign: Campaign) -> Any:
        given = {"name": item} if isinstance(item, str) else item
        model = campaign.find(self.kind, name_of(given))
        if model is None or not given.keys() <= {"name", "level"}:
            return item
        if self.item_type is Skill and not isinstance(item, str) and MODELS_RAISE_NO_SKILL.in_force:
            # A sheet that is read again omits a level of 1, as it does any default.
            given = {"level": 1, **given}
        return {**model.data, **given, "name": model.name}


SHELVES = (
    _ModelShelf("weapons", Weapon, ("weapons",)),
    _ModelShelf("armour", Armour, ("armour",)),
    _ModelShelf("skills", Skill, ("skills",)),
)


class Define(DefineProfiles, frozen=True, tag="define"):
    """Add to the library, all or none. An item with a known name replaces the old one."""

    weapons: Definitions = ()
    armour: Definitions = ()
    skills: Definitions = ()

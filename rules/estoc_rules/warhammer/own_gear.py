"""What is wrong with the GM's own gear, in the library or on a sheet."""

from collections.abc import Iterator

from estoc_rules.table import Fault, Refusal, dice_for
from estoc_rules.warhammer.damage import dice_and_bonus
from estoc_rules.warhammer.gear import OwnMissile, OwnWeapon
from estoc_rules.warhammer.phrases import phrase
from estoc_rules.warhammer.sheet import Sheet


def item_faults(item: object) -> Iterator[Fault]:
    if isinstance(item, OwnWeapon):
        yield from _dice_faults("damage", item.damage)
        yield from _dice_faults("bracket", item.bracket)
    if isinstance(item, OwnMissile) and list(item.ranges) != sorted(item.ranges):
        yield Fault("ranges", phrase("ranges_out_of_order"))


def _dice_faults(field: str, text: str) -> Iterator[Fault]:
    try:
        if text:
            dice_and_bonus(dice_for(text, strict=True))
    except Refusal as refusal:
        yield Fault(field, refusal.message)
    except ValueError as error:
        yield Fault(field, error.args[0])


def own_gear_faults(sheet: Sheet) -> Iterator[Fault]:
    """A sheet may bring its own gear from a file or a spell, which the library has not checked."""
    for field in ("own_weapons", "own_missiles"):
        for index, item in enumerate(getattr(sheet, field) or ()):
            for fault in item_faults(item):
                yield Fault(f"{field}[{index}].{fault.path}", fault.message)

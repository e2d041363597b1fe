"""Reads a spell from plain data, and lists every fault with its field."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import product
from typing import Any

from msgspec import Struct, ValidationError, convert
from msgspec.structs import asdict, astuple

from estoc_rules.table import Fault, Refusal, refusal_for, shape_faults
from estoc_rules.warhammer.damage import dice_and_bonus
from estoc_rules.warhammer.magic import spells
from estoc_rules.warhammer.magic.formulas import Variables, bounds_of, check_shape, number_of, roll_of
from estoc_rules.warhammer.magic.spells import Spell
from estoc_rules.warhammer.own_gear import own_gear_faults
from estoc_rules.warhammer.phrases import phrase
from estoc_rules.warhammer.profile import STATES, STATS
from estoc_rules.warhammer.sheet import B_MAX, LEVEL_MAX, Sheet, unknown_names

STAY_MAX = 50
"""The highest value of R, the rounds that a target has spent in a zone."""
AMOUNT_MAX = 100
BLOWS_ON_ONE_MAX = 100
BLOWS_ON_EACH_MAX = 10
_MANY = ("missiles", "targets", "locations")
_Check = Callable[[int | str, Variables], object]


def _within(low: int, high: int, dice: bool, formula: int | str, letters: Variables) -> None:
    least, most = bounds_of(roll_of(formula, letters)) if dice else (number_of(formula, letters),) * 2
    if least < low or most > high:
        raise ValueError(
            phrase("formula_out_of_bounds", least=low, most=high, value=least if least < low else most)
        )


def _number(low: int, high: int) -> _Check:
    return partial(_within, low, high, False)


def _roll(low: int, high: int) -> _Check:
    return partial(_within, low, high, True)


def _damage(formula: int | str, letters: Variables) -> object:
    return dice_and_bonus(roll_of(formula, letters, strict=True))


_SIGNED, _COST = _number(-1000, 1000), _number(0, 10**8)
_FORMULAS: dict[str, _Check] = {
    **dict.fromkeys(("dice", "bracket"), _damage),
    **dict.fromkeys(("will", "skill", "modifier", "damage", "add"), _SIGNED),
    **dict.fromkeys(("pm", "ti", "upkeep"), _COST),
    **dict.fromkeys(("size", "metres", "percent", "percent_per_point"), _number(0, 1000)),
    **dict.fromkeys(("duration", "rounds"), _roll(1, 1000)),
    "against_objects": _roll(0, 1000),
    "times": _roll(0, 100),
    "count": _roll(1, 20),
    "targets": _number(1, AMOUNT_MAX),
    "drains_up_to": _number(0, 100),
    "fright": _number(0, 2),
    "B": _number(1, B_MAX),
    "E": _number(0, 100),
}
_OPTIONAL = ("bracket",)


def read_spell(plain: Mapping[str, Any]) -> Spell:
    try:
        spell = convert(plain, Spell)
        faults = list(_faults(spell))
    except ValidationError:
        faults = shape_faults(Spell, plain)
    if not faults:
        return spell
    name = str(plain.get("name", "a spell with no name"))[:120]
    raise refusal_for(
        "invalid",
        [Fault(fault.path, phrase("in_spell", spell=name, cause=fault.message)) for fault in faults],
    )


def _faults(spell: Spell) -> Iterator[Fault]:
    extremes: list[Variables] = []
    for level in range(spell.level, LEVEL_MAX + 1):
        amounts: tuple[int, ...] = (0,)
        if amount := spell.amount:
            bound = _number(max(1, amount.min), AMOUNT_MAX)
            if faults := list(_formula_faults("amount.max", amount.max, bound, [Variables(level)])):
                yield from faults
                return
            amounts = (amount.min, number_of(amount.max, Variables(level)))
        extremes += [Variables(level, *rest) for rest in product(amounts, (1, B_MAX), (0, STAY_MAX))]
    faults = [*_part_faults(spell, "", extremes), *_consistency_faults(spell)]
    yield from faults
    alone = spell.aim in ("foe", "friend", "self") and spell.targets == 1 and spell.counts() not in _MANY
    most = BLOWS_ON_ONE_MAX if alone else BLOWS_ON_EACH_MAX
    if not faults and max(_blows(spell, letters) for letters in extremes) > most:
        yield Fault("effects", phrase("too_many_blows", most=most))


def _blows(part: object, letters: Variables) -> int:
    if isinstance(part, spells.Damage):
        return bounds_of(roll_of(part.times, letters))[1]
    inside = astuple(part) if isinstance(part, Struct) else part if isinstance(part, tuple) else ()
    return sum(_blows(each, letters) for each in inside)


def _formula_faults(
    path: str, formula: int | str, check: _Check, extremes: list[Variables]
) -> Iterator[Fault]:
    try:
        check_shape(formula)
        for letters in extremes if isinstance(formula, str) else extremes[:1]:
            check(formula, letters)
    except ValueError as error:
        yield Fault(path, error.args[0])
    except Refusal as refusal:
        yield Fault(path, refusal.message)


def _part_faults(part: Struct, under: str, extremes: list[Variables]) -> Iterator[Fault]:
    for field, value in asdict(part).items():
        path = f"{under}{field}"
        if field == "sheet":
            yield from (Fault(f"{path}.{fault.path}", fault.message) for fault in _sheet_faults(value))
        elif field in ("state", "states"):
            if set([value] if field == "state" else value) - set(STATES):
                yield Fault(path, phrase("states_are", states=STATES))
        elif isinstance(value, dict):
            for stat in sorted(value):
                if stat not in (*STATS, "B"):
                    yield Fault(f"{path}.{stat}", phrase("spell_may_change", stats=STATS))
                yield from _formula_faults(f"{path}.{stat}", value[stat], _FORMULAS[field], extremes)
        elif isinstance(value, Struct):
            yield from _part_faults(value, f"{path}.", extremes)
        elif isinstance(value, tuple):
            for index, item in enumerate(value):
                if isinstance(item, Struct):
                    yield from _part_faults(item, f"{path}[{index}].", extremes)
        elif field in _FORMULAS and value is not None and (value != "" or field not in _OPTIONAL):
            yield from _formula_faults(path, value, _FORMULAS[field], extremes)


def _sheet_faults(plain: Mapping[str, Any]) -> list[Fault]:
    if faults := shape_faults(Sheet, plain):
        return faults
    sheet = convert(plain, Sheet)
    return [*unknown_names(sheet), *own_gear_faults(sheet)]


def _consistency_faults(spell: Spell) -> Iterator[Fault]:
    effects = [*spell.effects, *(effect for variant in spell.variants for effect in variant.effects)]
    if not effects and not spell.each_round:
        yield Fault("effects", phrase("needs_an_effect"))
    if any(len(spell.effects + variant.effects) > spells.EFFECTS_MAX for variant in spell.variants):
        yield Fault("variants", phrase("too_many_effects", most=spells.EFFECTS_MAX))
    if len(effects) > spell.borrows() and any(isinstance(effect, spells.Borrow) for effect in effects):
        yield Fault("effects", phrase("borrow_stands_alone", effect="borrow"))
    if any(isinstance(effect, spells.Swell) for effect in effects):
        yield Fault("effects", phrase("swell_each_round", effect="swell", field="each_round"))
    if spell.each_round and spell.lasts != "concentration":
        yield Fault("each_round", phrase("needs_concentration"))
    if spell.upkeep and spell.lasts not in ("rounds", "tours", "hours"):
        yield Fault("upkeep", phrase("upkeep_needs_duration"))
    lasting = (spells.Changes, spells.Summon, spells.Animate, spells.Cripple, spells.Gild)
    if spell.lasts == "instant" and any(isinstance(effect, lasting) for effect in effects):
        yield Fault("lasts", phrase("needs_a_duration"))
    if spell.amount and spell.amount.counts in _MANY:
        if spell.aim not in ("foe", "friend", "chain"):
            yield Fault("amount.counts", phrase("amount_needs_aim", counts=spell.counts()))
        if spell.amount.min != 1:
            yield Fault("amount.min", phrase("amount_counts_from_one", counts=spell.counts()))

"""From damage dice to wounds: the die ceiling, brackets, immunities and soak."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from msgspec.structs import replace

from estoc_rules.dice import EXPLOSIONS_MAX, Dice
from estoc_rules.table import (
    Combatant,
    Effect,
    Happened,
    Play,
    Record,
    Rolled,
    Step,
    Struck,
    Terms,
    knows,
    nonzero,
    start_effect,
    total,
)
from estoc_rules.warhammer.checks import roll_test
from estoc_rules.warhammer.gear import FIERY, LOCATION_ENDS, LOCATIONS, Location, location_of
from estoc_rules.warhammer.phrases import phrase
from estoc_rules.warhammer.profile import armour_at, has_trait, soak_terms, stat_terms
from estoc_rules.warhammer.state import Harm, change_stance, stance_of
from estoc_rules.warhammer.wounds import lose_wounds

Soak = Literal["all", "no_armour", "toughness", "magic", "none"]
"""What reduces damage. In order: E, PA and magic PA; E and magic PA; E alone; magic PA alone; nothing."""
IGNITES_AT = 5
BURNING_DAMAGE = "2d4"
DICE_MAX = 200

_SUM = re.compile(r"(\d{0,3}d\d{1,3}|-?\d{1,5})(\+\d{0,3}d\d{1,3}|[+-]\d{1,5})*")


@lru_cache(maxsize=1024)
def dice_and_bonus(damage: str) -> tuple[tuple[int, ...], int]:
    """The sides of each die in a sum such as `2d6+1d4+3`, and what it adds to them."""
    text = damage.lower().replace(" ", "")
    if not _SUM.fullmatch(text):
        raise ValueError(phrase("not_a_damage_sum", typed=damage))
    dice: list[int] = []
    bonus = 0
    for term in re.findall(r"-?[\dd]+", text):
        count, is_dice, sides = term.partition("d")
        if is_dice:
            dice += [int(sides)] * int(count or 1)
        else:
            bonus += int(term)
    if len(dice) > DICE_MAX or any(sides < 2 for sides in dice):
        raise ValueError(phrase("too_many_damage_dice", most=DICE_MAX))
    return tuple(dice), bonus


@lru_cache(maxsize=1024)
def _throws(damage: str, bracket: str, critical: bool) -> tuple[tuple[int, int], ...]:
    dice = dice_and_bonus(damage)[0] + (dice_and_bonus(bracket)[0] if bracket else ())
    # A critical hit's first die is not rolled, and its half die is asked for in its place.
    return () if critical else tuple(Counter(dice).items())


def _half_dice(dice: Dice, sides: int, fiery: bool) -> int:
    half = sides // 2
    if half < 2:
        return half
    rolled = 0
    for _ in range(EXPLOSIONS_MAX):
        face = dice.face(half)
        rolled += face
        if not fiery or face < half:
            break
    return rolled


class _Die(Record, frozen=True):
    """One damage die, which gives its face in `column` of the sum and its half dice in the last."""

    sides: int
    fiery: bool
    column: int
    columns: int
    offensive: int = 0
    critical: bool = False

    def __call__(self, dice: Dice) -> tuple[int, ...]:
        row = [0] * self.columns
        row[self.column] = face = self.sides if self.critical else dice.face(self.sides)
        if face + self.offensive >= self.sides:
            row[-1] = _half_dice(dice, self.sides, self.fiery)
        return tuple(row)


def damage_roller(play: Play, who: str | None, target: str) -> str | None:
    """Who rolls damage: the attacker, or None for the server if asking would give a hidden target away."""
    roller = play.game.combatants.get(who or "")
    return who if roller is None or knows(play.game, roller, play[target]) else None


def roll_location(
    play: Play,
    roller: str | None,
    target: str,
    for_armour: bool = False,
    damage: Sequence[tuple[int, int]] = (),
) -> Location:
    """Roll a hit location. With `for_armour`, the odds treat neighbours with equal armour as one case.

    `damage` is the sides and count of the dice that follow, which one who rolls real dice throws with it.
    """
    kinds = [armour_at(play[target], location) for location in LOCATIONS] if for_armour else LOCATIONS
    cuts = [end for end, this, after in zip(LOCATION_ENDS, kinds, kinds[1:], strict=False) if this != after]
    roll = play.dice(damage_roller(play, roller, target), "location", ("damage", damage)).under(
        100, cuts=cuts
    )
    location = location_of(roll)
    play.emit(Rolled(target, "location", roll, values={"location": location}))
    return location


def is_immune(target: Combatant, element: str) -> bool:
    return bool(element) and (
        has_trait(target, f"immune_{element}") or (element in FIERY and has_trait(target, "immune_fire"))
    )


def takes_bracket(play: Play, target: str, harm: Harm) -> bool:
    if not harm.bracket:
        return False
    if harm.element != "cold":
        return has_trait(play[target], "flammable")
    terms = stat_terms(play[target], "E") + nonzero(("level", -10 * harm.level))
    return not roll_test(play, target, "resist_cold", terms, role="defence").success


def ignite(play: Play, who: str) -> None:
    victim = play[who]
    if victim.out is None and not victim.has("burning") and play.game.fight is not None:
        start_effect(play, who, Effect("burning", "fight_end", states=("burning",), damage=BURNING_DAMAGE))


def stop_regeneration(play: Play, who: str) -> None:
    if has_trait(play[who], "regenerates") and not play[who].has("no_regeneration"):
        start_effect(play, who, Effect("no_regeneration", "fight_end", states=("no_regeneration",)))


def _apply_burns(play: Play, who: str, wounds: int, element: str, ignites: bool) -> None:
    victim = play[who]
    if wounds:
        stop_regeneration(play, who)
    if element in FIERY and has_trait(victim, "flammable") and not is_immune(victim, element):
        stance, clock = stance_of(victim), play.game.clock
        burnt = wounds + (stance.burnt if stance.burnt_at >= clock - 1 else 0)
        if wounds:
            change_stance(play, who, burnt=burnt, burnt_at=clock)
        if ignites or burnt >= IGNITES_AT:
            ignite(play, who)


class Wound(Step, frozen=True, tag="wound"):
    """Roll damage and take it off. The first of `harms` is the weapon's or the spell's own."""

    who: str | None
    target: str
    harms: tuple[Harm, ...]
    bonuses: Terms = ()
    location: Location | None = None
    offensive: int = 0
    critical: bool = False
    factors: tuple[tuple[str, int], ...] = ()
    """Named percentages that scale the damage before soak."""
    soak: Soak = "all"
    magic: bool = False
    pierces: bool = False
    """Whether an immunity to its element only halves the damage, instead of cancelling it."""
    ignites: bool = False
    will_modifier: int = 0

    def rolled_for(self) -> str:
        return self.harms[0].label

    def run(self, play: Play) -> None:
        self.deal(play)

    def deal(self, play: Play) -> Struck | None:
        target, what = play[self.target], self.harms[0].label
        if target.out is not None:
            return None
        harms = [harm for harm in self.harms if self.pierces or not is_immune(target, harm.element)]
        if self.harms[0] not in harms or (not self.magic and has_trait(target, "only_magic_harms")):
            play.emit(Happened("unharmed", self.target, values={"what": what}))
            return None
        bracketed = [takes_bracket(play, self.target, harm) for harm in harms]
        location = self.location
        if location is None and self.soak == "all":
            location = roll_location(
                play, self.who, self.target, for_armour=True, damage=self._first_throws(harms, bracketed)
            )
        dice = play.dice(damage_roller(play, self.who, self.target), "damage")
        roll = self._rolled if len(harms) == 1 else self._rolled_with_edges
        terms = roll(dice, harms, bracketed) + self.bonuses
        protected = (("protection", 50),) if is_immune(target, harms[0].element) else ()
        for label, percent in self.factors + protected:
            so_far = max(0, total(terms))
            terms += nonzero((label, so_far * percent // 100 - so_far))
        soak = soak_terms(target, self.soak, location)
        struck = Struck(
            self.who, self.target, what, terms, soak, max(0, total(terms) - total(soak)), location
        )
        play.emit(struck)
        if element := next((harm.element for harm in harms if harm.element in (*FIERY, "acid")), None):
            _apply_burns(play, self.target, struck.wounds, element, self.ignites)
        lose_wounds(play, self.target, struck.wounds, self.will_modifier)
        return struck

    def _first_throws(self, harms: list[Harm], bracketed: list[bool]) -> Sequence[tuple[int, int]]:
        """The sides and count of the first damage dice, in the order of `_rolled`, for a plain blow."""
        if len(harms) > 1:
            return ()
        return _throws(harms[0].dice, harms[0].bracket if bracketed[0] else "", self.critical)

    def _rolled_with_edges(self, dice: Dice, harms: list[Harm], bracketed: list[bool]) -> Terms:
        """Roll a blow with added damage. What black magic multiplies is rolled apart, ceiling included."""
        plain = [at for at, harm in enumerate(harms) if harm.times == 1]
        terms = self._rolled(dice, [harms[at] for at in plain], [bracketed[at] for at in plain])
        for harm, has_bracket in zip(harms, bracketed, strict=True):
            if harm.times > 1:
                rolled = total(
                    replace(self, offensive=0, critical=False)._rolled(dice, [harm], [has_bracket])
                )
                terms += nonzero((harm.label, rolled), ("noir", rolled * (harm.times - 1)))
        return terms

    def _rolled(self, dice: Dice, harms: list[Harm], bracketed: list[bool]) -> Terms:
        """Roll damage dice. Offensive attacks and a critical hit bear on the first die only."""
        parts = []
        for harm, has_bracket in zip(harms, bracketed, strict=True):
            parts.append((harm.label, harm.element in FIERY, *dice_and_bonus(harm.dice)))
            if has_bracket:
                parts.append(("bracket", harm.element in FIERY, *dice_and_bonus(harm.bracket)))
        width = len(parts) + 1
        rules = [
            _Die(die, fiery, at, width) for at, (_, fiery, sides, _) in enumerate(parts) for die in sides
        ]
        if rules:
            rules[0] = replace(rules[0], offensive=self.offensive, critical=self.critical)
        sums = dice.tally(tuple(rules)) if rules else (0,) * width
        added = [(label, sums[at] + bonus) for at, (label, _, _, bonus) in enumerate(parts) if at]
        return nonzero(("die", sums[0]), (parts[0][0], parts[0][3]), *added, ("ceiling", sums[-1]))

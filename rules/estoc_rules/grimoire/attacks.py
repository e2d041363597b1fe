"""Blows and shots: THAC0 against armour class, then damage."""

from estoc_rules.grimoire import stats
from estoc_rules.grimoire.book import BASE, band
from estoc_rules.grimoire.checks import roll_to_reach
from estoc_rules.grimoire.damage import strike
from estoc_rules.grimoire.intents import BaseIntent, declared_intent, remaining_target, round_of
from estoc_rules.grimoire.movement import close_in, melee_reach, within_reach
from estoc_rules.grimoire.names import WEAPONS, read_item
from estoc_rules.grimoire.phrases import phrase
from estoc_rules.grimoire.powers import Release, bears
from estoc_rules.grimoire.profiles import NATURAL, Arm, Routine, level_in, profile, weapon_named
from estoc_rules.grimoire.sheet import Sheet
from estoc_rules.grimoire.vocabulary import Small
from estoc_rules.table import (
    METRE,
    Combatant,
    Game,
    Happened,
    Id,
    Name,
    Play,
    Reach,
    Refusal,
    Step,
    Terms,
    Voice,
    dice_for,
    distance,
    find_target,
    foes,
    modifier_terms,
    nearest,
    nonzero,
    total,
)

_RANGE_PENALTIES = (0, -2, -5)
_LARGE = ("large", "huge", "gargantuan")


def routine_named(sheet: Sheet, name: str | None) -> Routine | None:
    """The sheet's attack routine of that name, or with None its first. A weapon's bonus may be left out."""
    routines = profile(sheet).routines
    for routine in routines:
        if name in (None, routine.name):
            return routine
    named = weapon_named(sheet, name or "")
    item = named[0] if named else None
    alike = [r for r in routines if item and r.name != NATURAL and r.arms[0].item.key == item.key]
    return min(alike, key=lambda routine: routine.arms[0].item != item, default=None)


def routine_label(voice: Voice, name: str) -> str:
    if (item := read_item(WEAPONS, name)) is None:
        return voice.label(name)
    label = voice.say("action", "silver", {"what": item.key}) if item.silver else voice.label(item.key)
    return f"{label} +{item.bonus}" if item.bonus else label


def blows_in_two_rounds(actor: Combatant, routine: Routine) -> int:
    warrior = 0 if routine.name == NATURAL else level_in(stats.levels(actor), "warrior")
    by_level = band(BASE.warrior_blows, warrior)[routine.arms[0].specialist]
    return max(1, stats.at_speed(actor, routine.weapon.shots or by_level))


def range_band(actor: Combatant, target: Combatant, routine: Routine, metres: int = 0) -> int | None:
    """The range band of an attack: 0 for short range or melee, 1 for medium, 2 for long, None if too far."""
    if not (ranges := routine.weapon.ranges):
        return 0
    reach, gap = Reach.in_metres(*ranges), distance(actor, target, metres * METRE)
    return reach.band(gap) if reach.allows(gap) else None


def routine_reach(actor: Combatant, routine: Routine) -> Reach:
    ranges = routine.weapon.ranges
    return Reach.in_metres(*ranges, penalties=_RANGE_PENALTIES) if ranges else melee_reach(actor)


def can_backstab(actor: Combatant, routine: Routine) -> bool:
    return bool(actor.sheet.voleur) and not routine.weapon.shots


def weapon_share(attacker: Sheet, arm: Arm, target: Sheet) -> int:
    """How many quarters of a blow's damage get through."""
    quarters = 2 if arm.weapon.kind in target.halves else 4
    if target.needs_magic and not (arm.item.bonus or attacker.needs_magic):
        return {"nothing": 0, "half": quarters // 2, "full": quarters}[target.silver] * arm.item.silver
    return quarters


class Attack(BaseIntent, frozen=True, kw_only=True, tag="attack"):
    """All the round's blows or shots. `metres` is the range of a shot when there is no map."""

    target: Id
    weapon: Name | None = None
    metres: Small = 0
    rear: bool = False
    backstab: bool = False

    def check(self, game: Game, actor: Combatant) -> None:
        target, routine = find_target(game, actor, self.target), routine_named(actor.sheet, self.weapon)
        if routine is None:
            known = [routine.name for routine in profile(actor.sheet).routines]
            raise Refusal("illegal", phrase("weapons_are", name=actor.name, weapons=known), "weapon")
        if target.out is not None or target.side == actor.side:
            raise Refusal("illegal", phrase("not_a_foe", name=target.name), "target")
        if range_band(actor, target, routine, self.metres) is None:
            raise Refusal("illegal", phrase("weapon_range", metres=routine.weapon.ranges[-1]), "target")
        if self.backstab and not can_backstab(actor, routine):
            raise Refusal("illegal", phrase("cannot_backstab", thief="voleur"), "backstab")

    def reach_of(self, game: Game, actor: Combatant) -> Reach | None:
        if (routine := routine_named(actor.sheet, self.weapon)) is None:
            return None
        return routine_reach(actor, routine)

    def speed(self, actor: Combatant) -> int:
        routine = routine_named(actor.sheet, self.weapon)
        return routine.weapon.speed if routine else 0

    def takes_both_hands(self, actor: Combatant) -> bool:
        routine = routine_named(actor.sheet, self.weapon)
        return routine is not None and routine.weapon.two_handed

    def describe(self, voice: Voice) -> str:
        text = voice.say("intent", "backstab" if self.backstab else "attack", {"target": self.target})
        if self.weapon is None or self.weapon == NATURAL:
            return text
        return f"{text} ({routine_label(voice, self.weapon)})"

    def perform(self, play: Play, actor: Combatant) -> None:
        if (routine := routine_named(actor.sheet, self.weapon)) is None:
            play.emit(Happened("weapon_gone", actor.id))
            return
        whole, odd = divmod(blows_in_two_rounds(actor, routine), 2)
        # The odd blow falls in even rounds, unless it is the only one: then it opens the fight.
        times = whole + (odd and round_of(play.game) % 2 == (whole == 0))
        if not times:
            play.emit(Happened("readies", actor.id))
        arms = list(range(len(routine.arms))) * times
        play.then(
            *[
                AttackRoll(
                    actor.id, self.target, routine.name, arm, self.metres, self.rear, self.backstab, n == 0
                )
                for n, arm in enumerate(arms)
            ]
        )


class AttackRoll(Step, frozen=True, tag="swing"):
    """One attack roll. If the foe `aimed` at is gone, it goes to the nearest."""

    who: str
    aimed: str
    weapon: str
    arm: int
    metres: int = 0
    rear: bool = False
    backstab: bool = False
    first: bool = False

    def run(self, play: Play) -> None:
        actor = play[self.who]
        routine = routine_named(actor.sheet, self.weapon)
        if actor.out or stats.is_helpless(actor) or routine is None or self.arm >= len(routine.arms):
            return
        target = remaining_target(play.game, actor, self.aimed)
        if target is None or target.out or target.side == actor.side:
            target = nearest(actor, foes(play.game, actor))
        if target is None:
            return
        if (far := self._engage(play, target, routine)) is None:
            if self.first:
                play.emit(Happened("out_of_reach", self.who, target.id))
            return
        arm, as_planned = routine.arms[self.arm], target.id == self.aimed
        stab = self.backstab and self.first and as_planned
        place = ("backstab", 4) if stab else ("rear", 2 * (as_planned and (self.rear or self.backstab)))
        bonuses = nonzero(
            *_attacker_bonuses(actor, arm), *_target_bonuses(target), place, ("range", _RANGE_PENALTIES[far])
        )
        intent = declared_intent(play.game, target.id) if target.sheet.shield else None
        defence = stats.armour_class(target, not (intent and intent.takes_both_hands(target)))
        terms = (("thac0", stats.thac0(actor)), ("armour_class", -defence), *stats.negated(bonuses))
        if roll_to_reach(play, self.who, "attack", terms, "attack", {"weapon": arm.item.key}, target.id):
            play.then(Wound(self.who, target.id, self.weapon, self.arm, stab))

    def _engage(self, play: Play, target: Combatant, routine: Routine) -> int | None:
        actor = play[self.who]
        if routine.weapon.shots:
            return range_band(actor, target, routine, self.metres)
        if self.first:
            close_in(play, self.who, target.id)
        return 0 if within_reach(play[self.who], target) else None


def _attacker_bonuses(actor: Combatant, arm: Arm) -> Terms:
    if arm.weapon.shots:
        gift = ("dexterity", stats.reaction(actor))
    else:
        gift = ("strength", stats.strength_bonuses(actor)[0])
    specialist = ("specialisation", int(arm.specialist))
    return gift, ("magic", arm.item.bonus), specialist, *modifier_terms(actor, "to_hit")


def _target_bonuses(target: Combatant) -> Terms:
    if not target.effects:
        return ()
    best = [opening for opening in BASE.openings if target.has(opening[0])][:1]
    return *best, ("invisible", -4 * target.has("invisible"))


class Wound(Step, frozen=True, tag="wound"):
    who: str
    target: str
    weapon: str
    arm: int
    backstab: bool = False

    def run(self, play: Play) -> None:
        actor, target = play[self.who], play[self.target]
        routine = routine_named(actor.sheet, self.weapon)
        if target.out or routine is None or self.arm >= len(routine.arms):
            return
        arm = routine.arms[self.arm]
        if not (quarters := weapon_share(actor.sheet, arm, target.sheet)):
            play.emit(Happened("weapon_useless", self.who, self.target))
            return
        if dice := arm.weapon.large if target.sheet.size in _LARGE else arm.weapon.damage:
            terms = self._damage(actor, arm, play.dice(self.who, "damage").total(dice_for(dice)))
            soak = nonzero(("resistance", total(terms) - max(1, total(terms) * quarters // 4)))
            strike(play, self.who, self.target, arm.item.key, terms, soak)
        if arm.power and play[self.target].out is None and not bears(play[self.target], arm.power):
            play.then(Release(self.who, arm.power, (self.target,), max(1, stats.effective_level(actor))))

    def _damage(self, actor: Combatant, arm: Arm, rolled: int) -> Terms:
        thief = dict(stats.levels(actor)).get("voleur", 0) if self.backstab else 0
        terms = nonzero(
            ("die", rolled),
            ("backstab", rolled * (band(BASE.backstab, thief)[0] - 1) if thief else 0),
            ("strength", 0 if arm.weapon.shots else stats.strength_bonuses(actor)[1]),
            ("magic", arm.item.bonus),
            ("specialisation", 2 * arm.specialist),
        )
        terms += modifier_terms(actor, "damage", total(terms))
        return terms + nonzero(("at_least_one", max(0, 1 - total(terms))))

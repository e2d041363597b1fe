"""Declaring a melee attack or a charge."""

from typing import Annotated, ClassVar

from msgspec import Meta

from estoc_rules.table import (
    METRE,
    Combatant,
    Game,
    Happened,
    Id,
    Play,
    Point,
    Reach,
    Refusal,
    Voice,
    distance,
    foes,
    point_toward,
    set_position,
)
from estoc_rules.warhammer.blows import Attack, Blow
from estoc_rules.warhammer.checks import Adjustment
from estoc_rules.warhammer.engagement import engage
from estoc_rules.warhammer.gear import ARMS, LEGS
from estoc_rules.warhammer.intents import BaseIntent, ask_new_target, standing_target, target_if_present
from estoc_rules.warhammer.magic.zones import cross, zones_crossed
from estoc_rules.warhammer.phrases import Reason, phrase, reason
from estoc_rules.warhammer.profile import has_trait, movement, stat, useless, wielded
from estoc_rules.warhammer.reach import (
    ARMS_LENGTH,
    TOUCH,
    Metres,
    are_separated,
    centimetres,
    flies_over,
    pace_length,
    why_too_far,
)
from estoc_rules.warhammer.state import stance_of

Attacks = Annotated[int, Meta(ge=0, le=1000)]
ATTACKS_MAX = 100
AGAINST_RIDERS = 20


def attacks_of(actor: Combatant) -> int:
    attacks: int = min(stat(actor, "A"), ATTACKS_MAX) if actor.effects else actor.sheet.A
    return attacks


def why_cannot_attack(actor: Combatant) -> Reason | None:
    if actor.effects and useless(actor, ARMS) == len(ARMS):
        return reason("no_arm", name=actor.name)
    return None if attacks_of(actor) else reason("no_attack", name=actor.name)


def why_cannot_charge(actor: Combatant) -> Reason | None:
    if stance_of(actor).engaged:
        return reason("engaged", name=actor.name)
    if not movement(actor) or actor.has("slowed") or useless(actor, LEGS):
        return reason("too_slow_to_charge", name=actor.name)
    return why_cannot_attack(actor)


def melee_reach(actor: Combatant, charge: bool) -> Reach:
    """A charge covers a standard move, arm's length included. A blow may follow a cautious move."""
    if charge:
        return Reach(ARMS_LENGTH, move=max(0, pace_length(actor, "standard") - ARMS_LENGTH))
    return TOUCH if stance_of(actor).engaged else Reach(ARMS_LENGTH, move=pace_length(actor, "cautious"))


def why_out_of_reach(
    actor: Combatant, target: Combatant, charge: bool, stated: int | None = None, reach: Reach | None = None
) -> Reason | None:
    """Why the actor cannot strike the target, or None if it can.

    `reach` is the actor's `melee_reach`, for a caller that asks about many targets.
    """
    if not (actor.effects or target.effects or actor.position or stated):
        return None
    if are_separated(actor, target):
        return reason("barrier_between", name=actor.name, other=target.name)
    if flies_over(target, actor):
        return reason("flying", name=target.name)
    gap = distance(actor, target, centimetres(stated))
    return None if TOUCH.allows(gap) else why_too_far(reach or melee_reach(actor, charge), target.name, gap)


def within_reach(game: Game, actor: Combatant, charge: bool) -> list[Combatant]:
    reach = melee_reach(actor, charge) if actor.position else None
    return [foe for foe in foes(game, actor) if why_out_of_reach(actor, foe, charge, None, reach) is None]


def _close_in(play: Play, actor: Combatant, target: Combatant, end: Point | None) -> bool:
    """Go up to the target through the zones on the way. Returns whether a blow can follow."""
    if (crossed := zones_crossed(play, actor, target, end)) is None:
        return False
    if end:
        set_position(play, actor.id, end)
    cross(play, actor.id, crossed)
    if are_separated(play[actor.id], target):
        play.emit(Happened("no_target", actor.id))
        return False
    return True


class MeleeIntent(BaseIntent, frozen=True, kw_only=True):
    charges: ClassVar[bool] = False

    target: Id
    modifier: Adjustment = 0
    """What the GM adds to the attack's score, for higher ground or an obstacle."""

    def initiative_bonus(self, game: Game, actor: Combatant) -> int:
        weapon = wielded(actor, self.charges)[1]
        if not weapon.polearm:
            return weapon.initiative
        target = game.combatants.get(self.target)
        if target is not None and has_trait(target, "mounted"):
            return AGAINST_RIDERS
        return weapon.initiative if game.fight and game.fight.round == 1 else 0

    def reach_of(self, game: Game, actor: Combatant) -> Reach:
        return melee_reach(actor, self.charges)

    def check_reach(self, game: Game, actor: Combatant, stated: int | None = None) -> None:
        target = standing_target(game, actor, self.target)
        if problem := why_out_of_reach(actor, target, self.charges, stated):
            raise Refusal("illegal", problem(), "target")

    def strike(self, play: Play, actor: Combatant, blow: Blow) -> None:
        target = target_if_present(play.game, actor, self.target)
        if target is None or why_out_of_reach(actor, target, blow.charge):
            target = ask_new_target(play, actor, within_reach(play.game, actor, blow.charge))
        if target is None:
            return
        if blow.charge:
            play.emit(Happened("charges", actor.id, target.id))
        if actor.position and target.position:
            far = not TOUCH.allows(distance(actor, target))
            if far and not _close_in(
                play, actor, target, point_toward(target.position, actor.position, METRE)
            ):
                return
        elif blow.charge and play.game.zones and not has_trait(target, "object"):
            # Off the map, a charge ends in its target's zones. A wall is reached from either side.
            reached = _close_in(play, actor, target, None)
            if not reached:
                return
        engage(play, actor.id, target.id)
        play.then(Attack(actor.id, target.id, blow))


class Melee(MeleeIntent, frozen=True, kw_only=True, tag="melee"):
    offensive: Attacks = 1
    defensive: Attacks | None = None
    """The attacks kept for parrying: by default, all those that are not offensive."""

    def defensive_attacks(self, actor: Combatant) -> int:
        rest = max(0, attacks_of(actor) - self.offensive)
        return rest if self.defensive is None else min(rest, self.defensive)

    def check(self, game: Game, actor: Combatant) -> None:
        if problem := why_cannot_attack(actor):
            raise Refusal("illegal", problem())
        asked, attacks = self.offensive + (self.defensive or 0), attacks_of(actor)
        if asked > attacks:
            raise Refusal(
                "illegal",
                phrase("too_many_attacks", name=actor.name, attacks=attacks, asked=asked),
                "offensive",
            )
        if self.offensive:
            self.check_reach(game, actor)
        else:
            standing_target(game, actor, self.target)

    def perform(self, play: Play, actor: Combatant) -> None:
        if self.offensive and why_cannot_attack(actor) is None:
            self.strike(play, actor, Blow(min(self.offensive, attacks_of(actor)), modifier=self.modifier))
        else:
            play.emit(Happened("on_guard", actor.id))

    def describe(self, voice: Voice) -> str:
        key = "on_guard" if not self.offensive else "melee" if self.defensive is None else "melee_split"
        return voice.say(
            "intent", key, {"target": self.target, "offensive": self.offensive, "defensive": self.defensive}
        )


class Charge(MeleeIntent, frozen=True, kw_only=True, tag="charge"):
    charges = True

    distance: Metres | None = None

    def check(self, game: Game, actor: Combatant) -> None:
        if problem := why_cannot_charge(actor):
            raise Refusal("illegal", problem())
        self.check_reach(game, actor, self.distance)

    def perform(self, play: Play, actor: Combatant) -> None:
        if why_cannot_attack(actor):
            play.emit(Happened("on_guard", actor.id))
        else:
            # One who was engaged before their moment came strikes a plain blow.
            self.strike(play, actor, Blow(charge=why_cannot_charge(actor) is None, modifier=self.modifier))

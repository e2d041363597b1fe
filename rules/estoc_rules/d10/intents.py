"""What a combatant can do with its one action."""

from typing import Annotated

from msgspec import Meta

from estoc_rules.d10 import styles
from estoc_rules.d10.combat import POOL_MAX, fatigue_cost, on_guard, pool_terms, strike
from estoc_rules.d10.grids import FATIGUE
from estoc_rules.d10.health import FLED
from estoc_rules.d10.phrases import phrase
from estoc_rules.d10.revisions import FLIGHT_IS_NOT_REPEATED
from estoc_rules.d10.sheet import Sheet
from estoc_rules.d10.styles import Style
from estoc_rules.table import (
    Combatant,
    Figure,
    Game,
    Happened,
    Id,
    Intent,
    Name,
    Play,
    Refusal,
    Voice,
    find_target,
    is_legal,
    set_out,
    set_stance,
    total,
)


class AttackIntent(Intent, frozen=True, kw_only=True):
    target: Id
    dice: Annotated[int, Meta(ge=1, le=POOL_MAX)] | None = None
    """How many dice of the pool are used to attack: by default, all of them."""
    speciality: Name | None = None
    push: bool = False
    """Whether to *dépasser la limite*: roll more dice, at a cost in fatigue."""

    def style(self, sheet: Sheet) -> Style:
        raise NotImplementedError

    def check(self, game: Game, actor: Combatant) -> None:
        style = self._checked_style(game, actor)
        if self.dice and self.dice > (pool := total(pool_terms(game, actor, style))):
            raise Refusal("illegal", phrase("pool_too_small", name=actor.name, dice=pool), "dice")

    def _checked_style(self, game: Game, actor: Combatant) -> Style:
        target = find_target(game, actor, self.target)
        if target.id == actor.id or target.out is not None:
            raise Refusal("illegal", phrase("not_a_target"), "target")
        style = self.style(actor.sheet)
        if (cost := fatigue_cost(game.options, style, self.push)) > actor.gauges[FATIGUE]:
            message = phrase("not_enough_fatigue", cost=cost, name=actor.name, left=actor.gauges[FATIGUE])
            raise Refusal("illegal", message, "push" if self.push else "")
        return style

    def perform(self, play: Play, actor: Combatant) -> None:
        try:
            style = self._checked_style(play.game, actor)
        except Refusal:
            # A repeated attack has lost its target or its weapon since the round began.
            Guard(who=actor.id).perform(play, actor)
        else:
            strike(play, actor, self.target, style, self.dice, self.push)

    def preview_figures(
        self, game: Game, actor: Combatant, voice: Voice, costs: list[Figure]
    ) -> list[Figure]:
        if not any(cost.name == FATIGUE and cost.value == actor.gauges[FATIGUE] for cost in costs):
            return costs
        warning = voice.say("preview", "no_fatigue_left", {})
        return [*costs, Figure("exhaustion", voice.label("exhaustion"), warning)]

    def describe(self, voice: Voice) -> str:
        text = super().describe(voice)
        return f"{text} ({voice.label('push')})" if self.push else text


class Attack(AttackIntent, frozen=True, kw_only=True, tag="attack"):
    """Strike in melee. What is left of the pool parries (Force) or dodges (Agilité)."""

    characteristic: Name | None = None
    weapon: Name | None = None

    def style(self, sheet: Sheet) -> Style:
        return styles.melee(sheet, self.characteristic, self.weapon, self.speciality)


class Shoot(AttackIntent, frozen=True, kw_only=True, tag="shoot"):
    weapon: Name | None = None

    def style(self, sheet: Sheet) -> Style:
        return styles.shooting(sheet, self.weapon, self.speciality)


class Cast(AttackIntent, frozen=True, kw_only=True, tag="cast"):
    skill: Name | None = None

    def style(self, sheet: Sheet) -> Style:
        return styles.magic(sheet, self.skill, self.speciality)


class Guard(Intent, frozen=True, kw_only=True, tag="guard"):
    """Keep a whole pool of Force or Agilité to defend."""

    characteristic: Name | None = None
    speciality: Name | None = None

    def check(self, game: Game, actor: Combatant) -> None:
        styles.defence(actor.sheet, self.characteristic, self.speciality)

    def perform(self, play: Play, actor: Combatant) -> None:
        speciality = self.speciality if is_legal(self, play.game, actor) else None
        style = styles.defence(actor.sheet, self.characteristic, speciality)
        set_stance(play, actor.id, on_guard(play.game, actor, style))
        play.emit(Happened("guards", actor.id, values={"characteristic": style.characteristic}))


class Flee(Intent, frozen=True, tag="flee"):
    """Leave the fight."""

    def is_a_habit(self) -> bool:
        return not FLIGHT_IS_NOT_REPEATED.in_force

    def perform(self, play: Play, actor: Combatant) -> None:
        set_out(play, actor.id, FLED)


class Cower(Intent, frozen=True, tag="cower"):
    """Back away from a terror, dodging with a whole pool of Agilité. A passing madness forces it."""

    def perform(self, play: Play, actor: Combatant) -> None:
        set_stance(play, actor.id, on_guard(play.game, actor, styles.defence(actor.sheet, "agilite")))
        play.emit(Happened("cowers", actor.id))


def attack_intent(actor: Combatant, target: str, style: Style, dice: int | None = None) -> AttackIntent:
    """The intent that attacks in a style."""
    if style.use == "magic":
        return Cast(who=actor.id, target=target, dice=dice, skill=style.means)
    weapon = style.weapon.name if style.weapon else None
    if style.use == "shooting":
        return Shoot(who=actor.id, target=target, dice=dice, weapon=weapon)
    return Attack(who=actor.id, target=target, dice=dice, characteristic=style.characteristic, weapon=weapon)

"""Casting a spell from a slot, and using a special attack."""

from typing import Annotated, NamedTuple

from msgspec import Meta
from msgspec.structs import replace

from estoc_rules.grimoire.intents import BaseIntent, remaining_target, round_of, stance_of
from estoc_rules.grimoire.movement import MELEE_METRES, close_in, within_reach
from estoc_rules.grimoire.names import KNOWN_POWERS
from estoc_rules.grimoire.phrases import phrase
from estoc_rules.grimoire.powers import Release, can_receive, in_range
from estoc_rules.grimoire.profiles import power_named, profile, slot_gauge
from estoc_rules.grimoire.revisions import TOUCH_NEEDS_REACH
from estoc_rules.grimoire.stats import caster_level, effective_level, is_helpless, movement
from estoc_rules.grimoire.vocabulary import TARGETS_MAX, Power
from estoc_rules.table import (
    METRE,
    Combatant,
    Command,
    Figure,
    Game,
    Happened,
    Id,
    Name,
    Play,
    Reach,
    Refusal,
    Voice,
    find_target,
    number_figure,
    set_gauge,
    set_stance,
)

Targets = Annotated[tuple[Id, ...], Meta(min_length=1, max_length=TARGETS_MAX)]


class UsablePower(NamedTuple):
    """A power that can be used now: at what level, and from which slot if it is a spell."""

    power: Power
    level: int
    slot: str | None = None


def usable_power(user: Combatant, power: Power | None) -> UsablePower | None:
    own = profile(user.sheet)
    if power is None:
        return None
    if power in own.powers and not 0 < power.uses <= stance_of(user).powers_used.count(power.name):
        return UsablePower(power, max(1, effective_level(user)))
    if power in own.spells:
        for tradition, level in (("priest", power.priest_level), ("wizard", power.wizard_level)):
            if user.gauges.get(slot := slot_gauge(tradition, level)):
                return UsablePower(power, caster_level(user, tradition), slot)
    return None


def _walks_first(power: Power) -> bool:
    return 0 < power.range <= MELEE_METRES


def power_reach(user: Combatant, power: Power) -> Reach:
    return Reach(power.range * METRE, move=movement(user) * METRE if _walks_first(power) else 0)


def can_reach(user: Combatant, target: Combatant, power: Power) -> bool:
    return can_receive(target, power) and in_range(user, target, power_reach(user, power))


def _checked(game: Game, user: Combatant, name: str, targets: tuple[str, ...]) -> UsablePower:
    own, power = profile(user.sheet), power_named(user.sheet, name)
    if power is None or power not in (*own.spells, *own.powers):
        known = [known.name for known in (*own.spells, *own.powers)] or [phrase("none")]
        raise Refusal("illegal", phrase("powers_are", name=user.name, powers=known), "power")
    if (means := usable_power(user, power)) is None:
        raise Refusal("illegal", phrase("no_slot_left", name=user.name, power=power.name), "power")
    if len(set(targets)) > power.targets:
        raise Refusal("illegal", phrase("too_many_targets", power=power.name, most=power.targets), "targets")
    for who in targets:
        if not can_reach(user, target := find_target(game, user, who, "targets"), power):
            raise Refusal("illegal", phrase("out_of_range", name=target.name), "targets")
    return means


def _spend(play: Play, who: str, means: UsablePower) -> None:
    if means.slot:
        set_gauge(play, who, means.slot, play[who].gauges[means.slot] - 1)
    elif means.power.uses and play.game.fight is not None:
        stance = stance_of(play[who])
        set_stance(play, who, replace(stance, powers_used=(*stance.powers_used, means.power.name)))


def _release(play: Play, who: str, means: UsablePower, aimed: tuple[str, ...]) -> None:
    power = means.power
    present = [remaining_target(play.game, play[who], target) for target in dict.fromkeys(aimed)]
    targets = tuple(target.id for target in present if target and can_reach(play[who], target, power))
    if not targets:
        play.emit(Happened("no_target", who))
        return
    if _walks_first(power):
        close_in(play, who, targets[0])
        if TOUCH_NEEDS_REACH.in_force:
            targets = (targets[0], *(other for other in targets[1:] if within_reach(play[who], play[other])))
    play.emit(Happened("casts" if means.slot else "uses_power", who, values={"power": power.name}))
    _spend(play, who, means)
    play.then(Release(who, power, targets, means.level))


class Cast(BaseIntent, frozen=True, kw_only=True, tag="cast"):
    """Cast a spell, or use a special attack."""

    power: Name
    targets: Targets

    def mentions(self) -> tuple[str | None, ...]:
        return self.who, *self.targets

    def check(self, game: Game, actor: Combatant) -> None:
        _checked(game, actor, self.power, self.targets)

    def reach_of(self, game: Game, actor: Combatant) -> Reach | None:
        power = power_named(actor.sheet, self.power)
        return power_reach(actor, power) if power else None

    def against(self, target: str) -> "Cast":
        return replace(self, targets=(target,))

    def speed(self, actor: Combatant) -> int:
        power = power_named(actor.sheet, self.power)
        return power.casting_time if power else 0

    def preview_figures(
        self, game: Game, actor: Combatant, voice: Voice, costs: list[Figure]
    ) -> list[Figure]:
        figures = super().preview_figures(game, actor, voice, costs)
        means = usable_power(actor, power_named(actor.sheet, self.power))
        if means is None or means.slot or not (uses := means.power.uses):
            return figures
        left = uses - stance_of(actor).powers_used.count(means.power.name) - 1
        return [*figures, number_figure(voice, "uses_left", left, out_of=uses)]

    def interrupt(self, play: Play, actor: Combatant) -> None:
        means = self._means(play, actor)
        if means and means.slot:
            play.emit(Happened("loses_spell", actor.id, values={"power": means.power.name}))
            _spend(play, actor.id, means)
            set_stance(play, actor.id, replace(stance_of(actor), spell_lost_in=round_of(play.game)))

    def perform(self, play: Play, actor: Combatant) -> None:
        if means := self._means(play, actor):
            _release(play, actor.id, means, self.targets)

    def _means(self, play: Play, actor: Combatant) -> UsablePower | None:
        if stance_of(actor).spell_lost_in == round_of(play.game):
            return None
        return usable_power(actor, power_named(actor.sheet, self.power))

    def describe(self, voice: Voice) -> str:
        names = ", ".join(map(voice.name, self.targets))
        return voice.say(
            "intent", "cast", {"power": KNOWN_POWERS.key(self.power) or self.power, "targets": names}
        )


class CastNow(Command, frozen=True, tag="cast_now"):
    """Cast a spell between fights."""

    sender = "seat"

    who: Id
    power: Name
    targets: Targets

    def decide(self, play: Play) -> None:
        user = play.commanded(self.who)
        if play.game.fight is not None:
            raise Refusal("illegal", phrase("declare_spells"))
        if user.out is not None or is_helpless(user):
            raise Refusal("illegal", phrase("cannot_cast", name=user.name), "who")
        _release(play, self.who, _checked(play.game, user, self.power, self.targets), self.targets)

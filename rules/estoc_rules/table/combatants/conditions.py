"""The GM's own effects."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from estoc_protocol.errors import Refusal
from estoc_protocol.wire import Name
from estoc_rules.dice import parse
from estoc_rules.table.combatants.effects import ROLL, all_effects, end_effect, end_overdue, start_effect
from estoc_rules.table.combatants.ranges import dice_for, tell_reading
from estoc_rules.table.core.glossary import Glossary
from estoc_rules.table.core.parts import Command, Event
from estoc_rules.table.core.phrases import phrase
from estoc_rules.table.core.play import Play
from estoc_rules.table.core.records import EFFECTS_MAX, Id, Ids, Record
from estoc_rules.table.core.state import Effect, Ending, Game, Modifier
from estoc_rules.table.core.wording import Voice
from estoc_rules.table.revisions import RESTS_ARE_TOLD_IN_DAYS

Rounds = Annotated[int, Meta(ge=1, le=1_000_000)]
DAMAGE_MAX = 1_000_000
MODIFIER_DICE_MAX = 10_000


def check_modifier_dice(modifier: Modifier, dice_stats: tuple[str, ...], path: str) -> None:
    """Refuse a modifier whose dice cannot be rolled, or bear on a stat for which the game rolls none."""
    if not modifier.dice:
        return
    if modifier.stat not in (stats := (ROLL, *dice_stats)):
        raise Refusal("invalid", phrase("modifier_takes_no_dice", stats=stats), path)
    try:
        dice = parse(modifier.expression())
    except Refusal as refusal:
        raise Refusal(refusal.code, refusal.message, path) from None
    if max(dice.maximum, -dice.minimum) > MODIFIER_DICE_MAX:
        raise Refusal("limit", phrase("modifier_dice_too_large", most=MODIFIER_DICE_MAX), path)


class Condition(Record, frozen=True, kw_only=True):
    """An effect as a GM writes it. It lasts for `rounds` if they are given, else as `ends` says."""

    name: Name
    modifiers: Annotated[tuple[Modifier, ...], Meta(max_length=32)] = ()
    states: Annotated[tuple[Name, ...], Meta(max_length=32)] = ()
    damage: Name | None = None
    rounds: Rounds | None = None
    ends: Ending = "removed"
    lasting: bool = False
    """Whether its rounds go on counting after the fight."""

    def check(self, play: Play, path: str = "", more_stats: tuple[str, ...] = ()) -> None:
        stats = (ROLL, *play.rules.stats, *more_stats)
        for index, modifier in enumerate(self.modifiers):
            if modifier.stat not in stats:
                message = Glossary(play.rules.package, stats).unknown(modifier.stat)
                raise Refusal("invalid", message, f"{path}modifiers[{index}].stat")
            check_modifier_dice(modifier, play.rules.dice_stats, f"{path}modifiers[{index}].dice")
        for state in self.states:
            if state not in play.rules.states:
                message = Glossary(play.rules.package, play.rules.states).unknown(state)
                raise Refusal("invalid", message, f"{path}states")
        if self.ends == "rounds" and self.rounds is None:
            raise Refusal("invalid", phrase("rounds_needed"), f"{path}rounds")
        if self.damage is not None:
            try:
                most = parse(dice_for(self.damage, strict=True)).maximum
            except Refusal as refusal:
                raise Refusal(refusal.code, refusal.message, f"{path}damage") from None
            if most > DAMAGE_MAX:
                raise Refusal("limit", phrase("effect_too_harmful", most=DAMAGE_MAX), f"{path}damage")

    def lay(self, play: Play, who: str | None, anchor: str | None = None) -> None:
        if len(play[who].effects if who else play.game.zones) >= EFFECTS_MAX:
            raise Refusal("limit", phrase("too_many_effects", most=EFFECTS_MAX))
        start_effect(play, who, self.effect(anchor), self.rounds)
        if self.damage:
            tell_reading(play, who, self.damage)

    def effect(self, anchor: str | None = None) -> Effect:
        return Effect(
            self.name, self.ends, anchor, self.modifiers, self.states, self.damage, lasting=self.lasting
        )


class AddEffect(Condition, Command, frozen=True, kw_only=True, tag="add_effect"):
    """Lay an effect on each of `members`, or with none on the table, as a reminder."""

    members: Ids = ()
    anchor: Id | None = None
    """The combatant whose turn ends it, if that is not its bearer."""

    def decide(self, play: Play) -> None:
        self.check(play)
        if self.anchor:
            play.find(self.anchor, "anchor")
        if not self.members and (self.modifiers or self.states or self.damage or self.ends == "next_roll"):
            message = phrase("bearer_needed")
            raise Refusal("invalid", message, "members")
        if not self.members and not self.anchor and self.ends in ("turn_start", "turn_end"):
            raise Refusal("invalid", phrase("anchor_needed"), "anchor")
        bearers: list[str | None] = [play.find(who, "members").id for who in dict.fromkeys(self.members)]
        for who in bearers or [None]:
            self.lay(play, who, self.anchor)


class EndEffect(Command, frozen=True, tag="end_effect"):
    effect: Id

    def decide(self, play: Play) -> None:
        for who, effect in all_effects(play.game):
            if effect.id == self.effect:
                return end_effect(play, who, effect.id)
        raise Refusal("not_found", phrase("no_such_effect"), "effect")


class TimePassed(Event, frozen=True, tag="time_passed"):
    kind = "gm"

    rounds: int
    days: int = 0
    """The same time in days, if it was given so."""

    def apply(self, game: Game) -> Game:
        return replace(game, clock=game.clock + self.rounds)

    def sentence(self, voice: Voice) -> str:
        key = "days_passed" if self.days else "time_passed"
        return voice.say("event", key, {"rounds": self.rounds, "days": self.days})


class PassTime(Command, frozen=True, tag="pass_time"):
    """Between fights, let rounds go by, so that timed effects run out."""

    rounds: Rounds

    def decide(self, play: Play) -> None:
        _pass_time(play, TimePassed(self.rounds))


def pass_days(play: Play, days: int, rounds_a_day: int) -> None:
    """Between fights, let whole days go by, so that timed effects run out. The story tells them as days."""
    _pass_time(play, TimePassed(days * rounds_a_day, days if RESTS_ARE_TOLD_IN_DAYS.in_force else 0))


def _pass_time(play: Play, time: TimePassed) -> None:
    if play.game.fight is not None:
        raise Refusal("illegal", phrase("time_in_a_fight"))
    play.emit(time)
    end_overdue(play, play.game.clock - 1)

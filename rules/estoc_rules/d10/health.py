"""Losing life, fatigue and one's mind; care and rest."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta

from estoc_rules.d10.grids import FATIGUE, FOLIE, LIFE, gauges_of
from estoc_rules.d10.phrases import phrase
from estoc_rules.d10.revisions import THE_FALLEN_STAY_DOWN
from estoc_rules.table import (
    Combatant,
    Command,
    Effect,
    GaugeChanged,
    Happened,
    Members,
    Play,
    Refusal,
    Step,
    end_effect,
    set_gauge,
    set_out,
    set_owner,
    start_effect,
)

DYING, COMA, DEAD, FLED = "dying", "coma", "dead", "fled"
MAD, FLEEING, FRENZIED, STUNNED = "mad", "fleeing", "frenzied", "stunned"
PASSING_MADNESS = "passing_madness"
RECOVERY_MAX = 1000


def living(play: Play, ids: Iterable[str], path: str = "members") -> list[Combatant]:
    """The combatants that a command names, once each. Raises `Refusal` if one is dead."""
    combatants = [play.find(who, path) for who in dict.fromkeys(ids)]
    for combatant in combatants:
        if combatant.out == DEAD:
            raise Refusal("illegal", phrase("dead", name=combatant.name), path)
    return combatants


def lose(play: Play, who: str, gauge: str, points: int) -> None:
    if points:
        set_gauge(play, who, gauge, max(0, play[who].gauges[gauge] - points))


def wound(play: Play, who: str, wounds: int, fatigue: int) -> None:
    lose(play, who, LIFE, wounds)
    lose(play, who, FATIGUE, fatigue)
    settle(play, who)


def settle(play: Play, who: str, *, stays_down: bool = False) -> None:
    """Put a combatant down, back up or into madness, as fits its gauges. The dead and the mad stay so.

    With `stays_down`, so do the dying and the comatose, whom the GM may have put down with points left.
    """
    combatant = play[who]
    gauges = combatant.gauges
    if combatant.out == DEAD:
        return
    down = DYING if gauges[LIFE] <= 0 else COMA if gauges[FATIGUE] <= 0 else None
    is_down = combatant.out in (DYING, COMA)
    if (down or is_down) and not (is_down and stays_down and THE_FALLEN_STAY_DOWN.in_force):
        set_out(play, who, down)
    if gauges[FOLIE] > combatant.sheet.volonte and not combatant.has(MAD):
        play.emit(Happened("goes_mad", who))
        start_effect(play, who, Effect("madness", states=(MAD,)))
        set_owner(play, who, None)


def settle_override(play: Play, who: str) -> None:
    """`settle`, but one who is down stays as it is unless a grid has just been emptied or raised from 0."""
    last = play.events[-1]
    is_decisive = isinstance(last, GaugeChanged) and last.gauge != FOLIE and last.value in (0, last.change)
    settle(play, who, stays_down=not is_decisive)


def end_passing_madness(play: Play, who: str) -> None:
    for effect in play[who].effects:
        if effect.name == PASSING_MADNESS:
            end_effect(play, who, effect.id)


class Collapse(Step, frozen=True, tag="collapse"):
    """Puts in a coma a combatant who spent its last point of fatigue, once that action is resolved."""

    who: str

    def run(self, play: Play) -> None:
        settle(play, self.who)


class Recovery(Command, frozen=True):
    members: Members
    amount: Annotated[int, Meta(ge=1, le=RECOVERY_MAX)] | None = None
    """The points to restore: by default, all that were lost."""

    def restore(self, play: Play, gauge: str, story: str) -> None:
        for combatant in living(play, self.members):
            who = combatant.id
            full = next(grid.max for grid in gauges_of(combatant.sheet) if grid.name == gauge)
            play.emit(Happened(story, who))
            set_gauge(play, who, gauge, min(full, combatant.gauges[gauge] + (self.amount or full)))
            settle(play, who)


class Care(Recovery, frozen=True, tag="care"):
    """Heal wounds."""

    def decide(self, play: Play) -> None:
        self.restore(play, LIFE, "is_cared_for")


class Rest(Recovery, frozen=True, tag="rest"):
    """Between fights, heal fatigue, let a passing madness pass, and bring back those who fled."""

    def decide(self, play: Play) -> None:
        if play.game.fight is not None:
            raise Refusal("illegal", phrase("no_rest_in_a_fight"))
        self.restore(play, FATIGUE, "rests")
        for who in self.members:
            end_passing_madness(play, who)
            if play[who].out == FLED:
                set_out(play, who, None)

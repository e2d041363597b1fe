"""Tending the dying, and rest."""

from typing import Annotated

from msgspec import Meta

from estoc_rules.grimoire.damage import DYING, end_named, heal, is_dying
from estoc_rules.grimoire.intents import BaseIntent, remaining_target
from estoc_rules.grimoire.movement import close_in, melee_reach, within_reach
from estoc_rules.grimoire.phrases import phrase
from estoc_rules.grimoire.profiles import profile
from estoc_rules.table import (
    Combatant,
    Command,
    Game,
    Happened,
    Id,
    Members,
    Play,
    Reach,
    Refusal,
    find_target,
    pass_days,
    set_gauge,
    set_out,
)

DAYS_MAX = 365
_ROUNDS_A_DAY = 24 * 60


class Tend(BaseIntent, frozen=True, kw_only=True, tag="tend"):
    target: Id

    def reach_of(self, game: Game, actor: Combatant) -> Reach:
        return melee_reach(actor)

    def check(self, game: Game, actor: Combatant) -> None:
        if not is_dying(target := find_target(game, actor, self.target)):
            raise Refusal("illegal", phrase("not_dying", name=target.name), "target")

    def perform(self, play: Play, actor: Combatant) -> None:
        target = remaining_target(play.game, actor, self.target)
        if target is None or not is_dying(target):
            play.emit(Happened("no_target", actor.id))
            return
        close_in(play, actor.id, target.id)
        if within_reach(play[actor.id], target):
            play.emit(Happened("tends", actor.id, target.id))
            end_named(play, target.id, DYING)
        else:
            play.emit(Happened("out_of_reach", actor.id, target.id))


class Rest(Command, frozen=True, tag="rest"):
    """Days go by: the members regain a hit point a day and all their slots. One who fled comes back."""

    members: Members
    days: Annotated[int, Meta(ge=1, le=DAYS_MAX)] = 1

    def decide(self, play: Play) -> None:
        members = [play.find(who, "members") for who in dict.fromkeys(self.members)]
        pass_days(play, self.days, _ROUNDS_A_DAY)
        for member in members:
            if member.out != "dead":
                play.emit(Happened("rests", member.id, values={"days": self.days}))
                heal(play, member.id, self.days)
                if member.out == "fled":
                    set_out(play, member.id, None)
                for slots in profile(member.sheet).gauges[1:]:
                    set_gauge(play, member.id, slots.name, slots.max)

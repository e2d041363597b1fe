"""Moving and fleeing, on the map or off it."""

from typing import Literal

from msgspec.structs import replace

from estoc_rules.table import (
    METRE,
    Combatant,
    Game,
    Happened,
    Id,
    Play,
    Point,
    Position,
    Reach,
    Refusal,
    Step,
    Voice,
    change_effect,
    distance_between,
    find_target,
    knows,
    point_toward,
    set_out,
    set_position,
)
from estoc_rules.warhammer.blows import Attack, Blow
from estoc_rules.warhammer.engagement import are_in_contact, disengage
from estoc_rules.warhammer.intents import BaseIntent, forced
from estoc_rules.warhammer.magic.zones import ActiveZone, active_zones, cross, leave_zone, zones_crossed
from estoc_rules.warhammer.melee import why_cannot_attack
from estoc_rules.warhammer.phrases import Reason, phrase, reason
from estoc_rules.warhammer.profile import movement
from estoc_rules.warhammer.reach import PACES, is_walled_in, pace_length
from estoc_rules.warhammer.revisions import (
    FLIGHT_IS_NOT_REPEATED,
    MOVES_ARE_NOT_REPEATED,
    THE_HIDDEN_ARE_LOST,
)
from estoc_rules.warhammer.state import stance_of

Pace = Literal["cautious", "standard", "run"]


def paces_of(actor: Combatant) -> tuple[str, ...]:
    return () if not movement(actor) else ("cautious",) if actor.has("slowed") else tuple(PACES)


def why_cannot_flee(actor: Combatant) -> Reason | None:
    if is_walled_in(actor):
        return reason("walled_in", name=actor.name)
    return None if movement(actor) else reason("cannot_move", name=actor.name)


def _break_away(play: Play, actor: Combatant) -> None:
    for who in stance_of(actor).engaged:
        foe = play.game.combatants.get(who)
        if (
            foe
            and foe.side != actor.side
            and are_in_contact(actor, foe)
            and not forced(foe)
            and not why_cannot_attack(foe)
            and not foe.has("casting")
        ):
            play.then(Attack(who, actor.id, Blow(free=True)))
    disengage(play, actor.id)


class MoveAbout(BaseIntent, frozen=True, kw_only=True, tag="move"):
    """Move to a point or up to someone. With neither, leave the melee and any zone that is off the map."""

    to: Position | None = None
    toward: Id | None = None
    pace: Pace | None = None
    """The pace: by default standard, or cautious for a combatant who can go no faster."""

    def mentions(self) -> tuple[str | None, ...]:
        return self.who, self.toward

    def check(self, game: Game, actor: Combatant) -> None:
        paces = paces_of(actor)
        if not paces or (self.pace and self.pace not in paces):
            raise Refusal(
                "illegal", phrase("paces_are", name=actor.name, paces=paces or (phrase("none"),)), "pace"
            )
        if self.toward and (self.to or find_target(game, actor, self.toward, "toward").id == actor.id):
            raise Refusal("illegal", phrase("point_or_combatant"), "toward")
        if self.to and actor.position is None:
            raise Refusal("illegal", phrase("not_on_the_map", name=actor.name), "to")

    def reach_of(self, game: Game, actor: Combatant) -> Reach:
        paces, pace = paces_of(actor), self.pace or "standard"
        return Reach(move=pace_length(actor, pace if pace in paces else "cautious"))

    def is_a_habit(self) -> bool:
        return not MOVES_ARE_NOT_REPEATED.in_force

    def point_of(self) -> Point | None:
        return self.to.point() if self.to else None

    def perform(self, play: Play, actor: Combatant) -> None:
        _break_away(play, actor)
        play.then(Walk(actor.id, self.to.point() if self.to else None, self.toward, self.pace or "standard"))

    def describe(self, voice: Voice) -> str:
        return voice.say("intent", "move_toward" if self.toward else "move", {"target": self.toward})


class Walk(Step, frozen=True, tag="walk"):
    who: str
    to: Point | None
    toward: str | None
    pace: str

    def run(self, play: Play) -> None:
        walker, other = play[self.who], play.game.combatants.get(self.toward or "")
        paces, start, goal = paces_of(walker), walker.position, self.to
        if walker.out is not None or not paces:
            return
        if other and THE_HIDDEN_ARE_LOST.in_force and not knows(play.game, walker, other):
            other = None  # Walking up to it would give it away.
        if start and other and other.position:
            goal = point_toward(other.position, start, METRE)
        end = None
        if start and goal:
            end = point_toward(
                start, goal, pace_length(walker, self.pace if self.pace in paces else paces[0])
            )
        if (crossed := zones_crossed(play, walker, other, end)) is None:
            return
        if start and end:
            play.emit(
                Happened("moves_metres", self.who, values={"metres": distance_between(start, end) // METRE})
            )
            set_position(play, self.who, end)
        else:
            play.emit(Happened("moves", self.who))
        cross(play, self.who, crossed)


class Flee(BaseIntent, frozen=True, kw_only=True, tag="flee"):
    def check(self, game: Game, actor: Combatant) -> None:
        if problem := why_cannot_flee(actor):
            raise Refusal("illegal", problem())

    def is_a_habit(self) -> bool:
        return not FLIGHT_IS_NOT_REPEATED.in_force

    def perform(self, play: Play, actor: Combatant) -> None:
        if why_cannot_flee(actor):
            play.emit(Happened("cannot_flee", actor.id))
            return
        _break_away(play, actor)
        for active in active_zones(play.game):
            leave_zone(play, active, actor.id)
        play.then(GetAway(actor.id))


class GetAway(Step, frozen=True, tag="get_away"):
    who: str

    def run(self, play: Play) -> None:
        if play[self.who].out is None:
            set_out(play, self.who, "fled")


def zones_to_cut(game: Game, actor: Combatant) -> list[ActiveZone]:
    """The zones that the actor is in, and that wound whoever leaves without cutting a path."""
    marks = [(active, active.mark_on(actor)) for active in active_zones(game) if active.area.zone.on_exit]
    return [active for active, m in marks if m and m.detail and not (m.detail.way_out or m.detail.barrier)]


class CutPath(BaseIntent, frozen=True, kw_only=True, tag="cut_path"):
    def check(self, game: Game, actor: Combatant) -> None:
        if problem := why_cannot_attack(actor) or (
            None if zones_to_cut(game, actor) else reason("nothing_to_cut")
        ):
            raise Refusal("illegal", problem())

    def perform(self, play: Play, actor: Combatant) -> None:
        play.emit(Happened("cuts_a_path", actor.id))
        for active in zones_to_cut(play.game, actor):
            if (mark := active.mark_on(actor)) and mark.detail:
                change_effect(play, actor.id, replace(mark, detail=replace(mark.detail, way_out=True)))

"""Walking, running, creeping and fleeing."""

from typing import Literal

from estoc_rules.grimoire.intents import BaseIntent, remaining_target
from estoc_rules.grimoire.phrases import Reason, reason
from estoc_rules.grimoire.revisions import FLIGHT_IS_NOT_REPEATED, MOVES_ARE_NOT_REPEATED
from estoc_rules.grimoire.stats import movement, talent_terms
from estoc_rules.grimoire.talents import UseTalent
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
    distance,
    find_target,
    move_toward,
    set_out,
)

MELEE_METRES = 2
MELEE = Reach.in_metres(MELEE_METRES)
_ARMS_LENGTH_CM = 150

Pace = Literal["walk", "run", "creep"]


def metres_at(combatant: Combatant, pace: Pace) -> int:
    walk = movement(combatant)
    return {"walk": walk, "run": walk * 10, "creep": walk // 3}[pace]


def why_not_at_pace(game: Game, actor: Combatant, pace: Pace) -> Reason | None:
    if pace == "run" and not game.options.outdoors:
        return reason("running_needs_outdoors", option="outdoors")
    if pace == "run" and (actor.sheet.encumbered or actor.has("encumbered")):
        return reason("encumbered", name=actor.name)
    if pace == "creep" and not talent_terms(actor.sheet, "move_silently"):
        return reason("lacks_talent", name=actor.name, talent="move_silently")
    return None


def close_in(play: Play, who: str, target: str) -> None:
    """Walk up to someone on the map, as far as a round's movement goes."""
    goal = play[target].position
    if goal and not within_reach(play[who], play[target]):
        move_toward(play, who, goal, movement(play[who]) * METRE, _ARMS_LENGTH_CM)


def within_reach(actor: Combatant, target: Combatant) -> bool:
    return MELEE.allows(distance(actor, target))


def melee_reach(actor: Combatant) -> Reach:
    """How far a combatant can touch someone this round, walking up to them first."""
    return Reach(MELEE.range, move=movement(actor) * METRE)


class Go(BaseIntent, frozen=True, kw_only=True, tag="move"):
    """Spend the round moving: `to` a point, toward a `target`, or with neither wherever the GM is told."""

    pace: Pace = "walk"
    target: Id | None = None
    to: Position | None = None

    def check(self, game: Game, actor: Combatant) -> None:
        if obstacle := why_not_at_pace(game, actor, self.pace):
            raise Refusal("illegal", obstacle(), "pace")
        if self.target:
            find_target(game, actor, self.target)

    def reach_of(self, game: Game, actor: Combatant) -> Reach:
        return Reach(move=metres_at(actor, self.pace) * METRE)

    def is_a_habit(self) -> bool:
        return not MOVES_ARE_NOT_REPEATED.in_force

    def point_of(self) -> Point | None:
        return self.to.point() if self.to else None

    def perform(self, play: Play, actor: Combatant) -> None:
        pace: Pace = "walk" if why_not_at_pace(play.game, actor, self.pace) else self.pace
        metres = metres_at(actor, pace)
        play.emit(Happened("moves", actor.id, values={"pace": pace, "metres": metres}))
        target = remaining_target(play.game, actor, self.target)
        if self.to:
            move_toward(play, actor.id, self.to.point(), metres * METRE)
        elif target and target.position:
            move_toward(play, actor.id, target.position, metres * METRE, _ARMS_LENGTH_CM)
        if pace == "creep":
            play.then(UseTalent(actor.id, "move_silently"))


class Flee(BaseIntent, frozen=True, tag="flee"):
    def is_a_habit(self) -> bool:
        return not FLIGHT_IS_NOT_REPEATED.in_force

    def perform(self, play: Play, actor: Combatant) -> None:
        set_out(play, actor.id, "fled")

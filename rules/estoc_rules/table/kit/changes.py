"""Changes that a game's rules make to the table. Each one emits the table's own events."""

from estoc_protocol.views import Point
from estoc_rules.table.combatants import adding, roster
from estoc_rules.table.combatants.effects import EffectChanged
from estoc_rules.table.core.play import Play
from estoc_rules.table.core.state import Combatant, Effect, Game
from estoc_rules.table.fight.intents import DeclarationLapsed, Intent
from estoc_rules.table.fight.turns import MomentPassed
from estoc_rules.table.kit.geometry import distance_between, point_toward


def add_combatant(play: Play, combatant: Combatant) -> str:
    """Bring a combatant in with full gauges, as a summoning does. Returns its id, made up if it was ""."""
    return adding.enter(play, combatant)


def remove_combatant(play: Play, who: str) -> None:
    """Take a combatant off the table for good, and end the effects that are bound to it."""
    roster.remove(play, who)


def set_side(play: Play, who: str, side: str) -> None:
    """Move a combatant to a side."""
    play.emit(roster.SideChanged(who, side))
    play.rules.changed_side(play, who)


def set_owner(play: Play, who: str, owner: str | None) -> None:
    """Give a combatant to a seat to play, or with None to the GM."""
    if play[who].owner != owner:
        play.emit(roster.HandedOver(who, owner))


def set_position(play: Play, who: str, position: Point | None) -> None:
    """Put a combatant at a point of the map, or with None take it off the map."""
    play.emit(roster.Placed(who, position))


def move_toward(play: Play, who: str, goal: Point, most: int, stop_short: int = 0) -> None:
    """Move a combatant `most` centimetres at most, to `stop_short` of a point. Off the map, it stays put."""
    start = play[who].position
    if start and (length := min(most, distance_between(start, goal) - stop_short)) > 0:
        set_position(play, who, point_toward(start, goal, length))


def change_effect(play: Play, who: str | None, effect: Effect) -> None:
    """Replace the effect that has the same `id`, on a combatant or with None among the zones."""
    play.emit(EffectChanged(who, effect))


def declaration_of(game: Game, who: str) -> Intent | None:
    """What a combatant has declared for this round, if anything."""
    return game.fight.declared.get(who) if game.fight else None


def drop_declaration(play: Play, who: str) -> None:
    """Cancel what a combatant has declared, if anything, so that it chooses again."""
    if declaration_of(play.game, who) is not None:
        play.emit(DeclarationLapsed(who))


def unschedule(play: Play, moment: str) -> None:
    """Call off a step by the id that `schedule` gave, unless it has run already."""
    if play.game.fight and any(due.id == moment for due in play.game.fight.moments):
        play.emit(MomentPassed(moment))

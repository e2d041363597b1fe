"""Who is locked in melee with whom."""

from msgspec.structs import replace

from estoc_rules.table import Combatant, Play, distance, is_hidden, set_stance
from estoc_rules.warhammer.reach import TOUCH, are_separated
from estoc_rules.warhammer.state import stance_of


def engage(play: Play, attacker: str, target: str) -> None:
    if target in stance_of(play[attacker]).engaged:
        return
    # Showing someone as engaged would give a hidden foe away.
    if any(is_hidden(play.game, c) or "object" in c.sheet.traits for c in (play[attacker], play[target])):
        return
    for who, other in ((attacker, target), (target, attacker)):
        stance = stance_of(play[who])
        if other not in stance.engaged:
            set_stance(play, who, replace(stance, engaged=(*stance.engaged, other)))


def _part(play: Play, leaver: str, foe: str) -> None:
    for who, other in ((leaver, foe), (foe, leaver)):
        if who in play.game.combatants:
            stance = stance_of(play[who])
            set_stance(play, who, replace(stance, engaged=tuple(c for c in stance.engaged if c != other)))


def disengage(play: Play, leaver: str) -> None:
    for foe in stance_of(play[leaver]).engaged:
        _part(play, leaver, foe)


def disengage_allies(play: Play, who: str) -> None:
    for other in stance_of(play[who]).engaged:
        if other in play.game.combatants and play[other].side == play[who].side:
            _part(play, who, other)


def are_in_contact(a: Combatant, b: Combatant) -> bool:
    return not are_separated(a, b) and TOUCH.allows(distance(a, b))


def disengage_separated(play: Play) -> None:
    """A barrier, or a token moved by hand, ends a melee with no free blow."""
    for combatant in play.game.everyone():
        stance = stance_of(combatant)
        engaged = tuple(foe for foe in stance.engaged if are_in_contact(combatant, play[foe]))
        if engaged != stance.engaged:
            set_stance(play, combatant.id, replace(stance, engaged=engaged))

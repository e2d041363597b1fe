"""Distances, with positions or without, and what stands between two combatants."""

from typing import Annotated

from msgspec import Meta

from estoc_rules.table import METRE, Combatant, Reach, Record
from estoc_rules.warhammer.phrases import Reason, reason
from estoc_rules.warhammer.profile import movement
from estoc_rules.warhammer.state import stance_of

ARMS_LENGTH = 2 * METRE
TOUCH = Reach(ARMS_LENGTH)
PACES = {"cautious": 2, "standard": 4, "run": 16}
"""The metres covered in a round at each pace, for each point of M."""

Metres = Annotated[int, Meta(ge=0, le=100_000)]


class InZone(Record, frozen=True, tag="within"):
    """The detail of the effect that marks a combatant as inside a zone."""

    zone: str
    since: int = 0
    barrier: bool = False
    solid: bool = False
    way_out: bool = False
    """Whether the combatant has cut a path, and so leaves the zone unharmed."""
    at_edge: bool = False


def centimetres(metres: int | None) -> int | None:
    return None if metres is None else metres * METRE


def pace_length(combatant: Combatant, pace: str) -> int:
    """How many centimetres a combatant covers in a round at a pace."""
    return PACES[pace] * movement(combatant) * METRE


def why_too_far(reach: Reach, what: str, gap: int | None, spell: bool = False) -> Reason | None:
    if gap is None or reach.limit is None or reach.allows(gap):
        return None
    key = "too_far_for_spell" if spell else "too_far"
    return reason(key, what=what, metres=gap / METRE, most=reach.limit // METRE)


def flies_over(target: Combatant, actor: Combatant) -> bool:
    """Whether the target is in the air, out of the actor's reach."""
    return target.has("flying") and not actor.has("flying") and target.id not in stance_of(actor).engaged


def _barrier_zones(combatant: Combatant, solid: bool) -> set[str]:
    return {
        mark.zone
        for effect in combatant.effects
        if isinstance(mark := effect.detail, InZone) and (mark.solid or (mark.barrier and not solid))
    }


def is_walled_in(combatant: Combatant) -> bool:
    return bool(_barrier_zones(combatant, solid=True)) and not combatant.has("flying")


def are_separated(a: Combatant, b: Combatant, by_solid: bool = False) -> bool:
    """Whether a wall or a curtain of fire stands between them. A wall itself is reached from either side."""
    if not (a.effects or b.effects) or "object" in b.sheet.traits:
        return False
    return _barrier_zones(a, by_solid) != _barrier_zones(b, by_solid)

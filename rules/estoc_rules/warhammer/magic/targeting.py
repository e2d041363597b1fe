"""What a spell costs, whom it can reach, and whom it catches."""

from collections.abc import Sequence
from typing import NamedTuple

from estoc_rules.table import METRE, Combatant, Game, Point, Reach, distance
from estoc_rules.warhammer.magic.formulas import Variables, number_of
from estoc_rules.warhammer.magic.parameters import Working
from estoc_rules.warhammer.magic.spells import Animate, OnTable, Restore, Spell, Zone
from estoc_rules.warhammer.magic.summoning import why_not_animated
from estoc_rules.warhammer.phrases import Reason, reason
from estoc_rules.warhammer.reach import ARMS_LENGTH, are_separated, flies_over, why_too_far
from estoc_rules.warhammer.revisions import FLYERS_ARE_OUT_OF_TOUCH

TI_A_LEVEL_AND_PM = 3
AREAS = ("area", "around", "place")
_NARROWEST = METRE


class Cost(NamedTuple):
    pm: int
    ti: int


def cheapest_working(spell: Spell, level: int) -> Working:
    amount = spell.amount.min if spell.amount else 0
    return Working(spell.name, spell.college, spell.level, max(level, spell.level), amount, body=1)


def cost_of(spell: Spell, working: Working) -> Cost:
    pm = working.number(spell.pm)
    return Cost(pm, TI_A_LEVEL_AND_PM * spell.level * pm if spell.ti is None else working.number(spell.ti))


def amount_max(spell: Spell, working: Working) -> int:
    return number_of(spell.amount.max, Variables(working.level)) if spell.amount else 0


def targets_max(spell: Spell, working: Working) -> int | None:
    if spell.aim in ("line", *AREAS):
        return None
    return (
        amount_max(spell, working)
        if spell.counts() in ("missiles", "targets")
        else working.number(spell.targets)
    )


def range_of(spell: Spell, working: Working) -> int | None:
    """A spell's range in centimetres, or None for one that is cast on sight."""
    if spell.range == "sight":
        return None
    return ARMS_LENGTH if spell.range == "touch" else spell.range * METRE * working.times("range")


def size_of(spell: Spell, working: Working) -> int:
    return working.number(spell.size) * METRE * working.times("size")


def spell_reach(spell: Spell, working: Working) -> Reach:
    """How far a spell carries, and the line or the circle that it covers."""
    most = range_of(spell, working)
    if spell.aim == "line":
        return Reach(most, shape="line", size=max(size_of(spell, working), _NARROWEST))
    if spell.aim in AREAS:
        return Reach(0 if spell.aim == "around" else most, shape="circle", size=size_of(spell, working))
    return Reach(0 if spell.aim == "self" else most)


def why_unfit(game: Game, spell: Spell, working: Working, target: Combatant) -> Reason | None:
    for effect in spell.effects:
        if isinstance(effect, Animate):
            return why_not_animated(game, effect, working.level, target)
    if spell.aim == "corpse":
        return None if target.out == "dead" else reason("not_a_corpse", name=target.name)
    revived = target.out == "unconscious" and any(isinstance(e, Restore) for e in spell.effects)
    return None if target.out is None or revived else reason("out_of_the_fight", name=target.name)


def why_unreachable(
    spell: Spell, working: Working, origin: Combatant, target: Combatant, stated: int | None = None
) -> Reason | None:
    if origin.id == target.id:
        return None
    if (
        not spell.through_walls
        and spell.aim not in AREAS
        and are_separated(origin, target, spell.range != "touch")
    ):
        return reason("barrier_between", name=origin.name, other=target.name)
    touches_a_foe = spell.range == "touch" and origin.side != target.side
    if touches_a_foe and flies_over(target, origin) and FLYERS_ARE_OUT_OF_TOUCH.in_force:
        return reason("flying", name=target.name)
    gap = distance(origin, target, stated)
    return None if gap is None else why_too_far(Reach(range_of(spell, working)), target.name, gap, spell=True)


def centre_of(
    game: Game, spell: Spell, caster: Combatant, named: Sequence[str], point: Point | None
) -> Point | None:
    """What a spell is centred on or runs through: the point given, or else its caster or first target."""
    present = (game.combatants[who] for who in named if who in game.combatants)
    first = caster if spell.aim == "around" else next(present, None)
    return point or (first.position if first else None)


def bears_on(spell: Spell, caster: Combatant, inside: Combatant) -> bool:
    """Whether a spell does anything to one in its area. It spares the fallen, and a zone may pick a side."""
    friendly, is_caster = inside.side == caster.side, inside.id == caster.id
    return inside.out is None and any(
        effect.concerns(friendly, is_caster) if isinstance(effect, Zone) else not isinstance(effect, OnTable)
        for effect in spell.effects
    )


def caught(
    game: Game, spell: Spell, working: Working, caster: Combatant, named: Sequence[str], centre: Point | None
) -> list[str]:
    """The ids of those in a spell's area or line: by position for those on the map, else those named."""
    reach, start = spell_reach(spell, working), caster.position

    def is_caught(combatant: Combatant) -> bool:
        place = combatant.position
        if centre is None or place is None or (spell.aim == "line" and start is None):
            return combatant.id in named or (spell.aim == "around" and not named)
        if spell.aim == "line" and (
            combatant.id == caster.id or why_unreachable(spell, working, caster, combatant)
        ):
            return False
        return reach.covers(start or centre, centre, place)

    return [combatant.id for combatant in game.everyone() if combatant.out != "fled" and is_caught(combatant)]

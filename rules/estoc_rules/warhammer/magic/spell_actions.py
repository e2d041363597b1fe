"""The spells that a wizard can cast now, each as a form whose every value is legal."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import get_args

from msgspec.structs import asdict, replace

from estoc_protocol.actions import Action, Field
from estoc_rules.table import Combatant, Game, Menu, allies, foes, knows, knows_sheet
from estoc_rules.warhammer.gear import LOCATIONS
from estoc_rules.warhammer.intents import default_target
from estoc_rules.warhammer.magic import targeting
from estoc_rules.warhammer.magic.casting import TI_A_ROUND, Cast, can_carry, total_cost, why_barred
from estoc_rules.warhammer.magic.parameters import Working
from estoc_rules.warhammer.magic.release import KeepCasting, may_concentrate
from estoc_rules.warhammer.magic.spellbook import known_spells, source_spells, spells_of
from estoc_rules.warhammer.magic.spells import Spell, Trait

_USUAL_METRES = 6


def spell_actions(game: Game, caster: Combatant, menu: Menu) -> Iterator[Action]:
    if may_concentrate(caster):
        yield menu.action(KeepCasting, weight=40)
    yield from spell_forms(game, caster, menu)


def spell_forms(game: Game, caster: Combatant, menu: Menu) -> Iterator[Action]:
    for spell in known_spells(game, caster.sheet):
        if not spell.borrows():
            yield from _SpellForm(game, caster, menu, spell, None).action()
        else:
            # A player is offered no spell of the GM's own that only a foe may have brought into play.
            for name, carried in spells_of(game).items():
                if (caster.owner is None or name in source_spells()) and can_carry(caster, carried):
                    yield from _SpellForm(game, caster, menu, carried, spell).action()


class _SpellForm:
    def __init__(
        self, game: Game, caster: Combatant, menu: Menu, spell: Spell, carrier: Spell | None
    ) -> None:
        self.game, self.caster, self.menu = game, caster, menu
        self.spell, self.carrier = spell, carrier
        self.least = targeting.cheapest_working(spell, caster.sheet.level)
        if spell.aim in ("self", "around", "place"):
            self.least = replace(self.least, body=caster.sheet.B)

    def action(self) -> Iterator[Action]:
        spell, carrier, menu = self.spell, self.carrier, self.menu
        if why_barred(self.caster, spell) or not self._affords(self.least):
            return
        more = range(self.least.amount + 1, targeting.amount_max(spell, self.least) + 1)
        too_dear = bisect_left(more, True, key=lambda n: not self._affords(replace(self.least, amount=n)))
        most = self.least.amount + too_dear
        fields = self._aim(most)
        if fields is None:
            return
        fields += self._choices(most)
        cost = total_cost(spell, self.least, carrier)
        key = "spell_by_body" if "B" in str(spell.pm) else "spell_from" if spell.amount else "spell"
        label = menu.voice.say("action", key, {"spell": spell.name, "pm": cost.pm, "ti": cost.ti})
        fixed = {"spell": carrier.name, "carried": spell.name} if carrier else {"spell": spell.name}
        group = carrier.name if carrier else "spells"
        # With no foe in range, its point is the caster's own feet, where no bot should cast it.
        weight = 0 if fields and fields[0].name == "point" else self._weight(cost.ti)
        yield menu.action(Cast, *fields, fixed=fixed, label=label, weight=weight, group=group)

    def _affords(self, working: Working) -> bool:
        return total_cost(self.spell, working, self.carrier).pm <= self.caster.gauges.get("pm", 0)

    def _weight(self, ti: int) -> int:
        name, caster = self.spell.name, self.caster
        own = [zone for zone in self.game.zones if zone.source == caster.id]
        if any(effect.name == name for effect in (*caster.effects, *own)):
            return 0
        if self.carrier:
            return 1
        harmful = self.spell.aim in ("foe", "chain", "line", "corpse")
        return 20 if harmful and ti < TI_A_ROUND else 8

    def _candidates(self, most: int) -> list[Combatant]:
        game, caster, spell = self.game, self.caster, self.spell
        # Between fights there may be no foe about, and a spell can still be tried on someone.
        if spell.aim == "corpse" or game.fight is None:
            among = [combatant for combatant in game.everyone() if knows(game, caster, combatant)]
        else:
            among = allies(game, caster) if spell.aim == "friend" else foes(game, caster)
        by_body = "B" in str(spell.pm)
        return [
            target
            for target in among
            if not targeting.why_unfit(game, spell, self.least, target)
            and not targeting.why_unreachable(spell, self.least, caster, target)
            and (
                not (by_body and knows_sheet(game, caster, target))
                or self._affords(replace(self.least, amount=most, body=target.sheet.B))
            )
        ]

    def _aim(self, most: int) -> list[Field] | None:
        spell, caster, menu = self.spell, self.caster, self.menu
        if spell.aim in ("self", "around") or (spell.aim == "place" and not caster.position):
            return []
        among = [] if spell.aim == "place" else self._candidates(most)
        takes_a_point = caster.position and spell.aim in ("area", "place", "line")
        if caster.position and takes_a_point and not among:
            return [menu.field("point", "point", default=asdict(caster.position))]
        if not among:
            return None
        others = [target for target in among if target is not caster]
        helps_self = caster in among and (spell.aim in ("friend", "corpse") or not others)
        usual = caster if helps_self else default_target(self.game, caster, others)
        if spell.aim == "chain":
            among = _linked(spell, self.least, usual, among)
        limit = (
            most if spell.counts() in ("missiles", "targets") else targeting.targets_max(spell, self.least)
        )
        mapped = limit is None and caster.position and all(target.position for target in among)
        point = [menu.field("point", "point", optional=True)] if takes_a_point else []
        if limit == 1 or mapped:
            return [menu.combatant("target", among, default=usual.id), *point]
        count = min(limit or len(among), len(among))
        return [menu.combatants("targets", among, max=count, default=[usual.id]), *point]

    def _choices(self, most: int) -> list[Field]:
        spell, menu, least = self.spell, self.menu, self.least.amount
        fields, counts = [], spell.counts()
        if counts == "locations":
            options = menu.options(LOCATIONS)
            fields.append(
                menu.field("locations", "choices", options=options, min=1, max=most, default=["right_arm"])
            )
        elif counts and counts != "targets" and most > least:
            usual = (
                max(least, min(most, _USUAL_METRES)) if spell.aim == "area" and counts == "metres" else least
            )
            fields.append(
                Field("amount", menu.label(f"amount_{counts}"), "integer", least, most, default=usual)
            )
        if spell.variants:
            fields.append(menu.choice("variant", [v.name for v in spell.variants]))
        if "noir" in (spell.college, (self.carrier or spell).college):
            fields.append(menu.choice("quadruple", get_args(Trait), default="damage"))
        return fields


def _linked(spell: Spell, working: Working, first: Combatant, among: list[Combatant]) -> list[Combatant]:
    """Targets that are all within a leap of one another, in whatever order they are picked."""
    linked = [first]
    for target in among:
        if target is not first and not any(
            targeting.why_unreachable(spell, working, a, b)
            for other in linked
            for a, b in ((other, target), (target, other))
        ):
            linked.append(target)
    return linked

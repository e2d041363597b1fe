"""The Warhammer ruleset: its hooks, each of which calls the module of its subject."""

from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from typing import Any

from estoc_protocol.actions import Action
from estoc_rules.table import (
    Area,
    Combatant,
    Effect,
    Fault,
    Figure,
    Game,
    Gauge,
    GaugeChanged,
    Intent,
    Menu,
    Order,
    Play,
    Printed,
    Rank,
    Reach,
    Ruleset,
    Sample,
    Struck,
    Voice,
    declaration_of,
    end_effect,
    parts_of,
    set_out,
)
from estoc_rules.warhammer import (
    actions,
    blows,
    checks,
    damage,
    drawing,
    experience,
    fear,
    figures,
    folie,
    healing,
    intents,
    library,
    melee,
    missiles,
    moves,
    reach,
    state,
    tools,
    wounds,
)
from estoc_rules.warhammer.engagement import disengage, disengage_allies, disengage_separated
from estoc_rules.warhammer.magic import (
    casting,
    definitions,
    enchantments,
    release,
    spell_damage,
    spell_end,
    spellbook,
    steps,
    summoning,
    zones,
)
from estoc_rules.warhammer.magic.handlers import HANDLERS
from estoc_rules.warhammer.magic.spell_actions import spell_forms
from estoc_rules.warhammer.names import PACKAGE, data
from estoc_rules.warhammer.own_gear import own_gear_faults
from estoc_rules.warhammer.printed import WarhammerBooks
from estoc_rules.warhammer.profile import BINDING, STATES, STATS, has_trait, stat
from estoc_rules.warhammer.revisions import (
    FLAMES_STOP_REGENERATION,
    NEW_ALLIES_DISENGAGE,
    REVISIONS,
    THE_FALLEN_STAY_DOWN,
    UNKNOWN_SPELLS_MAY_BE_ADMITTED,
)
from estoc_rules.warhammer.sections import SECTIONS
from estoc_rules.warhammer.sheet import PROFILE, HouseOptions, Sheet, gear_faults, unknown_names
from estoc_rules.warhammer.summary import summary


@lru_cache(maxsize=1024)
def _gauges(life: int, fate: int, pm: int) -> tuple[Gauge, ...]:
    optional = (Gauge(name, most) for name, most in (("pm", pm), ("fate", fate)) if most)
    return Gauge("wounds", life), Gauge("folie", folie.FOLIE_MAX, rises=True), *optional


class Warhammer(Ruleset):
    name = "warhammer"
    title = "Warhammer — Mes règles v1.2"
    package = PACKAGE
    revision = REVISIONS.newest
    revisions = REVISIONS
    sheet_type = Sheet
    options_type = HouseOptions
    parts = parts_of(
        *(blows, healing, checks, damage, folie, fear, state, melee, missiles, moves, reach, wounds),
        *(casting, enchantments, definitions, spell_damage, release, spellbook, steps, summoning, zones),
        experience,
        library,
    )
    shelves = library.SHELVES
    spell_handlers = HANDLERS
    sheet_sections = SECTIONS
    gauge_names = ("wounds", "folie", "pm", "fate")
    declares = True
    free_move = 0
    ranks_each_round = True
    stats = STATS
    own_stats = ("B",)
    states = STATES
    deaths = ("dead", "destroyed", "animated")
    orders = (
        Order("defence", ("dodge", "parry", "none")),
        Order("new_target"),
        Order("spend_fate", ("yes", "no")),
        Order("upkeep", ("yes", "no")),
        Order("resist_spell", ("yes", "no")),
    )

    @cached_property
    def printed(self) -> Printed:
        return WarhammerBooks()

    @cached_property
    def stock(self) -> Mapping[str, Mapping[str, Any]]:
        return {
            key: dict(zip(PROFILE, rest.pop("profile"), strict=True)) | rest
            for key, rest in data("stock").items()
        }

    @cached_property
    def samples(self) -> Mapping[str, Sample]:
        positions = {key: tuple(map(tuple, spots)) for key, spots in data("positions").items()}
        return {key: Sample(tuple(rows), positions=positions[key]) for key, rows in data("samples").items()}

    def gauges(self, combatant: Combatant) -> tuple[Gauge, ...]:
        return _gauges(wounds.wounds_max(combatant), combatant.sheet.fate, combatant.sheet.pm)

    def unplayable(self, game: Game, sheet: Sheet) -> Iterable[Fault]:
        spells = () if UNKNOWN_SPELLS_MAY_BE_ADMITTED.in_force else spellbook.unknown_spells(game, sheet)
        return *unknown_names(sheet), *own_gear_faults(sheet), *spells

    def faults(self, game: Game, sheet: Sheet) -> Iterable[Fault]:
        spells = spellbook.unknown_spells(game, sheet) if UNKNOWN_SPELLS_MAY_BE_ADMITTED.in_force else ()
        return *gear_faults(sheet), *spells, *spellbook.wizard_faults(game, sheet)

    def definitions(self, game: Game) -> Mapping[str, Any]:
        return definitions.definitions(game)

    def exported(self, combatant: Combatant) -> Combatant | None:
        return spell_end.without_spells(combatant)

    def summary(self, combatant: Combatant, voice: Voice) -> Iterable[tuple[str, str]]:
        return summary(combatant, voice)

    def shown_states(self, combatant: Combatant) -> Iterable[str]:
        return ("engaged",) if state.stance_of(combatant).engaged else ()

    def ranges(self, game: Game, actor: Combatant) -> Iterable[tuple[str, Reach]]:
        return drawing.ranges(actor)

    def token_size(self, combatant: Combatant) -> int:
        return drawing.token_size(combatant)

    def area_of(self, zone: Effect) -> Area | None:
        return drawing.area_of(zone)

    def rank(self, play: Play, combatant: Combatant) -> Rank:
        initiative = stat(combatant, "I")
        intent = declaration_of(play.game, combatant.id)
        return initiative + (
            intent.initiative_bonus(play.game, combatant) if isinstance(intent, intents.BaseIntent) else 0
        ), initiative

    def overhears(self, game: Game, observer: Combatant, declarer: Combatant) -> bool:
        return (
            not game.options.sealed_declarations
            and observer.out is None
            and stat(observer, "I") > stat(declarer, "I")
        )

    def actions(self, game: Game, actor: Combatant, menu: Menu) -> Iterable[Action]:
        return actions.actions(game, actor, menu)

    def suggested_intent(self, game: Game, actor: Combatant) -> Intent | None:
        return actions.suggested_intent(game, actor)

    def forced_intent(self, game: Game, actor: Combatant) -> Intent | None:
        # This is asked of everyone at each declaration, and most effects bear on no one's choice.
        for effect in actor.effects:
            if effect.states and not BINDING.isdisjoint(effect.states):
                waits = release.is_incanting(game, actor)
                return intents.forced(actor) or (release.KeepCasting(who=actor.id) if waits else None)
        return None

    def acts(self, combatant: Combatant) -> bool:
        return combatant.out is None and "object" not in combatant.sheet.traits

    def holds_the_field(self, combatant: Combatant) -> bool:
        return self.acts(combatant) and not combatant.has("tethered")

    def tools(self, menu: Menu, is_gm: bool, in_fight: bool) -> Iterable[Action]:
        return tools.tools(menu, is_gm, in_fight)

    def tool_forms(self, game: Game, actor: Combatant, menu: Menu) -> Iterable[Action]:
        return spell_forms(game, actor, menu)

    def sheet_figures(self, game: Game, sheet: Sheet, voice: Voice) -> Iterable[Figure]:
        return figures.sheet_figures(game, sheet, voice)

    def hurt(self, play: Play, who: str, amount: int, effect: Effect) -> None:
        if "burning" in effect.states and has_trait(play[who], "immune_fire"):
            end_effect(play, who, effect.id)
            return
        play.emit(Struck(None, who, effect.name, (("die", amount),), (), amount))
        if amount and "burning" in effect.states and FLAMES_STOP_REGENERATION.in_force:
            damage.stop_regeneration(play, who)
        wounds.lose_wounds(play, who, amount)

    def settle(self, play: Play, who: str) -> None:
        # At exactly 0 a combatant fights on, so only a change to its wounds themselves moves it.
        match play.events[-1]:
            case GaugeChanged(gauge="wounds", value=0) if play[who].out is None:
                set_out(play, who, "unconscious")
            case GaugeChanged(gauge="wounds", change=change, value=value) if change > 0:
                # A higher B also raises the wounds of one whom the GM put down unhurt.
                may_rise = change == value or not THE_FALLEN_STAY_DOWN.in_force
                if may_rise and play[who].out in ("unconscious", "dead"):
                    set_out(play, who, None)

    def left_fight(self, play: Play, who: str) -> None:
        disengage(play, who)
        if play[who].out == "dead":
            play.emit(wounds.DeathNoted(who))
        spell_end.left_fight(play, who)

    def changed_side(self, play: Play, who: str) -> None:
        if NEW_ALLIES_DISENGAGE.in_force:
            disengage_allies(play, who)

    def effect_ended(self, play: Play, who: str | None, effect: Effect) -> None:
        spell_end.effect_ended(play, who, effect)

    def round_starts(self, play: Play) -> None:
        if any(combatant.position for combatant in play.game.combatants.values()):
            disengage_separated(play)
        if play.game.zones:
            play.then(zones.UpdateZones())
        play.then(fear.FaceFrights())

    def turn_starts(self, play: Play, actor: Combatant) -> None:
        if actor.effects:
            release.end_concentration_unless_kept(play, actor)

    def round_ends(self, play: Play) -> None:
        notable = [c for c in play.game.everyone() if c.effects or c.sheet.traits]
        if play.game.zones or notable:
            # A state given since a caster's turn may run out before the next.
            for combatant in notable:
                release.interrupt_if_forced(play, play[combatant.id])
            play.then(
                zones.UpdateZones(),
                *[zones.ZoneActs(active.effect.id) for active in zones.active_zones(play.game)],
            )
            play.then(*[healing.Regenerate(c.id) for c in notable if "regenerates" in c.sheet.traits])
            play.then(*enchantments.upkeeps_due(play))

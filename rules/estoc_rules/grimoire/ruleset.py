"""The Grimoire's ruleset: its hooks, each of which calls the module of its subject."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from estoc_protocol.actions import Action
from estoc_rules.grimoire import (
    actions,
    attacks,
    book,
    calls,
    casting,
    damage,
    drawing,
    experience,
    figures,
    healing,
    intents,
    legality,
    library,
    movement,
    powers,
    talents,
    turning,
)
from estoc_rules.grimoire.initiative import roll_initiative
from estoc_rules.grimoire.printed import GrimoireBooks
from estoc_rules.grimoire.profiles import HP, TRADITIONS, profile, slot_gauge
from estoc_rules.grimoire.revisions import REVISIONS, THE_ROUTED_LEAVE_AS_FLED
from estoc_rules.grimoire.sections import SECTIONS
from estoc_rules.grimoire.sheet import Sheet, TableOptions
from estoc_rules.grimoire.stats import is_helpless
from estoc_rules.grimoire.summary import summary
from estoc_rules.grimoire.vocabulary import STATES, STATS
from estoc_rules.table import (
    Combatant,
    Effect,
    Fault,
    Figure,
    Game,
    Gauge,
    Intent,
    Menu,
    Play,
    Printed,
    Rank,
    Reach,
    Ruleset,
    Sample,
    Voice,
    parts_of,
    read_data,
    read_samples,
    set_out,
)


class Grimoire(Ruleset):
    name = "grimoire"
    title = "Le Grimoire du Fantastique"
    package = book.PACKAGE
    revision = REVISIONS.newest
    revisions = REVISIONS
    sheet_type = Sheet
    options_type = TableOptions
    parts = parts_of(
        attacks, calls, healing, experience, casting, intents, library, movement, powers, talents, turning
    )
    shelves = library.SHELVES
    sheet_sections = SECTIONS
    gauge_names = (HP, *(slot_gauge(tradition, level) for tradition in TRADITIONS for level in range(1, 10)))
    declares = True
    free_move = 0
    ranks_each_round = True
    lowest_first = True
    stats = STATS
    states = STATES

    @cached_property
    def printed(self) -> Printed:
        return GrimoireBooks()

    @cached_property
    def stock(self) -> Mapping[str, Mapping[str, Any]]:
        return read_data(self.package, "stock.yaml", dict[str, dict[str, Any]])

    @cached_property
    def samples(self) -> Mapping[str, Sample]:
        return read_samples(self.package, "samples.yaml")

    def gauges(self, combatant: Combatant) -> tuple[Gauge, ...]:
        return profile(combatant.sheet).gauges

    def ranges(self, game: Game, actor: Combatant) -> Iterable[tuple[str, Reach]]:
        return drawing.ranges(actor)

    def token_size(self, combatant: Combatant) -> int:
        return drawing.TOKEN_SIZES[combatant.sheet.size]

    def rank(self, play: Play, combatant: Combatant) -> Rank:
        return roll_initiative(play, combatant)

    def actions(self, game: Game, actor: Combatant, menu: Menu) -> Iterable[Action]:
        return actions.actions(game, actor, menu)

    def tools(self, menu: Menu, is_gm: bool, in_fight: bool) -> Iterable[Action]:
        return actions.tools(menu, is_gm, in_fight)

    def tool_forms(self, game: Game, actor: Combatant, menu: Menu) -> Iterable[Action]:
        return actions.spells_between_fights(game, actor, menu)

    def sheet_figures(self, game: Game, sheet: Sheet, voice: Voice) -> Iterable[Figure]:
        return figures.sheet_figures(sheet, voice)

    def hurt(self, play: Play, who: str, amount: int, effect: Effect) -> None:
        damage.strike(play, None, who, effect.name, (("die", amount),))

    def settle(self, play: Play, who: str) -> None:
        damage.settle_override(play, who)

    def faults(self, game: Game, sheet: Sheet) -> Iterable[Fault]:
        return legality.faults(sheet)

    def unplayable(self, game: Game, sheet: Sheet) -> Iterable[Fault]:
        return legality.unplayable(sheet)

    def summary(self, combatant: Combatant, voice: Voice) -> Iterable[tuple[str, str]]:
        return summary(combatant, voice)

    def suggested_intent(self, game: Game, actor: Combatant) -> Intent | None:
        target = actions.usual_target(game, actor)
        return attacks.Attack(who=actor.id, target=target.id) if target else None

    def exported(self, combatant: Combatant) -> Combatant:
        # The effect that would end its rout stays behind.
        if combatant.out == damage.ROUTED and THE_ROUTED_LEAVE_AS_FLED.in_force:
            return replace(combatant, out="fled")
        return combatant

    def acts(self, combatant: Combatant) -> bool:
        return combatant.out is None and not is_helpless(combatant)

    def effect_ended(self, play: Play, who: str | None, effect: Effect) -> None:
        if who is None:
            return
        if isinstance(effect.detail, turning.Controlled):
            turning.change_allegiance(play, who, effect.detail.side, effect.detail.owner)
        elif effect.name == damage.ROUT and play[who].out == damage.ROUTED:
            set_out(play, who, None)

    def round_starts(self, play: Play) -> None:
        play.then(*[powers.ApplyAuras(c.id) for c in play.game.everyone() if c.sheet.auras])

    def round_ends(self, play: Play) -> None:
        damage.bleed_and_regenerate(play)

    def fight_ends(self, play: Play) -> None:
        for combatant in play.game.everyone():
            if combatant.out == damage.ROUTED:
                set_out(play, combatant.id, "fled")

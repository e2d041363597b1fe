"""The Système d10 ruleset: its hooks, each of which calls the module of its subject."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from estoc_protocol.actions import Action
from estoc_rules.d10 import (
    actions,
    calls,
    checks,
    combat,
    experience,
    figures,
    folie,
    health,
    intents,
    legality,
    library,
    summary,
)
from estoc_rules.d10.grids import FATIGUE, FOLIE, LIFE, gauges_of
from estoc_rules.d10.options import D10Options
from estoc_rules.d10.printed import D10Books
from estoc_rules.d10.revisions import REVISIONS
from estoc_rules.d10.sections import SECTIONS
from estoc_rules.d10.sheet import CHARACTERISTICS, HUMAN_SIZE, Sheet
from estoc_rules.d10.tools import tools
from estoc_rules.table import (
    METRE,
    Combatant,
    Effect,
    Fault,
    Figure,
    Game,
    Gauge,
    Intent,
    Menu,
    Order,
    Play,
    Printed,
    Rank,
    Ruleset,
    Sample,
    Struck,
    Voice,
    parts_of,
    read_data,
    read_samples,
)


class D10(Ruleset):
    name = "d10"
    title = "Système d10"
    package = "estoc_rules.d10"
    revision = REVISIONS.newest
    revisions = REVISIONS
    sheet_type = Sheet
    options_type = D10Options
    parts = parts_of(calls, combat, intents, experience, folie, health, library)
    sheet_sections = SECTIONS
    shelves = library.SHELVES
    gauge_names = (LIFE, FATIGUE, FOLIE)
    stats = (*CHARACTERISTICS, "initiative", "damage", "armour")
    states = (health.STUNNED, health.FLEEING, health.FRENZIED, health.MAD)
    orders = (
        Order(combat.DEFEND, (combat.ALL_DICE, combat.ENCAISSE)),
        Order(folie.TERROR, tuple(folie.REACTIONS)),
    )

    @cached_property
    def printed(self) -> Printed:
        return D10Books()

    @cached_property
    def stock(self) -> Mapping[str, Mapping[str, Any]]:
        return read_data(self.package, "stock.toml", dict[str, dict[str, Any]])

    @cached_property
    def samples(self) -> Mapping[str, Sample]:
        return read_samples(self.package, "samples.toml")

    def gauges(self, combatant: Combatant) -> tuple[Gauge, ...]:
        return gauges_of(combatant.sheet)

    def token_size(self, combatant: Combatant) -> int:
        # Each size class doubles the last, from a human's metre.
        return int(METRE * 2 ** (min(combatant.sheet.size, 8) - HUMAN_SIZE))

    def rank(self, play: Play, combatant: Combatant) -> Rank:
        return checks.roll_initiative(play, combatant)

    def actions(self, game: Game, actor: Combatant, menu: Menu) -> Iterable[Action]:
        return actions.actions(game, actor, menu)

    def hurt(self, play: Play, who: str, amount: int, effect: Effect) -> None:
        play.emit(Struck(None, who, effect.name, ((effect.name, amount),), (), amount))
        health.wound(play, who, amount, fatigue=amount)

    def settle(self, play: Play, who: str) -> None:
        health.settle_override(play, who)

    def faults(self, game: Game, sheet: Any) -> Iterable[Fault]:
        return legality.faults(sheet)

    def unplayable(self, game: Game, sheet: Any) -> Iterable[Fault]:
        # The table stops at these, so the others go with them: a refusal lists every fault at once.
        blocking = list(legality.unplayable(sheet))
        return [*blocking, *legality.faults(sheet)] if blocking else ()

    def sheet_figures(self, game: Game, sheet: Any, voice: Voice) -> Iterable[Figure]:
        return figures.sheet_figures(sheet, voice)

    def summary(self, combatant: Combatant, voice: Voice) -> Iterable[tuple[str, str]]:
        return summary.summary(combatant, voice)

    def shown_states(self, combatant: Combatant) -> Iterable[str]:
        return summary.states(combatant)

    def tools(self, menu: Menu, is_gm: bool, in_fight: bool) -> Iterable[Action]:
        return tools(menu, is_gm, in_fight)

    def suggested_intent(self, game: Game, actor: Combatant) -> Intent | None:
        return actions.suggested(game, actor)

    def forced_intent(self, game: Game, actor: Combatant) -> Intent | None:
        return actions.forced(game, actor)

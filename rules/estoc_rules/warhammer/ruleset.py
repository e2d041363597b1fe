"""What the table asks of these rules, each answer handed to the module of its subject."""

from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from typing import Any, get_args

from estoc_protocol.actions import Action
from estoc_protocol.errors import Fault
from estoc_rules.table.gauges import Gauge, GaugeChanged, set_out
from estoc_rules.table.intents import Intent
from estoc_rules.table.menu import Menu
from estoc_rules.table.parts import parts_of
from estoc_rules.table.play import Play
from estoc_rules.table.prompts import Order
from estoc_rules.table.rolls import Struck
from estoc_rules.table.ruleset import Ruleset, Sample
from estoc_rules.table.state import Combatant, Effect, Game, Rank
from estoc_rules.table.wording import Voice
from estoc_rules.warhammer import acts, blows, checks, damage, folie, marks, melee, offers, reach, wounds
from estoc_rules.warhammer.engagement import disengage
from estoc_rules.warhammer.names import PACKAGE, data
from estoc_rules.warhammer.profile import STATES, STATS, stat, wielded
from estoc_rules.warhammer.sheet import PROFILE, HouseOptions, Sheet, gear_faults, unknown_names


@lru_cache(maxsize=1024)
def _gauges(life: int, fate: int, pm: int) -> tuple[Gauge, ...]:
    optional = (Gauge(name, most) for name, most in (("pm", pm), ("fate", fate)) if most)
    return Gauge("wounds", life), Gauge("folie", folie.FOLIE_MAX, rises=True), *optional


class Warhammer(Ruleset):
    name = "warhammer"
    title = "Warhammer — Mes règles v1.2"
    package = PACKAGE
    revision = 1
    sheet_type = Sheet
    options_type = HouseOptions
    parts = parts_of(blows, checks, damage, folie, marks, melee, reach, wounds)
    gauge_names = ("wounds", "folie", "pm", "fate")
    declares = True
    ranks_each_round = True
    stats = STATS
    states = STATES
    orders = (
        Order("defence", ("dodge", "parry", "none")),
        Order("new_target"),
        Order("spend_fate", ("yes", "no")),
    )

    @cached_property
    def stock(self) -> Mapping[str, Mapping[str, Any]]:
        return {
            key: dict(zip(PROFILE, rest.pop("profile"), strict=True)) | rest
            for key, rest in data("stock").items()
        }

    @cached_property
    def samples(self) -> Mapping[str, Sample]:
        return {key: Sample(tuple(entries)) for key, entries in data("samples").items()}

    def gauges(self, combatant: Combatant) -> tuple[Gauge, ...]:
        return _gauges(wounds.wounds_max(combatant), combatant.sheet.fate, combatant.sheet.pm)

    def unplayable(self, game: Game, sheet: Sheet) -> Iterable[Fault]:
        return unknown_names(sheet)

    def faults(self, game: Game, sheet: Sheet) -> Iterable[Fault]:
        return gear_faults(sheet)

    def summary(self, combatant: Combatant, voice: Voice) -> Iterable[tuple[str, str]]:
        for name in PROFILE:
            yield voice.label(name), str(stat(combatant, name))
        yield voice.label("weapon"), voice.label(wielded(combatant)[0])

    def shown_states(self, combatant: Combatant) -> Iterable[str]:
        return ("engaged",) if marks.stance_of(combatant).engaged else ()

    def rank(self, play: Play, combatant: Combatant) -> Rank:
        initiative = stat(combatant, "I")
        intent = play.game.fight.declared.get(combatant.id) if play.game.fight else None
        return initiative + (
            intent.haste(play.game, combatant) if isinstance(intent, acts.Act) else 0
        ), initiative

    def overhears(self, game: Game, observer: Combatant, declarer: Combatant) -> bool:
        return (
            not game.options.sealed_declarations
            and observer.out is None
            and stat(observer, "I") > stat(declarer, "I")
        )

    def actions(self, game: Game, actor: Combatant, menu: Menu) -> Iterable[Action]:
        return offers.offers(game, actor, menu)

    def suggested_intent(self, game: Game, actor: Combatant) -> Intent | None:
        return offers.suggestion(game, actor)

    def forced_intent(self, game: Game, actor: Combatant) -> Intent | None:
        return acts.forced(actor)

    def tools(self, menu: Menu, is_gm: bool, in_fight: bool) -> Iterable[Action]:
        if is_gm:
            members = menu.combatants("members")
            modifier = menu.integer("modifier", -100, 100, 0, optional=True)
            yield menu.action(
                checks.CallTest,
                members,
                menu.choice("stat", get_args(checks.Testable)),
                modifier,
                menu.flag("blind"),
            )
            yield menu.action(folie.GiveFolie, members, menu.integer("points", 1, 100, 1))

    def hurt(self, play: Play, who: str, amount: int, effect: Effect) -> None:
        play.emit(Struck(None, who, effect.name, (("die", amount),), (), amount))
        wounds.lose_wounds(play, who, amount)

    def settle(self, play: Play, who: str) -> None:
        # At exactly 0 a combatant fights on, so only a change to its wounds themselves moves it.
        match play.events[-1]:
            case GaugeChanged(gauge="wounds", value=0) if play[who].out is None:
                set_out(play, who, "unconscious")
            case GaugeChanged(gauge="wounds", change=change) if change > 0 and play[who].out in (
                "unconscious",
                "dead",
            ):
                set_out(play, who, None)

    def left_fight(self, play: Play, who: str) -> None:
        disengage(play, who)

"""A state as one seat may see it."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import asdict

from estoc_protocol.views import (
    CombatantView,
    DeclarationView,
    EffectView,
    GaugeView,
    Lang,
    Place,
    PromptView,
    SeatView,
    SheetView,
    StateView,
    TableView,
    TurnView,
    View,
    ViewPatch,
)
from estoc_rules.table.deadlines import next_deadline
from estoc_rules.table.gauges import Gauge
from estoc_rules.table.intents import awaited, declaration_audience
from estoc_rules.table.prompts import answerer
from estoc_rules.table.ruleset import Ruleset
from estoc_rules.table.secrets import Viewer, may_see, sees, sees_sheet
from estoc_rules.table.state import Combatant, Effect, Prompt, State
from estoc_rules.table.wording import Voice

_HEALTH = ("at_deaths_door", "badly_hurt", "hurt", "scratched")


def _health(value: int, gauge: Gauge) -> str:
    if value >= gauge.max:
        return "unhurt"
    return _HEALTH[max(0, value * 4 - 1) // max(1, gauge.max)]


class Sight:
    """One state, one viewer, one language."""

    def __init__(self, rules: Ruleset, state: State, viewer: Viewer, lang: Lang) -> None:
        self.rules = rules
        self.state = state
        self.game = state.game
        self.viewer = viewer
        self.lang = lang
        self.voice = Voice(rules.words[lang], self._name_of)

    def view(self) -> View:
        return View(
            self.table(),
            self.turn(),
            self.order(),
            self.combatants(),
            self.sheets(),
            self.zones(),
            self.declarations(),
        )

    def patch_since(self, before: State) -> ViewPatch | None:
        """What changed for this viewer. A part whose sources are the same objects is not worked out."""
        old = Sight(self.rules, before, self.viewer, self.lang)
        game, was = self.game, before.game
        parts: dict[str, Any] = {}

        def compare(name: str, part: Callable[[Sight], object]) -> None:
            if (new := part(self)) != part(old):
                parts[name] = new

        if _table_sources(self.state) != _table_sources(before):
            compare("table", Sight.table)
        compare("turn", Sight.turn)
        touched = [c for who, c in game.combatants.items() if c is not was.combatants.get(who) or c.effects]
        recast = game.roster != was.roster or any([_cast(c) != _cast(was.combatants[c.id]) for c in touched])
        if recast:
            compare("combatants", Sight.combatants)
            compare("sheets", Sight.sheets)
        else:
            self._patch_each(old, [c for c in touched if sees(self.viewer, c)], parts)
        if game.zones or was.zones:
            compare("zones", Sight.zones)
        fight, earlier = game.fight, was.fight
        if fight is None or earlier is None:
            recast = recast or fight is not earlier
        elif not recast:
            if (fight.ranks, fight.delayed) != (earlier.ranks, earlier.delayed) or fight.delayed:
                compare("order", Sight.order)
            if fight.declared != earlier.declared or "declare" in (fight.phase, earlier.phase):
                compare("declarations", Sight.declarations)
        if recast:
            compare("order", Sight.order)
            compare("declarations", Sight.declarations)
        return ViewPatch(**parts) if parts else None

    def _patch_each(self, old: "Sight", touched: list[Combatant], parts: dict[str, Any]) -> None:
        combatants, sheets = [], []
        for combatant in touched:
            was = old.game.combatants[combatant.id]
            if (shown := self.combatant(combatant)) != old.combatant(was):
                combatants.append(shown)
            resheeted = _sheet_sources(combatant) != _sheet_sources(was) and sees_sheet(
                self.viewer, combatant
            )
            if resheeted and (sheet := self.sheet(combatant)) != old.sheet(was):
                sheets.append(sheet)
        if combatants:
            parts["changed_combatants"] = tuple(combatants)
        if sheets:
            parts["changed_sheets"] = tuple(sheets)

    def knows(self, who: str) -> bool:
        combatant = self.game.combatants.get(who)
        return combatant is not None and sees(self.viewer, combatant)

    def _name_of(self, who: str) -> str | None:
        return self.game.combatants[who].name if self.knows(who) else None

    def table(self) -> TableView:
        session = self.state.session
        return TableView(
            self.rules.name,
            session.title,
            self.game.options,
            tuple(SeatView(s.id, s.name, s.role, s.physical_dice) for s in session.seats if not s.removed),
            session.sealed[-1] if session.sealed else "",
            session.disclosed_through,
            session.closed,
            session.external_id,
            session.metadata,
        )

    def turn(self) -> TurnView:
        game, fight = self.game, self.game.fight
        prompts = [p for p in game.prompts if self._knows_of(p)]
        waiting = dict.fromkeys(p.question.who for p in prompts) or awaited(self.rules, game)
        shown = tuple([who for who in waiting if self.knows(who)])
        deadline = next_deadline(self.rules, self.state) if shown else None
        return TurnView(
            fight.phase if fight else "idle",
            fight.round if fight else 0,
            fight.active if fight and fight.active and self.knows(fight.active) else None,
            shown,
            tuple([PromptView(p.question.who, self.question(p)) for p in prompts]),
            fight is not None and fight.paused,
            deadline[1] if deadline else None,
            game.winner,
        )

    def _knows_of(self, prompt: Prompt) -> bool:
        return self.knows(prompt.question.who) and may_see(self.viewer, () if prompt.blind else None)

    def question(self, prompt: Prompt) -> str:
        """A prompt's figures may be secret, so only its answerer reads more than that it is open."""
        question, seat = prompt.question, answerer(self.game, prompt)
        if not may_see(self.viewer, (seat,) if seat else ()):
            return self.voice.say("prompt", "waiting", {"who": question.who})
        return self.voice.say("prompt", question.name, asdict(question) | question.values)

    def order(self) -> tuple[Place, ...]:
        game, fight = self.game, self.game.fight
        if fight is None:
            return ()
        order = fight.order
        if fight.delayed and fight.phase == "act":
            to_come = ((fight.active,) if fight.active else ()) + fight.pending
            order = (*(who for who in order if who not in to_come), *to_come)
        return tuple(
            Place(who, fight.ranks[who][0] if who in fight.ranks and sees_sheet(self.viewer, c) else None)
            for who in (*order, *(who for who in game.roster if who not in fight.ranks))
            if sees(self.viewer, c := game.combatants[who])
        )

    def combatants(self) -> tuple[CombatantView, ...]:
        return tuple([self.combatant(c) for c in self.game.everyone() if sees(self.viewer, c)])

    def combatant(self, combatant: Combatant) -> CombatantView:
        label = self.voice.label
        states = [state for effect in combatant.effects for state in effect.states]
        states += self.rules.shown_states(combatant)
        return CombatantView(
            combatant.id,
            combatant.name,
            combatant.side,
            self._gauges(combatant),
            combatant.owner,
            combatant.visibility,
            StateView(combatant.out, label(combatant.out)) if combatant.out else None,
            tuple([StateView(state, label(state)) for state in dict.fromkeys(states)]),
            tuple([self._effect(effect) for effect in combatant.effects]),
            combatant.position,
            combatant.external_id,
        )

    def _gauges(self, combatant: Combatant) -> tuple[GaugeView, ...]:
        label, values, gauges = self.voice.label, combatant.gauges, self.rules.gauges(combatant)
        if not sees_sheet(self.viewer, combatant):
            life = gauges[0]
            return (GaugeView(life.name, label(life.name), word=label(_health(values[life.name], life))),)
        return tuple(
            [
                GaugeView(g.name, label(g.name), values.get(g.name, 0), g.max, None, g.rises, g.columns)
                for g in gauges
            ]
        )

    def _effect(self, effect: Effect) -> EffectView:
        label = self.voice.label
        left = (
            effect.due - self.game.clock + 1 if effect.due is not None and effect.ends == "rounds" else None
        )
        summary = [f"{label(m.stat)} ×{m.percent / 100:g}" for m in effect.modifiers if m.percent != 100]
        summary += [f"{label(m.stat)} {m.add:+}" for m in effect.modifiers if m.add]
        summary += map(label, effect.states)
        if effect.damage:
            summary.append(self.voice.say("until", "damage", {"damage": effect.damage}))
        until = self.voice.say("until", effect.ends, {"anchor": effect.anchor, "rounds": left or 0})
        return EffectView(effect.id, label(effect.name), until, left, ", ".join(summary))

    def zones(self) -> tuple[EffectView, ...]:
        return tuple([self._effect(zone) for zone in self.game.zones])

    def sheets(self) -> tuple[SheetView, ...]:
        return tuple([self.sheet(c) for c in self.game.everyone() if sees_sheet(self.viewer, c)])

    def sheet(self, combatant: Combatant) -> SheetView:
        stats = tuple(self.rules.summary(combatant, self.voice))
        return SheetView(combatant.id, combatant.sheet, stats, combatant.orders, combatant.metadata)

    def declarations(self) -> tuple[DeclarationView, ...]:
        game = self.game
        declared = game.fight.declared if game.fight else {}
        return tuple(
            DeclarationView(who, declared[who].describe(self.voice), declared[who].repeat)
            for who in game.roster
            if who in declared and self.knows(who) and self._hears(game.combatants[who])
        )

    def _hears(self, declarer: Combatant) -> bool:
        if self.viewer.role == "gm":
            return True
        return may_see(self.viewer, declaration_audience(self.rules, self.game, declarer))


def _table_sources(state: State) -> tuple[object, ...]:
    session = state.session
    return session.seats, session.sealed, session.closed, state.game.options


def _cast(combatant: Combatant) -> tuple[object, ...]:
    """What other parts of a view depend on."""
    return combatant.name, combatant.visibility, combatant.owner


def _sheet_sources(combatant: Combatant) -> tuple[object, ...]:
    return combatant.sheet, combatant.effects, combatant.orders, combatant.metadata

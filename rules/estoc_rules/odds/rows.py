"""The odds of a legal action or a called test, as a table."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from msgspec.structs import replace

from estoc_protocol.actions import Field
from estoc_protocol.errors import Refusal
from estoc_protocol.reports import OddsRow
from estoc_protocol.views import Lang
from estoc_rules.odds.futures import RUNS_MAX, Budget, Futures, Outcome, on_guard
from estoc_rules.table.core.menu import Menu
from estoc_rules.table.core.parts import Step
from estoc_rules.table.core.phrases import phrase
from estoc_rules.table.core.play import Play
from estoc_rules.table.core.secrets import Viewer, sees_sheet
from estoc_rules.table.core.seeds import Seeds
from estoc_rules.table.core.state import Game, State
from estoc_rules.table.engine import Engine
from estoc_rules.table.fight.intents import Intent, default_intent, is_legal
from estoc_rules.table.fight.turns import fight_of
from estoc_rules.table.session.notes import Call
from estoc_rules.table.shown.known_game import known_game
from estoc_rules.table.shown.view import Projection

ROWS_MAX = 32


def odds(
    engine: Engine,
    state: State,
    viewer: Viewer,
    command: Mapping[str, Any],
    lang: Lang = "en",
    *,
    runs_max: int = RUNS_MAX,
) -> tuple[OddsRow, ...]:
    """A command's odds: one row, or one for each value of an omitted `split` or each member of a test.

    It may take seconds of CPU, up to `runs_max` runs of a step: a server calls it off its event loop.
    """
    return _OddsQuery(engine, Projection(engine.rules, state, viewer, lang), Budget(runs_max)).rows(command)


class _PerformDeclared(Step, frozen=True):
    """Performs what a combatant has declared, without ending its turn."""

    who: str

    def run(self, play: Play) -> None:
        fight_of(play.game).declared[self.who].perform(play, play[self.who])


def _declared(game: Game, intent: Intent) -> Game:
    return game.with_fight(declared=fight_of(game).declared | {intent.who: intent})


def _written(fraction: Fraction) -> str:
    return f"{fraction.numerator}/{fraction.denominator}"


def _mean(outcomes: dict[Outcome, Fraction], value: Callable[[Outcome], int]) -> str:
    return _written(sum((chance * value(outcome) for outcome, chance in outcomes.items()), Fraction()))


class _OddsQuery:
    """Works out the odds of commands from what one viewer knows, within one budget."""

    def __init__(self, engine: Engine, projection: Projection, budget: Budget) -> None:
        self.codec = engine.codec
        self.rules = engine.rules
        self.projection = projection
        self.budget = budget
        self.play = Play(engine.rules, projection.state, projection.viewer, "", Seeds(bytes))

    def rows(self, command: Mapping[str, Any]) -> tuple[OddsRow, ...]:
        split = self._missing_split(command)
        typed = self.codec.command({**command, split.name: split.min} if split else command)
        if isinstance(typed, Call):
            return tuple(self._test(typed, who) for who in typed.members[:ROWS_MAX])
        if not isinstance(typed, Intent):
            raise Refusal("invalid", phrase("odds_of_no_action"), "type")
        if self.projection.game.fight is None:
            raise Refusal("illegal", phrase("odds_outside_a_fight"))
        if split is None:
            return (self._action(typed, None),)
        shares = range(split.min or 0, (split.max or 0) + 1)
        if len(shares) > ROWS_MAX:
            raise Refusal("limit", phrase("odds_too_many_rows", most=ROWS_MAX), split.name)
        return tuple(self._action(replace(typed, **{split.name: share}), share) for share in shares)

    def _missing_split(self, command: Mapping[str, Any]) -> Field | None:
        who = command.get("who")
        if not isinstance(who, str) or self.projection.game.fight is None:
            return None
        for action in self.rules.actions(
            self.projection.game, self.play.commanded(who), Menu(self.projection.voice)
        ):
            if all(command.get(key, value) == value for key, value in action.command.items()):
                return next((f for f in action.fields if f.kind == "split" and f.name not in command), None)
        return None

    def _known(self, who: str, path: str) -> Game:
        return known_game(
            self.rules, self.projection.game, self.projection.viewer, self.play.commanded(who, path)
        )

    def _test(self, call: Call, who: str) -> OddsRow:
        game = self._known(who, "members")
        supposed = Play(
            self.rules, replace(self.projection.state, game=game), self.projection.viewer, "", Seeds(bytes)
        )
        outcomes = Futures(self.rules, game, who, None, self.budget).of(call.step(supposed, supposed[who]))
        return OddsRow(success=_mean(outcomes, lambda outcome: bool(outcome.success)))

    def _action(self, intent: Intent, share: int | None) -> OddsRow:
        who = intent.who
        game = self._known(who, "who")
        intent.check(game, game.combatants[who])
        target = next((other for other in intent.mentions() if other not in (None, who)), None)
        notes = []
        if target is not None:
            intent = intent.against(target)
            if not sees_sheet(self.projection.viewer, self.projection.game.combatants[target]):
                notes.append(self.projection.voice.say("odds", "stand_in", {"target": target}))
            if target not in fight_of(game).declared and self.rules.declares:
                game = _declared(game, default_intent(self.rules, game, game.combatants[target]))
                notes.append(self.projection.voice.say("odds", "default_declaration", {"target": target}))
        game = _declared(game, intent)
        outcomes = self._outcomes(game, who, target)
        row = _row(outcomes, aimed=target is not None, is_split=share is not None, deaths=self.rules.deaths)
        if target is not None and row.untested and row.success == "0/1":
            notes.append(self.projection.voice.say("odds", "no_effect", {"target": target}))
        taken = self._counterattack(game, target, who) if share is not None and target is not None else None
        return replace(row, split=share, mean_wounds_taken=taken, notes=tuple(notes))

    def _outcomes(self, game: Game, who: str, target: str | None) -> dict[Outcome, Fraction]:
        game = game.with_fight(phase="act", active=who)
        return Futures(self.rules, game, who, target, self.budget).of(_PerformDeclared(who))

    def _counterattack(self, game: Game, foe: str, who: str) -> str | None:
        """The mean wounds that the foe's own action would deal, were it aimed at `who`."""
        if not self.rules.declares:
            game = on_guard(self.rules, game, who)
        striker = game.combatants[foe]
        declared = fight_of(game).declared.get(foe) if self.rules.declares else None
        intent = declared or default_intent(self.rules, game, striker)
        if not hasattr(intent, "target") or not is_legal(
            intent := replace(intent, target=who), game, striker
        ):
            return None
        return _mean(self._outcomes(_declared(game, intent), foe, who), lambda outcome: outcome.wounds)


def _row(outcomes: dict[Outcome, Fraction], aimed: bool, is_split: bool, deaths: tuple[str, ...]) -> OddsRow:
    """The figures that fit the action. One with no test of the actor's gets only those of what it can do."""
    # A split that keeps everything for defence makes no test, and still lines up with the other rows.
    tested = is_split or any(outcome.success is not None for outcome in outcomes)
    strikes = any(outcome.through for outcome in outcomes)
    if not (tested or strikes or any(outcome.affected is not None for outcome in outcomes)):
        return OddsRow()
    cut = 1 - sum(outcomes.values(), Fraction())
    may_resist = not tested and any(outcome.resisted is not None for outcome in outcomes)
    row = OddsRow(
        success=_mean(outcomes, lambda o: o.through or bool(o.affected) if o.success is None else o.success),
        cut=_written(cut) if cut else None,
        untested=not tested,
        resisted=_mean(outcomes, lambda o: bool(o.resisted)) if may_resist else None,
    )
    if not tested and all(outcome.through or outcome.affected for outcome in outcomes):
        row = replace(row, success="1/1")  # Even on the re-rolls that were cut short.
    if not strikes and not (aimed and tested):
        fells = aimed and any(outcome.affected and outcome.out is not None for outcome in outcomes)
        return _with_falls(row, outcomes, deaths) if fells else row
    wounds: dict[int, Fraction] = defaultdict(Fraction)
    for outcome, chance in outcomes.items():
        wounds[outcome.wounds] += chance
    row = replace(
        row,
        through=_mean(outcomes, lambda o: o.through),
        wounds=tuple((amount, _written(wounds[amount])) for amount in sorted(wounds)),
        mean_wounds=_mean(outcomes, lambda o: o.wounds),
    )
    return _with_falls(row, outcomes, deaths) if aimed else row


def _with_falls(row: OddsRow, outcomes: dict[Outcome, Fraction], deaths: tuple[str, ...]) -> OddsRow:
    return replace(
        row,
        down=_mean(outcomes, lambda o: o.out is not None),
        kill=_mean(outcomes, lambda o: o.out in deaths),
    )

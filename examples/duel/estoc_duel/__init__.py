"""Duel: roll a d20 at or under your skill to hit; the target takes a d6, or yields."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta

from estoc_rules.table import (
    Action,
    Choice,
    Combatant,
    Effect,
    Game,
    Gauge,
    Id,
    Intent,
    Menu,
    Play,
    Rank,
    Record,
    Refusal,
    Ruleset,
    Sample,
    Step,
    Struck,
    Tested,
    find_target,
    foes,
    modifier_terms,
    set_gauge,
    set_out,
    take_roll_modifiers,
    total,
)


class Sheet(Record, frozen=True):
    skill: Annotated[int, Meta(ge=1, le=19)]
    life: Annotated[int, Meta(ge=1, le=10_000)]


class Thrust(Intent, frozen=True, tag="thrust"):
    target: Id

    def check(self, game: Game, actor: Combatant) -> None:
        if find_target(game, actor, self.target) not in foes(game, actor):
            raise Refusal("illegal", "the target must be a foe who is still standing", "target")

    def perform(self, play: Play, actor: Combatant) -> None:
        play.then(Attack(actor.id, self.target))


class Attack(Step, frozen=True, tag="attack"):
    who: str
    target: str

    def run(self, play: Play) -> None:
        attacker = play[self.who]
        terms = (("skill", attacker.sheet.skill), *modifier_terms(attacker, "skill", attacker.sheet.skill))
        terms += take_roll_modifiers(play, self.who)
        score = total(terms)
        roll = play.dice(self.who, "thrust").under(score, sides=20)
        hit, odds = roll <= score, (min(20, max(0, score)), 20)
        outcome = "hit" if hit else "miss"
        play.emit(Tested(self.who, "thrust", terms, score, roll, hit, outcome, odds, self.target, "attack"))
        if hit:
            play.then(Wound(self.who, self.target))


class Wound(Step, frozen=True, tag="wound"):
    who: str
    target: str

    def run(self, play: Play) -> None:
        if play.ask(self.target, "touched", (Choice("stand"), Choice("yield")), "stand") == "yield":
            set_out(play, self.target, "surrendered")
            return
        wounds = play.dice(self.who, "damage").total("1d6")
        lose_life(play, Struck(self.who, self.target, "thrust", (("die", wounds),), (), wounds))


def lose_life(play: Play, blow: Struck) -> None:
    play.emit(blow)
    set_gauge(play, blow.target, "life", max(0, play[blow.target].gauges["life"] - blow.wounds))
    RULESET.settle(play, blow.target)


class Duel(Ruleset):
    name = "duel"
    title = "Duel"
    package = __name__
    revision = 1
    sheet_type = Sheet
    parts = (Thrust, Attack, Wound)
    gauge_names = ("life",)
    stats = ("skill",)

    @property
    def samples(self) -> dict[str, Sample]:
        hero = {"name": "Lagardère", "side": "heroes", "sheet": {"skill": 15, "life": 20}}
        return {
            "at_dawn": Sample((hero, {"name": "Spadassin", "count": 2, "sheet": {"skill": 9, "life": 8}}))
        }

    def gauges(self, combatant: Combatant) -> tuple[Gauge, ...]:
        return (Gauge("life", combatant.sheet.life),)

    def rank(self, play: Play, combatant: Combatant) -> Rank:
        return (combatant.sheet.skill,)

    def actions(self, game: Game, actor: Combatant, menu: Menu) -> Iterator[Action]:
        if targets := foes(game, actor):
            yield menu.action(Thrust, menu.combatant("target", targets))

    def suggested_intent(self, game: Game, actor: Combatant) -> Intent | None:
        return next((Thrust(foe.id, who=actor.id) for foe in foes(game, actor)), None)

    def hurt(self, play: Play, who: str, amount: int, effect: Effect) -> None:
        lose_life(play, Struck(None, who, effect.name, (("die", amount),), (), amount))

    def settle(self, play: Play, who: str) -> None:
        set_out(play, who, "dead" if play[who].gauges["life"] == 0 else None)


RULESET = Duel()

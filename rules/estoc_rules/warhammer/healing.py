"""Recovery: tending wounds, putting out flames, regeneration and rest."""

from typing import Annotated

from msgspec import Meta

from estoc_rules.table import (
    Combatant,
    Command,
    Effect,
    Game,
    Happened,
    Id,
    Play,
    Reach,
    Refusal,
    Rolled,
    Step,
    end_effect,
    find_target,
    pass_days,
    set_gauge,
    start_effect,
)
from estoc_rules.warhammer.blows import STOLEN_LIFE
from estoc_rules.warhammer.checks import roll_test
from estoc_rules.warhammer.engagement import are_in_contact
from estoc_rules.warhammer.intents import AnyTimeIntent, BaseIntent
from estoc_rules.warhammer.phrases import Reason, reason
from estoc_rules.warhammer.profile import is_lifeless, stat_terms
from estoc_rules.warhammer.reach import TOUCH
from estoc_rules.warhammer.revisions import RESTS_END_WHAT_FIGHTS_END
from estoc_rules.warhammer.state import DAY
from estoc_rules.warhammer.wounds import lose_spell, regain_wounds

TENDED = "tended"
TENDING_HEALS = "1d3"


def _why_apart(helper: Combatant, patient: Combatant) -> Reason | None:
    if not are_in_contact(helper, patient):
        return reason("out_of_arms_reach", name=patient.name)
    return None


def why_cannot_tend(healer: Combatant, patient: Combatant) -> Reason | None:
    if "soins" not in healer.sheet.skills:
        return reason("lacks_skill", name=healer.name, skill="soins")
    if patient.out not in (None, "unconscious") or any(e.name == TENDED for e in patient.effects):
        return reason("past_tending", name=patient.name)
    return _why_apart(healer, patient)


def why_cannot_douse(helper: Combatant, victim: Combatant) -> Reason | None:
    return _why_apart(helper, victim) if victim.has("burning") else reason("not_burning", name=victim.name)


class TendWounds(Step, frozen=True, tag="tend_wounds"):
    who: str
    target: str

    def run(self, play: Play) -> None:
        if why_cannot_tend(play[self.who], play[self.target]) or is_lifeless(play[self.target]):
            play.emit(Happened("cannot_help", self.who, self.target))
        elif roll_test(play, self.who, "tend", stat_terms(play[self.who], "Int"), target=self.target).success:
            wounds = play.dice(self.who, "regained").total(TENDING_HEALS)
            play.emit(Rolled(self.who, "tended", wounds, target=self.target))
            start_effect(play, self.target, Effect(TENDED, "fight_end"))
            regain_wounds(play, self.target, wounds)


class Tend(AnyTimeIntent, frozen=True, kw_only=True, tag="tend"):
    target: Id

    def reach_of(self, game: Game, actor: Combatant) -> Reach:
        return TOUCH

    def check(self, game: Game, actor: Combatant) -> None:
        if problem := why_cannot_tend(actor, find_target(game, actor, self.target)):
            raise Refusal("illegal", problem(), "target")

    def perform(self, play: Play, actor: Combatant) -> None:
        if play.game.fight is None:
            lose_spell(play, actor.id)
        play.then(TendWounds(actor.id, self.target))


class Douse(BaseIntent, frozen=True, kw_only=True, tag="douse"):
    target: Id

    def reach_of(self, game: Game, actor: Combatant) -> Reach:
        return TOUCH

    def check(self, game: Game, actor: Combatant) -> None:
        if problem := why_cannot_douse(actor, find_target(game, actor, self.target)):
            raise Refusal("illegal", problem(), "target")

    def perform(self, play: Play, actor: Combatant) -> None:
        victim = play.game.combatants.get(self.target)
        if victim is not None and why_cannot_douse(actor, victim) is None:
            play.emit(Happened("douses", actor.id, victim.id))
            for effect in victim.effects:
                if "burning" in effect.states:
                    end_effect(play, victim.id, effect.id)


class Regenerate(Step, frozen=True, tag="regenerate"):
    who: str

    def run(self, play: Play) -> None:
        if play[self.who].out is None and not play[self.who].has("no_regeneration"):
            regain_wounds(play, self.who, 1)


class Rest(Command, frozen=True, tag="rest"):
    """Days go by for everyone: PM come back, and the living regain a wound a day."""

    days: Annotated[int, Meta(ge=1, le=100)] = 1

    def decide(self, play: Play) -> None:
        pass_days(play, self.days, DAY)
        for combatant in play.game.everyone():
            lose_spell(play, combatant.id)
            for effect in combatant.effects:
                passing = effect.ends == "fight_end" and not effect.lasting
                if effect.name in (TENDED, STOLEN_LIFE) or (passing and RESTS_END_WHAT_FIGHTS_END.in_force):
                    end_effect(play, combatant.id, effect.id)
            if combatant.out in (None, "unconscious", "fled", "surrendered"):
                if combatant.sheet.pm:
                    set_gauge(play, combatant.id, "pm", combatant.sheet.pm)
                regain_wounds(play, combatant.id, 0 if is_lifeless(combatant) else self.days)

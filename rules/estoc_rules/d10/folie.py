"""The Volonté test that a horror calls for, and what failing it costs."""

from typing import Literal

from estoc_rules.d10.calls import Adjustment, check_names
from estoc_rules.d10.checks import Trial, roll_check
from estoc_rules.d10.grids import FOLIE
from estoc_rules.d10.health import (
    FLEEING,
    FRENZIED,
    MAD,
    PASSING_MADNESS,
    end_passing_madness,
    living,
    settle,
)
from estoc_rules.d10.sheet import Sides
from estoc_rules.table import (
    Call,
    Choice,
    Combatant,
    Effect,
    Happened,
    Id,
    Name,
    Play,
    Step,
    is_hidden,
    set_gauge,
    start_effect,
)

Sanction = Literal["point", "passing", "both"]

TERROR = "terror"
REACTIONS = {"flee": FLEEING, "face": FRENZIED}


class CallFolie(Call, frozen=True, kw_only=True, tag="call_folie"):
    die: Sides = 10
    sanction: Sanction = "point"
    """What a failure gives: a point of folie, a passing madness, or both."""
    flaw: Name | None = None
    """A flaw that the horror plays on, such as a phobia."""
    modifier: Adjustment = 0
    source: Id | None = None
    """The horror, if it is a combatant."""

    def decide(self, play: Play) -> None:
        if self.source:
            play.find(self.source, "source")
        check_names(Trial("volonte", flaw=self.flaw), living(play, self.members))
        super().decide(play)

    def step(self, play: Play, combatant: Combatant) -> Step:
        trial = Trial("volonte", flaw=self.flaw, die=self.die, modifier=self.modifier)
        return RollFolieCheck(combatant.id, trial, self.sanction, self.source)


class RollFolieCheck(Step, frozen=True, tag="withstand_horror"):
    who: str
    trial: Trial
    sanction: Sanction
    source: str | None = None

    def run(self, play: Play) -> None:
        if roll_check(play, self.who, self.trial, "folie_test").success:
            return
        if self.sanction != "passing":
            set_gauge(play, self.who, FOLIE, play[self.who].gauges[FOLIE] + 1)
            settle(play, self.who, stays_down=True)
        if self.sanction != "point":
            play.then(LoseControl(self.who, self.source))


class LoseControl(Step, frozen=True, tag="lose_control"):
    who: str
    source: str | None = None

    def run(self, play: Play) -> None:
        if play[self.who].out is not None or play[self.who].has(MAD):
            return
        reaction = play.ask(self.who, TERROR, (Choice("flee"), Choice("face")), "face")
        end_passing_madness(play, self.who)
        play.emit(Happened(f"must_{reaction}", self.who))
        horror = play.game.combatants.get(self.source or "")
        # An effect that named a hidden horror would be hidden with it.
        source = horror.id if horror and not is_hidden(play.game, horror) else None
        madness: Effect = Effect(PASSING_MADNESS, states=(REACTIONS[reaction],), source=source)
        start_effect(play, self.who, madness, play.game.options.madness_rounds)

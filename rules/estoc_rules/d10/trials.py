"""Rolling under a score: skill, characteristic and opposed tests, and initiative."""

from math import gcd
from typing import Annotated, Literal, get_args

from msgspec import Meta

from estoc_protocol.errors import Refusal
from estoc_protocol.wire import Name
from estoc_rules.d10.grids import FOLIE, full_columns
from estoc_rules.d10.health import Members
from estoc_rules.d10.sheet import Sheet, Sides, characteristic_named, item_named, require_characteristic
from estoc_rules.table.effects import modified, modifier_terms, take_roll_modifiers
from estoc_rules.table.parts import Command, Step
from estoc_rules.table.play import Play
from estoc_rules.table.records import Id, Record, Terms, named, total
from estoc_rules.table.rolls import Happened, Rolled, Tested
from estoc_rules.table.secrets import sheet_audience
from estoc_rules.table.state import Combatant, Game, Rank

LADDER: tuple[int, ...] = get_args(Sides)
ADJUSTMENT_MAX = 100

Fit = Literal["vague", "fitting", "precise"]
Adjustment = Annotated[int, Meta(ge=-ADJUSTMENT_MAX, le=ADJUSTMENT_MAX)]

_STEPS_BY_FIT = {"vague": 1, "fitting": 0, "precise": -1}


class Trial(Record, frozen=True):
    """A test as the GM calls it. What the roller's sheet lacks counts for 0."""

    characteristic: str
    skill: str | None = None
    speciality: str | None = None
    flaw: str | None = None
    die: int = 10
    fit: Fit = "fitting"
    modifier: int = 0


def characteristic_terms(combatant: Combatant, characteristic: str) -> Terms:
    innate = combatant.sheet.innate(characteristic)
    return (characteristic, innate), *modifier_terms(combatant, characteristic, innate)


def column_terms(game: Game, combatant: Combatant) -> Terms:
    return named(("columns", -max(full_columns(combatant)) * game.options.column_penalty))


def _score_and_die(game: Game, combatant: Combatant, trial: Trial) -> tuple[Terms, int]:
    sheet: Sheet = combatant.sheet
    terms = characteristic_terms(combatant, trial.characteristic)
    if trial.characteristic == "volonte":
        terms += named((FOLIE, combatant.gauges[FOLIE]))
    flaw = item_named(sheet.flaws, trial.flaw)
    if flaw and characteristic_named(flaw.characteristic) == trial.characteristic:
        # It takes away part of the characteristic itself, so it is doubled with it.
        terms, flaw = (*terms, (flaw.name, flaw.level)), None
    steps = _STEPS_BY_FIT[trial.fit]
    if trial.skill is None:
        terms += (("doubled", total(terms)),)
    elif (skill := item_named(sheet.skills, trial.skill)) is None:
        terms += (("untrained", 0),)
    else:
        terms += ((skill.name, skill.level),)
        if (speciality := item_named(skill.specialities, trial.speciality)) and speciality.level:
            terms += ((speciality.name, speciality.level),)
            steps -= 1
    if flaw:
        terms += ((flaw.name, flaw.level),)
    terms += column_terms(game, combatant) + named(("gm_modifier", trial.modifier))
    return terms, LADDER[max(0, min(len(LADDER) - 1, LADDER.index(trial.die) + steps))]


def roll_trial(play: Play, who: str, trial: Trial, what: str = "trial") -> Tested:
    """Roll and log a test. Its degrees are its score less its roll."""
    combatant = play[who]
    terms, sides = _score_and_die(play.game, combatant, trial)
    terms += take_roll_modifiers(play, who)
    score = total(terms)
    subject = trial.skill or trial.characteristic
    if skill := item_named(combatant.sheet.skills, trial.skill):
        subject = skill.name
    roll = play.dice(who, subject).face(sides)
    winning = max(0, min(sides, score if play.game.options.equal_succeeds else score - 1))
    common = gcd(winning, sides)
    tested = Tested(
        who,
        what,
        terms,
        score,
        roll,
        roll <= winning,
        "success" if roll <= winning else "failure",
        (winning // common, sides // common),
        role="other" if what == "trial" else "defence",
        values={"subject": subject, "sides": sides, "degrees": abs(score - roll)},
        # Twice a Force would give a veiled combatant's grids away.
        audience=sheet_audience(combatant),
    )
    play.emit(tested)
    return tested


def roll_initiative(play: Play, combatant: Combatant) -> Rank:
    terms = characteristic_terms(combatant, "agilite")
    terms += (("doubled", total(terms)), *column_terms(play.game, combatant))
    terms += modifier_terms(combatant, "initiative", total(terms)) + take_roll_modifiers(play, combatant.id)
    terms += (("die", -play.dice(combatant.id, "initiative").face(combatant.sheet.initiative_die)),)
    play.emit(Rolled(combatant.id, "initiative", total(terms), terms, audience=sheet_audience(combatant)))
    return total(terms), modified(combatant, "agilite", combatant.sheet.agilite)


class Wording(Record, frozen=True, kw_only=True):
    """A test as the GM words it. With no skill, it is a test of twice the characteristic."""

    characteristic: Name | None = None
    """It may be left out if the sheet links the skill to one."""
    skill: Name | None = None
    speciality: Name | None = None
    flaw: Name | None = None
    """One that the test touches."""
    die: Sides = 10
    fit: Fit = "fitting"
    modifier: Adjustment = 0

    def trial(self, combatant: Combatant, path: str = "") -> Trial:
        skill = item_named(combatant.sheet.skills, self.skill)
        name = self.characteristic or (skill.characteristic if skill else None)
        if name is None:
            why = f": the sheet of {combatant.name} links none to {self.skill!r}" if self.skill else ""
            raise Refusal("invalid", f"name the `characteristic` to test{why}", f"{path}characteristic")
        key = require_characteristic(name, f"{path}characteristic")
        return Trial(key, self.skill, self.speciality, self.flaw, self.die, self.fit, self.modifier)

    def check(self, rollers: list[Combatant], path: str = "") -> None:
        """A speciality or a flaw that none of the rollers has is a slip of the pen."""
        sheets: list[Sheet] = [roller.sheet for roller in rollers]
        if self.skill is None and (self.speciality or self.fit != "fitting"):
            raise Refusal("invalid", "a `speciality` or a `fit` needs a `skill`", f"{path}skill")
        skills = [skill for sheet in sheets if (skill := item_named(sheet.skills, self.skill))]
        if self.speciality and not any(item_named(s.specialities, self.speciality) for s in skills):
            message = f"no one tested has the speciality {self.speciality!r} of {self.skill!r}"
            raise Refusal("illegal", message, f"{path}speciality")
        if self.flaw and not any(item_named(sheet.flaws, self.flaw) for sheet in sheets):
            raise Refusal("illegal", f"no one tested has the flaw {self.flaw!r}", f"{path}flaw")


class RollTrial(Step, frozen=True, tag="roll_trial"):
    who: str
    trial: Trial

    def run(self, play: Play) -> None:
        roll_trial(play, self.who, self.trial)


class CallTest(Wording, Command, frozen=True, kw_only=True, tag="call_test"):
    """A test from each of `members`. It is no `Call`, as a struct takes its fields from one base only."""

    members: Members
    blind: bool = False

    def decide(self, play: Play) -> None:
        rollers = [play.find(who, "members") for who in dict.fromkeys(self.members)]
        self.check(rollers)
        for roller in rollers:
            play.aside(RollTrial(roller.id, self.trial(roller)), blind=self.blind)


class OpposedTest(Wording, Command, frozen=True, kw_only=True, tag="opposed_test"):
    """`who` rolls the test, and `target` the same one unless `against` words another."""

    who: Id
    target: Id
    against: Wording | None = None
    blind: bool = False

    def decide(self, play: Play) -> None:
        first, second = play.find(self.who), play.find(self.target, "target")
        if first is second:
            raise Refusal("illegal", "it takes two to make an opposed test", "target")
        self.check([first] if self.against else [first, second])
        if self.against:
            self.against.check([second], "against.")
        reply = self.against.trial(second, "against.") if self.against else self.trial(second)
        play.aside(Challenge(first.id, second.id, self.trial(first), reply), blind=self.blind)


class Challenge(Step, frozen=True, tag="challenge"):
    who: str
    target: str
    trial: Trial
    reply: Trial

    def run(self, play: Play) -> None:
        tested = roll_trial(play, self.who, self.trial)
        play.then(Reply(self.target, self.who, self.reply, tested.score - tested.roll))


class Reply(Step, frozen=True, tag="reply"):
    who: str
    target: str
    trial: Trial
    degrees_to_beat: int

    def run(self, play: Play) -> None:
        tested = roll_trial(play, self.who, self.trial)
        lead = tested.score - tested.roll - self.degrees_to_beat
        winner, loser = (self.who, self.target) if lead > 0 else (self.target, self.who)
        play.emit(Happened("prevails" if lead else "ties", winner, loser))

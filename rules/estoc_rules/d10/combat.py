"""The rolls and the damage of a fight. The source gives none: these are rulings, tuned by `D10Options`."""

from fractions import Fraction
from functools import lru_cache
from typing import Literal

from msgspec.structs import replace

from estoc_rules.d10 import styles
from estoc_rules.d10.checks import characteristic_terms, column_terms
from estoc_rules.d10.grids import FATIGUE
from estoc_rules.d10.health import STUNNED, Collapse, lose, wound
from estoc_rules.d10.options import D10Options
from estoc_rules.d10.revisions import A_LAST_POINT_DODGES
from estoc_rules.d10.sheet import Use
from estoc_rules.d10.styles import BODILY, Style
from estoc_rules.dice import count_successes
from estoc_rules.table import (
    Choice,
    Combatant,
    Game,
    Happened,
    Play,
    Record,
    Rolled,
    Step,
    Struck,
    Terms,
    Tested,
    modifier_terms,
    nonzero,
    set_stance,
    sheet_audience,
    take_roll_modifiers,
    total,
)

POOL_MAX = 60
DEFEND, ENCAISSE, ALL_DICE, PUSH = "defend", "encaisse", "all_dice", "push"

_ODDS_DENOMINATOR_MAX = 10**15
_SAFE_PERCENT = 85
"""Unless told otherwise, a defender spends no more dice than give this chance."""

Defence = Literal["parry", "esquive", "resistance", "encaisse"]


class Commitment(Record, frozen=True, tag="commitment"):
    """The characteristic of a combatant's last action, and the dice that it still keeps to defend."""

    characteristic: str
    kept: int = 0
    rerolls: int = 0


class Blow(Record, frozen=True):
    use: Use
    means: str
    bonus: int
    successes: int


def _bounded(terms: Terms, least: int) -> Terms:
    dice = total(terms)
    if dice < least:
        return (*terms, ("minimum", least - dice))
    return (*terms, ("maximum", POOL_MAX - dice)) if dice > POOL_MAX else terms


def pool_terms(game: Game, combatant: Combatant, style: Style) -> Terms:
    own = characteristic_terms(combatant, style.characteristic)
    return _bounded(own + style.training + column_terms(game, combatant), 1)


def committed(style: Style, kept: int) -> Commitment:
    if style.characteristic not in BODILY or not kept:
        return Commitment(style.characteristic)
    # A weapon's speciality helps to parry with it, and not to get out of the way.
    helps = style.characteristic == "force" or style.use == "esquive"
    return Commitment(style.characteristic, kept, style.rerolls if helps else 0)


def on_guard(game: Game, combatant: Combatant, style: Style) -> Commitment:
    return committed(style, total(pool_terms(game, combatant, style)))


@lru_cache(maxsize=8192)
def _chance(dice: int, success_at: int, rerolls: int, needed: int) -> tuple[int, int]:
    ways, rolls = count_successes(dice, success_at, 10, rerolls)
    chance = Fraction(sum(n for successes, n in ways.items() if successes >= needed), rolls)
    # The log's integers stay under 2^53, which only a huge pool's exact odds would pass.
    return chance.limit_denominator(_ODDS_DENOMINATOR_MAX).as_integer_ratio()


def _roll_pool(play: Play, who: str, target: str, what: str, terms: Terms, rerolls: int, blow: Blow) -> int:
    """Roll an attack, whose blow has no successes yet, or a defence that has to match them."""
    combatant, success_at = play[who], play.game.options.success_at
    terms = _bounded(terms + take_roll_modifiers(play, who), 1)
    dice, needed = total(terms), max(1, blow.successes)
    if (audience := sheet_audience(combatant)) is not None:
        # Anyone can count the dice, but a veiled Force and its lost columns would give the grids away.
        play.emit(Rolled(who, "pool", dice, terms, audience=audience))
        terms = ()
    if rerolls:
        play.emit(Happened("may_reroll", who, values={"count": min(rerolls, dice)}))
    successes = play.dice(who, what).successes(dice, success_at, rerolls=rerolls)
    play.emit(
        Tested(
            who,
            what,
            terms,
            dice,
            successes,
            successes >= needed,
            "success" if successes >= needed else "failure",
            _chance(dice, success_at, rerolls, needed),
            target,
            "defence" if blow.successes else "attack",
            {"needed": needed} if blow.successes else {"means": blow.means},
        )
    )
    return successes


def fatigue_cost(options: D10Options, style: Style, push: bool) -> int:
    return (options.spell_fatigue if style.use == "magic" else 0) + (options.push_fatigue if push else 0)


def strike(play: Play, actor: Combatant, target: str, style: Style, dice: int | None, push: bool) -> None:
    """Commit to a style and attack with `dice` of its pool, or with all of it."""
    options: D10Options = play.game.options
    terms = pool_terms(play.game, actor, style)
    kept = max(0, total(terms) - dice) if dice else 0
    set_stance(play, actor.id, committed(style, kept))
    if push:
        play.emit(Happened("pushes", actor.id))
    terms += nonzero(("kept", -kept), (PUSH, options.push_dice if push else 0))
    blow = Blow(style.use, style.means, style.weapon.bonus if style.weapon else 0, 0)
    successes = _roll_pool(play, actor.id, target, style.use, terms, style.rerolls, blow)
    lose(play, actor.id, FATIGUE, fatigue_cost(options, style, push))
    if successes:
        play.then(Defend(target, actor.id, replace(blow, successes=successes)))
    if not play[actor.id].gauges[FATIGUE]:
        play.then(Collapse(actor.id))


class Defend(Step, frozen=True, tag="defend"):
    """`who` defends against a blow from `target`."""

    who: str
    target: str
    blow: Blow

    def run(self, play: Play) -> None:
        defender = play[self.who]
        if defender.out is not None or play.game.fight is None:
            return
        defence, successes = self._resist(play) if self.blow.use == "magic" else self._oppose(play)
        if defence == ENCAISSE:
            play.emit(Happened("encaisses", self.who))
        if successes < self.blow.successes:
            play.then(DealDamage(self.target, self.who, self.blow, defence, successes))
        if not play[self.who].gauges[FATIGUE]:
            play.then(Collapse(self.who))

    def _resist(self, play: Play) -> tuple[Defence, int]:
        terms = characteristic_terms(play[self.who], "psy") + column_terms(play.game, play[self.who])
        if total(terms) <= 0:
            return "encaisse", 0
        return "resistance", _roll_pool(play, self.who, self.target, "resistance", terms, 0, self.blow)

    def _oppose(self, play: Play) -> tuple[Defence, int]:
        defender = play[self.who]
        options: D10Options = play.game.options
        held: Commitment = defender.stance or on_guard(play.game, defender, styles.defence(defender.sheet))
        parries = held.characteristic == "force"
        free, cost = (options.parry_dice, 0) if parries else (0, options.esquive_fatigue)
        spare = defender.gauges[FATIGUE] - cost
        if not held.kept or spare < 0 or (parries and self.blow.use != "melee") or defender.has(STUNNED):
            return "encaisse", 0
        defence: Defence = "parry" if parries else "esquive"
        answer = self._choose(play, held, defence, free, spare)
        if answer == ENCAISSE:
            return "encaisse", 0
        push = answer == PUSH
        dice = held.kept if push else int(answer)
        set_stance(play, self.who, replace(held, kept=held.kept - dice))
        if push:
            play.emit(Happened("pushes", self.who))
        terms = nonzero(("opposed", dice), ("free_dice", free), (PUSH, options.push_dice if push else 0))
        successes = _roll_pool(play, self.who, self.target, defence, terms, held.rerolls, self.blow)
        lose(play, self.who, FATIGUE, cost + (options.push_fatigue if push else 0))
        return defence, successes

    def _choose(self, play: Play, held: Commitment, defence: Defence, free: int, spare: int) -> str:
        """Ask how many dice defend, or to push or take the blow. `spare` is the fatigue left after."""
        if play[self.who].orders.get(DEFEND) == ALL_DICE:
            return str(held.kept)
        options: D10Options = play.game.options
        pushed = options.push_dice if spare >= options.push_fatigue else None
        choices, best = _choices(held, free, pushed, options.success_at, self.blow.successes)
        values: dict[str, int | str] = {"successes": self.blow.successes, "kept": held.kept, "how": defence}
        # Any wound that one takes with no dice costs a point of fatigue, so the last one is lost either way.
        falls_anyway = play[self.who].gauges[FATIGUE] == 1 and options.wounds_min > 0
        if not spare and not (falls_anyway and A_LAST_POINT_DODGES.in_force):
            best = ENCAISSE
        return play.ask(self.who, DEFEND, choices, best, target=self.target, values=values)


@lru_cache(maxsize=4096)
def _choices(
    held: Commitment, free: int, pushed: int | None, success_at: int, needed: int
) -> tuple[tuple[Choice, ...], str]:
    """Each answer with its chance to stop the blow, and the one to give by default."""

    def percent(dice: int) -> int:
        ways, rolls = _chance(min(POOL_MAX, dice + free), success_at, held.rerolls, needed)
        return 100 * ways // rolls

    counts = range(1, held.kept + 1)
    choices = [Choice(ENCAISSE), *(Choice(str(dice), percent(dice)) for dice in counts)]
    if pushed is not None:
        choices.append(Choice(PUSH, percent(held.kept + pushed)))
    return tuple(choices), str(next((dice for dice in counts if percent(dice) >= _SAFE_PERCENT), held.kept))


class DealDamage(Step, frozen=True, tag="land"):
    who: str
    target: str
    blow: Blow
    defence: Defence
    stopped: int

    def run(self, play: Play) -> None:
        attacker, victim, blow = play[self.who], play[self.target], self.blow
        options: D10Options = play.game.options
        size = (attacker.sheet.size - victim.sheet.size) * options.wounds_per_size
        terms = nonzero(
            ("successes", blow.successes),
            (self.defence, -self.stopped),
            (blow.means, blow.bonus),
            ("size", size),
        )
        terms += modifier_terms(attacker, "damage", total(terms))
        soak: Terms = ()
        if blow.use != "magic":
            soak = nonzero(*[(piece.name, piece.bonus) for piece in victim.sheet.armour])
            soak += modifier_terms(victim, "armour", total(soak))
        through = total(terms) - total(soak)
        wounds = max(options.wounds_min, through)
        terms += nonzero(("minimum", wounds - through))
        play.emit(Struck(self.who, self.target, blow.means, terms, soak, wounds))
        fatigue = {"encaisse": (wounds + 1) // 2, "esquive": 0}.get(self.defence, wounds)
        wound(play, self.target, wounds, fatigue)

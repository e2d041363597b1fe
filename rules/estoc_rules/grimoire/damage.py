"""Losing and regaining hit points, dying, running away, and what the undead drain."""

from estoc_rules.grimoire.book import group_of
from estoc_rules.grimoire.intents import declared_intent
from estoc_rules.grimoire.profiles import DEATHS_DOOR, HP, MONSTER_DIE, profile
from estoc_rules.grimoire.revisions import THE_FALLEN_STAY_DOWN
from estoc_rules.grimoire.stats import ability
from estoc_rules.table import (
    EFFECTS_MAX,
    Combatant,
    Effect,
    Game,
    GaugeChanged,
    Happened,
    Modifier,
    Play,
    Struck,
    Terms,
    end_effect,
    modified,
    set_gauge,
    set_out,
    start_effect,
    total,
)

DYING = "dying"
ROUTED = "routed"
ROUT = "rout"
YEARS_MAX = 100
_DRAIN_MAX = 1000


def _death_at(game: Game, combatant: Combatant) -> int:
    return DEATHS_DOOR if game.options.deaths_door and not combatant.sheet.hit_dice else 0


def replace_effect(play: Play, who: str, effect: Effect, rounds: int | None = None) -> None:
    """Start an effect in place of any of the same name, so that none adds up with itself."""
    end_named(play, who, effect.name)
    if len(play[who].effects) < EFFECTS_MAX:
        start_effect(play, who, effect, rounds)


def end_named(play: Play, who: str, name: str) -> None:
    for effect in play[who].effects:
        if effect.name == name:
            end_effect(play, who, effect.id)


def end_state(play: Play, who: str, state: str) -> None:
    for effect in play[who].effects:
        if state in effect.states:
            end_effect(play, who, effect.id)


def strike(play: Play, who: str | None, target: str, what: str, terms: Terms, soak: Terms = ()) -> None:
    wounds = max(0, total(terms) - total(soak))
    play.emit(Struck(who, target, what, terms, soak, wounds))
    if not wounds:
        return
    left, floor = play[target].gauges[HP] - wounds, _death_at(play.game, play[target])
    set_gauge(play, target, HP, min(play[target].gauges[HP], max(left, floor)))
    if (
        left > floor
        and _is_yet_to_act(play.game, play[target])
        and (intent := declared_intent(play.game, target))
    ):
        intent.interrupt(play, play[target])
    if left <= 0:
        settle(play, target)
    else:
        end_state(play, target, "asleep")


def _is_yet_to_act(game: Game, combatant: Combatant) -> bool:
    fight = game.fight
    if fight is None or combatant.out is not None:
        return False
    return fight.phase == "declare" or combatant.id in fight.pending


def settle(play: Play, who: str) -> None:
    """Put a combatant in or out of the fight, as fits its hit points."""
    combatant = play[who]
    hp = combatant.gauges[HP]
    if hp > 0:
        if combatant.out in ("dead", "unconscious"):
            set_out(play, who, None)
    elif hp <= _death_at(play.game, combatant):
        set_out(play, who, "dead")
    elif combatant.out != "unconscious":
        set_out(play, who, "unconscious")
        if play.game.fight is not None:
            replace_effect(play, who, Effect(DYING, "fight_end"))
    if play[who].out != "unconscious":
        end_named(play, who, DYING)


def settle_override(play: Play, who: str) -> None:
    """`settle`, but one whom the GM put down stays down until its hit points rise from 0 or less."""
    combatant = play[who]
    is_down = combatant.out == "dead" or (combatant.out == "unconscious" and combatant.gauges[HP] > 0)
    if is_down and THE_FALLEN_STAY_DOWN.in_force:
        last = play.events[-1]
        if not (isinstance(last, GaugeChanged) and last.gauge == HP and last.change >= max(1, last.value)):
            return
    settle(play, who)


def kill(play: Play, who: str) -> None:
    set_gauge(play, who, HP, _death_at(play.game, play[who]))
    settle(play, who)


def heal(play: Play, who: str, amount: int) -> None:
    combatant = play[who]
    if combatant.has("diseased"):
        play.emit(Happened("does_not_heal", who))
    elif amount > 0 and combatant.out != "dead":
        set_gauge(play, who, HP, min(combatant.gauges[HP] + amount, profile(combatant.sheet).gauges[0].max))
        end_named(play, who, DYING)
        if combatant.gauges[HP] <= 0:
            settle(play, who)


def bleed_and_regenerate(play: Play) -> None:
    for combatant in play.game.everyone():
        if combatant.out is None:
            if combatant.sheet.regeneration:
                heal(play, combatant.id, combatant.sheet.regeneration)
        elif is_dying(combatant):
            strike(play, None, combatant.id, DYING, ((DYING, 1),))


def is_dying(combatant: Combatant) -> bool:
    return combatant.out == "unconscious" and any(effect.name == DYING for effect in combatant.effects)


def rout(play: Play, who: str, rounds: int | None) -> None:
    """Put a combatant out of the fight for some rounds, or for good if the fight ends first."""
    if play.game.fight is None or rounds is None:
        set_out(play, who, "fled")
    else:
        replace_effect(play, who, Effect(ROUT), rounds)
        set_out(play, who, ROUTED)


def drain(play: Play, who: str, stat: str, amount: int) -> None:
    """Take levels, Strength or years, until the GM ends the effect. One who has none left dies."""
    name, sheet = f"drained_{stat}", play[who].sheet
    before = sum(m.add for effect in play[who].effects if effect.name == name for m in effect.modifiers)
    play.emit(Happened(name, who, values={"amount": amount}))
    replace_effect(play, who, Effect(name, modifiers=(Modifier(stat, max(before - amount, -_DRAIN_MAX)),)))
    victim, classes = play[who], profile(sheet).levels
    highest = max([sheet.hit_dice, *(level for _, level in classes)])
    left = {
        "level": modified(victim, "level", highest),
        "strength": ability(victim, "strength"),
        "youth": modified(victim, "youth", YEARS_MAX),
    }
    if left[stat] <= 0:
        kill(play, who)
    elif stat == "level":
        die = min([group_of(name).hit_die for name, _ in classes], default=MONSTER_DIE)
        strike(play, None, who, name, ((name, amount * die // 2),))

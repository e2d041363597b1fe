"""Spell effects that last on a combatant, their upkeep, and the tests that resist them."""

from msgspec.structs import replace

from estoc_rules.table import (
    Combatant,
    Effect,
    Happened,
    Modifier,
    Play,
    Step,
    all_effects,
    change_effect,
    effect_by_id,
    end_effect,
    nonzero,
    set_gauge,
    start_effect,
)
from estoc_rules.warhammer.checks import roll_chance, roll_test
from estoc_rules.warhammer.damage import is_immune, roll_location
from estoc_rules.warhammer.fear import rally
from estoc_rules.warhammer.gear import Weapon
from estoc_rules.warhammer.magic.parameters import Working
from estoc_rules.warhammer.magic.spells import (
    Chance,
    Changes,
    Cripple,
    Dose,
    Enchant,
    Gild,
    Inflict,
    Resist,
    Restore,
)
from estoc_rules.warhammer.magic.steps import AffectTarget
from estoc_rules.warhammer.profile import carries_metal, disabling_state, has_trait, is_lifeless, stat_terms
from estoc_rules.warhammer.revisions import PM_STOP_AT_ZERO
from estoc_rules.warhammer.state import Enchantment, Harm
from estoc_rules.warhammer.wounds import (
    YES_OR_NO,
    lose_spell,
    regain_wounds,
    wounds_in_proportion,
    wounds_max,
)


def modifiers_of(changes: Changes, working: Working, target: Combatant) -> tuple[Modifier, ...]:
    potency = working.potency(target)
    return tuple(
        Modifier(
            name,
            working.number(changes.add.get(name, 0))
            * potency
            * (working.times(name) if name == "damage" else 1),
            working.number(changes.percent.get(name, 100)),
        )
        for name in sorted(changes.add | changes.percent)
    )


def _charm(working: Working) -> Enchantment:
    return Enchantment(working.college, spell_level=working.spell_level, focus=working.focus)


def _harm(working: Working, dose: Dose | None) -> Harm | None:
    return working.harm(dose.dice, dose.bracket, dose.element) if dose else None


def apply_enchant(effect: Enchant, play: Play, hit: AffectTarget) -> None:
    working, who = hit.working, hit.target
    if play[who].out is not None:
        return
    for borne in play[who].effects:
        if borne.name == working.spell and isinstance(borne.detail, Enchantment) and borne.detail.sole:
            end_effect(play, who, borne.id)
    edge, times = _harm(working, effect.edge), working.times("damage")
    charm = replace(
        _charm(working),
        sole=True,
        upkeep=working.upkeep,
        period=working.period,
        edge=replace(edge, times=times) if edge else None,
        magic=effect.magic,
        thorns=_harm(working, effect.thorns),
        numbs=effect.numbs,
        times=times,
    )
    if arm := effect.weapon:
        skill = working.number(arm.skill)
        weapon = Weapon(
            damage=working.dice(arm.dice),
            initiative=arm.initiative,
            hit=skill,
            parry=skill,
            two_handed=arm.two_handed,
            metal=arm.metal,
            magic=arm.magic,
            held=False,
        )
        charm = replace(charm, weapon=weapon, drains_up_to=working.number(arm.drains_up_to))
    was = play[who]
    modifiers = modifiers_of(effect, working, was)
    working.start(play, who, hit.who, modifiers=modifiers, states=effect.states, detail=charm)
    set_gauge(play, who, "wounds", wounds_in_proportion(was, play[who]))
    apply_new_states(play, who)


def restore_wounds_after(play: Play, who: str, effect: Effect) -> None:
    """Adjust wounds when an effect on B ends: in proportion for a spell, capped at B for stolen life."""
    if any(modifier.stat == "B" for modifier in effect.modifiers):
        now = play[who]
        was = replace(now, effects=(*now.effects, effect))
        wounds = wounds_in_proportion(was, now) if effect.detail else now.gauges["wounds"]
        set_gauge(play, who, "wounds", min(wounds, wounds_max(now)))


def apply_new_states(play: Play, who: str) -> None:
    """Apply what new states do at once: `fearless` ends fear, and a disabling state ends a casting."""
    if play[who].has("fearless"):
        rally(play, who)
    if disabling_state(play[who]) or play[who].has("prone"):
        lose_spell(play, who)


def apply_inflict(effect: Inflict, play: Play, hit: AffectTarget) -> None:
    working, target = hit.working, play[hit.target]
    if target.out is not None or (effect.rounds is None and target.has(effect.state)):
        return
    if effect.state == "prone" and has_trait(target, "flying"):
        return
    rounds = None if effect.rounds is None else hit.roll(play, "rounds", effect.rounds)
    state = Effect(effect.state, "fight_end", states=(effect.state,), source=hit.who, detail=_charm(working))
    start_effect(play, hit.target, state, None if rounds is None else rounds * working.times("duration"))
    apply_new_states(play, hit.target)


def apply_cripple(effect: Cripple, play: Play, hit: AffectTarget) -> None:
    if play[hit.target].out is None:
        locations = hit.working.locations or (roll_location(play, hit.who, hit.target),)
        states = tuple(f"useless_{location}" for location in locations)
        hit.working.start(play, hit.target, hit.who, states=states, detail=_charm(hit.working))
        apply_new_states(play, hit.target)


def apply_gild(effect: Gild, play: Play, hit: AffectTarget) -> None:
    target = play[hit.target]
    softened = [Enchant(add={"damage": effect.damage})] if is_lifeless(target) else []
    hit.followed_by(play, [*softened, *([] if has_trait(target, "object") else [Cripple()])])


def apply_restore(effect: Restore, play: Play, hit: AffectTarget) -> None:
    points = hit.roll(play, "regained", effect.dice)
    target = play[hit.target]
    if effect.gauge == "wounds":
        regain_wounds(play, hit.target, points)
    elif target.sheet.pm:
        pm = min(target.sheet.pm, target.gauges["pm"] + points)
        set_gauge(play, hit.target, "pm", max(0, pm) if PM_STOP_AT_ZERO.in_force else pm)


def _is_willing(play: Play, hit: AffectTarget) -> bool:
    if hit.who == hit.target:
        return True
    friendly = hit.who is not None and play[hit.who].side == play[hit.target].side
    values: dict[str, int | str] = {"spell": hit.working.spell}
    return play.ask(hit.target, "resist_spell", YES_OR_NO, "no" if friendly else "yes", values=values) == "no"


def apply_resist(effect: Resist, play: Play, hit: AffectTarget) -> None:
    working, target = hit.working, play[hit.target]
    if target.out is not None or (effect.unless_immune and is_immune(target, effect.unless_immune)):
        return
    if effect.optional and _is_willing(play, hit):
        hit.followed_by(play, effect.failure)
        return
    scale = working.potency(target) * (working.times("will") if effect.stat == "FM" else 1)
    terms = stat_terms(target, effect.stat) + nonzero(
        (working.spell, working.number(effect.modifier) * scale)
    )
    what = "resist_magic" if effect.stat == "FM" else effect.stat
    result = roll_test(play, hit.target, what, terms, role="defence")
    if result.fumble and effect.fumble is not None:
        hit.followed_by(play, effect.fumble)
    else:
        hit.followed_by(play, effect.success if result.success else effect.failure)


def apply_chance(effect: Chance, play: Play, hit: AffectTarget) -> None:
    target, percent = play[hit.target], hit.working.number(effect.percent)
    if target.out is not None:
        return
    if (effect.metal_draws_it and carries_metal(target)) or roll_chance(play, hit.target, "is_hit", percent):
        hit.followed_by(play, effect.then)


def upkeeps_due(play: Play) -> list[Step]:
    return [
        PayUpkeep(effect.source, who, effect.id)
        for who, effect in all_effects(play.game)
        if isinstance(effect.detail, Enchantment) and effect.detail.upkeep and effect.due == play.game.clock
        if who and effect.source
    ]


class PayUpkeep(Step, frozen=True, tag="keep_up"):
    """A spell is about to run out, and its caster may pay for more."""

    who: str
    target: str
    effect: str

    def run(self, play: Play) -> None:
        caster, effect = play[self.who], effect_by_id(play.game, self.target, self.effect)
        if effect is None or caster.out is not None or play[self.target].out is not None:
            return
        assert effect.detail is not None and effect.due is not None
        price, pm = effect.detail.upkeep, caster.gauges.get("pm", 0)
        values: dict[str, int | str] = {"spell": effect.name, "pm": price}
        if pm >= price and play.ask(self.who, "upkeep", YES_OR_NO, "yes", values=values) == "yes":
            play.emit(Happened("keeps_up", self.who, values=values))
            set_gauge(play, self.who, "pm", pm - price)
            change_effect(play, self.target, replace(effect, due=effect.due + effect.detail.period))

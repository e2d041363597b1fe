"""The declarations open to a combatant, with sound defaults for bots and for a quick confirmation."""

from collections.abc import Iterator

from estoc_protocol.actions import Action
from estoc_rules.table.intents import Intent
from estoc_rules.table.menu import Menu
from estoc_rules.table.state import Combatant, Game
from estoc_rules.warhammer.acts import likeliest
from estoc_rules.warhammer.melee import Charge, Melee, attacks_of, why_no_blow, why_no_charge, within_reach


def _usual_offensive(actor: Combatant) -> int:
    return (attacks_of(actor) + 1) // 2


def suggestion(game: Game, actor: Combatant) -> Intent | None:
    if why_no_blow(actor) is None and (targets := within_reach(game, actor, charge=False)):
        return Melee(
            who=actor.id, target=likeliest(game, actor, targets).id, offensive=_usual_offensive(actor)
        )
    return None


def offers(game: Game, actor: Combatant, menu: Menu) -> Iterator[Action]:
    if why_no_blow(actor) is None and (targets := within_reach(game, actor, charge=False)):
        target = menu.combatant("target", targets, default=likeliest(game, actor, targets).id)
        split = menu.field(
            "offensive",
            "split",
            min=0,
            max=attacks_of(actor),
            default=_usual_offensive(actor),
            rest=menu.label("defensive"),
        )
        yield menu.action(Melee, target, split, weight=20)
    if why_no_charge(actor) is None and (targets := within_reach(game, actor, charge=True)):
        target = menu.combatant("target", targets, default=likeliest(game, actor, targets).id)
        yield menu.action(Charge, target, weight=10)

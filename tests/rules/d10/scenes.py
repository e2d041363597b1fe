"""Small tables for the stories of Système d10."""

from estoc_rules.table.local import LocalTable
from tests.rules.events import rolls_in

SWORD = {"name": "Épée", "level": 2, "combat": "melee"}


def table_of(*, options=None, gauges=None, **sheets):
    """The GM's combatants by id: the first is a hero, the others are foes."""
    table = LocalTable("d10", options=options, players=["ann"], seed=1)
    for place, (who, sheet) in enumerate(sheets.items()):
        side = "foes" if place else "heroes"
        given = (gauges or {}).get(who, {})
        table.add({"id": who, "name": who.title(), "side": side, "sheet": sheet, "gauges": given})
    return table


def begin(table):
    """Start a fight in which they act in their order of entry."""
    for place, who in enumerate(table.game.roster):
        lead = [{"stat": "initiative", "add": 1000 - 100 * place}]
        table.send({"type": "add_effect", "members": [who], "name": "Order", "modifiers": lead})
    table.send({"type": "start_fight"})
    return table


def duel(hero, foe, *, asked=False, **more):
    """The hero is to act. With `asked`, the foe is a player's and is asked how it defends."""
    table = table_of(hero=hero, foe=foe, **more)
    if asked:
        table.send({"type": "hand_over", "who": "foe", "owner": "ann"})
    return begin(table)


def act(table, kind, dice=(), /, who="hero", **fields):
    aim = {"target": "foe" if who == "hero" else "hero"} if kind in ("attack", "shoot", "cast") else {}
    return table.send({"type": kind, "who": who} | aim | fields, dice=dice)


def call(table, face, **wording):
    return rolls_in(table.send({"type": "call_test", "members": ["hero"], **wording}, dice=[face]))[0]


def grids(table, who):
    return table[who].gauges["life"], table[who].gauges["fatigue"]

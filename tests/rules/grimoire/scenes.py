"""Small tables for the stories of Le Grimoire du Fantastique."""

from estoc_rules.table.fight.intents import awaited
from estoc_rules.table.local import LocalTable
from tests.rules.events import rolls_in

FIGHTER = {"guerrier": 1, "hp": 10, "weapons": ["long_sword"]}
BRUTE = {"hit_dice": 1, "hp": 100, "attacks": [{"name": "Gourdin", "damage": "1d20", "kind": "blunt"}]}
"""THAC0 19 and armour class 10. Its d20 of damage lets a story choose the wound."""


def table_of(*, options=None, **sheets):
    """The GM's combatants by id, each a sheet or a stock name. `hero` and `ally` face all the others."""
    table = LocalTable("grimoire", options=options, players=["ann"], seed=1)
    table.add(
        *(
            {"id": who, "name": who.title(), "side": "heroes" if who in ("hero", "ally") else "foes"}
            | {"stock" if isinstance(sheet, str) else "sheet": sheet}
            for who, sheet in sheets.items()
        )
    )
    return table


def fight(**setting):
    table = table_of(**setting)
    table.send({"type": "start_fight"})
    return table


def attack(target="foe", **more):
    return {"type": "attack", "target": target, **more}


def cast(power, *targets):
    return {"type": "cast", "power": power, "targets": list(targets)}


def play_round(table, dice=(), /, *, initiative=None, **deeds):
    """Each does its deed, or waits. Unless `initiative` gives their faces, they act by order of entry."""
    *early, last = awaited(table.rules, table.game)
    wait = {"type": "wait"}
    for who in early:
        table.send({"who": who} | deeds.get(who, wait), dice=[])
    faces = initiative or [1] * (len(early) + 1)
    return table.send({"who": last} | deeds.get(last, wait), dice=[*faces, *dice])


def call(table, kind, *faces, members=("hero",), **fields):
    return rolls_in(table.send({"type": f"call_{kind}", "members": list(members), **fields}, dice=faces))


def give(table, who, state):
    table.send({"type": "add_effect", "members": [who], "name": state, "states": [state]})


def hp(table, who):
    return table[who].gauges["hp"]


def figures(table, who="hero"):
    """What a player reads off the sheet."""
    return dict(next(sheet for sheet in table.view().sheets if sheet.id == who).stats)


def figures_of(sheet):
    return figures(table_of(hero=sheet))

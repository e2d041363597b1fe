"""Small fights with scripted dice. A combatant's id is the keyword that it is given under."""

import pytest

from estoc_protocol.errors import Refusal
from estoc_rules.table.fight import rolls
from estoc_rules.table.local import LocalTable

ENTRY_FIELDS = ("side", "owner", "visibility", "gauges", "out", "orders", "effects", "stock")


def entry(who, described):
    sheet = {key: value for key, value in described.items() if key not in (*ENTRY_FIELDS, "at")}
    rest = {key: described[key] for key in ENTRY_FIELDS if key in described}
    if "at" in described:
        x, y = described["at"]
        rest["position"] = {"x": round(x * 100), "y": round(y * 100)}
    return {"id": who, "name": who.title(), "sheet": sheet, **rest}


def hero(**described):
    """Quicker than a `foe`, so that it acts first."""
    return {"side": "heroes", "I": 50, "CC": 50, "CT": 50, "B": 20} | described


def foe(**described):
    """Sturdy enough to take any blow: E 3, 100 wounds, no armour."""
    return {"side": "foes", "I": 30, "B": 100} | described


class Arena(LocalTable):
    def __init__(self, options=None, start=(), **combatants):
        """`start` holds the dice of the first round's opening; with None, the fight is not started."""
        super().__init__("warhammer", options=options, players=("ann", "bob"), seed=1)
        self.add(*(entry(who, described) for who, described in combatants.items()))
        if start is not None:
            self.send({"type": "start_fight"}, dice=start)

    def round(self, *dice, **declarations):
        """Play a round that rolls exactly these dice. Those who declare nothing wait."""
        awaited = self.view().turn.awaited
        assert set(declarations) <= set(awaited), f"only {awaited} are awaited"
        if not awaited:
            return self.send({"type": "next_round"}, dice=dice)
        for who in awaited:
            command = {"who": who, **declarations.get(who, {"type": "wait"})}
            events = self.send(command, dice=dice if who == awaited[-1] else ())
        return events

    def idle(self, rounds):
        for _ in range(rounds):
            self.round()

    def refusal(self, command, seat="gm"):
        before = self.state
        with pytest.raises(Refusal) as caught:
            self.send(command, seat, dice=())
        assert self.state is before
        return caught.value

    def lay(self, who, *states, **more):
        self.send({"type": "add_effect", "name": "Test", "members": [who], "states": list(states), **more})

    def last(self, kind):
        return [event for event in self.commits[-1].events if isinstance(event, kind)]

    def scores(self, what):
        return [event.score for event in self.last(rolls.Tested) if event.what == what]

    def struck(self):
        return self.last(rolls.Struck)

    def damage(self):
        """Of each blow in the last commit, before soak."""
        return [sum(value for _, value in event.terms) for event in self.struck()]

    def lost(self, who):
        return self[who].sheet.B - self[who].gauges["wounds"]

    def spent(self, who="w"):
        return self[who].sheet.pm - self[who].gauges["pm"]

    def rounds_left(self, who=None):
        """Of the first effect on a combatant, or of the first zone, counting the round that has begun."""
        view = self.view()
        effects = next(c.effects for c in view.combatants if c.id == who) if who else view.zones
        return effects[0].rounds_left

    def states_of(self, who):
        shown = next(combatant for combatant in self.view().combatants if combatant.id == who)
        return {state.name for state in shown.states}

    def stat(self, who, name):
        return int(dict(next(sheet for sheet in self.view().sheets if sheet.id == who).stats)[name])


def melee(target, offensive=1, **more):
    return {"type": "melee", "target": target, "offensive": offensive, **more}


def wizard(college, level=4, **described):
    return hero(college=college, level=level, pm=200, FM=60) | described


def cast(spell, target=None, **more):
    return {"type": "cast", "spell": spell, **({"target": target} if target else {}), **more}


def duel(college, level=4, w=None, others=None, **target):
    """A wizard `w` against `b`, at a table where spells go off at once."""
    return Arena(
        {"instant_spells": True}, w=wizard(college, level, **w or {}), b=foe(**target), **others or {}
    )


BODY = 60
"""A d100 that puts a blow on the body."""
MISS = 90

"""Picks out of a command's events those that every game tells its story with."""

from estoc_rules.table.fight import rolls


def rolls_in(events):
    return [event for event in events if isinstance(event, rolls.Tested)]


def blow_in(events):
    return next((event for event in events if isinstance(event, rolls.Struck)), None)


def stories_in(events):
    return [event.what for event in events if isinstance(event, rolls.Happened)]

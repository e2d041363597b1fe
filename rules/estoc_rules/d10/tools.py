"""The forms of the commands that wait for no turn."""

from collections.abc import Iterator
from typing import get_args

from estoc_protocol.actions import Action, Option
from estoc_rules.d10.experience import AWARD_MAX, AwardXp, SpendXp
from estoc_rules.d10.folie import CallFolie, Sanction
from estoc_rules.d10.health import RECOVERY_MAX, Care, Rest
from estoc_rules.d10.sheet import CHARACTERISTICS, SCORE_MAX, Use
from estoc_rules.d10.trials import ADJUSTMENT_MAX, LADDER, CallTest, Fit, OpposedTest
from estoc_rules.table.menu import Menu


def tools(menu: Menu, is_gm: bool, in_fight: bool) -> Iterator[Action]:
    if is_gm:
        yield from _tests(menu)
        members, amount = menu.combatants("members"), menu.integer("amount", 1, RECOVERY_MAX, optional=True)
        yield menu.action(Care, members, amount)
        if not in_fight:
            yield menu.action(Rest, members, amount)
        yield menu.action(AwardXp, members, menu.integer("amount", 1, AWARD_MAX, 1))
    if not in_fight:
        who, points = menu.combatant("who"), menu.integer("points", 1, SCORE_MAX, 1)
        characteristic = menu.choice("characteristic", CHARACTERISTICS)
        yield menu.action(SpendXp, who, characteristic, points, label=menu.label("raise_characteristic"))
        yield menu.action(
            SpendXp,
            who,
            menu.text("skill"),
            menu.text("speciality", optional=True),
            points,
            menu.choice("characteristic", CHARACTERISTICS, optional=True),
            menu.choice("combat", get_args(Use), optional=True),
            label=menu.label("raise_skill"),
        )


def _tests(menu: Menu) -> Iterator[Action]:
    members = menu.combatants("members")
    die = menu.field("die", "choice", options=tuple(Option(n, f"d{n}") for n in LADDER), default=10)
    circumstances = (
        menu.text("flaw", optional=True),
        menu.integer("modifier", -ADJUSTMENT_MAX, ADJUSTMENT_MAX, optional=True),
        menu.flag("blind"),
    )
    wording = (
        menu.choice("characteristic", CHARACTERISTICS),
        die,
        menu.text("skill", optional=True),
        menu.text("speciality", optional=True),
        menu.choice("fit", get_args(Fit), default="fitting", optional=True),
        *circumstances,
    )
    yield menu.action(CallTest, members, *wording)
    against = menu.field("against", "json", optional=True)
    yield menu.action(OpposedTest, menu.combatant("who"), menu.combatant("target"), *wording, against)
    sanction = menu.choice("sanction", get_args(Sanction), default="point")
    yield menu.action(
        CallFolie, members, die, sanction, menu.combatant("source", optional=True), *circumstances
    )

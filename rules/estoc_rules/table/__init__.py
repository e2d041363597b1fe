"""What every fight has. These names are all that a ruleset, or a program that plays with no server, needs."""

from estoc_protocol.actions import Action
from estoc_protocol.errors import Fault, Refusal
from estoc_rules.table.asides import Call
from estoc_rules.table.conformance import NonConformance, check_ruleset
from estoc_rules.table.effects import modifier_terms, start_effect, take_roll_modifiers
from estoc_rules.table.gauges import Gauge, set_gauge, set_out, set_stance
from estoc_rules.table.intents import Intent
from estoc_rules.table.local import LocalTable
from estoc_rules.table.menu import Menu
from estoc_rules.table.parts import Command, Event, Step
from estoc_rules.table.play import Play
from estoc_rules.table.prompts import Order
from estoc_rules.table.records import Id, Record, total
from estoc_rules.table.rolls import Happened, Rolled, Struck, Tested
from estoc_rules.table.ruleset import Ruleset, Sample
from estoc_rules.table.secrets import allies, find_target, foes
from estoc_rules.table.state import Choice, Combatant, Effect, Game, Modifier, Options, Rank
from estoc_rules.table.turns import schedule
from estoc_rules.table.wording import Voice

__all__ = [
    "Action",
    "Call",
    "Choice",
    "Combatant",
    "Command",
    "Effect",
    "Event",
    "Fault",
    "Game",
    "Gauge",
    "Happened",
    "Id",
    "Intent",
    "LocalTable",
    "Menu",
    "Modifier",
    "NonConformance",
    "Options",
    "Order",
    "Play",
    "Rank",
    "Record",
    "Refusal",
    "Rolled",
    "Ruleset",
    "Sample",
    "Step",
    "Struck",
    "Tested",
    "Voice",
    "allies",
    "check_ruleset",
    "find_target",
    "foes",
    "modifier_terms",
    "schedule",
    "set_gauge",
    "set_out",
    "set_stance",
    "start_effect",
    "take_roll_modifiers",
    "total",
]

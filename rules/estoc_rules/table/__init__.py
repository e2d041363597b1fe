"""The kit: all that a game, or a program that plays with no server, needs. See docs/kit.md."""

from estoc_protocol.actions import Action, Figure
from estoc_protocol.errors import Fault, Refusal
from estoc_protocol.phrases import Phrasebook
from estoc_protocol.text import folded, slug
from estoc_protocol.views import Area, Point
from estoc_protocol.wire import Name
from estoc_rules.table.campaign.library import Definitions, shelve
from estoc_rules.table.combatants.conditions import pass_days
from estoc_rules.table.combatants.effects import (
    ROLL,
    EffectEnded,
    EffectStarted,
    all_effects,
    effect_by_id,
    end_effect,
    end_effects,
    modified,
    modifier_terms,
    roll_modifiers,
    start_effect,
    take_roll_modifiers,
)
from estoc_rules.table.combatants.gauges import GaugeChanged, set_gauge, set_out, set_stance
from estoc_rules.table.combatants.overrides import set_sheet
from estoc_rules.table.combatants.ranges import dice_for, tell_reading, with_reading
from estoc_rules.table.combatants.roster import Position
from estoc_rules.table.combatants.sheets import read_sheet, shape_faults
from estoc_rules.table.conformance import NonConformance, check_ruleset
from estoc_rules.table.core.campaign import Campaign
from estoc_rules.table.core.glossary import Glossary
from estoc_rules.table.core.menu import Menu
from estoc_rules.table.core.parts import Command, Event, Step, parts_of
from estoc_rules.table.core.play import Play
from estoc_rules.table.core.questions import Order
from estoc_rules.table.core.records import (
    COMBATANTS_MAX,
    EFFECTS_MAX,
    Count,
    Id,
    Ids,
    Members,
    Record,
    Terms,
    Text,
    nonzero,
    total,
)
from estoc_rules.table.core.records import X as AnyPart
from estoc_rules.table.core.revisions import Revisions
from estoc_rules.table.core.secrets import allies, find_target, foes, sheet_audience
from estoc_rules.table.core.shelves import Shelf, listed_in, name_of
from estoc_rules.table.core.state import (
    Choice,
    Combatant,
    Effect,
    Ending,
    Game,
    Gauge,
    Modifier,
    Options,
    Rank,
)
from estoc_rules.table.core.wording import Voice
from estoc_rules.table.data import read_data, read_samples
from estoc_rules.table.fight.intents import Intent, is_legal
from estoc_rules.table.fight.rolls import Happened, Rolled, Struck, Tested
from estoc_rules.table.fight.turns import schedule
from estoc_rules.table.kit.changes import (
    add_combatant,
    change_effect,
    declaration_of,
    drop_declaration,
    move_toward,
    remove_combatant,
    set_owner,
    set_position,
    set_side,
    unschedule,
)
from estoc_rules.table.kit.checks import roll_high
from estoc_rules.table.kit.faults import refusal_for
from estoc_rules.table.kit.figures import number_figure
from estoc_rules.table.kit.geometry import (
    METRE,
    distance,
    distance_between,
    distance_to_line,
    nearest,
    point_toward,
)
from estoc_rules.table.kit.knowledge import facing, is_hidden, knows, knows_sheet, may_command
from estoc_rules.table.kit.names import item_named
from estoc_rules.table.kit.reach import Reach
from estoc_rules.table.local import LocalTable
from estoc_rules.table.printed import DASHES, BookTerms, Printed, StatBlock, split_items
from estoc_rules.table.ruleset import Ruleset, Sample
from estoc_rules.table.session.notes import Call

__all__ = [
    "COMBATANTS_MAX",
    "DASHES",
    "EFFECTS_MAX",
    "METRE",
    "ROLL",
    "Action",
    "AnyPart",
    "Area",
    "BookTerms",
    "Call",
    "Campaign",
    "Choice",
    "Combatant",
    "Command",
    "Count",
    "Definitions",
    "Effect",
    "EffectEnded",
    "EffectStarted",
    "Ending",
    "Event",
    "Fault",
    "Figure",
    "Game",
    "Gauge",
    "GaugeChanged",
    "Glossary",
    "Happened",
    "Id",
    "Ids",
    "Intent",
    "LocalTable",
    "Members",
    "Menu",
    "Modifier",
    "Name",
    "NonConformance",
    "Options",
    "Order",
    "Phrasebook",
    "Play",
    "Point",
    "Position",
    "Printed",
    "Rank",
    "Reach",
    "Record",
    "Refusal",
    "Revisions",
    "Rolled",
    "Ruleset",
    "Sample",
    "Shelf",
    "StatBlock",
    "Step",
    "Struck",
    "Terms",
    "Tested",
    "Text",
    "Voice",
    "add_combatant",
    "all_effects",
    "allies",
    "change_effect",
    "check_ruleset",
    "declaration_of",
    "dice_for",
    "distance",
    "distance_between",
    "distance_to_line",
    "drop_declaration",
    "effect_by_id",
    "end_effect",
    "end_effects",
    "facing",
    "find_target",
    "foes",
    "folded",
    "is_hidden",
    "is_legal",
    "item_named",
    "knows",
    "knows_sheet",
    "listed_in",
    "may_command",
    "modified",
    "modifier_terms",
    "move_toward",
    "name_of",
    "nearest",
    "nonzero",
    "number_figure",
    "parts_of",
    "pass_days",
    "point_toward",
    "read_data",
    "read_samples",
    "read_sheet",
    "refusal_for",
    "remove_combatant",
    "roll_high",
    "roll_modifiers",
    "schedule",
    "set_gauge",
    "set_out",
    "set_owner",
    "set_position",
    "set_sheet",
    "set_side",
    "set_stance",
    "shape_faults",
    "sheet_audience",
    "shelve",
    "slug",
    "split_items",
    "start_effect",
    "take_roll_modifiers",
    "tell_reading",
    "total",
    "unschedule",
    "with_reading",
]

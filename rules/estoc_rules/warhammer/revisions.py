"""Every change to what the Warhammer rules decide or store, with the revision that brought it."""

from estoc_rules.table import Revisions

REVISIONS = Revisions(newest=2)

MOVES_ARE_NOT_REPEATED = REVISIONS.since(2)
"""Last round's move is not the default of this one: whoever has arrived goes on to fight."""
DEFAULTS_HEED_THE_MAP = REVISIONS.since(2)
"""On a map, the default target is the nearest, and one who can only reach a foe by charging charges."""

HEALING_AVERTS_DEATH = REVISIONS.since(2)
"""One who is healed while being asked for a fate point is asked no more, and lives."""
SPELLS_ARE_SHELVED = REVISIONS.since(2)
"""The GM's spells and prices go to the library. The game holds only the spells that wizards know."""
UNKNOWN_SPELLS_MAY_BE_ADMITTED = REVISIONS.since(2)
"""The GM may admit a sheet that lists an unknown spell, so forgetting one leaves no wizard in the reserve."""
PM_STOP_AT_ZERO = REVISIONS.since(2)
"""A spell that restores a negative number of PM takes no more than its target has."""

FLAMES_STOP_REGENERATION = REVISIONS.since(2)
"""The damage of a `burning` effect stops regeneration, as any wound of fire does."""
RESTS_END_WHAT_FIGHTS_END = REVISIONS.since(2)
"""A rest ends the effects that last until a fight ends, such as a terror that was met outside one."""
FLYERS_ARE_OUT_OF_TOUCH = REVISIONS.since(2)
"""A touch spell reaches a flying foe only when a blow would."""

THE_FALLEN_STAY_DOWN = REVISIONS.since(2)
"""An override brings the dead or the unconscious back only if it raises their wounds from 0."""
NEW_ALLIES_DISENGAGE = REVISIONS.since(2)
"""One who changes side is no longer engaged with those of the new side."""
FLIGHT_IS_NOT_REPEATED = REVISIONS.since(2)
"""One who fled and is brought back does not flee again by default."""
THE_HIDDEN_ARE_LOST = REVISIONS.since(2)
"""A move toward one who is hidden after it was declared goes nowhere, as if that one had been removed."""

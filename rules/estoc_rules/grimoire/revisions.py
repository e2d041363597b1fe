"""Every change to what the Grimoire rules decide or store, with the revision that brought it."""

from estoc_rules.table import Revisions

REVISIONS = Revisions(newest=2)

MOVES_ARE_NOT_REPEATED = REVISIONS.since(2)
"""Last round's move is not the default of this one: whoever has arrived goes on to fight."""
FLIGHT_IS_NOT_REPEATED = REVISIONS.since(2)
"""One who fled and is brought back does not flee again by default."""
THE_HIDDEN_ARE_LOST = REVISIONS.since(2)
"""A target that is hidden after it was declared counts as gone."""
TOUCH_NEEDS_REACH = REVISIONS.since(2)
"""A power for which its user walks up to the first target reaches only those who are then within reach."""
THE_FALLEN_STAY_DOWN = REVISIONS.since(2)
"""An override brings the dead or the unconscious back only if it raises their hit points from 0 or less."""
THE_ROUTED_LEAVE_AS_FLED = REVISIONS.since(2)
"""One who is routed goes to the reserve as having fled."""

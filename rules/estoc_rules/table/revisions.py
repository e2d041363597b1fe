"""Every change to what the table decides or stores, with the revision that brought it."""

from estoc_rules.table.core.revisions import Revisions

REVISIONS = Revisions(newest=2)

HIDDEN_SIDES_WIN_IN_SECRET = REVISIONS.since(2)
"""A winning side is named only to the seats that know of one of its combatants."""
SEATS_CAN_ALWAYS_BE_REMOVED = REVISIONS.since(2)
"""Removed seats do not count toward the limit, and a seat can be removed from a full or closed session."""

RANGES_ARE_DICE = REVISIONS.since(2)
"""Where a rule takes dice, a book's range such as `2-12` is 2d6, and one that no dice give is refused."""

GAUGES_KEEP_TO_THEIR_FLOOR = REVISIONS.since(2)
"""A change of sheet that raises a gauge's floor brings the gauge up to it."""

A_GM_OWNS_AS_NO_ONE = REVISIONS.since(2)
"""A combatant that is given to a GM's seat has no owner, and so is a foe by default."""
THE_HIDDEN_WAIT = REVISIONS.since(2)
"""The default move of the GM's hidden combatants is to wait."""
EDITS_ARE_WORDED = REVISIONS.since(2)
"""A change of a sheet or of the table's options is logged as an override, with its old and new values."""
VEILS_FALL_AT_ONCE = REVISIONS.since(2)
"""A change of `veil_enemies` also veils, or unveils, the enemies that are already there."""

NEWCOMERS_SHOW_WHERE = REVISIONS.since(2)
"""Players who learn of a combatant are told where it stands, so that their own export can draw it."""
REVISIONS.add_option(2, "fair_moves")

WORK_IS_BOUNDED = REVISIONS.since(2)
"""Commands keep to the limits on bytes and work, and steps that do not fit in a commit wait for the next."""

REVISIONS.add_option(2, "witnessed_dice")
REVISIONS.add_option(2, "lock_sheets")

REAL_DICE_GO_TOGETHER = REVISIONS.since(2)
"""Whoever types faces in is asked for like dice at once, and told when a throw follows from another."""

RESTS_ARE_TOLD_IN_DAYS = REVISIONS.since(2)
"""The time that a rest takes is logged with its number of days."""

IDLE_TESTS_SPEND_NO_MODIFIER = REVISIONS.since(2)
"""In a fight, a player's own test is refused while a modifier awaits the next roll."""

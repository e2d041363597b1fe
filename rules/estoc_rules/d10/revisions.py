"""Every change to what the d10 rules decide or store, with the revision that brought it."""

from estoc_rules.table import Revisions

REVISIONS = Revisions(newest=2)

STOCK_NAMES_IN_ENGLISH = REVISIONS.since(2)
"""A test or a purchase finds a stock skill, speciality or flaw by its English name too."""
NO_FOE_IS_A_WAIT = REVISIONS.since(2)
"""With no foe in sight, the default of one who has spent no dice is to wait, and not to guard."""
FLIGHT_IS_NOT_REPEATED = REVISIONS.since(2)
"""One who fled and is brought back does not flee again by default."""
A_LAST_POINT_DODGES = REVISIONS.since(2)
"""By default one dodges with a last point of fatigue, if taking the blow is sure to cost it too."""
MODELS_RAISE_NO_SKILL = REVISIONS.since(2)
"""A skill takes its model's level only when it is given as a bare name."""
THE_FALLEN_STAY_DOWN = REVISIONS.since(2)
"""Folie ends no coma and no dying, nor does an override unless it empties a grid or raises one from 0."""

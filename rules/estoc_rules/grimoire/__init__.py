"""Le Grimoire du Fantastique, a variant of AD&D 2nd edition."""

from estoc_rules.grimoire.ruleset import Grimoire

RULESET = Grimoire()

__all__ = ["RULESET"]

"""Système d10: tests under a score, grids of wounds and fatigue, folie, and pools of d10s in combat."""

from estoc_rules.d10.ruleset import D10

RULESET = D10()

__all__ = ["RULESET"]

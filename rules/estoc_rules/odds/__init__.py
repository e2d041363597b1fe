"""Exact odds of an action, from the same steps that decide it, and what can be built on them."""

from estoc_rules.odds.rows import odds

__all__ = ["odds"]

"""The house rules "Mes règles v1.2", on Warhammer Fantasy Roleplay's first edition."""

from estoc_rules.warhammer.ruleset import Warhammer

RULESET = Warhammer()

from fractions import Fraction

import pytest

from estoc_rules.odds import odds
from estoc_rules.table.core.secrets import GM
from tests.rules.grimoire.scenes import BRUTE, FIGHTER, cast, fight
from tests.rules.warhammer import arena

SPELLS = ["boule_de_feu", "sort_de_mort", "immobilisation", "sommeil", "hate", "soins_legers"]
CASTER = {"mage": 12, "clerc": 12, "spells": SPELLS}
CROWD = {f"brute{n}": BRUTE for n in range(12)}


def row_of(spell, *targets):
    table = fight(hero=CASTER, ally=FIGHTER, zombi="zombi", **CROWD)
    table.send({"type": "set_gauge", "who": "ally", "gauge": "hp", "value": 1})
    (row,) = odds(table.engine, table.state, GM, cast(spell, *targets) | {"who": "hero"}, runs_max=1000)
    return row


def test_an_area_spell_is_followed_for_its_first_target_only():
    row = row_of("boule_de_feu", *CROWD)
    # 10d6 average 35. A save, on 17, halves them, and loses half a point to rounding one time in two.
    assert (row.untested, row.success, row.resisted, row.through) == (True, "1/1", "1/5", "1/1")
    assert Fraction(row.mean_wounds) == Fraction(4, 5) * 35 + Fraction(1, 5) * Fraction(69, 4)


@pytest.mark.parametrize(
    ("spell", "target", "success"),
    [
        ("immobilisation", "brute0", "13/20"),
        ("sort_de_mort", "brute0", "11/20"),
        ("sommeil", "brute0", "1/1"),
        ("sommeil", "zombi", "0/1"),
        ("hate", "ally", "1/1"),
        ("soins_legers", "ally", "1/1"),
    ],
)
def test_a_spell_with_no_roll_to_cast_succeeds_when_it_takes_hold(spell, target, success):
    assert row_of(spell, target).success == success


def test_a_target_that_is_destroyed_counts_as_killed():
    table = arena.duel("jade")
    doom = {"name": "Néant", "college": "jade", "level": 2, "pm": 1, "effects": [{"effect": "destroy"}]}
    table.send({"type": "define", "spells": [doom]})
    (row,) = odds(table.engine, table.state, GM, arena.cast("Néant", "b", who="w"))
    assert (row.down, row.kill) == ("1/1", "1/1")

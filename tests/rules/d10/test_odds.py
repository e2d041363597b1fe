from fractions import Fraction

import pytest

from estoc_rules.odds import odds
from estoc_rules.table.core.secrets import GM
from tests.rules.d10.scenes import duel, table_of


def rows(table, kind, **fields):
    return odds(table.engine, table.state, GM, {"type": kind, **fields})


@pytest.mark.parametrize(
    ("kind", "wording", "chances"),
    [
        ("call_test", {"characteristic": "force"}, ["7/10", "3/10"]),
        ("call_folie", {"die": 20, "sanction": "both"}, ["1/4", "3/20"]),
        # A lead of 4 wins if one's d10 is at most 3 above the other's; with none, if it is lower.
        ("opposed_test", {"characteristic": "force", "target": "rival"}, ["79/100", "9/20"]),
    ],
)
def test_a_called_test_has_odds_for_each_member(kind, wording, chances):
    table = table_of(hero={"force": 4, "volonte": 3}, foe={}, rival={})
    assert [row.success for row in rows(table, kind, members=["hero", "foe"], **wording)] == chances


def test_an_attack_has_odds_for_each_share_of_its_pool():
    # One die, or two, against a parry of two dice and the free one.
    table = duel({}, {})
    table.send({"type": "standing_order", "who": "foe", "question": "defend", "answer": "all_dice"})
    found = rows(table, "attack", who="hero", target="foe", characteristic="force")
    assert [(row.split, Fraction(row.through)) for row in found] == [
        (1, Fraction(1, 2) * Fraction(1, 8)),
        (2, Fraction(1, 2) * Fraction(1, 8) + Fraction(1, 4) * Fraction(4, 8)),
    ]


@pytest.mark.parametrize(("kind", "mean_wounds"), [("shoot", "7/4"), ("cast", "3/2")])
def test_a_shot_and_a_spell_have_odds(kind, mean_wounds):
    hero = {
        "skills": [{"name": "Feu", "combat": "magic"}],
        "weapons": [{"name": "Arc", "bonus": 1, "ranged": True}],
    }
    [row] = rows(duel(hero, {"psy": 0}), kind, who="hero", target="foe")
    assert row.mean_wounds == mean_wounds

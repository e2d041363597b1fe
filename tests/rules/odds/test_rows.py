from fractions import Fraction

import pytest

from estoc_protocol.errors import Refusal
from estoc_rules.odds import odds
from estoc_rules.table.engine import viewer_of
from estoc_rules.table.local import LocalTable
from tests.rules.odds.blows import DEVIATIONS_MAX, DUELS, deviations, played, poised
from tests.rules.table.scenes import Scene, in_every_game


def asked(table, command, seat="gm", **limits):
    return odds(table.engine, table.state, viewer_of(table.state.session, seat), command, **limits)


def facing(game, attacker, target, **options):
    table = LocalTable(game, options=options, players=("ann",), seed=1)
    table.add({"id": "a", "name": "A", "owner": "ann"} | attacker, {"id": "b", "name": "B"} | target)
    table.send({"type": "start_fight"})
    return table


def test_a_warhammer_blow_with_its_ceiling_and_critical():
    table = facing("warhammer", {"stock": "humain"}, {"stock": "humain"})
    (row,) = asked(table, {"type": "melee", "who": "a", "target": "b", "offensive": 1})
    # CC 33 + 10 hits 43 times, 5 of them critically. F and E cancel out, which leaves d6 + 1,
    # and a d3 more on a 5, a 6 or a critical.
    plain, ceiling, critical = Fraction(38, 600), Fraction(38, 1800), Fraction(5, 300)
    assert {wounds: Fraction(chance) for wounds, chance in row.wounds} == {
        0: Fraction(57, 100),
        **dict.fromkeys((2, 3, 4, 5), plain),
        7: ceiling,
        **dict.fromkeys((8, 9), 2 * ceiling + critical),
        10: ceiling + critical,
    }
    assert (row.success, row.through, row.cut) == ("43/100", "43/100", None)


def test_a_grimoire_blow():
    fighter = {"sheet": {"race": "humain", "guerrier": 1, "weapons": ["epee_longue"]}}
    table = facing("grimoire", fighter, {"sheet": {"hit_dice": 1, "hp": 5, "armour_class": 7}})
    (row,) = asked(table, {"type": "attack", "who": "a", "target": "b"})
    # THAC0 20 against armour class 7 needs 13 or more, and a d8 kills from 5.
    assert (row.success, row.kill, row.mean_wounds) == ("2/5", "1/5", "9/5")


def test_a_declaration_has_a_row_for_every_split():
    table = facing("warhammer", {"sheet": {"CC": 40, "A": 3}}, {"stock": "humain"})
    rows = asked(table, {"type": "melee", "who": "a", "target": "b"}, "ann")
    assert [(row.split, row.success) for row in rows] == [(0, "0/1"), (1, "1/2"), (2, "3/5"), (3, "7/10")]
    taken = [Fraction(row.mean_wounds_taken) for row in rows]
    assert taken == sorted(set(taken)), "each attack kept for defence spares some wounds"


def test_dice_kept_back_spare_wounds_where_no_one_declares():
    table = facing("d10", {"sheet": {"force": 4, "agilite": 10}}, {"sheet": {"force": 4}})
    rows = asked(table, {"type": "attack", "who": "a", "target": "b", "characteristic": "force"}, "ann")
    assert Fraction(rows[0].mean_wounds_taken) < Fraction(rows[-1].mean_wounds_taken)


def test_a_called_test_has_a_row_for_each_member():
    table = facing("warhammer", {"sheet": {"Cl": 35}}, {"sheet": {"Cl": 0}})
    rows = asked(table, {"type": "call_test", "members": ["a", "b"], "stat": "Cl", "modifier": -10})
    assert [row.success for row in rows] == ["1/4", "1/20"]


@pytest.mark.parametrize("game", DUELS)
def test_odds_agree_with_blows_that_are_played(game):
    table, command, row = poised(game)
    assert 0 < Fraction(row.down) <= Fraction(row.through) <= Fraction(row.success) < 1
    assert max(deviations(row, played(table, command, 1500), 1500).values()) < DEVIATIONS_MAX


def test_the_comparison_notices_other_odds():
    table, command, _ = poised("warhammer")
    (weaker,) = asked(table, {"type": "melee", "who": "a", "target": "b", "offensive": 1})
    assert max(deviations(weaker, played(table, command, 1500), 1500).values()) > DEVIATIONS_MAX


def attack_on(scene, target):
    return scene.kit.attack | {"who": "a", "target": target}


@in_every_game
def test_a_players_odds_tell_nothing_of_a_veiled_sheet(game):
    def rows(seat, wounds):
        scene = Scene(game)
        scene.enlist("v", 1, **scene.kit.tough(wounds), visibility="veiled")
        return asked(scene.begin(), attack_on(scene, "v"), seat)

    assert rows("ann", 2) == rows("ann", 40)
    assert rows("ann", 2)[-1].notes
    assert rows("gm", 2) != rows("gm", 40)


@in_every_game
def test_odds_against_a_hidden_foe_are_refused_as_against_no_one(game):
    scene = Scene(game)
    scene.enlist("lurker", 1, visibility="hidden")
    scene.begin()
    refusals = []
    for target in ("lurker", "nobody"):
        with pytest.raises(Refusal) as refused:
            asked(scene, attack_on(scene, target), "ann")
        refusals.append(refused.value.args)
    assert refusals[0] == refusals[1]


@in_every_game
def test_a_player_asks_only_for_their_own(game):
    scene = Scene(game).begin()
    with pytest.raises(Refusal, match="not yours"):
        asked(scene, attack_on(scene, "c"), "bob")


def test_a_costly_question_is_refused_with_its_limit():
    table = facing("warhammer", {"stock": "humain"}, {"stock": "humain"})
    with pytest.raises(Refusal, match="the limit is 10 runs"):
        asked(table, {"type": "melee", "who": "a", "target": "b"}, runs_max=10)

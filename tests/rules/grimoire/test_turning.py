import pytest

from estoc_protocol.errors import Refusal
from estoc_rules.grimoire.turning import turning_cell
from tests.rules.events import rolls_in, stories_in
from tests.rules.grimoire.scenes import BRUTE, attack, fight, give, hp, play_round, table_of

TURN = {"type": "turn_undead"}
COLUMNS = [
    (1, 1),
    (2, 2),
    (3, 3),
    (4, 4),
    (5, 5),
    (6, 6),
    (7, 7),
    (8, 8),
    (9, 9),
    (10, 11),
    (12, 13),
    (14, 40),
]
ROWS = {
    "squelette": "10 7 4 R R D D D* D* D* D* D*",
    "zombi": "13 10 7 4 R R D D D* D* D* D*",
    "goule": "16 13 10 7 4 R R D D D* D* D*",
    "ombre": "19 16 13 10 7 4 R R D D D D*",
    "necrophage": "20 19 16 13 10 7 4 R R D D D",
    "bleme": "- 20 19 16 13 10 7 4 R R D D",
    "ame_en_peine": "- - 20 19 16 13 10 7 4 R R D",
    "momie": "- - - 20 19 16 13 10 7 4 R R",
    "spectre": "- - - - 20 19 16 13 10 7 4 R",
    "vampire": "- - - - - 20 19 16 13 10 7 4",
    "fantome": "- - - - - - 20 19 16 13 10 7",
    "liche": "- - - - - - - 20 19 16 13 10",
}


def many(stock, count):
    return {f"{stock}{n}": stock for n in range(count)}


def outs(table):
    return [foe.out for foe in table.game.everyone()[1:]]


@pytest.mark.parametrize("kind", ROWS)
def test_both_ends_of_each_column(kind):
    for levels in zip(*COLUMNS, strict=True):
        assert " ".join(str(turning_cell(kind, level)) for level in levels) == ROWS[kind]


@pytest.mark.parametrize(("dice", "out"), [([4, 1, 1], "routed"), ([3], None)])
def test_the_sources_paladin_of_level_5_turns_skeletons_on_4(dice, out):
    table = fight(hero={"paladin": 5}, foe="squelette", brute=BRUTE)
    assert rolls_in(play_round(table, dice, hero=TURN))[0].score == 4
    assert outs(table) == [out, None]


def test_the_sources_priest_of_level_5_would_roll_no_d20():
    table = fight(hero={"clerc": 5}, **many("squelette", 3))
    assert not rolls_in(play_round(table, [1, 1], hero=TURN))
    assert outs(table) == ["routed", "routed", None]


def test_the_sources_paladin_turns_four_skeletons_and_leaves_one_with_the_shadow():
    table = fight(hero={"paladin": 5}, ombre="ombre", **many("squelette", 5))
    play_round(table, [15, 1, 3], hero=TURN)
    assert outs(table) == [None, "routed", "routed", "routed", "routed", None]


@pytest.mark.parametrize(("face", "shadow"), [(13, "routed"), (12, None)])
def test_the_one_d20_is_read_against_each_kind(face, shadow):
    table = fight(hero={"clerc": 3}, ombre="ombre", foe="squelette", brute=BRUTE)
    play_round(table, [face, 6, 6], hero=TURN)
    assert outs(table) == [shadow, "routed", None]


@pytest.mark.parametrize("sheet", [{"clerc": 1}, {"moine": 2}, {"paladin": 3}, {"guerrier": 1, "clerc": 1}])
def test_who_turns_as_a_cleric_of_level_1(sheet):
    assert rolls_in(play_round(fight(hero=sheet, foe="squelette"), [9], hero=TURN))[0].score == 10


@pytest.mark.parametrize("sheet", [{"moine": 1}, {"paladin": 2}, {"druide": 9}, {"chaman": 9}, {"mage": 9}])
def test_who_cannot_turn(sheet):
    with pytest.raises(Refusal, match="turning takes a clerc"):
        play_round(fight(hero=sheet, foe="squelette"), hero=TURN)


def test_a_dash_rolls_nothing_and_does_nothing():
    table = fight(hero={"clerc": 4}, foe="spectre")
    assert "undead_stand" in stories_in(play_round(table, [], hero=TURN))
    assert outs(table) == [None]


def test_d_destroys_with_no_d20():
    table = fight(hero={"clerc": 6}, **many("squelette", 3))
    play_round(table, [1, 1], hero=TURN)
    assert outs(table) == ["dead", "dead", None]


def test_a_star_turns_2d4_more_of_the_starred_kinds_only():
    table = fight(hero={"clerc": 8}, zombi="zombi", **many("squelette", 4))
    play_round(table, [1, 1, 4, 4], hero=TURN)
    assert outs(table) == [None, "dead", "dead", "routed", "routed"]


@pytest.mark.parametrize("level", [4, 6])
def test_an_evil_priest_controls_instead_until_he_falls(level):
    table = fight(hero={"clerc": level, "alignment": "evil"}, foe="squelette", brute=BRUTE)
    table.send({"type": "hand_over", "who": "hero", "owner": "ann"})
    play_round(table, [1, 1], hero=TURN, foe=attack("hero"))
    assert (table["foe"].side, table["foe"].owner, table["foe"].out) == ("heroes", "ann", None)
    table.send({"type": "set_gauge", "who": "hero", "gauge": "hp", "value": 0})
    assert (table["foe"].side, table["foe"].owner) == ("foes", None)


def test_the_turned_flee_for_ten_rounds():
    table = fight(hero={"clerc": 4}, foe="squelette", brute=BRUTE)
    play_round(table, [1, 1], hero=TURN)
    for _ in range(9):
        assert table["foe"].out == "routed"
        play_round(table)
    assert (table.game.fight.round, table["foe"].out) == (11, None)


def test_turning_the_last_foes_wins_the_fight_and_they_stay_away():
    table = fight(hero={"clerc": 4}, foe="squelette")
    play_round(table, [1, 1], hero=TURN)
    assert (table.game.winner, table["foe"].out) == ("heroes", "fled")


def test_a_wound_does_not_interrupt_it_but_the_shield_is_down():
    table = fight(brute=BRUTE, hero={"clerc": 4, "hp": 20, "shield": True}, foe="squelette")
    blow = rolls_in(play_round(table, [9, 5, 1, 1], brute=attack("hero"), hero=TURN))[0]
    assert (blow.score, hp(table, "hero"), table["foe"].out) == (9, 15, "routed")


def test_it_takes_two_free_hands():
    table = fight(hero={"clerc": 4}, foe="squelette")
    give(table, "hero", "hands_full")
    with pytest.raises(Refusal, match="two free hands"):
        play_round(table, hero=TURN)


def test_one_attempt_a_fight():
    table = fight(hero={"clerc": 1}, foe="squelette")
    play_round(table, [1], hero=TURN)
    with pytest.raises(Refusal, match="one attempt"):
        play_round(table, hero=TURN)
    table.send({"type": "end_fight"})
    table.send({"type": "start_fight"})
    assert rolls_in(play_round(table, [1], hero=TURN))


def test_it_is_refused_with_no_undead_foe():
    with pytest.raises(Refusal, match="no undead foe"):
        play_round(fight(hero={"clerc": 4}, foe="orque"), hero=TURN)


def test_a_players_actions_do_not_tell_whether_a_veiled_foe_is_undead():
    def offered(foe):
        table = table_of(hero={"clerc": 4, "weapons": ["mace"]}, foe=foe, options={"veil_enemies": True})
        table.send({"type": "hand_over", "who": "hero", "owner": "ann"})
        table.send({"type": "start_fight"})
        return table.actions("ann")

    assert offered("orque") == offered("squelette") == offered("spectre")
    assert "turn_undead" in [action.command["type"] for action in offered("orque")]


def test_one_that_is_turned_and_put_in_the_reserve_has_fled_and_so_is_back_after_a_rest():
    table = fight(hero={"clerc": 4}, foe="squelette", other=BRUTE)
    play_round(table, [1, 1], hero=TURN)
    table.send({"type": "set_aside", "members": ["foe"]})
    table.send({"type": "end_fight"})
    table.send({"type": "bring_on", "members": ["foe"]})
    assert table["foe"].out == "fled"
    table.send({"type": "rest", "members": ["foe"]})
    assert table["foe"].out is None

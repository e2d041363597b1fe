import pytest

from estoc_protocol.errors import Refusal
from tests.rules.events import rolls_in
from tests.rules.grimoire.scenes import (
    BRUTE,
    FIGHTER,
    attack,
    call,
    cast,
    fight,
    figures,
    hp,
    play_round,
    table_of,
)

PARTY = ("hero", "ally")
PRIEST = {"clerc": 2, "hp": 12, "wisdom": 12, "spells": ["benediction", "soins_legers"]}


def party():
    table = table_of(hero=FIGHTER, ally=PRIEST)
    table.send({"type": "hand_over", "who": "hero", "owner": "ann"})
    return table


@pytest.mark.parametrize(
    ("kind", "fields", "expected"),
    [
        ("save", {"save": "paralysis"}, [(12, False), (8, True)]),
        ("ability", {"ability": "wisdom", "add": -1}, [(9, False), (11, True)]),
        ("talent", {"talent": "hear_noise", "add": 5}, [(20, True), (20, True)]),
        ("lore", {}, [(1, False), (4, False)]),
        ("surprise", {"add": -7}, [(11, False), (11, False)]),
    ],
)
def test_the_gm_calls_for_a_test_from_several_with_no_fight(kind, fields, expected):
    rolls = {roll.who: roll for roll in call(party(), kind, 10, 10, members=PARTY, **fields)}
    assert [(rolls[who].score, rolls[who].success) for who in PARTY] == expected


def test_a_hazard_wounds_in_full_or_by_half():
    table = party()
    call(table, "save", 5, 14, save="breath", damage="1d6", on_save="half")
    assert hp(table, "hero") == 5
    call(table, "save", 5, 15, save="breath", damage="1d6", on_save="half")
    assert hp(table, "hero") == 3


def test_a_hazards_dice_are_checked_first():
    with pytest.raises(Refusal) as refused:
        call(party(), "save", save="breath", damage="2d")
    assert (refused.value.code, refused.value.path) == ("bad_dice", "damage")


def test_a_blind_test_is_told_to_the_gm_alone():
    table = party()
    call(table, "talent", 50, talent="hear_noise", blind=True)
    assert (len(table.narration()), table.narration("ann")) == (1, [])


def test_a_player_tries_a_talent_of_their_own_but_gives_no_modifier_to_it_or_to_a_save():
    table, listen = party(), {"type": "call_talent", "members": ["hero"], "talent": "hear_noise"}
    assert rolls_in(table.send(listen, "ann", dice=[15]))[0].success
    save = {"type": "call_save", "members": ["hero"], "save": "breath"}
    for command in (listen | {"add": 50}, listen | {"members": ["ally"]}, save | {"easier_by": 2}):
        with pytest.raises(Refusal) as refused:
            table.send(command, "ann")
        assert refused.value.code == "forbidden"


def test_a_player_with_real_dice_types_the_face_in():
    table = party()
    table.send({"type": "allow_physical_dice", "seat": "ann"})
    assert not call(table, "save", save="paralysis")
    assert rolls_in(table.answer("ann", faces=[12], dice=[]))[0].success


def test_wounds_spent_slots_and_drained_levels_carry_over_but_spells_end():
    table = fight(ally=PRIEST, hero={"guerrier": 3, "hp": 30}, foe="necrophage")
    play_round(table, [19, 4], ally=cast("benediction", "ally"), foe=attack("hero"))
    table.send({"type": "end_fight"})
    table.send({"type": "remove", "who": "foe"})
    table.add({"id": "foe", "name": "Brute", "sheet": BRUTE})
    table.send({"type": "start_fight"})
    assert (hp(table, "hero"), figures(table)["Class"]) == (30 - 4 - 5, "Fighter 2")
    assert (table["ally"].gauges["priest_1"], table["ally"].effects) == (1, ())
    play_round(table, [19, 20], foe=attack("hero"))
    assert hp(table, "hero") == 1


def test_a_spell_between_fights_and_then_rest():
    table = party()
    table.send({"type": "set_gauge", "who": "hero", "gauge": "hp", "value": 1})
    table.send({"type": "cast_now", "who": "ally", "power": "Soins légers", "targets": ["hero"]}, dice=[4])
    assert (hp(table, "hero"), table["ally"].gauges["priest_1"]) == (5, 1)
    table.send({"type": "rest", "members": list(PARTY), "days": 3})
    assert (hp(table, "hero"), table["ally"].gauges["priest_1"]) == (8, 2)


def test_one_who_fled_rejoins_after_a_rest():
    table = fight(hero=FIGHTER, foe=BRUTE)
    play_round(table, hero={"type": "flee"})
    assert (table.game.winner, table["hero"].out) == ("foes", "fled")
    table.send({"type": "rest", "members": ["hero"]})
    assert table["hero"].out is None


@pytest.mark.parametrize(
    ("how", "left", "once"), [("dead", 10, None), ("unconscious", 4, None), ("dead", -3, "unconscious")]
)
@pytest.mark.parametrize("revision", ["2.2", "2.1"])
def test_an_edit_of_the_sheet_raises_no_one_whom_the_gm_put_down(revision, how, left, once):
    table = table_of(hero=FIGHTER | {"gold": 30}, options={"deaths_door": True})
    table.send({"type": "set_gauge", "who": "hero", "gauge": "hp", "value": left})
    table.send({"type": "set_out", "who": "hero", "how": how})
    with table.engine.under(revision):
        table.send({"type": "edit_sheet", "who": "hero", "changes": {"gold": 0}})
    assert table["hero"].out == (once if revision == "2.1" else how)


def test_the_gm_raises_the_dead_by_giving_hit_points_back():
    table = table_of(hero=FIGHTER, options={"deaths_door": True})
    for value, out in [(-3, "unconscious"), (-10, "dead"), (-5, "unconscious"), (-10, "dead"), (1, None)]:
        table.send({"type": "set_gauge", "who": "hero", "gauge": "hp", "value": value})
        assert table["hero"].out == out


@pytest.mark.parametrize("test", [{"type": "call_lore"}, {"type": "call_talent", "talent": "hear_noise"}])
def test_in_a_fight_a_player_cannot_spend_a_penalty_on_an_idle_test(test):
    table = fight(hero=FIGHTER, foe=BRUTE)
    table.send({"type": "hand_over", "who": "hero", "owner": "ann"})
    table.send({"type": "modify_roll", "who": "hero", "add": -5})
    with pytest.raises(Refusal, match="has a modifier"):
        table.send(test | {"members": ["hero"]}, "ann")
    with table.engine.under("1.1"):
        assert rolls_in(table.send(test | {"members": ["hero"]}, "ann"))

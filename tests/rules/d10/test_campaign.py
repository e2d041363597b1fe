import pytest

from estoc_server.history.audit import audit_lines
from tests.long.fights import set_up
from tests.rules.d10.scenes import act, begin, duel, table_of


def test_wounds_and_folie_carry_over_to_the_next_fight_and_kept_dice_do_not():
    table = duel({}, {})
    table.send({"type": "call_folie", "members": ["foe"]}, dice=[10])
    act(table, "attack", [9, 9, 1, 1, 1])
    table.send({"type": "end_fight"})
    table.send({"type": "start_fight"}, dice=[1, 1])
    assert table["foe"].gauges == {"life": 14, "fatigue": 6, "folie": 1}
    assert table["foe"].stance is None


def test_one_who_fled_is_back_after_a_rest():
    table = duel({}, {})
    act(table, "flee")
    table.send({"type": "rest", "members": ["hero"]})
    table.send({"type": "start_fight"})
    assert table.game.fight.active == "hero"


def test_an_evening_of_two_fights_with_all_that_comes_between_audits():
    table, party = set_up("d10", "crypt", seed=1), ["aldric", "maelle", "soren", "ysolde"]
    table.send({"type": "start_fight"})
    table.play_on()
    folie = [table[who].gauges["folie"] for who in party]
    for who in table.game.roster[len(party) :]:
        table.send({"type": "remove", "who": who})
    for kind, more in [("care", {"amount": 1}), ("rest", {}), ("award_xp", {"amount": 1})]:
        table.send({"type": kind, "members": party, **more})
    table.send({"type": "spend_xp", "who": "aldric", "skill": "Survie", "points": 2}, "ann")
    life = [table[who].gauges["life"] for who in party]
    table.add({"id": "troll", "stock": "troll"})
    table.send({"type": "opposed_test", "members": party, "target": "troll", "characteristic": "Per"})
    table.send({"type": "start_fight"})
    assert [table[who].gauges["folie"] for who in party] == folie
    assert min(table[who].gauges["life"] for who in party) <= min(life) < 16
    table.play_on()
    table.send({"type": "close"})
    assert table.game.fight is None
    assert audit_lines(table.lines).verdict == "sound"


@pytest.mark.parametrize(("revision", "out"), [("2.2", None), ("2.1", "fled")])
def test_one_who_is_brought_back_does_not_flee_again_by_default(revision, out):
    table = begin(table_of(hero={}, foe={}, other={}))
    act(table, "wait")
    act(table, "flee", who="foe")
    act(table, "wait", who="other")
    table.send({"type": "set_out", "who": "foe"})
    act(table, "wait")
    with table.engine.under(revision):
        table.send({"type": "confirm"}, dice=[] if out else [1, 1])
    assert table["foe"].out == out


def test_a_model_does_not_raise_a_skill_that_a_sheet_has_at_1():
    table = table_of(hero={"xp": 17})
    table.send({"type": "spend_xp", "who": "hero", "skill": "Haches"})
    table.send({"type": "define", "skills": [{"name": "Haches", "level": 5, "combat": "melee"}]})
    table.send({"type": "edit_sheet", "who": "hero", "changes": {"size": 4}})
    table.add({"id": "foe", "name": "Foe", "sheet": {"skills": ["Haches"]}})
    skills = [table[who].sheet.skills[0] for who in ("hero", "foe")]
    assert [(skill.level, skill.combat) for skill in skills] == [(1, "melee"), (5, "melee")]


@pytest.mark.parametrize("how", ["coma", "dying"])
@pytest.mark.parametrize("revision", ["1.1", "2.2"])
@pytest.mark.parametrize(
    ("command", "dice"),
    [
        ({"type": "edit_sheet", "who": "hero", "changes": {"force": 4}}, []),
        ({"type": "set_gauge", "who": "hero", "gauge": "life", "change": -1}, []),
        ({"type": "set_gauge", "who": "hero", "gauge": "folie", "value": 1}, []),
        ({"type": "call_folie", "members": ["hero"]}, [10]),
    ],
)
def test_one_whom_the_gm_put_down_stays_down(command, dice, revision, how):
    table = table_of(hero={"volonte": 2})
    with table.engine.under(revision):
        table.send({"type": "set_out", "who": "hero", "how": how})
        table.send(command, dice=dice)
    assert table["hero"].out == (None if revision == "1.1" else how)


def test_care_ends_a_coma_that_the_gm_set():
    table = table_of(other={})
    table.send({"type": "set_out", "who": "other", "how": "coma"})
    table.send({"type": "care", "members": ["other"]})
    assert table["other"].out is None


def test_a_grid_that_the_gm_empties_or_raises_from_0_still_decides():
    table = table_of(hero={})
    table.send({"type": "set_out", "who": "hero", "how": "coma"})
    for value, out in ((0, "dying"), (1, None)):
        table.send({"type": "set_gauge", "who": "hero", "gauge": "life", "value": value})
        assert table["hero"].out == out

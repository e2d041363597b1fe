"""Experience: 100 points buy an advance, a skill or a new career."""

import pytest

from tests.rules.table.scenes import Scene


def with_xp(amount, **sheet):
    scene = Scene("warhammer")
    scene.do("edit_sheet", who="a", changes=sheet)
    scene.do("award_xp", members=["a"], amount=amount)
    return scene


@pytest.mark.parametrize(
    ("stat", "score"), [("CC", 43), ("Soc", 39), ("F", 4), ("A", 2), ("M", 5), ("B", 31)]
)
def test_an_advance_is_ten_points_of_a_percentage_or_one_of_the_others(stat, score):
    scene = with_xp(150)
    scene.do("spend_xp", "ann", who="a", stat=stat)
    assert (getattr(scene["a"].sheet, stat), scene.life("a")) == (score, scene["a"].sheet.B)
    assert "has 50 left" in scene.refusal("spend_xp", "ann", who="a", stat=stat).message


def test_the_advances_of_an_earlier_career_count_toward_the_next_scheme():
    scene = with_xp(1000, advances_allowed={"CC": 10})
    scene.do("spend_xp", "ann", who="a", stat="CC")
    assert "allows +10" in scene.refusal("spend_xp", "ann", who="a", stat="CC").message
    assert "allows +0" in scene.refusal("spend_xp", "ann", who="a", stat="F").message
    scene.do("spend_xp", "ann", who="a", new_career="Garde du corps")
    scene.do("edit_sheet", who="a", changes={"advances_allowed": {"CC": 20}})
    scene.do("spend_xp", "ann", who="a", stat="CC")
    assert "allows +20" in scene.refusal("spend_xp", "ann", who="a", stat="CC").message
    sheet = scene["a"].sheet
    assert (sheet.CC, sheet.xp_spent, sheet.present_career) == (53, 300, "Garde du corps")


def test_a_skill_is_learnt_once_and_played_if_the_rules_know_it():
    scene = with_xp(500)
    for skill in ("Coup puissant", "Natation"):
        scene.do("spend_xp", "ann", who="a", skill=skill)
        assert scene.refusal("spend_xp", "ann", who="a", skill=skill.lower()).path == "skill"
    assert (scene["a"].sheet.skills, scene["a"].sheet.other_skills) == (
        ("esquive", "coup_puissant"),
        ("Natation",),
    )


def test_one_thing_is_bought_at_a_time_between_fights_and_within_a_sheets_bounds():
    scene = with_xp(500, CC=195)
    assert scene.refusal("spend_xp", "ann", who="a", stat="F", skill="Natation").code == "invalid"
    assert scene.refusal("spend_xp", "ann", who="a", stat="CC").code == "illegal"
    assert scene.refusal("award_xp", "ann", members=["a"], amount=1).code == "forbidden"
    assert "between fights" in scene.begin().refusal("spend_xp", "ann", who="a", stat="F").message


@pytest.mark.parametrize("how", ["dead", "destroyed", "animated"])
def test_the_dead_spend_nothing_whatever_became_of_the_body(how):
    scene = with_xp(100)
    scene.do("set_out", who="a", how=how)
    assert "is dead" in scene.refusal("spend_xp", "ann", who="a", stat="F").message


@pytest.mark.parametrize(("seat", "copies"), [("gm", [("Bretteur", 10)]), ("ann", [])])
def test_a_skill_of_the_library_is_given_only_when_the_gm_buys_it(seat, copies):
    scene = with_xp(100)
    scene.do("define", skills=[{"name": "Bretteur", "hit": 10}])
    scene.do("spend_xp", seat, who="a", skill="bretteur")
    assert [(skill.name, skill.hit) for skill in scene["a"].sheet.own_skills or ()] == copies

import re

import pytest
from msgspec import to_builtins

from estoc_rules.table.combatants.entries import entry_of
from estoc_rules.table.fight.rolls import Overridden
from tests.rules.table.scenes import Scene, in_every_game


def names(scene, seat="gm"):
    return [combatant.name for combatant in scene.view(seat).combatants[3:]]


@in_every_game
def test_namesakes_can_be_told_apart(game):
    scene = Scene(game)
    scene.do("add", entries=[scene.kit.fighter(1) | {"name": "Gobelin", "count": 3}], admit=True)
    assert names(scene) == ["Gobelin", "Gobelin 2", "Gobelin 3"]
    assert len(set(scene.game.roster)) == 6


@in_every_game
def test_a_character_goes_on_to_the_next_session_as_it_left(game):
    scene, later = Scene(game), Scene(game)
    scene.hurt("a", 2)
    scene.do("add_effect", members=["a"], name="Curse", modifiers=[{"stat": "roll", "add": -1}])
    entry = to_builtins(entry_of(scene.game, scene["a"]))
    later.do("remove", who="a")
    later.do("add", entries=[entry | {"id": "a"}], admit=True)
    assert (later["a"].sheet, later["a"].gauges) == (scene["a"].sheet, scene["a"].gauges)
    assert later["a"].effects[0].modifiers == scene["a"].effects[0].modifiers


def test_every_fault_of_every_entry_is_listed_and_nothing_is_added():
    entries = [
        {"name": "X", "sheet": {"skill": 25, "luck": 1}},
        {"name": "Y", "sheet": {"skill": 5, "life": 5}},
        {"sheet": {"skill": 5, "life": 5}, "gauges": {"life": 6}, "id": "a"},
    ]
    refusal = Scene("duel").refusal("add", entries=entries, admit=True)
    assert [fault.path for fault in refusal.faults] == [
        *("entries[0].sheet.luck", "entries[0].sheet.skill", "entries[0].sheet.life"),
        *("entries[2].name", "entries[2].id", "entries[2].gauges.life"),
    ]


def test_a_player_adds_only_their_own_and_only_between_fights():
    scene = Scene("duel")
    entry = scene.kit.fighter(1) | {"name": "Page"}
    scene.do("add", "ann", entries=[entry])
    assert scene.game.everyone()[-1].owner == "ann"
    assert scene.refusal("add", "ann", entries=[entry | {"owner": "bob"}]).code == "forbidden"
    assert scene.begin().refusal("add", "ann", entries=[entry]).code == "forbidden"


def test_the_roster_has_a_limit():
    scene = Scene("duel")
    assert scene.refusal("add", entries=[scene.kit.fighter(1) | {"name": "X", "count": 498}]).code == "limit"


@in_every_game
def test_an_override_is_on_the_record_and_takes_effect(game):
    scene = Scene(game).begin()
    gauge = scene.rules.gauges(scene["c"])[0]
    events = scene.do("set_gauge", who="c", gauge=gauge.name, value=gauge.floor, reason="a falling rock")
    assert events[0] == Overridden(gauge.name, "c", f"{gauge.max} → {gauge.floor}", "a falling rock")
    assert scene["c"].out is not None
    scene.hurt("c", -1000)
    assert (scene["c"].out, scene.life("c")) == (None, gauge.max)


def test_a_full_gauge_follows_its_sheet_and_a_spent_one_does_not():
    scene = Scene("duel")
    scene.hurt("b", 5)
    for who in "ab":
        scene.do("set_stat", who=who, stat="life", value=40)
    assert (scene.life("a"), scene.life("b")) == (40, 25)


@in_every_game
def test_a_combatant_handed_over_obeys_its_new_seat(game):
    scene = Scene(game).begin()
    scene.do("hand_over", who="a", owner="bob")
    assert scene.actions("ann") == ()
    scene.send(scene.actions("bob")[-1].command, "bob")
    assert scene.now_playing == (1, "b")


def test_a_removed_seat_is_refused_and_the_gm_takes_its_combatants():
    scene = Scene("duel").begin()
    scene.send({"type": "remove_seat", "seat": "ann"})
    assert scene.refusal("note", "ann", text="hello").code == "seat_removed"
    assert scene.actions()[0].awaited


def test_one_command_moves_many_tokens_or_none():
    scene = Scene("duel")
    moves = [{"who": "a", "position": {"x": 1, "y": 2}}, {"who": "c", "position": {"x": 3, "y": 4}}]
    assert scene.refusal("place", "ann", moves=moves).path == "moves[1].who"
    scene.do("place", moves=moves)
    assert [(scene[who].position.x, scene[who].position.y) for who in "ac"] == [(1, 2), (3, 4)]


@pytest.mark.parametrize(("options", "name"), [({}, "Squelette"), ({"language": "en"}, "Skeleton")])
def test_stock_is_named_in_the_tables_language(options, name):
    scene = Scene("grimoire", **options)
    scene.do("add_stock", stock="squelette", count=2)
    assert names(scene) == [name, f"{name} 2"]


def test_a_numbered_name_is_never_too_long_for_the_next_session():
    scene = Scene("duel")
    scene.do("add", entries=[scene.kit.fighter(1) | {"name": "x" * 120, "count": 2}])
    scene.add(to_builtins(entry_of(scene.game, scene.game.everyone()[-1])))
    assert len(set(names(scene))) == 3


def test_a_gauge_raised_by_an_effect_goes_on_to_the_next_session(monkeypatch):
    scene = Scene("warhammer")
    monkeypatch.setattr(type(scene.rules), "own_stats", ("B",))
    fed = {"name": "stolen_life", "modifiers": [{"stat": "B", "add": 3}]}
    scene.enlist("v", 1, effects=[fed], gauges={"wounds": 33})
    assert scene.life("v") == 33


@pytest.mark.parametrize(
    ("game", "sheet", "fields"),
    [
        ("grimoire", {"race": "nain", "mage": 1, "voleur": 1, "gold": "much"}, {"gold", "race"}),
        ("grimoire", {"guerrier": "two", "weapons": ["banana"]}, {"guerrier", "weapons"}),
        ("grimoire", {"guerrier": "two"}, {"guerrier"}),
        ("d10", {"force": 9, "xp": 1, "colour": "red"}, {"colour", "xp"}),
        ("d10", {"force": "9", "xp": 100_000}, {"force"}),
    ],
)
def test_a_malformed_sheet_is_told_of_every_fault_that_is_certain(game, sheet, fields):
    refusal = Scene(game).refusal("add", entries=[{"name": "X", "sheet": sheet}], admit=True)
    assert {re.split(r"[.[]", fault.path)[3] for fault in refusal.faults} == fields


def test_a_hand_over_names_the_player_and_french_elides():
    scene = Scene("duel")
    scene.send({"type": "take_seat", "seat": "auth0|42", "name": "Zoé", "role": "player"}, "server")
    scene.do("hand_over", who="a", owner="auth0|42")
    assert scene.narration() == ["A is now played by Zoé."]
    scene.begin().do("delay", who="a", after="b")
    assert scene.narration(lang="fr")[0] == "A attend que B ait agi."
    scene.do("delay", who="b", after="a")
    assert scene.narration(lang="fr")[0] == "B attend qu'A ait agi."


def test_a_horde_is_offered_two_dozen_at_a_time_and_any_may_declare():
    scene = Scene("warhammer")
    scene.do("add_stock", stock="gobelin", count=40)
    scene.do("start_fight")
    mine = scene.actions()[0].command["members"]

    def offered():
        return list(dict.fromkeys(action.who for action in scene.actions() if action.who and action.awaited))

    assert (len(mine), offered()) == (41, mine[:24])
    scene.do("wait", who=mine[0], also=[mine[-1]])
    assert offered() == mine[1:25]

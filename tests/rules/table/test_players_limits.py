"""What a player may not do with the commands that are open to them."""

from tests.rules.table.scenes import Scene, in_every_game
from tests.rules.table.test_prompts import with_open_prompt


def test_a_player_cannot_fill_the_roster_or_count_the_hidden_by_trying():
    scene = Scene("duel")
    page = scene.kit.fighter(1) | {"name": "Page"}
    scene.do("add", "ann", entries=[page | {"count": 15}])
    one, many = (scene.refusal("add", "ann", entries=[page | {"count": count}]) for count in (1, 500))
    assert (one.code, one.args) == ("limit", many.args)


def test_a_player_gives_their_combatant_no_effect():
    scene = Scene("duel")
    blessed = {"name": "Page", "effects": [{"name": "Luck", "modifiers": [{"stat": "roll", "add": 99}]}]}
    assert scene.refusal("add", "ann", entries=[scene.kit.fighter(1) | blessed]).code == "forbidden"


def test_a_player_cannot_heal_by_lowering_a_maximum_and_raising_it_again():
    scene = Scene("duel")
    scene.hurt("a", 25)
    assert scene.refusal("edit_sheet", "ann", who="a", changes={"life": 5}).code == "forbidden"
    scene.do("edit_sheet", "ann", who="a", changes={"life": 6})
    scene.do("edit_sheet", "bob", who="b", changes={"life": 5})
    assert (scene.life("a"), scene.life("b")) == (5, 5)


@in_every_game
def test_a_player_cannot_walk_away_from_a_prompt(game):
    scene = with_open_prompt(game)
    far = {"position": {"x": 10**6, "y": 0}}
    assert scene.refusal("place", "bob", moves=[far | {"who": "b"}]).code == "illegal"
    scene.do("place", "ann", moves=[far | {"who": "a"}])


def asked_for_dice():
    scene = Scene("d10")
    scene.send({"type": "allow_physical_dice", "seat": "ann"})
    scene.do("call_test", members=["a"], characteristic="force")
    return scene


def test_a_player_cannot_edit_a_sheet_between_a_call_and_its_dice():
    assert asked_for_dice().refusal("edit_sheet", "ann", who="a", changes={"force": 20}).code == "illegal"


def test_prompts_do_not_pile_up_without_limit():
    scene = asked_for_dice()
    for _ in range(3):
        scene.do("call_test", members=["a"], characteristic="force")
    assert scene.refusal("call_test", members=["a"], characteristic="force").code == "limit"


@in_every_game
def test_players_cannot_put_their_turns_off_for_ever(game):
    scene = Scene(game).begin()
    scene.do("delay", "ann", who="a", after="b")
    scene.do("delay", "bob", who="b", after="a")
    assert scene.refusal("delay", "ann", who="a", after="b").code == "illegal"
    scene.pass_turns(3).do("delay", "ann", who="a")
    scene.do("pause")
    assert scene.refusal("delay", "bob", who="b").code == "illegal"


def test_a_seat_with_no_combatant_does_not_start_the_next_round():
    scene = Scene("duel", turn_by_turn=False).begin()
    scene.do("hand_over", who="b")
    for who in "abc":
        scene.do("wait", who=who, repeat=True)
    assert scene.refusal("next_round", "bob").code == "forbidden"
    scene.do("next_round", "ann")

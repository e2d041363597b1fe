from random import Random

import pytest

from estoc_rules.table.conformance import check_ruleset
from estoc_rules.table.local import LocalTable
from estoc_rules.table.session.undo import steps_of
from tests.rules.table.scenes import KITS, Scene, in_every_game


@in_every_game
def test_a_player_cannot_undo(game):
    scene = Scene(game).begin()
    scene.strike("a", "c", "ann")
    assert [scene.refusal("undo", seat).code for seat in ("ann", "bob")] == ["forbidden"] * 2


@in_every_game
def test_ending_the_fight_by_mistake_can_be_undone(game):
    scene = Scene(game).begin().pass_turns(10)
    scene.do("add_effect", members=["c"], name="Stun", rounds=2)
    before, length = scene.game, len(scene.commits)
    scene.do("end_fight")
    scene.do("undo")
    assert (scene.game, scene.now_playing, scene.effects("c")) == (before, (4, "b"), ["Stun"])
    assert len(scene.commits) == length + 2


@in_every_game
def test_undoing_n_steps_gives_the_earlier_game_and_redoing_the_later(game):
    for seed in range(2):
        table, random = check_ruleset(KITS[game].ruleset, seed), Random(seed)
        latest, line = table.game, steps_of(table.state.session.past)
        for steps in random.sample(range(1, len(line)), min(5, len(line) - 1)):
            table.send({"type": "undo", "steps": steps})
            assert table.game == table.states[line[-1 - steps]].game
            table.send({"type": "redo", "steps": steps})
            assert table.game == latest


def test_undone_dice_are_not_dealt_again():
    table = LocalTable(KITS["duel"].ruleset, seed=3)
    table.add(*table.rules.samples["at_dawn"].entries)
    table.send({"type": "start_fight"})
    rolls = []
    for _ in range(8):
        rolls.append(next(event.dice[0].face for event in table.send({"type": "confirm"}) if event.dice))
        table.send({"type": "undo"})
    assert len(set(rolls)) > 1
    assert table.state.session.dealt == table.seeds.dealt


def test_notes_and_seats_are_not_steps_and_survive_an_undo():
    scene = Scene("duel")
    scene.hurt("a", 1)
    scene.send({"type": "allow_physical_dice", "seat": "ann"})
    scene.do("note", text="hello")
    scene.do("undo")
    assert (scene.life("a"), scene.state.session.seat("ann").physical_dice) == (30, True)


def test_undo_can_name_a_commit():
    scene = Scene("duel")
    scene.hurt("a", 1)
    scene.do("note", text="from here")
    seq = len(scene.commits)
    scene.hurt("a", 1)
    scene.hurt("a", 1)
    scene.do("undo", to=seq)
    assert scene.life("a") == 29


def test_a_new_change_ends_what_could_be_redone():
    scene = Scene("duel")
    scene.hurt("a", 1)
    scene.do("undo")
    scene.hurt("b", 1)
    assert scene.refusal("redo").code == "illegal"


@pytest.mark.parametrize(("steps", "code"), [(500, None), (501, "invalid")])
def test_undo_goes_five_hundred_steps_back(steps, code):
    scene = Scene("duel")
    scene.enlist("t", 1, **scene.kit.tough(1000))
    for _ in range(510):
        scene.hurt("t", 1)
    if code:
        assert scene.refusal("undo", steps=steps).code == code
    else:
        scene.do("undo", steps=steps)
        assert (scene.life("t"), scene.refusal("undo").code) == (990, "illegal")


def test_bots_hold_still_after_an_undo_and_the_gm_is_awaited():
    scene = Scene("duel").begin()
    scene.do("hand_over", who="a", owner="bot")
    scene.do("wait", "bot", who="a")
    scene.do("undo")
    assert scene.actions("bot") == ()
    assert scene.actions()[0].awaited

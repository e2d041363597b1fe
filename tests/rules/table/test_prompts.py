import pytest

import estoc_duel
from estoc_protocol.views import Die
from estoc_rules.table.core.parts import Step
from estoc_rules.table.core.state import Choice
from estoc_rules.table.engine import Engine
from estoc_rules.table.fight.deadlines import next_deadline
from estoc_rules.table.fight.rolls import Rolled, Struck
from estoc_rules.table.local import LocalTable
from tests.rules.table.scenes import Scene, in_every_game


def with_open_prompt(game, **options):
    """Bob must answer: for B's defence against C if the game has one, else for the dice of B's attack."""
    scene = Scene(game, **options).begin().pass_turns(2)
    scene.strike("c", "b")
    if not scene.game.prompts:
        scene = Scene(game, **options).begin().pass_turns()
        scene.send({"type": "allow_physical_dice", "seat": "bob"})
        scene.strike("b", "c")
    assert scene.actions("bob")[0].command["type"] == "answer"
    return scene


@in_every_game
@pytest.mark.parametrize("fate", [{"type": "remove"}, {"type": "set_out", "how": "dead"}])
def test_the_fight_goes_on_without_the_one_whom_a_prompt_awaits(game, fate):
    scene = with_open_prompt(game)
    turn = scene.game.fight.turn
    scene.send(fate | {"who": "b"})
    assert scene.game.prompts == ()
    assert scene.game.fight.turn != turn
    assert scene.view().turn.awaited


@in_every_game
def test_of_two_answers_the_late_one_is_stale(game):
    scene = with_open_prompt(game)
    action = scene.actions("bob")[0]
    answer = {"prompt": action.command["prompt"], "choice": action.fields[0].default}
    assert scene.refusal("answer", "ann", **answer).code == "forbidden"
    scene.do("answer", "gm", **answer)
    assert scene.refusal("answer", "bob", **answer).code == "stale"
    scene.do("undo")
    assert scene.game.prompts
    assert scene.refusal("answer", "bob", **answer).code == "stale"


@in_every_game
def test_a_prompt_keeps_its_id_while_other_things_happen(game):
    scene = with_open_prompt(game)
    before = scene.actions("bob")
    scene.hurt("a", 1)
    assert scene.actions("bob") == before


@in_every_game
def test_a_missed_deadline_gives_the_default_answer_once(game):
    scene = with_open_prompt(game, deadline_seconds=30)
    scene.now = 10_000
    scene.do("note", text="still there?")
    wait, due = next_deadline(scene.rules, scene.state)
    assert due == scene.view("ann").turn.deadline == 30_000
    assert scene.refusal("timeout", wait=wait).code == "forbidden"
    scene.do("timeout", "server", wait=wait)
    assert scene.refusal("timeout", "server", wait=wait).code == "stale"


@in_every_game
def test_only_players_have_deadlines_and_a_pause_starts_them_again(game):
    scene = Scene(game, deadline_seconds=30).begin().pass_turns()
    scene.do("pause")
    assert next_deadline(scene.rules, scene.state) is None
    scene.now = 50_000
    scene.do("pause", paused=False)
    wait, due = next_deadline(scene.rules, scene.state)
    assert due == 80_000
    scene.do("timeout", "server", wait=wait)
    scene.play_prompts()
    assert (scene.now_playing, next_deadline(scene.rules, scene.state)) == ((1, "c"), None)


@in_every_game
def test_physical_dice_are_checked_and_marked(game):
    scene = Scene(game).begin()
    scene.send({"type": "allow_physical_dice", "seat": "ann"})
    scene.strike("a", "c", "ann")
    action = scene.actions("ann")[0]
    field, prompt = action.fields[0], action.command["prompt"]
    for faces in ([field.max + 1] * field.count, [1] * (field.count - 1), [1] * (field.count + 1)):
        assert scene.refusal("answer", "ann", prompt=prompt, faces=faces).code == "bad_dice"
    events = scene.answer("ann", faces=[field.max] * field.count)
    assert Die(field.max, field.max, "entered") in [die for event in events for die in event.dice]


def test_a_prompt_for_faces_may_be_left_to_the_server():
    scene = Scene("duel").begin()
    scene.send({"type": "allow_physical_dice", "seat": "ann"})
    scene.strike("a", "c", "ann")
    scene.answer("ann", faces=[3])
    blow = next(event for event in scene.answer("ann") if isinstance(event, Struck))
    assert blow.dice == (Die(6, 3),)


def test_the_gms_combatants_are_not_asked():
    scene = Scene("duel").begin()
    scene.strike("a", "c")
    assert (scene.game.prompts, scene.life("c")) == ((), 28)


def test_a_choice_must_be_one_of_those_offered():
    scene = with_open_prompt("duel")
    refusal = scene.refusal("answer", "bob", prompt=scene.game.prompts[0].id, choice="fly")
    assert refusal.message == "the choice must be one of: stand, yield"


class AsksBetweenDice(Step, frozen=True, tag="asks_between_dice"):
    who: str

    def run(self, play):
        dice = play.dice(self.who, "roll")
        total = dice.face(6)
        play.ask(self.who, "brace", (Choice("yes"), Choice("no")), "no")
        play.emit(Rolled(self.who, "roll", total + dice.face(8) + dice.face(10)))


class Asking(estoc_duel.Duel):
    parts = (*estoc_duel.Duel.parts, AsksBetweenDice)

    def entered(self, play, who, given):
        play.then(AsksBetweenDice(who))


def test_dice_left_to_the_server_change_nothing_in_what_is_asked_next():
    table = LocalTable(Engine(Asking()), players=("ann",), seed=1)
    table.send({"type": "allow_physical_dice", "seat": "ann"})
    table.add({"name": "A", "owner": "ann", "sheet": {"skill": 10, "life": 10}})
    asked = []
    while table.game.prompts:
        question = table.game.prompts[0].question
        asked.append(question.sides or question.name)
        table.answer("ann", **({} if question.sides else {"choice": "yes"}))
    assert asked == [6, "brace", 8, 10]

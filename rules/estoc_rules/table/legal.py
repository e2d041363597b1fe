"""A seat's legal actions: what the fight is waiting for, and how this seat may give it."""

from collections.abc import Iterator

from msgspec.structs import replace

from estoc_protocol.actions import Action, Option
from estoc_rules.table.fights import NextRound, PauseFight, StartFight
from estoc_rules.table.flow import sides_left
from estoc_rules.table.intents import Confirm, Wait, awaited, default_intent
from estoc_rules.table.menu import Menu
from estoc_rules.table.prompts import Answer, answerer
from estoc_rules.table.secrets import commands
from estoc_rules.table.state import BOT, Choice, Combatant, Prompt
from estoc_rules.table.view import Sight


def legal_actions(sight: Sight) -> tuple[Action, ...]:
    """The GM is offered everyone's, but is awaited only for their own."""
    viewer, state = sight.viewer, sight.state
    # After an undo the bots hold still, or the GM could never get back past their moves.
    if viewer.role == "spectator" or state.session.closed or (viewer.seat == BOT and state.session.future):
        return ()
    menu, game = Menu(sight.voice), sight.game
    if game.prompts:
        mine = [p for p in game.prompts if viewer.role == "gm" or answerer(game, p) == viewer.seat]
        return tuple([_answer(sight, menu, prompt) for prompt in mine])
    if game.fight is None:
        ready = viewer.role == "gm" and len(sides_left(sight.rules, game)) > 1
        return (menu.action(StartFight),) if ready else ()
    if game.fight.paused:
        resume = menu.action(PauseFight, fixed={"paused": False}, label=menu.label("unpause"))
        return (replace(resume, awaited=True),) if viewer.role == "gm" else ()
    turn = state.session.public_id(game.fight.turn)
    if game.fight.phase == "between":
        involved = any(commands(viewer, combatant) for combatant in game.combatants.values())
        return (replace(menu.action(NextRound, fixed={"turn": turn}), awaited=True),) if involved else ()
    return tuple(_turn_actions(sight, menu, turn))


def _is_awaited(sight: Sight, owner: str | None) -> bool:
    if owner == sight.viewer.seat or owner is None:
        return True
    session = sight.state.session
    seat = session.seat(owner)
    return bool(session.future) if owner == BOT else seat is None or seat.removed


def _turn_actions(sight: Sight, menu: Menu, turn: str) -> Iterator[Action]:
    game, viewer = sight.game, sight.viewer
    actors = [c for who in awaited(sight.rules, game) if commands(viewer, c := game.combatants[who])]
    own = [actor.id for actor in actors if _is_awaited(sight, actor.owner)]
    if len(own) > 1:
        label = sight.voice.say("action", "confirm_all", {"count": len(own)})
        everyone = menu.action(Confirm, fixed={"turn": turn, "members": own}, label=label, weight=0)
        yield replace(everyone, awaited=True)
    for actor in actors:
        for action in _offers(sight, menu, actor):
            named = {"members": [actor.id]} if action.command["type"] == "confirm" else {"who": actor.id}
            command = action.command | named | {"turn": turn}
            yield replace(action, command=command, who=actor.id, awaited=actor.id in own)


def _offers(sight: Sight, menu: Menu, actor: Combatant) -> Iterator[Action]:
    game = sight.game
    assert game.fight is not None
    declared = game.fight.declared.get(actor.id)
    what = (declared or default_intent(sight.rules, game, actor)).describe(sight.voice)
    label = sight.voice.say("action", "go" if declared else "confirm", {"what": what})
    yield menu.action(Confirm, label=label, weight=0)
    if declared is None:
        yield from sight.rules.actions(game, actor, menu)
        yield menu.action(Wait, menu.text("note", 2000, optional=True), weight=0)


def _answer(sight: Sight, menu: Menu, prompt: Prompt) -> Action:
    question = prompt.question
    if question.kind == "faces":
        field = menu.field("faces", "faces", min=1, max=question.sides, count=question.count, optional=True)
    elif question.kind == "text":
        field = menu.text("text", 2000, optional=True)
    else:
        options = tuple([Option(choice.value, _choice_label(sight, choice)) for choice in question.choices])
        field = menu.field("choice", "choice", options=options, default=question.default)
    fixed = {"prompt": sight.state.session.public_id(prompt.id)}
    action = menu.action(Answer, field, fixed=fixed, label=sight.question(prompt))
    return replace(action, who=question.who, awaited=_is_awaited(sight, answerer(sight.game, prompt)))


def _choice_label(sight: Sight, choice: Choice) -> str:
    voice = sight.voice
    label = voice.name(choice.value) if choice.value in sight.game.combatants else voice.label(choice.value)
    return (
        label
        if choice.chance is None
        else voice.say("action", "chance", {"what": label, "chance": choice.chance})
    )

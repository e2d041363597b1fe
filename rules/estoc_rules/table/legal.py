"""A seat's legal actions: what the fight is waiting for, and how this seat may give it."""

from msgspec.structs import replace

from estoc_protocol.actions import Action, Option
from estoc_protocol.views import Lang
from estoc_rules.table.fights import NextRound, PauseFight, StartFight
from estoc_rules.table.flow import sides_left
from estoc_rules.table.intents import Confirm, Wait, awaited, default_intent
from estoc_rules.table.menu import Menu
from estoc_rules.table.prompts import Answer, answerer
from estoc_rules.table.records import tag_of
from estoc_rules.table.ruleset import Ruleset
from estoc_rules.table.secrets import GM, Viewer, commands, controller
from estoc_rules.table.state import BOT, Choice, Combatant, Prompt, Session, State
from estoc_rules.table.turns import fight_of
from estoc_rules.table.view import Sight, voice_of

OFFERED_MAX = 24
"""Past this many combatants, a seat is offered the next ones' actions as the first ones declare."""

_CONFIRM = tag_of(Confirm)


def legal_actions(sight: Sight) -> tuple[Action, ...]:
    return Offers(sight.rules, sight.state, sight.lang).to(sight.viewer)


class Offers:
    """The legal actions of one state in one language. A combatant's are worked out once for all seats."""

    def __init__(self, rules: Ruleset, state: State, lang: Lang, earlier: "Offers | None" = None) -> None:
        self._rules = rules
        self._state = state
        self._lang: Lang = lang
        self._actors = awaited(rules, state.game)
        self._owners = {state.game.combatants[who].owner for who in self._actors}
        self._by_actor: dict[str, tuple[Action, ...]] = {}
        if earlier is not None and _only_declared_since(earlier._state, state):
            self._by_actor = earlier._by_actor

    def to(self, viewer: Viewer) -> tuple[Action, ...]:
        """The GM is offered everyone's, but is awaited only for their own."""
        if viewer.role != "gm" and self._actors and viewer.seat not in self._owners:
            return ()
        session, combatants = self._state.session, self._state.game.combatants
        # After an undo the bots hold still, or the GM could never get back past their moves.
        if viewer.role == "spectator" or session.closed or (session.future and viewer.seat == BOT):
            return ()
        if not self._actors:
            return _outside_turns(Sight(self._rules, self._state, viewer, self._lang))
        actions: list[Action] = []
        own: list[str] = []
        others: list[str] = []
        for who in self._actors:
            actor = combatants[who]
            if commands(viewer, actor):
                (own if _is_awaited(session, viewer, actor.owner) else others).append(who)
        for who in own[:OFFERED_MAX]:
            actions += self._for(combatants[who])
        for who in others[:OFFERED_MAX]:
            actions += [replace(action, awaited=False) for action in self._for(combatants[who])]
        return (self._confirm_all(own), *actions) if len(own) > 1 else tuple(actions)

    def _confirm_all(self, members: list[str]) -> Action:
        voice = voice_of(self._rules, self._state.game, GM, self._lang)
        label = voice.say("action", "confirm_all", {"count": len(members)})
        return _confirm(label, members, _turn_id(self._state))

    def _for(self, actor: Combatant) -> tuple[Action, ...]:
        if known := self._by_actor.get(actor.id):
            return known
        rules, game, turn = self._rules, self._state.game, _turn_id(self._state)
        voice = voice_of(rules, game, controller(actor), self._lang)
        declared = fight_of(game).declared.get(actor.id)
        what = (declared or default_intent(rules, game, actor)).describe(voice)
        label = voice.say("action", "go" if declared else "confirm", {"what": what})
        offers: tuple[Action, ...] = (_confirm(label, [actor.id], turn, actor.id),)
        if declared is None:
            menu, named = Menu(voice), {"who": actor.id, "turn": turn}
            wait = menu.action(Wait, menu.text("note", 2000, optional=True), weight=0)
            intents = (*rules.actions(game, actor, menu), wait)
            offers += tuple(
                [replace(a, command=a.command | named, who=actor.id, awaited=True) for a in intents]
            )
        self._by_actor[actor.id] = offers
        return offers


def _only_declared_since(before: State, after: State) -> bool:
    """Declarations are secret until all are in, so one bears on no other combatant's actions."""
    fight = before.game.fight
    if fight is None or fight.phase != "declare" or after.game.fight is None:
        return False
    same_game = after.game.with_fight(declared=fight.declared) == before.game
    return same_game and before.session.epoch == after.session.epoch


def _turn_id(state: State) -> str:
    return state.session.public_id(fight_of(state.game).turn)


def _confirm(label: str, members: list[str], turn: str, who: str | None = None) -> Action:
    return Action(
        label, {"type": _CONFIRM, "members": members, "turn": turn}, (), who, awaited=True, weight=0
    )


def _is_awaited(session: Session, viewer: Viewer, owner: str | None) -> bool:
    if owner == viewer.seat or owner is None:
        return True
    seat = session.seat(owner)
    return bool(session.future) if owner == BOT else seat is None or seat.removed


def _outside_turns(sight: Sight) -> tuple[Action, ...]:
    viewer, game, menu = sight.viewer, sight.game, Menu(sight.voice)
    if game.prompts:
        mine = [p for p in game.prompts if viewer.role == "gm" or answerer(game, p) == viewer.seat]
        return tuple([_answer(sight, menu, prompt) for prompt in mine])
    if game.fight is None:
        ready = viewer.role == "gm" and len(sides_left(sight.rules, game)) > 1
        return (menu.action(StartFight),) if ready else ()
    if game.fight.paused:
        resume = menu.action(PauseFight, fixed={"paused": False}, label=menu.label("unpause"))
        return (replace(resume, awaited=True),) if viewer.role == "gm" else ()
    if game.fight.phase == "between" and any(commands(viewer, c) for c in game.combatants.values()):
        return (replace(menu.action(NextRound, fixed={"turn": _turn_id(sight.state)}), awaited=True),)
    return ()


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
    is_awaited = _is_awaited(sight.state.session, sight.viewer, answerer(sight.game, prompt))
    return replace(action, who=question.who, awaited=is_awaited)


def _choice_label(sight: Sight, choice: Choice) -> str:
    voice = sight.voice
    label = voice.name(choice.value) if choice.value in sight.game.combatants else voice.label(choice.value)
    return (
        label
        if choice.chance is None
        else voice.say("action", "chance", {"what": label, "chance": choice.chance})
    )

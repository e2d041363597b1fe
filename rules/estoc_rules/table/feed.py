"""What each seat is told of a commit. Seats that may know the same share the work."""

from typing import Any, NamedTuple

from estoc_protocol.actions import Action
from estoc_protocol.log import Commit
from estoc_protocol.views import Lang, Line, ViewPatch
from estoc_rules.table.entries import Added
from estoc_rules.table.legal import legal_actions
from estoc_rules.table.parts import Event
from estoc_rules.table.ruleset import Ruleset
from estoc_rules.table.secrets import GM, SPECTATOR, Viewer, may_see
from estoc_rules.table.state import Game, State
from estoc_rules.table.tools import tools
from estoc_rules.table.view import Sight
from estoc_rules.table.wording import Voice


class News(NamedTuple):
    events: tuple[Event, ...]
    narration: tuple[Line, ...]
    """One line for each event."""
    view: ViewPatch | None


class Change:
    """A commit, between the states before and after it."""

    def __init__(self, rules: Ruleset, before: State, commit: Commit[Any, Event], after: State) -> None:
        self.rules = rules
        self.before = before
        self.commit = commit
        self.after = after
        self._lines: dict[Lang, list[Line]] = {}
        self._news: dict[tuple[Viewer, Lang], News] = {}
        self._insiders: set[str] | None = None

    def narration(self, viewer: Viewer, lang: Lang) -> tuple[Line, ...]:
        events = self.commit.events
        if (lines := self._lines.get(lang)) is None:
            voice = Voice(self.rules.words[lang], self._name_of)
            lines = self._lines[lang] = [event.narrate(voice) for event in events]
        return tuple([line for line, e in zip(lines, events, strict=True) if may_see(viewer, e.audience)])

    def news(self, viewer: Viewer, lang: Lang) -> News:
        """The same object for all the viewers who are told the same, so it need be encoded only once."""
        viewer = self._as_good_as(viewer)
        if (news := self._news.get((viewer, lang))) is None:
            news = self._news[viewer, lang] = News(
                tuple([event for event in self.commit.events if may_see(viewer, event.audience)]),
                self.narration(viewer, lang),
                Sight(self.rules, self.after, viewer, lang).patch_since(self.before),
            )
        return news

    def _as_good_as(self, viewer: Viewer) -> Viewer:
        if self._insiders is None:
            self._insiders = _insiders(self.before.game) | _insiders(self.after.game)
            for event in self.commit.events:
                if event.audience is not None:
                    self._insiders.update(("", *event.audience))
        if viewer.role == "gm":
            return GM if self._insiders else SPECTATOR
        return viewer if viewer.role == "player" and viewer.seat in self._insiders else SPECTATOR

    def _name_of(self, who: str) -> str | None:
        # An event reaches only those who may know everyone that it names, so no name is held back here.
        combatant = self.after.game.combatants.get(who) or self.before.game.combatants.get(who)
        if combatant is None:
            added = (event.combatant for event in self.commit.events if isinstance(event, Added))
            combatant = next((passing for passing in added if passing.id == who), None)
        return combatant.name if combatant else None


def _insiders(game: Game) -> set[str]:
    """The seats whose view may differ from a spectator's. "" stands for the GM."""
    private = bool(game.prompts) or (game.fight is not None and game.fight.phase == "declare")
    return {c.owner or "" for c in game.combatants.values() if private or c.visibility != "open"}


class Menus:
    """A follower's legal actions and tools, kept so that it is sent them only when they change."""

    def __init__(self, rules: Ruleset, state: State, viewer: Viewer, lang: Lang) -> None:
        self._rules = rules
        self.viewer = viewer
        self.lang: Lang = lang
        self.actions = legal_actions(Sight(rules, state, viewer, lang))
        self.tools = tools(rules, state, viewer.role, lang)

    def advance(self, state: State) -> tuple[tuple[Action, ...] | None, tuple[Action, ...] | None]:
        """The actions and the tools in a later state, each as None if it has not changed."""
        actions, old_actions = legal_actions(Sight(self._rules, state, self.viewer, self.lang)), self.actions
        now, old_tools = tools(self._rules, state, self.viewer.role, self.lang), self.tools
        self.actions, self.tools = actions, now
        return None if actions == old_actions else actions, None if now is old_tools else now

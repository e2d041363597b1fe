"""What each seat is told of a commit. Seats that may know the same share the work."""

from typing import Any, NamedTuple, TypeVar

from estoc_protocol.actions import Action
from estoc_protocol.log import Commit
from estoc_protocol.views import Lang, Line, ViewPatch
from estoc_rules.table.entries import Added
from estoc_rules.table.legal import Offers
from estoc_rules.table.parts import Event
from estoc_rules.table.patches import patch
from estoc_rules.table.ruleset import Ruleset
from estoc_rules.table.secrets import GM, SPECTATOR, Viewer, may_see
from estoc_rules.table.state import Game, State
from estoc_rules.table.tools import same_tools, tools
from estoc_rules.table.view import Sight
from estoc_rules.table.wording import Voice

_Item = TypeVar("_Item")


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
        self.retools = not same_tools(before, after)
        self._lines: dict[Lang, tuple[Line, ...]] = {}
        self._offers: dict[Lang, Offers] = {}
        self._patches: dict[tuple[Viewer, Lang], ViewPatch | None] = {}
        self._news: dict[tuple[Viewer, Lang], News] = {}
        # The seats that may be shown more than a spectator, and told more. "" stands for the GM.
        self._shown_more = _insiders(before.game) | _insiders(after.game)
        self._secret = [event.audience for event in commit.events if event.audience is not None]
        self._told_more = self._shown_more.union(
            *self._secret, [""] if self._secret or self._shown_more else ()
        )

    def narration(self, viewer: Viewer, lang: Lang) -> tuple[Line, ...]:
        if (lines := self._lines.get(lang)) is None:
            voice = Voice(self.rules.words[lang], self._name_of)
            lines = self._lines[lang] = tuple([event.narrate(voice) for event in self.commit.events])
        return self._for(viewer, lines)

    def news(self, viewer: Viewer, lang: Lang) -> News:
        """The same object for all the viewers who are told the same, so it need be encoded only once."""
        viewer = _as_good_as(viewer, self._told_more) if self._told_more else SPECTATOR
        if (news := self._news.get((viewer, lang))) is None:
            looker = _as_good_as(viewer, self._shown_more)
            if (looker, lang) not in self._patches:
                self._patches[looker, lang] = patch(Sight(self.rules, self.after, looker, lang), self.before)
            events, lines = self._for(viewer, self.commit.events), self.narration(viewer, lang)
            news = self._news[viewer, lang] = News(events, lines, self._patches[looker, lang])
        return news

    def offers(self, lang: Lang) -> Offers:
        if (offers := self._offers.get(lang)) is None:
            offers = self._offers[lang] = Offers(self.rules, self.after, lang)
        return offers

    def _for(self, viewer: Viewer, items: tuple[_Item, ...]) -> tuple[_Item, ...]:
        """Of one item for each event, those whose event the viewer may see."""
        if not self._secret:
            return items
        events = self.commit.events
        return tuple([item for item, e in zip(items, events, strict=True) if may_see(viewer, e.audience)])

    def _name_of(self, who: str) -> str | None:
        # An event reaches only those who may know everyone that it names, so no name is held back here.
        combatant = self.after.game.combatants.get(who) or self.before.game.combatants.get(who)
        if combatant is None:
            added = (event.combatant for event in self.commit.events if isinstance(event, Added))
            combatant = next((passing for passing in added if passing.id == who), None)
        return combatant.name if combatant else None


def _as_good_as(viewer: Viewer, insiders: set[str]) -> Viewer:
    if viewer.role == "gm":
        return GM if insiders else SPECTATOR
    return viewer if viewer.role == "player" and viewer.seat in insiders else SPECTATOR


def _insiders(game: Game) -> set[str]:
    private = bool(game.prompts) or (game.fight is not None and game.fight.phase == "declare")
    return {c.owner or "" for c in game.combatants.values() if private or c.visibility != "open"}


class Menus:
    """A follower's legal actions and tools, kept so that it is sent them only when they change."""

    def __init__(self, rules: Ruleset, state: State, viewer: Viewer, lang: Lang) -> None:
        self.viewer = viewer
        self.lang: Lang = lang
        self.actions = Offers(rules, state, lang).to(viewer)
        self.tools = tools(rules, state, viewer.role, lang)

    def advance(self, change: Change) -> tuple[tuple[Action, ...] | None, tuple[Action, ...] | None]:
        """The actions and the tools after a commit, each as None if it has not changed."""
        old_actions, old_tools = self.actions, self.tools
        self.actions = change.offers(self.lang).to(self.viewer)
        if change.retools:
            self.tools = tools(change.rules, change.after, self.viewer.role, self.lang)
        return (
            None if self.actions == old_actions else self.actions,
            None if self.tools is old_tools else self.tools,
        )

"""What each seat is told of a commit. Seats that may know the same share the work."""

from collections.abc import Iterator
from itertools import compress
from typing import Any

from msgspec import Struct

from estoc_protocol.actions import Action
from estoc_protocol.log import Commit
from estoc_protocol.views import Lang, Line, ViewPatch
from estoc_rules.table.entries import Added
from estoc_rules.table.legal import Offers
from estoc_rules.table.parts import Event
from estoc_rules.table.patches import patch, redeclares
from estoc_rules.table.ruleset import Ruleset
from estoc_rules.table.secrets import GM, SPECTATOR, Viewer, may_see
from estoc_rules.table.state import Game, State
from estoc_rules.table.tools import same_tools, tools
from estoc_rules.table.view import Sight
from estoc_rules.table.wording import Voice


class News(Struct, frozen=True, gc=False):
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
        self._shown_more = _insiders(before.game, after.game)
        self._told_more = self._shown_more.copy()
        for event in commit.events:
            if event.audience is not None:
                self._told_more.update(("", *event.audience))

    def narration(self, viewer: Viewer, lang: Lang) -> tuple[Line, ...]:
        return tuple(compress(self._narrated(lang), self._seen_by(viewer)))

    def news(self, viewer: Viewer, lang: Lang) -> News:
        """The same object for all the viewers who are told the same, so it need be encoded only once."""
        key = _as_good_as(viewer, self._told_more) if self._told_more else SPECTATOR, lang
        if (news := self._news.get(key)) is None:
            events, lines = self.commit.events, self._narrated(lang)
            if self._told_more and viewer.role != "gm":
                seen = self._seen_by(key[0])
                events, lines = tuple(compress(events, seen)), tuple(compress(lines, seen))
            news = self._news[key] = News(events, lines, self._patch(viewer, lang))
        return news

    def offers(self, lang: Lang, earlier: Offers) -> Offers:
        if (offers := self._offers.get(lang)) is None:
            offers = self._offers[lang] = Offers(self.rules, self.after, lang, earlier)
        return offers

    def _seen_by(self, viewer: Viewer) -> list[bool]:
        return [event.audience is None or may_see(viewer, event.audience) for event in self.commit.events]

    def _narrated(self, lang: Lang) -> tuple[Line, ...]:
        if (lines := self._lines.get(lang)) is None:
            voice = Voice(self.rules.words[lang], self._name_of)
            lines = self._lines[lang] = tuple([event.narrate(voice) for event in self.commit.events])
        return lines

    def _patch(self, viewer: Viewer, lang: Lang) -> ViewPatch | None:
        key = _as_good_as(viewer, self._shown_more) if self._shown_more else SPECTATOR, lang
        if key not in self._patches:
            self._patches[key] = patch(Sight(self.rules, self.after, *key), self.before)
        return self._patches[key]

    def _name_of(self, who: str) -> str | None:
        # An event reaches only those who may know everyone that it names, so no name is held back here.
        combatant = self.after.game.combatants.get(who) or self.before.game.combatants.get(who)
        if combatant is None:
            added = (event.combatant for event in self.commit.events if isinstance(event, Added))
            combatant = next((passing for passing in added if passing.id == who), None)
        return combatant.name if combatant else None


def _as_good_as(viewer: Viewer, insiders: set[str]) -> Viewer:
    if viewer.role == "gm":
        return GM
    return viewer if viewer.role == "player" and viewer.seat in insiders else SPECTATOR


def _insiders(before: Game, after: Game) -> set[str]:
    seats = set()
    for game in (before, after):
        private = game.prompts or (game.fight is not None and game.fight.phase == "declare")
        if private or game is after or game.combatants is not after.combatants:
            for combatant in game.combatants.values():
                if private or combatant.visibility != "open":
                    seats.add(combatant.owner or "")
    if redeclares(before, after):
        seats.update(_secret_declarers(before), _secret_declarers(after))
    return seats


def _secret_declarers(game: Game) -> Iterator[str]:
    """A declaration that names one who is hidden or gone is kept from all but its maker."""
    for who, intent in game.fight.declared.items() if game.fight else ():
        for other in intent.mentions():
            named = game.combatants.get(other or who)
            if named is None or named.visibility == "hidden":
                yield from ("", game.combatants[who].owner or "")


class Menus:
    """A follower's legal actions and tools, kept so that it is sent them only when they change."""

    def __init__(self, rules: Ruleset, state: State, viewer: Viewer, lang: Lang) -> None:
        self.viewer = viewer
        self.lang: Lang = lang
        self._offers = Offers(rules, state, lang)
        self.actions = self._offers.to(viewer)
        self.tools = tools(rules, state, viewer.role, lang)

    def advance(self, change: Change) -> tuple[tuple[Action, ...] | None, tuple[Action, ...] | None]:
        """The actions and the tools after a commit, each as None if it has not changed."""
        old_actions, old_tools = self.actions, self.tools
        self._offers = change.offers(self.lang, self._offers)
        self.actions = self._offers.to(self.viewer)
        if change.retools:
            self.tools = tools(change.rules, change.after, self.viewer.role, self.lang)
        return (
            None if self.actions == old_actions else self.actions,
            None if self.tools is old_tools else self.tools,
        )

"""Changes to who is at the fight: leaving, names, owners, secrecy and positions."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, count
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from estoc_protocol.errors import Refusal
from estoc_protocol.personal import Personal
from estoc_protocol.text import folded
from estoc_protocol.views import Point, Visibility
from estoc_protocol.wire import Name, SeatId
from estoc_rules.table.combatants.effects import end_effects
from estoc_rules.table.core.parts import Command, Event
from estoc_rules.table.core.phrases import phrase
from estoc_rules.table.core.play import Play
from estoc_rules.table.core.prompts import check_not_asked
from estoc_rules.table.core.records import COMBATANTS_MAX, Id, Record
from estoc_rules.table.core.secrets import SPECTATOR, Viewer, controller, is_hidden, sees
from estoc_rules.table.core.state import BOT, SERVER, Combatant, Game
from estoc_rules.table.core.wording import Voice
from estoc_rules.table.fight.turns import without
from estoc_rules.table.revisions import A_GM_OWNS_AS_NO_ONE, NEWCOMERS_SHOW_WHERE

Centimetres = Annotated[int, Meta(ge=-(10**9), le=10**9)]
_STEM_MAX = 116
"""The longest stem that still makes a valid `Name` once a number is added."""


def _dropped(by_id: dict[str, Any], who: str) -> dict[str, Any]:
    return {other: value for other, value in by_id.items() if other != who}


class Removed(Event, frozen=True, tag="removed"):
    who: str

    def apply(self, game: Game) -> Game:
        who = self.who
        game = replace(game, roster=without(game.roster, who), combatants=_dropped(game.combatants, who))
        if (fight := game.fight) is None:
            return game
        return game.with_fight(
            active=None if fight.active == who else fight.active,
            order=without(fight.order, who),
            pending=without(fight.pending, who),
            delayed=without(fight.delayed, who),
            waited=without(fight.waited, who),
            ranks=_dropped(fight.ranks, who),
            declared=_dropped(fight.declared, who),
            previous=_dropped(fight.previous, who),
        )


class Appeared(Event, frozen=True, tag="appeared"):
    """Players learn of a combatant whose sheet they were not shown."""

    who: str
    name: str
    position: Point | None = None


def appearance_of(combatant: Combatant) -> Appeared:
    return Appeared(
        combatant.id, combatant.name, combatant.position if NEWCOMERS_SHOW_WHERE.in_force else None
    )


class Renamed(Event, frozen=True, tag="renamed"):
    who: str
    name: str
    was: str
    stem: str | None = None

    def apply(self, game: Game) -> Game:
        return game.with_combatant(self.who, name=self.name, stem=self.stem)


class HandedOver(Event, frozen=True, tag="handed_over"):
    kind = "gm"

    who: str
    owner: str | None
    name: Personal[str] | None = None
    """The name of the owner's seat, if someone has taken it."""

    def apply(self, game: Game) -> Game:
        return game.with_combatant(self.who, owner=self.owner)

    def sentence(self, voice: Voice) -> str:
        owner = voice.label(self.owner or "gm") if self.owner in (None, BOT) else self.name or self.owner
        return voice.say("event", "handed_over", {"who": self.who, "owner": owner})


class SideChanged(Event, frozen=True, tag="side_changed"):
    who: str
    side: str

    def apply(self, game: Game) -> Game:
        return game.with_combatant(self.who, side=self.side)


class VisibilitySet(Event, frozen=True, tag="visibility_set"):
    kind = "gm"
    privacy = "gm"

    who: str
    visibility: Visibility

    def apply(self, game: Game) -> Game:
        return game.with_combatant(self.who, visibility=self.visibility)


class Placed(Event, frozen=True, tag="placed"):
    kind = "detail"
    privacy = "position"

    who: str
    position: Point | None

    def apply(self, game: Game) -> Game:
        return game.with_combatant(self.who, position=self.position)


_folded_name = lru_cache(maxsize=8192)(folded)


def distinct_names(game: Game, named: Combatant, stem: str) -> Iterator[str]:
    """The free names for a combatant: the stem, then numbered. Those hidden from its readers do not count."""
    return FreeNames().of(game, named, stem)


class FreeNames:
    """`distinct_names` for many in a row. It remembers what is taken, so no one may leave meanwhile."""

    def __init__(self) -> None:
        self._taken: dict[Viewer, tuple[int, set[str]]] = {}
        """For each reader, how much of the roster was looked at, and the names that they know in it."""
        self._first_free: dict[tuple[Viewer, str], int] = {}

    def of(self, game: Game, named: Combatant, stem: str) -> Iterator[str]:
        reader = controller(named) if is_hidden(named) else SPECTATOR
        seen, taken = self._taken.get(reader, (0, set()))
        newcomers = (game.combatants[who] for who in game.roster[seen:] if who != named.id)
        taken.update(_folded_name(c.name) for c in newcomers if sees(reader, c))
        self._taken[reader] = len(game.roster), taken

        def numbered(number: int) -> str:
            return stem if number == 1 else f"{stem[:_STEM_MAX]} {number}"

        start = self._first_free.get((reader, stem), 1)
        free = (number for number in count(start) if _folded_name(numbered(number)) not in taken)
        first = self._first_free[reader, stem] = next(free)
        return map(numbered, chain([first], free))


def check_owner(play: Play, owner: str | None, path: str = "owner") -> None:
    seat = play.session.seat(owner) if owner else None
    if owner == SERVER or (seat and seat.removed):
        raise Refusal("illegal", phrase("seat_cannot_own", seat=owner), path)


def owner_for(play: Play, named: str | None) -> str | None:
    """The owner to record. Naming a GM's seat is the same as naming no one."""
    seat = play.session.seat(named) if named else None
    return None if seat and seat.role == "gm" and A_GM_OWNS_AS_NO_ONE.in_force else named


def remove(play: Play, who: str) -> None:
    # A zone that is secret because it names this combatant would come to light without it.
    secret = [z.id for z in play.game.zones if who in z.mentions()] if is_hidden(play[who]) else []
    end_effects(play, lambda effect: (effect.bound and effect.source == who) or effect.id in secret)
    if who in play.game.combatants:
        play.rules.left_fight(play, who)
    # Either of the above may have dismissed a summoned combatant already.
    if who in play.game.combatants:
        play.emit(Removed(who))


def _rename(play: Play, named: Combatant, stem: str) -> None:
    name = next(distinct_names(play.game, named, stem))
    if name != named.name:
        play.emit(Renamed(named.id, name, named.name, None if name == stem else stem))


def _renumber(play: Play, shown: Combatant) -> None:
    """Number a hidden combatant afresh before more seats see it: "Gobelin 3" would tell of two others."""
    _rename(play, shown, shown.stem or shown.name)


class Remove(Command, frozen=True, tag="remove"):
    who: Id

    def decide(self, play: Play) -> None:
        remove(play, play.find(self.who).id)


class Rename(Command, frozen=True, tag="rename"):
    sender = "seat"

    who: Id
    name: Name

    def decide(self, play: Play) -> None:
        _rename(play, play.commanded(self.who), self.name)


class HandOver(Command, frozen=True, tag="hand_over"):
    """Give a combatant to a seat, to `bot`, or back to the GM with no `owner`."""

    who: Id
    owner: SeatId | None = None

    def decide(self, play: Play) -> None:
        combatant = play.find(self.who)
        check_owner(play, self.owner)
        owner = owner_for(play, self.owner)
        if is_hidden(combatant) and owner not in (None, BOT):
            _renumber(play, replace(combatant, owner=owner))
        play.emit(HandedOver(self.who, owner, play.session.name_of(owner)))


class ChangeSide(Command, frozen=True, tag="change_side"):
    who: Id
    side: Name

    def decide(self, play: Play) -> None:
        play.emit(SideChanged(play.find(self.who).id, self.side))
        play.rules.changed_side(play, self.who)


class SetVisibility(Command, frozen=True, tag="set_visibility"):
    """Hide a combatant, reveal it, or veil it: its sheet is secret and its wounds are words."""

    who: Id
    visibility: Visibility

    def decide(self, play: Play) -> None:
        combatant = play.find(self.who)
        changed = replace(combatant, visibility=self.visibility)
        revealed = is_hidden(combatant) and not is_hidden(changed)
        if revealed:
            _renumber(play, changed)
        play.emit(VisibilitySet(self.who, self.visibility))
        if revealed:
            play.emit(appearance_of(play[self.who]))


class Position(Record, frozen=True):
    x: Centimetres
    y: Centimetres

    def point(self) -> Point:
        return Point(self.x, self.y)


class Move(Record, frozen=True):
    who: Id
    position: Position | None = None


class Place(Command, frozen=True, tag="place"):
    """Put tokens on the map, or take them off it. With `fair_moves`, only the GM may during a fight."""

    sender = "seat"

    moves: Annotated[tuple[Move, ...], Meta(min_length=1, max_length=COMBATANTS_MAX)]

    def decide(self, play: Play) -> None:
        for index, move in enumerate(self.moves):
            moved = play.commanded(move.who, f"moves[{index}].who")
            if play.game.options.fair_moves and play.game.fight and play.sender.role != "gm":
                raise Refusal("illegal", phrase("moves_by_the_rules", name=moved.name), f"moves[{index}]")
            check_not_asked(play, move.who, f"moves[{index}].who")
            play.emit(Placed(move.who, move.position.point() if move.position else None))

"""Who may see what. Every way out of the server asks here."""

from collections.abc import Iterable
from typing import NamedTuple

from estoc_protocol.errors import Refusal
from estoc_protocol.views import Role
from estoc_rules.table.parts import Event
from estoc_rules.table.state import Combatant, Effect, Game, Session


class Viewer(NamedTuple):
    seat: str
    role: Role


GM = Viewer("", "gm")
SPECTATOR = Viewer("", "spectator")


def controller(combatant: Combatant) -> Viewer:
    return GM if combatant.owner is None else Viewer(combatant.owner, "player")


def may_see(viewer: Viewer, audience: tuple[str, ...] | None) -> bool:
    """The one filter: everything below works out an audience and asks this."""
    return audience is None or viewer.role == "gm" or (viewer.role == "player" and viewer.seat in audience)


def insiders(combatant: Combatant) -> tuple[str, ...]:
    return () if combatant.owner is None else (combatant.owner,)


def sheet_audience(combatant: Combatant) -> tuple[str, ...] | None:
    return None if combatant.visibility == "open" else insiders(combatant)


def sees(viewer: Viewer, combatant: Combatant) -> bool:
    return combatant.visibility != "hidden" or may_see(viewer, insiders(combatant))


def sees_sheet(viewer: Viewer, combatant: Combatant) -> bool:
    return combatant.visibility == "open" or may_see(viewer, insiders(combatant))


def commands(viewer: Viewer, combatant: Combatant) -> bool:
    return may_see(viewer, insiders(combatant))


def audience_of(event: Event, game: Game) -> tuple[str, ...] | None:
    """The event's own audience, less the seats that may not know of a combatant that it names."""
    if event.privacy == "gm":
        return ()
    audience = event.audience
    on_sheet = event.privacy == "sheet"
    for who in event.mentions():
        if who is not None:
            combatant = game.combatants.get(who)
            if combatant is None:
                return ()  # It has been removed, and may have been hidden.
            if combatant.visibility == "hidden" or (on_sheet and combatant.visibility != "open"):
                audience = tuple(s for s in insiders(combatant) if audience is None or s in audience)
        on_sheet = False
    return audience


def knowing_of(game: Game, named: Iterable[str | None]) -> tuple[str, ...] | None:
    """The seats that may know of every one of these who is still at the table."""
    audience = None
    for who in named:
        combatant = game.combatants.get(who or "")
        if combatant is not None and combatant.visibility == "hidden":
            audience = tuple(s for s in insiders(combatant) if audience is None or s in audience)
    return audience


def known_zones(game: Game, viewer: Viewer) -> tuple[Effect, ...]:
    """A zone is as secret as those whom it names. An effect shows on its bearer, as a wound does."""
    return tuple([zone for zone in game.zones if may_see(viewer, knowing_of(game, zone.mentions()))])


def reader_of(viewer: Viewer, session: Session, seq: int) -> Viewer:
    """As whom a seat reads a past commit, given the session as it is now."""
    return GM if seq <= session.disclosed_through else viewer


def find(game: Game, viewer: Viewer, who: str, path: str) -> Combatant:
    """A combatant by id. A hidden one is refused in the same words as one that does not exist."""
    combatant = game.combatants.get(who)
    if combatant is None or not sees(viewer, combatant):
        raise Refusal("not_found", "there is no such combatant", path)
    return combatant


def find_target(game: Game, actor: Combatant, who: str, path: str = "target") -> Combatant:
    return find(game, controller(actor), who, path)


def foes(game: Game, actor: Combatant) -> list[Combatant]:
    """Those of other sides who are still in the fight, and whom the actor's player knows of."""
    viewer = controller(actor)
    return [c for c in game.everyone() if c.side != actor.side and c.out is None and sees(viewer, c)]


def allies(game: Game, actor: Combatant) -> list[Combatant]:
    """The actor's side as its player knows it, the actor and the fallen included."""
    viewer = controller(actor)
    return [c for c in game.everyone() if c.side == actor.side and sees(viewer, c)]

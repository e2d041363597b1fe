"""What a commit changed in a seat's view. A part whose sources are the same is not worked out."""

from collections.abc import Callable
from typing import Any

from estoc_protocol.views import ViewPatch
from estoc_rules.table.secrets import sees, sees_sheet
from estoc_rules.table.state import Combatant, Fight, Game, State
from estoc_rules.table.view import Sight

_Part = Callable[[Sight], object]


def patch(new: Sight, before: State) -> ViewPatch | None:
    """A part is sent only if it differs for this viewer, or its mere presence would tell of a secret."""
    old = Sight(new.rules, before, new.viewer, new.lang)
    game, was = new.game, before.game
    parts: dict[str, Any] = {}
    doubtful = _doubtful_in_fight(game, was)
    turn = new.turn()
    has_moved_on = turn.active is not None and (was.fight is None or turn.active != was.fight.active)
    if has_moved_on or turn != old.turn():
        parts["turn"] = turn
    if _table_sources(new.state) != _table_sources(before):
        doubtful.append(Sight.table)
    if game.zones or was.zones:
        doubtful.append(Sight.zones)
    touched = [c for who, c in game.combatants.items() if c.effects or c is not was.combatants.get(who)]
    if game.roster != was.roster or (touched and any([_is_recast(c, was.combatants[c.id]) for c in touched])):
        doubtful += (Sight.combatants, Sight.sheets, Sight.order, Sight.declarations)
    elif touched:
        _patch_each(new, old, touched, parts)
    for part in doubtful:
        if part.__name__ not in parts and (shown := part(new)) != part(old):
            parts[part.__name__] = shown
    return ViewPatch(**parts) if parts else None


def redeclares(was: Game, game: Game) -> bool:
    """Whether declarations, once they are all in, may read otherwise to anyone."""
    if was.fight is None or game.fight is None or was.roster != game.roster:
        return True
    if _declared_differ(game.fight, was.fight):
        return True
    if was.combatants is not game.combatants:
        for who, now in game.combatants.items():
            if now is not was.combatants[who] and _is_recast(now, was.combatants[who]):
                return True
    return False


def _doubtful_in_fight(game: Game, was: Game) -> list[_Part]:
    fight, earlier = game.fight, was.fight
    if fight is None or earlier is None:
        return [] if fight is earlier else [Sight.order, Sight.declarations]
    doubtful: list[_Part] = []
    if (
        fight.delayed
        or earlier.delayed
        or fight.waited
        or earlier.waited
        or (fight.ranks is not earlier.ranks and fight.ranks != earlier.ranks)
    ):
        doubtful.append(Sight.order)
    if _declared_differ(fight, earlier) or "declare" in (fight.phase, earlier.phase):
        doubtful.append(Sight.declarations)
    return doubtful


def _patch_each(new: Sight, old: Sight, touched: list[Combatant], parts: dict[str, Any]) -> None:
    combatants, sheets = [], []
    for now in touched:
        if not sees(new.viewer, now):
            continue
        was, is_open = old.game.combatants[now.id], sees_sheet(new.viewer, now)
        shown = new.combatant(now)
        if (is_open and now.gauges != was.gauges) or shown != old.combatant(was):
            combatants.append(shown)
        if is_open and _is_resheeted(now, was) and (sheet := new.sheet(now)) != old.sheet(was):
            sheets.append(sheet)
    if combatants:
        parts["changed_combatants"] = tuple(combatants)
    if sheets:
        parts["changed_sheets"] = tuple(sheets)


def _table_sources(state: State) -> tuple[object, ...]:
    session = state.session
    return session.seats, session.sealed, session.closed, state.game.options


def _declared_differ(fight: Fight, earlier: Fight) -> bool:
    return fight.declared is not earlier.declared and fight.declared != earlier.declared


def _is_recast(now: Combatant, was: Combatant) -> bool:
    """Other parts of a view depend on these."""
    return (now.name, now.visibility, now.owner) != (was.name, was.visibility, was.owner)


def _is_resheeted(now: Combatant, was: Combatant) -> bool:
    return (now.sheet, now.effects, now.orders, now.metadata) != (
        was.sheet,
        was.effects,
        was.orders,
        was.metadata,
    )

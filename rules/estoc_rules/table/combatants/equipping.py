"""Gives a sheet what it names from the library: a profile to start from, gear and spells."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

from msgspec import to_builtins

from estoc_protocol.errors import Fault
from estoc_rules.table.combatants.sheets import read_sheet
from estoc_rules.table.core.campaign import EMPTY, STOCK, Campaign
from estoc_rules.table.core.glossary import Glossary
from estoc_rules.table.core.parts import Event
from estoc_rules.table.core.play import Play
from estoc_rules.table.core.secrets import sees_campaign
from estoc_rules.table.core.shelves import Plain


def _known_campaign(play: Play) -> Campaign:
    """To a player the library is empty, so a name in it is refused like any unknown one."""
    return play.campaign if sees_campaign(play.sender) else EMPTY


def profile_named(play: Play, name: str) -> tuple[str, Plain] | None:
    """A stock profile or one of the library's, with the name that its combatants take."""
    if name in play.rules.stock:
        return play.rules.words[play.game.options.language].label(name), play.rules.stock[name]
    item = _known_campaign(play).find(STOCK, name)
    return (item.name, item.data.get("sheet", {})) if item else None


def unknown_profile(play: Play, name: str) -> Fault:
    near = get_close_matches(name, [item.name for item in _known_campaign(play).of_kind(STOCK)])
    return Fault("stock", Glossary(play.rules.package, (*play.rules.stock, *near)).unknown(name))


def equipped(play: Play, data: Plain, *, refresh: bool, only: Campaign | None = None) -> Plain:
    """A plain sheet with copies of the items that it names: the whole library's, or `only` some."""
    if play.game.campaign_seq:
        for shelf in play.rules.shelves:
            data = shelf.equipped(data, _known_campaign(play) if only is None else only, refresh=refresh)
    return data


def read_equipped(
    play: Play, data: Plain, *, refresh: bool = True, only: Campaign | None = None
) -> tuple[Any, list[Fault]]:
    """`read_sheet`, for a sheet that may name items of the library. Call `lend` before it enters the game."""
    game = play.game
    for event in _loans(play, data):
        game = event.apply(game)
    return read_sheet(play.rules, game, equipped(play, data, refresh=refresh, only=only))


def lend(play: Play, sheet: object) -> None:
    """Put in the game the items that a sheet uses and does not carry itself."""
    if play.game.campaign_seq:
        for event in list(_loans(play, to_builtins(sheet))):
            play.emit(event)


def _loans(play: Play, data: Plain) -> Iterator[Event]:
    if play.game.campaign_seq:
        for shelf in play.rules.shelves:
            yield from shelf.lent(data, play.campaign, play.game)

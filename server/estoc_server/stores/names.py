"""The names that a store lists: of tenants, sessions, records and nodes."""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import TypeVar

import structlog

T = TypeVar("T")

log = structlog.get_logger()


@lru_cache(1024)
def _report_damage(among: str, stored: bytes | None) -> None:
    """Tell the operator once, however often the list is read."""
    log.error("a name in the store is damaged", among=among, name=repr(stored))


def sound_name(stored: bytes | None, among: str) -> str | None:
    """A stored name as text. None if it is damaged, which is logged.

    Nothing can be read or edited under such a name, so a list leaves it out rather than fail for the others.
    """
    if stored is not None:
        with suppress(UnicodeDecodeError):
            return stored.decode()
    _report_damage(among, stored)
    return None


def sound_names(stored: Iterable[bytes | None], among: str) -> list[str]:
    return [name for each in stored if (name := sound_name(each, among)) is not None]


def by_sound_name(pairs: Iterable[tuple[bytes | None, T]], among: str) -> dict[str, T]:
    return {name: value for each, value in pairs if (name := sound_name(each, among)) is not None}

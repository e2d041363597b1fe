"""The names that a store lists: of tenants, sessions, records and nodes."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache
from typing import TypeVar

import structlog

from estoc_server.stores.refusals import damaged_store

T = TypeVar("T")

log = structlog.get_logger()
_damaged_lists: ContextVar[set[str]] = ContextVar("damaged_lists")


@contextmanager
def whole_lists() -> Iterator[None]:
    """For a block that must miss nothing, such as a backup. Refuses at its end if a list left a name out."""
    damaged: set[str] = set()
    token = _damaged_lists.set(damaged)
    try:
        yield
    finally:
        _damaged_lists.reset(token)
    if damaged:
        raise damaged_store(f"A damaged name was left out of {' and '.join(sorted(damaged))}.")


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
    _damaged_lists.get(set()).add(among)
    return None


def sound_names(stored: Iterable[bytes | None], among: str) -> list[str]:
    return [name for each in stored if (name := sound_name(each, among)) is not None]


def by_sound_name(pairs: Iterable[tuple[bytes | None, T]], among: str) -> dict[str, T]:
    return {name: value for each, value in pairs if (name := sound_name(each, among)) is not None}

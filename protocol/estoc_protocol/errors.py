"""Refusals: a stable code, a sentence that names the cause, and the field at fault."""

import re
from typing import Literal

from msgspec import Struct, ValidationError

Code = Literal[
    "malformed",
    "invalid",
    "bad_dice",
    "illegal",
    "illegal_sheet",
    "not_your_turn",
    "stale",
    "forbidden",
    "not_found",
    "conflict",
    "closed",
    "limit",
    "rate_limited",
    "unauthenticated",
    "token_invalid",
    "token_expired",
    "seat_removed",
    "unreadable",
    "unavailable",
    "outcome_unknown",
    "internal",
]

PASSING = ("unavailable", "outcome_unknown", "rate_limited")
"""The refusals that mean "try again"."""

_VALIDATION = re.compile(r"(?P<cause>.*?)(?: - at `\$\.?(?P<path>.*)`)?", re.DOTALL)
_NAMED_FIELD = re.compile(r"(?:unknown|missing required) field `(.*)`")
# The library's complaints that would puzzle a reader, by a part of their text.
_REWORDED = {
    "Object missing required field `": "this field is required",
    "'^[A-Za-z0-9_-]{1,64}$": "must be 1 to 64 letters, digits or _ -",
    "'^[A-Za-z0-9_.-]{1,64}$": "must be 1 to 64 letters, digits or _ . -",
    "'^[A-Za-z0-9_.@+|-]{1,64}$": "must be 1 to 64 letters, digits or _ . @ + | -",
    "'^[a-z][a-z0-9_-]{0,39}$": "must be a lowercase letter, then up to 39 lowercase letters, digits or _ -",
    "'^[0-9a-f]{64}$": "must be 64 hexadecimal digits, in lower case",
}


class Fault(Struct, frozen=True):
    """One of several things wrong with a sheet or a file."""

    path: str
    message: str


class Refusal(Exception):
    """A request that cannot be granted. Nothing has changed, except maybe with `outcome_unknown`."""

    def __init__(self, code: Code, message: str, path: str = "", faults: tuple[Fault, ...] = ()) -> None:
        super().__init__(code, message, path, faults)
        self.code: Code = code
        self.message = message
        self.path = path
        self.faults = faults

    def __str__(self) -> str:
        return "\n".join([self.message, *(f"  {fault.path}: {fault.message}" for fault in self.faults)])


def invalid(error: ValidationError, under: str = "") -> Refusal:
    """The refusal for a value that does not fit its type, found at the path `under`."""
    parts = _VALIDATION.fullmatch(str(error))
    assert parts is not None
    field = _NAMED_FIELD.search(parts["cause"])
    path = ".".join(part for part in (under, parts["path"], field and field[1]) if part).replace(".[", "[")
    cause = next((words for part, words in _REWORDED.items() if part in parts["cause"]), parts["cause"])
    return Refusal("invalid", f"{path}: {cause}" if path else cause, path)


def fault_of(refusal: Refusal) -> Fault:
    return Fault(refusal.path, refusal.message.removeprefix(f"{refusal.path}: "))

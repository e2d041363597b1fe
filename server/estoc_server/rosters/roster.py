"""What a file holds once it is read, and where each part of it stood."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from estoc_protocol.errors import Code, Fault, Refusal, fault_of
from estoc_rules.table.combatants.entries import DEFINE

Format = Literal["json", "yaml", "csv", "xlsx"]

FILE_BYTES_MAX = 2 * 2**20
FAULTS_MAX = 1000

_PART = re.compile(r"(\w+\[\d+\])\.?((?:sheet\.|gauges\.)?[^.\[]*)(.*)", re.DOTALL)


class Place(NamedTuple):
    where: str
    """Such as "row 5"."""
    headers: Mapping[str, str]
    """What the file calls each field: `sheet.armour` may be "Armure"."""


class Roster(NamedTuple):
    ruleset: str
    entries: tuple[dict[str, Any], ...]
    options: Mapping[str, Any] = {}
    define: Mapping[str, Any] = {}
    """The fields of the game's `define` command: what the GM adds to it, such as spells."""
    places: Mapping[str, Place] = {}
    """By path in the command, such as `entries[3]`."""
    illegal: tuple[Fault, ...] = ()
    """What the rules forbid, but the GM may admit."""

    @property
    def definitions(self) -> tuple[dict[str, Any], ...]:
        """As commands of their own."""
        return ({"type": DEFINE, **self.define},) if self.define else ()

    def command(self, admit: bool = False) -> dict[str, Any]:
        """The one command that adds it all."""
        if not self.entries:
            return self.definitions[0]
        command: dict[str, Any] = {"type": "add", "entries": self.entries, "admit": admit}
        return command | {DEFINE: dict(self.define)} if self.define else command

    def located(self, refusal: Refusal) -> Refusal:
        """A refusal of that command, told in the file's rows and columns."""
        if refusal.faults:
            return refusal_of(refusal.code, [self.locate(fault) for fault in refusal.faults])
        if not _PART.fullmatch(refusal.path):
            return refusal
        return refusal_of(refusal.code, [self.locate(fault_of(refusal))])

    def locate(self, fault: Fault) -> Fault:
        parts = _PART.fullmatch(fault.path)
        if parts is None or parts[1] not in self.places:
            return fault
        place = self.places[parts[1]]
        header = place.headers.get(parts[2]) or parts[2].removeprefix("sheet.")
        return Fault(f"{place.where}, {header}{parts[3]}" if header else place.where, fault.message)


def refusal_of(code: Code, faults: Sequence[Fault]) -> Refusal:
    count = f"more than {FAULTS_MAX}" if len(faults) > FAULTS_MAX else len(faults)
    message = f"the file has {count} fault{'s' * (len(faults) > 1)}, and nothing of it is taken"
    if code == "illegal_sheet":
        message += "; the GM can let illegal sheets in with `admit`"
    return Refusal(code, message, faults[0].path, tuple(faults[:FAULTS_MAX]))


def shown(value: object) -> str:
    """A user's value, short enough for a message."""
    text = ascii(value) if re.search("[\ud800-\udfff]", str(value)) else repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."

"""A roster being put together from rows or records, with all that is wrong with it so far."""

from collections.abc import Iterable
from typing import Any

from estoc_protocol.errors import Fault, Refusal
from estoc_protocol.text import folded
from estoc_rules.table.core.records import COMBATANTS_MAX
from estoc_rules.table.core.state import BOT
from estoc_server.rosters.columns import Column, Columns
from estoc_server.rosters.roster import FAULTS_MAX, Place, Roster, refusal_of
from estoc_server.rosters.values import Values


class Draft:
    def __init__(self, columns: Columns) -> None:
        self.columns = columns
        self.values = Values(columns.vocabulary)
        self.faults = self.values.faults
        self.entries: list[dict[str, Any]] = []
        self.define: dict[str, list[Any]] = {}
        self.options: dict[str, Any] = {}
        self.places: dict[str, Place] = {}
        self._sides: dict[str, str] = {}
        self._hints: set[str] = set()

    def fault(self, path: str, message: str) -> None:
        self.faults.append(Fault(path, message))
        if len(self.faults) > FAULTS_MAX:
            raise refusal_of("invalid", [self.roster().locate(fault) for fault in self.faults])

    def unknown(self, where: str, message: str, header: str, group: str = "") -> None:
        """A file made for another game has many unknown headers, and the known ones need one listing."""
        hint = self.columns.hint(header, group)
        self.fault(where, message if hint in self._hints else f"{message}; {hint}")
        if not hint.endswith("?"):
            self._hints.add(hint)

    def add(self, where: str, given: Iterable[tuple[str, Column, Any]], *, cells: bool) -> None:
        """One combatant, from each header with its column and value. A faulty value is left out."""
        if len(self.entries) == COMBATANTS_MAX:
            raise Refusal("limit", f"{where}: a file holds at most {COMBATANTS_MAX} combatants")
        path, read = f"entries[{len(self.entries)}]", self.values.read_cell if cells else self.values.read
        entry: dict[str, Any] = {}
        headers: dict[str, str] = {}
        self.places[path] = Place(where, headers)
        for header, column, value in given:
            before = len(self.faults)
            if column.path in headers:
                self.fault(f"{path}.{column.path}", "it is given twice")
            headers[column.path] = header
            plain = read(value, column.kind, f"{path}.{column.path}", "" if column.group else column.key)
            if len(self.faults) == before and (column.group or plain is not None):
                (entry.setdefault(column.group, {}) if column.group else entry)[column.key] = plain
        self._settle_names(entry)
        self.entries.append(entry)

    def _settle_names(self, entry: dict[str, Any]) -> None:
        if "side" in entry:  # "Orques" and "orques" must not fight each other.
            entry["side"] = self._sides.setdefault(folded(entry["side"]), entry["side"])
        match self.columns.vocabulary.find(entry.get("owner", ""), ("gm", BOT)):
            case "gm":
                del entry["owner"]
            case str():
                entry["owner"] = BOT

    def roster(self) -> Roster:
        name = self.columns.rules.name
        return Roster(name, tuple(self.entries), self.options, self.define, self.places)

"""The fields of one combatant laid flat: the table's own, its game's sheet, and its gauges."""

from functools import cache
from itertools import product
from typing import NamedTuple

from msgspec import inspect

from estoc_protocol.text import slug
from estoc_protocol.views import Lang
from estoc_rules.table.combatants.entries import Entry
from estoc_rules.table.core.records import Number
from estoc_rules.table.ruleset import Ruleset
from estoc_server.rosters.vocabulary import Vocabulary, hint, index_of

GROUPS = ("sheet", "gauges")
_FIRST = ("name", "stock", "count", "side", "owner")


class Column(NamedTuple):
    group: str
    """One of `GROUPS`, or nothing for a field of the entry itself."""
    key: str
    kind: inspect.Type

    @property
    def path(self) -> str:
        return f"{self.group}.{self.key}" if self.group else self.key


def struct_info(kind: type) -> inspect.StructType:
    info = inspect.type_info(kind)
    assert isinstance(info, inspect.StructType)
    return info


class Columns:
    def __init__(self, rules: Ruleset) -> None:
        self.rules = rules
        self.vocabulary = Vocabulary(rules)
        own = {f.name: Column("", f.name, f.type) for f in struct_info(Entry).fields if f.name not in GROUPS}
        columns = [own.pop(key) for key in _FIRST]
        columns += [Column("sheet", f.encode_name, f.type) for f in struct_info(rules.sheet_type).fields]
        columns += [Column("gauges", name, inspect.type_info(Number)) for name in rules.gauge_names]
        self.by_path = {column.path: column for column in (*columns, *own.values())}
        self._index = self._indexed()

    def _indexed(self) -> dict[str, str]:
        spellings, columns = self.vocabulary.spellings, self.by_path.values()
        index = index_of({c.path: spellings(c.key) for c in columns if c.group != "gauges"})
        for column in columns:
            names = spellings(column.key)
            texts = [column.group + name for name in names] if column.group else []
            if column.group == "gauges":
                for name, current in product(names, spellings("current")):
                    texts += [name + current, current + name]
                # A bare "Wounds" could as well be the most that one can take.
                if column.key != self.rules.gauge_names[0]:
                    texts += names
            index = dict.fromkeys(texts, column.path) | index
        return index

    def find(self, header: str, group: str = "") -> Column | None:
        path = f"{group}.{header}" if group else header
        if path not in self.by_path:
            path = f"sheet.{path}" if f"sheet.{path}" in self.by_path else self._index.get(slug(path), "")
        return self.by_path.get(path)

    def header(self, column: Column, lang: Lang) -> str:
        label = self.vocabulary.label(column.key, lang)
        if column.group == "gauges":
            label += f" ({self.vocabulary.label('current', lang)})"
        return next(text for text in (label, column.key, column.path) if self.find(text) == column)

    def hint(self, header: str, group: str = "") -> str:
        if not group and (gauge := self.find(header, "gauges")):
            return f"write {self.header(gauge, 'en')!r} for what is left, or name a figure of the sheet"
        columns = [column for column in self.by_path.values() if group in ("", column.group)]
        french = hint(header, [self.header(column, "fr") for column in columns])
        english = hint(header, [self.header(column, "en") for column in columns])
        return french if french.endswith("?") and not english.endswith("?") else english


@cache
def columns_of(rules: Ruleset) -> Columns:
    return Columns(rules)

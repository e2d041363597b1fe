"""Reads what people type as the type that a field wants, and notes every value that does not fit."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from msgspec import inspect

from estoc_protocol.errors import Fault
from estoc_protocol.log import INTEGER_MAX
from estoc_protocol.text import slug
from estoc_rules.table.combatants.effects import ROLL
from estoc_rules.table.combatants.entries import FOES, HEROES
from estoc_server.rosters import notation
from estoc_server.rosters.documents import Pairs
from estoc_server.rosters.roster import shown
from estoc_server.rosters.vocabulary import Vocabulary, hint

# "1,000" and "1.000" are left out: each is a thousand in one language and one in the other.
_WHOLE = re.compile(r"([+-]?(?:\d{1,16}|\d{1,3}(?:[ ']\d{3}){1,4}))(?:[.,]00?)? ?%?", re.ASCII)
_YES = ("yes", "y", "true", "oui", "o", "vrai", "x", "1", "on")
_NO = ("no", "n", "false", "non", "faux", "0", "off", "-")


class Misfit(ValueError):
    """Its text says why a value is refused."""


class Values:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.faults: list[Fault] = []
        rules = vocabulary.rules
        # Text fields of the table whose usual values have labels.
        self._usual: dict[str, Iterable[str]] = {
            "stock": rules.stock,
            "side": (HEROES, FOES),
            "out": ("dead", "unconscious", "fled", "surrendered"),
            "states": rules.states,
            "stat": (ROLL, *rules.stats),
            "orders": [word for order in rules.orders for word in (order.question, *order.answers)],
        }

    def read(self, value: Any, kind: inspect.Type, path: str, field: str = "") -> Any:
        """The plain value. It is worthless if `faults` has grown."""
        kinds = notation.variants(kind)
        optional = isinstance(kinds[-1], inspect.NoneType)
        if optional and value is None:
            return None
        before = len(self.faults)
        tagged = [variant for variant in kinds if _has_tag(value, variant)]
        for variant in tagged or kinds[: len(kinds) - optional]:
            del self.faults[before:]
            try:
                plain = self._read(value, variant, path, field)
            except ValueError as misfit:
                self.faults.append(Fault(path, f"{shown(value)}: {misfit}"))
            if len(self.faults) == before:
                return plain
        return None

    def read_cell(self, text: str, kind: inspect.Type, path: str, field: str = "") -> Any:
        """A cell may also hold JSON, or a dash for nothing."""
        kinds = notation.variants(kind)
        if text in notation.NOTHING and isinstance(kinds[-1], inspect.NoneType):
            return None
        if isinstance(kinds[0], inspect.StrType) and not text.startswith('"'):
            return self.read("" if text in notation.NOTHING else text, kind, path, field)
        return self.read(notation.from_json(text), kind, path, field)

    def _read(self, value: Any, kind: inspect.Type, path: str, field: str) -> Any:
        match kind:
            case inspect.IntType():
                return _bounded(_whole(value), kind)
            case inspect.BoolType():
                return _flag(value)
            case inspect.StrType():
                return self._usual_key(_text(value, kind), field)
            case inspect.LiteralType():
                return self._choice(value, kind)
            case inspect.CollectionType():
                items = _items(value, kind)
                return [self.read(v, kind.item_type, f"{path}[{i}]", field) for i, v in enumerate(items)]
            case inspect.StructType():
                return self._record(value, kind, path)
            case inspect.DictType():
                keyed = [(self._usual_key(key, field), item) for key, item in _pairs(value)]
                if len(dict(keyed)) < len(keyed):
                    raise Misfit("it has the same key twice")
                return {key: self.read(item, kind.value_type, f"{path}.{key}", field) for key, item in keyed}
            case _ if isinstance(value, Pairs):
                return self._read(value, inspect.DictType(inspect.StrType(), inspect.AnyType()), path, "")
            case _ if isinstance(value, list):
                return self._read(value, inspect.ListType(inspect.AnyType()), path, "")
        return _text(value, inspect.StrType()) if isinstance(value, str) else value

    def _usual_key(self, text: str, field: str) -> str:
        return (self.vocabulary.find(text, self._usual[field]) if field in self._usual else None) or text

    def _choice(self, value: Any, kind: inspect.LiteralType) -> Any:
        choices = {str(choice): choice for choice in kind.values}
        numeric = all(isinstance(choice, int) for choice in kind.values)
        key = str(_whole(value)) if numeric else self.vocabulary.find(str(value), choices)
        if key is None or key not in choices:
            raise Misfit(f"it must be one of: {', '.join(choices)}")
        return choices[key]

    def _record(self, value: Any, kind: inspect.StructType, path: str) -> dict[str, Any]:
        fields = {field.encode_name: field for field in kind.fields}
        record: dict[str, Any] = {kind.tag_field: kind.tag} if kind.tag_field else {}
        for name, item in notation.record(value.strip(), kind) if isinstance(value, str) else _pairs(value):
            key = self.vocabulary.find(name, fields)
            if key is None and name == kind.tag_field:
                if item != kind.tag:
                    raise Misfit(f"there is no {name} {shown(item)}")
            elif key is None:
                self.faults.append(Fault(path, f"there is no field {shown(name)}; {hint(name, fields)}"))
            elif key in record:
                self.faults.append(Fault(f"{path}.{key}", "it is given twice"))
            elif item is not None or fields[key].default not in (None, ()):
                record[key] = self.read(item, fields[key].type, f"{path}.{key}", key)
        missing = (key for key, field in fields.items() if field.required and key not in record)
        self.faults += [Fault(f"{path}.{key}", "it is missing") for key in missing]
        return record


def _has_tag(value: Any, kind: inspect.Type) -> bool:
    if not (isinstance(value, Pairs) and isinstance(kind, inspect.StructType)):
        return False
    return (kind.tag_field, kind.tag) in value.items


def _whole(value: Any) -> int:
    text = unicodedata.normalize("NFKC", str(value)).strip().replace("−", "-").replace("’", "'")
    if parts := _WHOLE.fullmatch(text):
        return int(re.sub("[ ']", "", parts[1]))
    raise Misfit("it must be a whole number, such as 3 or 12000")


def _bounded(number: int, kind: inspect.IntType) -> int:
    least = -INTEGER_MAX if kind.ge is None else kind.ge
    most = INTEGER_MAX if kind.le is None else kind.le
    if not least <= number <= most:
        raise Misfit(f"it must be from {least} to {most}")
    return number


def _flag(value: Any) -> bool:
    word = slug(str(value)) or str(value).strip()
    if word not in _YES + _NO:
        raise Misfit("it must be yes or no")
    return word in _YES


def _text(value: Any, kind: inspect.StrType) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise Misfit("it must be a text")
    text = unicodedata.normalize("NFC", str(value))
    if re.search("[\ud800-\udfff]", text):
        raise Misfit("it holds half of a character")
    if len(text) < (kind.min_length or 0):
        raise Misfit("it is empty" if not text else f"it must have {kind.min_length} characters or more")
    if kind.max_length is not None and len(text) > kind.max_length:
        raise Misfit(f"it must have at most {kind.max_length} characters")
    if kind.pattern is not None and not re.search(kind.pattern, text):
        raise Misfit(f"it must be an id, with no space or accent: {kind.pattern.partition('$')[0][1:]}")
    return text


def _items(value: Any, kind: inspect.CollectionType) -> list[Any]:
    if isinstance(value, str):
        items = [notation.from_json(item) for item in notation.split(value.strip())]
    else:
        items = value if isinstance(value, list) else [] if value is None else [value]
    if kind.max_length is not None and len(items) > kind.max_length:
        raise Misfit(f"it holds at most {kind.max_length} items")
    return items


def _pairs(value: Any) -> Iterable[tuple[str, Any]]:
    if isinstance(value, str):
        return notation.pairs(value.strip())
    if not isinstance(value, Pairs):
        raise Misfit("it must be made of `key: value` pairs")
    return value.items

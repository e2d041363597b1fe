"""Sentences and labels in French and English, read from `words/` folders."""

import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from importlib.resources import files
from string import Formatter
from typing import Any

from estoc_protocol.text import folded
from estoc_protocol.views import Lang, Sum
from estoc_rules.table.records import Terms

_KEY = re.compile(r"[a-z][a-z0-9_]*")
_COMBATANT_FIELDS = ("who", "target", "source", "anchor")
_VOWELS = ("a", "e", "i", "o", "u", "oe", "ae")

_Template = tuple[tuple[str, str, str | None], ...]


def _compiled(text: str) -> _Template:
    return tuple(
        (literal, field or "", spec or ("name" if field in _COMBATANT_FIELDS else None))
        for literal, field, spec, _ in Formatter().parse(text)
    )


class Words:
    """One language, from `words/LANG.toml` and `words/LANG.*.toml` of each package. The last wins.

    `[label]` names things. Other sections hold sentences, where `{who}`, `{target}`, `{source}` and
    `{x:name}` are combatants, `{x:label}` is a label, `{x:s}` is a plural's "s" and `{x:+}` has a sign.
    In French, `{who:de}` and `{who:que}` put that word before the name, elided before a vowel.
    """

    def __init__(self, lang: Lang, packages: Iterable[str]) -> None:
        self.lang = lang
        self.sections: dict[str, dict[str, str]] = {}
        for package in packages:
            for file in sorted(files(package).joinpath("words").iterdir(), key=lambda file: file.name):
                if file.name.startswith(f"{lang}."):
                    for section, texts in tomllib.loads(file.read_text(encoding="utf-8")).items():
                        self.sections.setdefault(section, {}).update(texts)
        self.labels = self.sections["label"]
        self.templates = {
            section: {key: _compiled(text) for key, text in texts.items()}
            for section, texts in self.sections.items()
            if section != "label"
        }
        self.missing: set[str] | None = None
        """Set it to collect the keys that have no wording, as the conformance suite does."""

    def label(self, key: str) -> str:
        """The label for a key. A user's own text, such as an effect's name, comes back as it is."""
        label = self.labels.get(key)
        if label is None:
            if self.missing is not None and _KEY.fullmatch(key):
                self.missing.add(f"label.{key}")
            return key
        return label


class Voice:
    """Words, with the names of the combatants that the listener may know."""

    def __init__(self, words: Words, name_of: Callable[[str], str | None]) -> None:
        self.words = words
        self.label = words.label
        self._name_of = name_of

    def name(self, who: str | None) -> str:
        return (self._name_of(who) if who else None) or self.label("someone")

    def knows(self, section: str, key: str) -> bool:
        return key in self.words.templates.get(section, ())

    def say(self, section: str, key: str, values: Mapping[str, object]) -> str:
        try:
            template = self.words.templates[section][key]
        except KeyError:
            # An old log may hold a key that today's wording has lost: it must still replay.
            if self.words.missing is not None:
                self.words.missing.add(f"{section}.{key}")
            return key
        text = ""
        for literal, field, spec in template:
            value: Any = values.get(field)
            if spec == "name":
                text += literal + (self._name_of(value) or self.label("someone"))
            elif spec:
                text += literal + self._formatted(value, spec)
            else:
                text += f"{literal}{value}" if field else literal
        return text

    def sum(self, label: str, terms: Terms, total: int) -> Sum:
        name = self.label
        return Sum(name(label), tuple([(name(term), value) for term, value in terms]), total)

    def _formatted(self, value: object, spec: str) -> str:
        if spec == "label":
            return self.label(str(value))
        if spec in ("de", "que"):
            name = self.name(str(value))
            return f"{spec[:-1]}'{name}" if folded(name[0]) in _VOWELS else f"{spec} {name}"
        if spec == "s":
            assert isinstance(value, int)
            return "s" if abs(value) > 1 or (value == 0 and self.words.lang == "en") else ""
        return format(value, spec)

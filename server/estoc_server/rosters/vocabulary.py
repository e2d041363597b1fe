"""Finds the key behind what people type: the key itself, or its label in either language."""

from collections.abc import Iterable
from difflib import get_close_matches

from estoc_protocol.text import slug
from estoc_protocol.views import Lang
from estoc_rules.table.ruleset import Ruleset

# What only files speak of, in French and in English.
_LABELS = {
    "ruleset": ("Règles", "Ruleset"),
    "combatants": ("Combattants", "Combatants"),
    "gauges": ("Jauges", "Gauges"),
    "out": ("Hors de combat", "Out"),
    "effects": ("Effets", "Effects"),
    "orders": ("Consignes", "Standing orders"),
    "position": ("Position", "Position"),
    "external_id": ("Id externe", "External id"),
    "metadata": ("Métadonnées", "Metadata"),
    "current": ("actuel", "current"),
}
_SYNONYMS = {
    "name": ("personnage", "character", "combattant", "combatant"),
    "count": ("quantité", "quantity"),
    "owner": ("joueur", "player"),
    "combatants": ("entries",),
    "veiled": ("voilé",),
    "current": ("actuels", "actuelle", "actuelles"),
}


class Vocabulary:
    def __init__(self, rules: Ruleset) -> None:
        self.rules = rules
        self._indexes: dict[tuple[str, ...], dict[str, str]] = {}

    def label(self, key: str, lang: Lang) -> str:
        own = _LABELS[key][lang == "en"] if key in _LABELS else key
        return self.rules.words[lang].labels.get(key, own)

    def spellings(self, key: str) -> tuple[str, ...]:
        """The key comes first."""
        texts = key, self.label(key, "fr"), self.label(key, "en"), *_LABELS.get(key, ())
        return tuple(dict.fromkeys(slug(text) for text in (*texts, *_SYNONYMS.get(key, ()))))

    def find(self, text: str, keys: Iterable[str]) -> str | None:
        if text in (keys := tuple(keys)):
            return text
        if keys not in self._indexes:
            self._indexes[keys] = index_of({key: self.spellings(key) for key in keys})
        return self._indexes[keys].get(slug(text))


def index_of(spellings: dict[str, tuple[str, ...]]) -> dict[str, str]:
    """Each key by its spellings. Its first one wins over others' labels; a shared label names no one."""
    claims: dict[str, set[str]] = {}
    for key, texts in spellings.items():
        for text in texts:
            claims.setdefault(text, set()).add(key)
    index = {text: keys.pop() for text, keys in claims.items() if len(keys) == 1}
    return index | {texts[0]: key for key, texts in reversed(spellings.items())}


def hint(text: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name."""
    names = {slug(name): name for name in known}
    close = get_close_matches(slug(text[:100]), names, n=1, cutoff=0.7)
    return f"did you mean {names[close[0]]!r}?" if close else f"there are: {', '.join(names.values())}"

"""The package's data files, and the keys behind the names that people type."""

import re
import tomllib
from collections.abc import Collection
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from estoc_protocol.text import folded
from estoc_rules.table.wording import Words

PACKAGE = "estoc_rules.warhammer"


def data(name: str) -> dict[str, Any]:
    return tomllib.loads(files(PACKAGE).joinpath("data", f"{name}.toml").read_text(encoding="utf-8"))


@lru_cache(maxsize=4096)
def slug(text: str) -> str:
    """`Flèche d'or` gives `fleche_d_or`."""
    return re.sub(r"[\W_]+", "_", folded(text)).strip("_")


@cache
def labels() -> tuple[dict[str, str], dict[str, str]]:
    """In French, then in English."""
    return Words("fr", (PACKAGE,)).labels, Words("en", (PACKAGE,)).labels


def key_among(text: str, keys: Collection[str]) -> str:
    """The key that the text names, itself or by a label. An unknown name comes back as it is."""
    if text in keys or not text:
        return text
    wanted = slug(text)
    for key in keys:
        if wanted == slug(key) or any(wanted == slug(words.get(key, key)) for words in labels()):
            return key
    return text

"""The package's data files, and the keys behind the names that people type."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import Any

from estoc_protocol.text import folded
from estoc_rules.table.data import own_labels, read_data

PACKAGE = "estoc_rules.warhammer"


def data(name: str) -> dict[str, Any]:
    return read_data(PACKAGE, f"{name}.toml", dict[str, Any])


@lru_cache(maxsize=4096)
def _slug(text: str) -> str:
    """`Flèche d'or` gives `fleche_d_or`."""
    return re.sub(r"[\W_]+", "_", folded(text)).strip("_")


def key_among(text: str, keys: Collection[str]) -> str:
    """The key that the text names, itself or by a label. An unknown name comes back as it is."""
    if text in keys or not text:
        return text
    wanted = _slug(text)
    for key in keys:
        if wanted == _slug(key) or any(wanted == _slug(words.get(key, key)) for words in own_labels(PACKAGE)):
            return key
    return text

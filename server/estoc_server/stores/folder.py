"""A data folder, which remembers the kind of store that it holds."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Literal

from estoc_protocol.errors import Refusal

Kind = Literal["redis", "sqlite"]

KIND_FILE = "store-kind"
SQLITE_FILE = "estoc.sqlite3"
REDIS_FOLDER = "redis"


def kind_of(folder: Path) -> Kind | None:
    """`None` for a folder with no store yet."""
    try:
        written = (folder / KIND_FILE).read_bytes().strip()
    except FileNotFoundError:
        # A partial copy must not be taken for an empty folder, which would hide its fights.
        if (folder / SQLITE_FILE).exists():
            return "sqlite"
        return "redis" if (folder / REDIS_FOLDER).exists() else None
    if written not in (b"redis", b"sqlite"):
        raise Refusal("invalid", f"{folder / KIND_FILE} must hold the word redis or sqlite.", "data")
    return "redis" if written == b"redis" else "sqlite"


def claim(folder: Path, kind: Kind) -> Kind:
    """Mark a new folder with `kind`. Gives the kind that stands, which a racing process may have set."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=folder) as draft:
        draft.write(f"{kind}\n".encode())
        draft.flush()
        os.fsync(draft.fileno())
        with suppress(FileExistsError):
            os.link(draft.name, folder / KIND_FILE)
    return kind_of(folder) or kind

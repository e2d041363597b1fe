"""A data folder, which remembers the kind of store that it holds."""

import fcntl
import os
from pathlib import Path
from typing import Literal
from urllib.parse import unquote

from estoc_protocol.errors import Refusal

Kind = Literal["redis", "sqlite"]

KIND_FILE = "store-kind"
SQLITE_FILE = "estoc.sqlite3"
REDIS_FOLDER = "redis"


def sqlite_file(url: str | None) -> Path | None:
    """The file that a `sqlite://` URL names. None for any other store."""
    return Path(unquote(url.removeprefix("sqlite://"))) if url and url.startswith("sqlite://") else None


def kind_of(folder: Path) -> Kind | None:
    """The kind of store in a folder, or `None` if it has none yet."""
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
    """Mark a new folder with `kind`. Returns the folder's kind, which another process may have set."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    directory = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(directory, fcntl.LOCK_EX)
        if existing := kind_of(folder):
            return existing
        draft = folder / f"{KIND_FILE}.new"
        with draft.open("w") as file:
            print(kind, file=file, flush=True)
            os.fsync(file)
        draft.replace(folder / KIND_FILE)
        os.fsync(directory)
    finally:
        os.close(directory)
    return kind

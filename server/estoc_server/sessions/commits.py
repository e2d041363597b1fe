"""What every writer of a commit needs: the size of its salt, and its stored form."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any

from estoc_protocol.log import Commit, hashed_line
from estoc_protocol.texts import hashed_line_with_texts
from estoc_server.stores.interface import HashedCommit, command_key

SALT_BYTES = 16


def hashed_commit(
    commit: Commit[Any, Any],
    format: int,
    writers: Mapping[str, Sequence[str]] = {},
    body: bytes | None = None,
) -> HashedCommit:
    """Hash a new commit in its log's format, and give it in the form that a store appends."""
    line = (
        hashed_line(commit, body)
        if format == 1
        else hashed_line_with_texts(commit, secrets.token_bytes, writers, body)
    )
    return HashedCommit(commit.seq, commit.prev, commit.hash, command_key(commit.seat, commit.id), line)

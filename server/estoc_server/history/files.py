"""Reads a log file as editors and shells save it."""

import codecs
from collections.abc import Iterator
from io import BufferedReader, TextIOWrapper
from itertools import count
from pathlib import Path

from estoc_protocol.errors import Refusal

LINE_CHARACTERS_MAX = 32 * 2**20

# UTF-32's mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def wide_encoding(start: bytes) -> str | None:
    """The encoding of a text that begins with these bytes, if it takes several for each letter."""
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    if len(start) > 1 and start[:2].count(0) == 1:
        return "utf-16-le" if start[0] else "utf-16-be"
    return None


def read_lines(path: Path) -> Iterator[bytes]:
    """Every line in UTF-8, blank ones included, so that a reader's count of them is the editor's."""
    with path.open("rb") as file:
        yield from lines_of(file)


def lines_of(file: BufferedReader) -> Iterator[bytes]:
    encoding = wide_encoding(file.peek(4))
    # Bad bytes are passed on, for the reader to refuse with the number of their line.
    errors = "replace" if encoding else "surrogateescape"
    with TextIOWrapper(file, encoding or "utf-8-sig", errors) as text:
        for number in count(1):
            line = text.readline(LINE_CHARACTERS_MAX + 1)
            if not line:
                return
            if len(line) > LINE_CHARACTERS_MAX:
                raise Refusal("unreadable", f"line {number} is over {LINE_CHARACTERS_MAX} characters long")
            yield line.encode(errors="surrogateescape")

"""The text of a file, in the encodings that editors and spreadsheets save."""

import codecs
import re

from estoc_protocol.errors import Refusal
from estoc_server.wide_text import wide_encoding

# The bytes of French letters in Excel's "MS-DOS" and "Macintosh" files. In Windows-1252 they are rare signs.
_NOT_WINDOWS = re.compile(rb"[\x81-\x84\x86-\x8b\x8d-\x90\x98\x9a\x9b\x9d\x9e]")
_FRENCH = "àâçéèêëîïôùûüÉ"
_SAVE = "save it as UTF-8"


def text_of(content: bytes) -> str:
    if encoding := wide_encoding(content[:4]):
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError:
            raise Refusal("unreadable", f"the file is not valid {encoding.upper()}: {_SAVE}") from None
    else:
        text = _narrow(content)
    if "\0" in text:
        raise Refusal("unreadable", "the file is not text")
    # Old Windows tools end a file with Ctrl-Z.
    return _unfenced(text.lstrip("\ufeff").rstrip("\x1a"))


def _unfenced(text: str) -> str:
    """Without the Markdown fence that comes with a copy from a chat. Lines keep their numbers."""
    fence = re.match(r"\s*(```\w*)", text)
    if fence is None or not text.rstrip().endswith("\n```"):
        return text
    return text[: fence.start(1)] + text.rstrip()[fence.end() : -3]


def _narrow(content: bytes) -> str:
    try:
        return content.decode()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
    unknown = Refusal("unreadable", f"line {line} is in an encoding that cannot be told: {_SAVE}")
    if content.startswith(codecs.BOM_UTF8) or re.search(rb"\xc3[\x80-\x9f\xa1-\xbf]", content):
        raise unknown  # Part of it is UTF-8.
    if not _NOT_WINDOWS.search(content):
        return content.decode("cp1252")
    dos, mac = content.decode("cp850"), content.decode("mac_roman")
    lead = sum(dos.count(letter) - mac.count(letter) for letter in _FRENCH)
    if lead == 0:
        raise unknown
    return dos if lead > 0 else mac

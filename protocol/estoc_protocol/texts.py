"""Log format 2: each personal text is a digest in the hashed commit, and rides beside it under `texts`."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from msgspec import DecodeError, Struct, json
from msgspec.structs import force_setattr, replace

from estoc_protocol.log import Commit, canonical, hash_of, hashed_line
from estoc_protocol.personal import Found, has_personal_text, personal_texts, with_personal_texts

ABSENT = "[…]"
"""What a reader is shown in place of a text that is withheld or erased."""
DIGEST = re.compile(r"sha256:[0-9a-f]{64}")

_QUOTED_DIGEST = re.compile(rb'"(%b)"' % DIGEST.pattern.encode())
_TEXTS_KEY = b',"texts":'
_SALT_BYTES = 16


class SaltedText(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """A text beside its commit. Its digest covers all of these fields."""

    salt: str
    text: str
    seat: str | None = None
    """Whose text it is. A copy from an earlier commit may not say."""
    audience: tuple[str, ...] | None = None
    """For a confidential text, the seats that may read it besides the GM."""


Texts = Mapping[str, SaltedText | None]
"""A commit's texts by digest. None is one that is withheld or erased."""

_texts = json.Decoder(dict[str, SaltedText | None])


def digest_of(salted: object) -> str:
    return f"sha256:{hash_of(salted)}"


def false_digest(texts: Mapping[str, object]) -> str | None:
    """A digest that its text does not give, if there is one."""
    for digest, salted in texts.items():
        if not (DIGEST.fullmatch(digest) if salted is None else digest == digest_of(salted)):
            return digest
    return None


def hashed_line_with_texts(
    commit: Commit[Any, Any],
    random_bytes: Callable[[int], bytes],
    writers: Mapping[str, Sequence[str]] = {},
    body: bytes | None = None,
) -> bytes:
    """Give a new commit its hash in format 2, and return its line.

    `writers` gives, for each text that the commit copies from another log, the seats that wrote it, in order.
    `body` is as for `hashed_line`.
    """
    if not has_personal_text((commit.command, *commit.events)):
        return hashed_line(commit, body)
    sent = {one.text: one.seat or commit.seat for one in personal_texts(commit.command)}
    audiences = _audiences(commit.events)
    digests: dict[tuple[str, str | None], str] = {}
    texts: dict[str, SaltedText | None] = {}

    def set_apart(one: Found) -> str:
        if one.text == ABSENT:  # The copy of an erased text.
            return ABSENT
        seat = one.seat or sent.get(one.text)
        # A character may have changed hands since its notes were written.
        if (wrote_it := writers.get(one.text)) and seat not in wrote_it:
            seat = wrote_it[-1]
        if (one.text, seat) not in digests:
            # Not from the commit's own salt, which outlasts an erasure and would let guesses be tested.
            salted = SaltedText(random_bytes(_SALT_BYTES).hex(), one.text, seat, audiences.get(one.text))
            digest = digests[one.text, seat] = digest_of(salted)
            texts[digest] = salted
        return digests[one.text, seat]

    command, events = with_personal_texts((commit.command, commit.events), set_apart)
    hashed = replace(commit, command=command, events=events)
    line = hashed_line(hashed)
    force_setattr(commit, "hash", hashed.hash)
    return joined(line, texts)


def _audiences(events: Iterable[Any]) -> dict[str, tuple[str, ...]]:
    """The seats that may read each confidential text: those of the secret events that hold it."""
    audiences: dict[str, tuple[str, ...]] = {}
    for event in events:
        for one in personal_texts(event) if event.audience is not None else ():
            if one.confidential:
                audiences[one.text] = tuple(sorted({*audiences.get(one.text, ()), *event.audience}))
    return audiences


def joined(record: bytes, texts: Mapping[str, object]) -> bytes:
    """The line of a commit with these texts beside it."""
    return b"%b%b%b}" % (record[:-1], _TEXTS_KEY, canonical(texts)) if texts else record


def split(line: bytes) -> tuple[bytes, Texts]:
    """A line as `joined` wrote it, in its two parts. Any other line comes back whole, with no texts."""
    if line.endswith(b"}}"):
        record, _, texts = line.rpartition(_TEXTS_KEY)
        with suppress(DecodeError, UnicodeDecodeError):
            return record + b"}", _texts.decode(texts[:-1])
    return line, {}


def digests_in(record: bytes) -> set[str]:
    return {found.decode() for found in _QUOTED_DIGEST.findall(record)}


def filled(record: bytes, texts: Texts) -> bytes:
    """Some JSON with each of these texts in the place of its digest, and `ABSENT` for those that are None."""

    def text_for(match: re.Match[bytes]) -> bytes:
        if (digest := match[1].decode()) not in texts:
            return match[0]
        salted = texts[digest]
        return canonical(ABSENT if salted is None else salted.text)

    return _QUOTED_DIGEST.sub(text_for, record) if texts else record


def readable(line: bytes) -> bytes:
    """A stored line of either format with its texts in place, to be decoded. Its hash no longer fits it."""
    return filled(*split(line))

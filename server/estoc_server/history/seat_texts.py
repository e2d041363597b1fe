"""Finds one seat's personal text in a log, and gives the lines that do without it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec import Raw, json

from estoc_protocol.erasure import SeatText
from estoc_protocol.errors import Refusal
from estoc_protocol.log import Commit, Header, canonical
from estoc_protocol.personal import personal_texts
from estoc_protocol.texts import SaltedText, digests_in, joined, split
from estoc_rules.table.core.state import SERVER
from estoc_rules.table.registry import engine_for

_commits = json.Decoder(Commit[Raw, Raw])


def texts_sent(commit: Commit[Raw, Raw], ruleset: str) -> Iterator[tuple[str, str]]:
    """Each personal text in the command of a commit of format 1, with the seat that it belongs to."""
    with suppress(Refusal):  # Its game is not installed, or cannot read so old a command.
        for one in personal_texts(engine_for(ruleset).codec.command(json.decode(commit.command))):
            yield one.text, one.seat or commit.seat


class SeatTexts:
    """Gathers one seat's personal text.

    Feed it a log's stored commits in order.
    A text is the seat's if the seat wrote it, or if it is a copy of one, such as an undo holds. A copy whose
    original is gone is erased too: a node made it after an earlier erasure had stopped halfway.
    """

    def __init__(self, header: Header, seat: str) -> None:
        self.seq = 0
        self.is_named = False
        """Whether the log names the seat at all."""
        self.found: list[SeatText] = []
        self.erased_lines: dict[int, bytes] = {}
        """By `seq`, each line of format 2 that held some of its text, without that text."""
        self._header = header
        self._seat = seat
        self._mentions = [b'"%b":%b' % (key, canonical(seat)) for key in (b"seat", b"owner")]
        self._own: set[str] = set()
        self._other_writers: dict[str, set[str | None]] = {}
        """By text, the other seats that wrote it in the earlier commits."""
        self._originals: set[str] = set()
        """The other seats' texts, and those of no known seat that a fork starts with."""
        self._has_gaps = False
        """Whether some text so far is absent."""

    def feed(self, line: bytes) -> None:
        self.seq += 1
        is_named = any(mention in line for mention in self._mentions)
        self.is_named |= is_named
        if self._header.format == 1:
            if is_named:
                self._read_format_1(line)
        elif line.endswith(b"}}"):
            self._read_format_2(line)

    def _read_format_2(self, line: bytes) -> None:
        record, texts = split(line)
        commit = _commits.decode(record)
        sent = digests_in(bytes(commit.command))
        # A command that waited for witnesses is in two commits.
        is_repeated = b'"type":"draw_closed"' in record
        self._has_gaps |= None in texts.values()
        self._originals.update(
            salted.text
            for digest, salted in texts.items()
            if salted and salted.seat != self._seat and (digest in sent or salted.seat or self.seq == 1)
        )
        # A fork's first commit names the writers of what it copies.
        written = sent | {
            digest for digest, salted in texts.items() if self.seq == 1 and salted and salted.seat
        }
        erased, of_others = [], []
        for digest, salted in texts.items():
            if salted and self._is_own(salted, commit.seat, is_copy=digest not in written):
                erased.append(digest)
                is_written_here = salted.seat == self._seat and digest in sent and not is_repeated
                if is_written_here or salted.text not in self._own:
                    self._note(commit, salted.text)
            elif salted and digest in written:
                of_others.append(salted)
            elif salted and self._is_orphan(salted, commit.seat):
                erased.append(digest)  # It is not exported, since it may be another seat's.
        for salted in of_others:
            self._other_writers.setdefault(salted.text, set()).add(salted.seat)
        if erased:
            self.erased_lines[self.seq] = joined(record, {**texts, **dict.fromkeys(erased)})

    def _is_own(self, salted: SaltedText, sender: str, *, is_copy: bool) -> bool:
        wrote_it, others = salted.text in self._own, self._other_writers.get(salted.text, ())
        # The server lists a fork under a GM's title, and does not say who wrote that.
        may_be_title = salted.seat == SERVER
        if salted.seat == self._seat:
            # A copy bears the seat of its character's owner, who may have got it from the writer.
            return wrote_it or not others or not (is_copy or may_be_title)
        if may_be_title:
            return wrote_it and not others
        # Two seats can go by the same name, and the other keeps theirs.
        return is_copy and wrote_it and (salted.seat or sender) not in others

    def _is_orphan(self, copy: SaltedText, sender: str) -> bool:
        # A sender with no name goes by its id.
        return self._has_gaps and copy.text not in self._originals and copy.text != sender

    def _read_format_1(self, line: bytes) -> None:
        commit = _commits.decode(line)
        for text, seat in texts_sent(commit, self._header.ruleset):
            if seat == self._seat:
                self._note(commit, text)

    def _note(self, commit: Commit[Raw, Any], text: str) -> None:
        self._own.add(text)
        self.found.append(SeatText(commit.seq, commit.at, json.decode(commit.command)["type"], text))

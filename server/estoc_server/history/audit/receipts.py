"""Checks signed receipts: each one's signature, one against another, and all against a log."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, Literal

from msgspec import DecodeError, Struct, convert, json

from estoc_protocol.errors import Refusal
from estoc_protocol.phrases import worded
from estoc_protocol.receipts import SignedReceipt, is_genuine
from estoc_protocol.views import Lang
from estoc_server.charsets import UNICODE, encoding_of
from estoc_server.history.integrity import link_of
from estoc_server.history.lines import read_header
from estoc_server.history.phrases import phrase

Verdict = Literal["genuine", "forked", "forged", "other_log", "incomplete"]


class ReceiptsReport(Struct, frozen=True):
    verdict: Verdict
    summary: str
    keys: tuple[str, ...]
    """The public keys that the receipts name."""


class LoggedHashes:
    """Notes what a log has at the commits that some receipts name, as its lines go by."""

    def __init__(self, receipts: Iterable[SignedReceipt]) -> None:
        self.session: str | None = None
        self.by_seq: dict[int, str | None] = dict.fromkeys(receipt.seq for receipt in receipts)

    def watch(self, lines: Iterable[bytes]) -> Iterator[bytes]:
        for number, line in enumerate(lines, 1):
            if self.session is None and line.strip():
                self.session = read_header(line.strip(), number)[0].session
            elif (link := link_of(line)) and link.seq in self.by_seq:
                self.by_seq[link.seq] = link.hash
            yield line

    def bears_out(self, receipt: SignedReceipt) -> bool:
        return (self.session, self.by_seq[receipt.seq]) == (receipt.session, receipt.hash)


def read_receipts(content: bytes, filename: str) -> list[SignedReceipt]:
    """The receipts of a file: one JSON object after another, however they are spaced.

    Each is a receipt, or the server's whole answer to `ask_receipt`, as `curl` saves it.
    """
    try:
        objects = json.Decoder(dict[str, Any]).decode_lines(content.decode(encoding_of(content, UNICODE)))
        receipts = convert([one.get("receipt", one) for one in objects], list[SignedReceipt])
    except (DecodeError, UnicodeError, RecursionError) as error:
        raise Refusal("unreadable", phrase("not_receipts", file=filename, error=str(error))) from None
    if not receipts:
        raise Refusal("unreadable", phrase("no_receipts", file=filename))
    return receipts


def check_receipts(
    receipts: Sequence[SignedReceipt],
    key: str | None = None,
    log: LoggedHashes | None = None,
    chain_holds: bool = False,
    lang: Lang = "en",
) -> ReceiptsReport:
    """Judge signed receipts, alone or against a log.

    `key` is the one that they must bear. With a `log`, `chain_holds` says if its hashes all check out.
    """
    verdict, summary = _judged(sorted(set(receipts), key=_place), key, log, chain_holds)
    return ReceiptsReport(verdict, worded(summary, lang), tuple(sorted({r.key for r in receipts})))


def _place(receipt: SignedReceipt) -> tuple[str, str, int]:
    return receipt.key, receipt.session, receipt.seq


def _judged(
    receipts: list[SignedReceipt], key: str | None, log: LoggedHashes | None, chain_holds: bool
) -> tuple[Verdict, str]:
    for receipt in receipts:
        if not is_genuine(receipt):
            return "forged", phrase("receipt_forged", seq=receipt.seq)
        if key not in (None, receipt.key):
            return "forged", phrase("receipt_of_other_key", seq=receipt.seq)
    for (_, session, seq), alike in groupby(receipts, _place):
        if len({receipt.hash for receipt in alike}) > 1:
            return "forked", phrase("fork_proved", session=session, seq=seq)
    if log is not None:
        return _against_log(receipts, log, chain_holds)
    if len({(receipt.key, receipt.session) for receipt in receipts}) > 1:
        return "incomplete", phrase("receipts_unrelated", n=len(receipts))
    if len(receipts) > 1:
        return "incomplete", phrase("receipts_need_log", n=len(receipts))
    return "genuine", phrase("receipt_genuine", session=receipts[0].session, seq=receipts[0].seq)


def _against_log(receipts: list[SignedReceipt], log: LoggedHashes, chain_holds: bool) -> tuple[Verdict, str]:
    held = [receipt for receipt in receipts if log.bears_out(receipt)]
    strays = [receipt for receipt in receipts if not log.bears_out(receipt)]
    for stray in strays:
        # A receipt for a later commit vouches for every hash before it.
        if chain_holds and any(_place(r)[:2] == _place(stray)[:2] and r.seq > stray.seq for r in held):
            return "forked", phrase("fork_proved", session=stray.session, seq=stray.seq)
    if strays:
        return "other_log", phrase("receipt_not_in_log", session=strays[0].session, seq=strays[0].seq)
    return "genuine", phrase("receipts_in_log", n=len(held), seq=max(receipt.seq for receipt in held))

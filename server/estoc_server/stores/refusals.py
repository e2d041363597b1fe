"""The refusals that every kind of store gives, in the same words."""

from estoc_protocol.errors import Refusal
from estoc_protocol.phrases import Phrase
from estoc_server.phrases import phrase
from estoc_server.stores.interface import SessionKey


class Unavailable(Refusal):
    """Nothing was written. `reason` is the cause without any address, so that anyone may be shown it."""

    def __init__(self, message: Phrase, reason: str) -> None:
        super().__init__("unavailable", message)
        self.reason = reason


class Damage(Refusal):
    """A session cannot be read from commit `seq` on. As text, it also tells how to save what is left."""

    def __init__(self, session: SessionKey, seq: int, message: Phrase | None = None) -> None:
        key = "store_damaged_commit" if seq > 1 else "store_damaged_start"
        super().__init__("unreadable", message or phrase(key, session=session.id, seq=seq))
        self.session = session
        self.seq = seq

    def __str__(self) -> str:
        if self.seq <= 1:
            return f"{self.message}."
        which = f"{self.session.id} --tenant {self.session.tenant}"
        return (
            f"{self.message}. `estoc export {which} --out FILE` saves them, "
            f"and `estoc fork {which} --at {self.seq - 1}` plays on from the last."
        )


class Archived(Refusal):
    """The store has only the session's stub."""

    def __init__(self) -> None:
        super().__init__("unavailable", phrase("archive_moving"))


def damaged_seed(session: SessionKey, head: int) -> Damage:
    """No commit can follow the one at `head`, since the session's dice cannot be dealt."""
    return Damage(session, head + 1, phrase("store_damaged_seed", session=session.id))


def damaged_store(explanation: str) -> Refusal:
    """Damage that is not one session's alone."""
    return Refusal("unreadable", phrase("store_damaged").in_english_as(explanation))


def damaged_index(session: SessionKey) -> Refusal:
    """A session's head, or the `seq` that is kept for one of its commands, is not its log's."""
    return damaged_store(
        f"Session {session.id!r} is damaged: its head or its index of commands does not match its log. "
        f"`estoc fork {session.id} --tenant {session.tenant}` plays on in a copy."
    )


def unavailable(cause: object, reason: str = "it cannot be reached") -> Unavailable:
    text = f"The store is unavailable: {str(cause).rstrip('.')}. Try again."
    return Unavailable(phrase("store_unavailable").in_english_as(text), reason)


def disk_full() -> Unavailable:
    text = "The store is unavailable: the disk is full. Nothing was written: free some space, and try again."
    return Unavailable(phrase("store_disk_full").in_english_as(text), "the disk is full")


def outcome_unknown(cause: object) -> Refusal:
    text = f"The store did not confirm the write: {str(cause).rstrip('.')}. Send it again, with the same id."
    return Refusal("outcome_unknown", phrase("store_unconfirmed").in_english_as(text))


def no_session(session: SessionKey) -> Refusal:
    return Refusal("not_found", phrase("store_no_session", session=session.id))


def read_only(session: SessionKey) -> Refusal:
    return Refusal("closed", phrase("store_read_only", session=session.id))

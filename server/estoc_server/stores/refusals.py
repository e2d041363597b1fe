"""The refusals that every kind of store gives, in the same words."""

from estoc_protocol.errors import Refusal
from estoc_server.stores.interface import SessionKey


def unavailable(cause: object) -> Refusal:
    return Refusal("unavailable", f"The store is unavailable: {str(cause).rstrip('.')}. Try again.")


def outcome_unknown(cause: object) -> Refusal:
    return Refusal(
        "outcome_unknown",
        f"The store did not confirm the write: {str(cause).rstrip('.')}. Send it again, with the same id.",
    )


def no_session(session: SessionKey) -> Refusal:
    return Refusal("not_found", f"There is no session {session.id!r}.")


def read_only(session: SessionKey) -> Refusal:
    return Refusal("closed", f"Session {session.id!r} was imported and is read-only. Fork it to play on.")

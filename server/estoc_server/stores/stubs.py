"""The stub of an archived session, as bytes."""

import time
import zlib

from msgspec import MsgspecError, msgpack

from estoc_server.stores.interface import Head, Listing, SessionKey, Stub
from estoc_server.stores.refusals import Damage


def imported_edition() -> int:
    """The edition that an imported log starts at: the time, in microseconds.

    A session that is deleted and restored has its old head again. With its old edition too, a node that had
    copied it before would trim it, for a copy that the deletion has removed.
    """
    return time.time_ns() // 1000


def packed(stub: Stub) -> bytes:
    """A stub as bytes. They are compressed, which also gives them a checksum."""
    return zlib.compress(msgpack.encode(stub))


def unpacked(session: SessionKey, stored: bytes) -> Stub:
    """The stub in these bytes. Raises `Damage` if it cannot be read."""
    try:
        return msgpack.decode(zlib.decompress(stored), type=Stub)
    except (zlib.error, MsgspecError):
        raise Damage(session, 1) from None


def listing_of(session: SessionKey, stored: bytes) -> Listing:
    """A blank one if the stub is damaged, which must not fail a list of other sessions."""
    try:
        stub = unpacked(session, stored)
    except Damage:
        return Listing(session.id, Head(1, ""), b"", read_only=True, archived=True)
    return Listing(session.id, stub.head, stub.summary, stub.read_only, stub.rewrites, archived=True)

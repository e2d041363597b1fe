"""The id that the refusal of a frame carries, so that its sender is not left waiting."""

import re
from itertools import islice

from msgspec import DecodeError, json

from estoc_server.requests.decoding import id_in

_ECHOED_BYTES_MAX = 512
"""As JSON. It fits in the room that an error keeps for its ids."""
_TOKENS_MAX = 10_000
"""A frame that is over its connection's rate is looked through too, so that must stay cheap."""

# The closing quote is optional, or a string left open would be read again from each quote within it.
_TOKEN = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|[^"\[\]{}]++|.', re.DOTALL)


def id_to_echo(data: bytes) -> str | None:
    """The frame's `id`, even if it is no valid one, or if the rest of the frame cannot be decoded."""
    if (valid := id_in(data)) is not None:
        return valid
    written = _written_id(data)
    if written is None or len(written) > _ECHOED_BYTES_MAX:
        return None
    try:
        return json.decode(written, type=str)
    except (DecodeError, UnicodeDecodeError):
        # Many parsers refuse a lone surrogate, and a mended id could be that of another request.
        return None


def _written_id(data: bytes) -> bytes | None:
    """The token that follows the outer object's `"id":`."""
    depth, key, colon = 0, b"", b""
    for match in islice(_TOKEN.finditer(data), _TOKENS_MAX):
        token = match[0]
        if depth == 1 and key == b'"id"' and colon.strip() == b":":
            return token
        depth += (token in (b"{", b"[")) - (token in (b"}", b"]"))
        key, colon = colon, token
    return None

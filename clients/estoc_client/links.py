"""Reads the links that a server hands out: `http://host:port/#token=JWT`."""

from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit, urlunsplit

from estoc_protocol.errors import Refusal

_SCHEMES = {"http": "ws", "https": "wss", "ws": "ws", "wss": "wss"}


class Link(NamedTuple):
    socket_url: str
    token: str | None
    session: str | None


def read_link(url: str) -> Link:
    # The text is never quoted back: it may hold a token.
    unreadable = Refusal("invalid", "a link looks like http://host:port/#token=...", "url")
    try:
        parts = urlsplit(url.strip())
        if parts.scheme not in _SCHEMES or not parts.hostname or parts.port == 0:
            raise unreadable
    except ValueError:
        raise unreadable from None
    fragment = {key: values[0] for key, values in parse_qs(parts.fragment).items()}
    socket_url = urlunsplit((_SCHEMES[parts.scheme], parts.netloc, parts.path or "/", parts.query, ""))
    return Link(socket_url, fragment.get("token"), fragment.get("session"))

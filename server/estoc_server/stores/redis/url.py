"""Store URLs. No error quotes one, since it may hold a password."""

from pathlib import Path
from typing import Literal
from urllib.parse import parse_qsl, unquote, urlsplit

from msgspec import Struct

from estoc_protocol.errors import Refusal

Mode = Literal["standalone", "sentinel", "cluster"]
# A host and a port, or the path of a Unix socket and 0.
Address = tuple[str, int]

_SCHEMES: dict[str, Mode] = {
    "unix": "standalone",
    "redis": "standalone",
    "rediss": "standalone",
    "redis+sentinel": "sentinel",
    "rediss+sentinel": "sentinel",
    "redis+cluster": "cluster",
    "rediss+cluster": "cluster",
}
_TLS_OPTIONS = ("ca_file", "cert_file", "key_file")
_OPTIONS = ("db", *_TLS_OPTIONS, "sentinel_username", "sentinel_password")


class Login(Struct, frozen=True):
    username: str | None = None
    password: str | None = None

    def __repr__(self) -> str:
        return f"Login({self.username})"


class Tls(Struct, frozen=True):
    ca_file: str | None
    cert_file: str | None
    key_file: str | None


class Target(Struct, frozen=True):
    mode: Mode
    addresses: tuple[Address, ...]
    description: str
    login: Login = Login()
    sentinel_login: Login = Login()
    service: str = ""
    db: int = 0
    tls: Tls | None = None


def place(address: Address) -> str:
    host, port = address
    if not port:
        return host
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def parse_url(url: str, ca_file: Path | None = None) -> Target:
    scheme, separator, rest = url.strip().partition("://")
    scheme = scheme.lower()
    if not separator or scheme not in _SCHEMES:
        raise _bad("it must start with one of " + ", ".join(f"{name}://" for name in (*_SCHEMES, "sqlite")))
    mode = _SCHEMES[scheme]
    location, _, query = rest.partition("?")
    authority, slash, path = location.partition("/")
    if "#" in rest or (scheme != "unix" and "@" in path):
        raise _bad("write /, ? and # in a password as %2F, %3F and %23")
    credentials, _, hosts = authority.rpartition("@")
    username, _, password = credentials.partition(":")
    options = dict(parse_qsl(query.replace("+", "%2B"), keep_blank_values=True))
    if options.keys() - set(_OPTIONS):
        raise _bad(f"it has an unknown option. The options are {', '.join(_OPTIONS)}")
    if ca_file:
        options["ca_file"] = str(ca_file)

    service = ""
    if scheme == "unix":
        if hosts or not path:
            raise _bad("a socket's path must be absolute, as in unix:///run/redis.sock")
        addresses, path = [(unquote(slash + path), 0)], ""
    else:
        addresses = [_address(host, 26379 if mode == "sentinel" else 6379) for host in hosts.split(",")]
    if mode == "sentinel":
        service, _, path = path.partition("/")
        if not service:
            raise _bad("name the primary after the Sentinels, as in redis+sentinel://a,b,c/estoc")
    if mode == "standalone" and len(addresses) > 1:
        raise _bad("several hosts need redis+sentinel:// or redis+cluster://")
    db = _database(options.get("db") or path.rstrip("/") or "0", mode)
    suffix = "".join(f"/{part}" for part in (service, db) if part)
    return Target(
        mode,
        tuple(addresses),
        f"{scheme}://{','.join(map(place, addresses))}{suffix}",
        Login(unquote(username) or None, unquote(password) or None),
        Login(options.get("sentinel_username"), options.get("sentinel_password")),
        unquote(service),
        db,
        _tls(scheme, options),
    )


def _bad(cause: str) -> Refusal:
    return Refusal("invalid", f"The store's URL cannot be used: {cause}.", "store")


def _address(text: str, default_port: int) -> Address:
    try:
        parts = urlsplit(f"//{text}")
        if parts.hostname and parts.port != 0 and parts.hostname.encode("idna"):
            return parts.hostname, parts.port or default_port
    except ValueError:
        pass
    raise _bad("each host must be a name or an address, with an optional port from 1 to 65535")


def _database(text: str, mode: Mode) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise _bad("the database must be a number")
    if mode == "cluster" and int(text):
        raise _bad("a Cluster has only database 0")
    return int(text)


def _tls(scheme: str, options: dict[str, str]) -> Tls | None:
    for name in _TLS_OPTIONS:
        if name in options and not scheme.startswith("rediss"):
            raise _bad(f"{name} needs a rediss URL, or the connection would not be encrypted")
        if name in options and not Path(options[name]).is_file():
            raise _bad(f"{name} names no file")
    return Tls(*map(options.get, _TLS_OPTIONS)) if scheme.startswith("rediss") else None

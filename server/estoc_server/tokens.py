"""Who is calling: JWTs, signed by this server or by a tabletop's backend."""

import re
import time
from typing import Annotated, Any, Literal

import jwt
from msgspec import Meta, Struct, ValidationError, convert, to_builtins

from estoc_protocol.errors import Refusal, invalid
from estoc_protocol.views import Role
from estoc_protocol.wire import Name, SeatId, SessionId
from estoc_rules.table.core.state import BOT, SERVER
from estoc_server.keys import Key
from estoc_server.settings import DEFAULT_TENANT, TENANT_PATTERN

AUDIENCE = "estoc"
GM_SEAT = "gm"
TTL_SECONDS = 30 * 86400
TOKEN_CHARACTERS_MAX = 8192
_CLOCK_SKEW_SECONDS = 60
_EXP_MAX = 10**11
"""Past the year 5000. A time in milliseconds is always more."""
_JWT = re.compile(r"[\w-]+\.[\w-]*\.[\w-]*", re.ASCII)

Tenant = Annotated[str, Meta(pattern=TENANT_PATTERN)]


class Claims(Struct, frozen=True, omit_defaults=True, gc=False):
    role: Role | Literal["admin", "service"]
    exp: int | float
    tenant: Tenant = DEFAULT_TENANT
    session: SessionId | None = None
    """A seat's session. An admin or a service that has one is confined to it."""
    seat: SeatId | None = None
    name: Name | None = None
    sub: Name | None = None
    """What the log calls a service that acts for a seat."""

    @property
    def is_backend(self) -> bool:
        return self.role in ("admin", "service")


def check_seat_id(seat: str) -> None:
    if seat in (BOT, SERVER):
        raise Refusal("invalid", f"the seat id {seat!r} is reserved", "seat")


def _checked(plain: dict[str, Any]) -> Claims:
    try:
        claims = convert(plain, Claims)
    except ValidationError as error:
        raise invalid(error) from None
    if not claims.is_backend and not (claims.session and claims.seat):
        raise Refusal("invalid", f"a {claims.role}'s token names a `session` and a `seat`")
    if claims.is_backend and claims.seat:
        raise Refusal("invalid", f"the role {claims.role} takes no `seat`: its requests name one")
    check_seat_id(claims.seat or "")
    return claims


def _bad(reason: str) -> Refusal:
    return Refusal("token_invalid", f"the token is refused: {reason}", "token")


class Keyring:
    """Signs with the first key, and trusts them all."""

    def __init__(self, keys: list[Key]) -> None:
        self._keys = keys

    def mint(self, role: str, *, ttl_seconds: int = TTL_SECONDS, **claims: str | None) -> str:
        checked = _checked({"role": role, "exp": int(time.time()) + ttl_seconds, **claims})
        return jwt.encode(to_builtins(checked), self._keys[0].material, "HS256")

    def verify(self, token: str) -> Claims:
        plain, tenants = self._signed(token)
        try:
            claims = _checked(plain)
        except Refusal as refusal:
            raise _bad(refusal.message) from None
        if None not in tenants and claims.tenant not in tenants:
            raise _bad(f"its key may not sign for the tenant {claims.tenant!r}")
        audience = plain.get("aud", AUDIENCE)
        if AUDIENCE not in (audience if isinstance(audience, list) else [audience]):
            raise _bad(f"its `aud` is not {AUDIENCE!r}")
        if claims.exp > _EXP_MAX:
            raise _bad("its `exp` is thousands of years away: give it in seconds, not milliseconds")
        if not claims.exp > time.time():
            raise expired()
        return claims

    def _signed(self, token: str) -> tuple[dict[str, Any], set[str | None]]:
        """The claims, and the tenants of the keys that vouch for them."""
        if len(token) > TOKEN_CHARACTERS_MAX or not _JWT.fullmatch(token):
            raise _bad(f"it is not a JWT of at most {TOKEN_CHARACTERS_MAX} characters")
        plain: dict[str, Any] = {}
        tenants: set[str | None] = set()
        try:
            algorithm = jwt.get_unverified_header(token).get("alg")
            if str(algorithm).lower() == "none":
                raise _bad("it is not signed")
            for key in self._keys:
                if algorithm in key.algorithms and (opened := _opened(token, key)) is not None:
                    plain = opened
                    tenants.add(key.tenant)
        except jwt.MissingRequiredClaimError:
            raise _bad("it has no expiry (`exp`)") from None
        except jwt.ImmatureSignatureError:
            raise _bad("it is not valid yet (`nbf`)") from None
        except (jwt.InvalidTokenError, RecursionError, OverflowError, TypeError) as error:
            raise _bad(f"it cannot be read ({error})") from None
        if not tenants:
            raise _bad("it was not signed with any of this server's keys")
        return plain, tenants


def expired() -> Refusal:
    return Refusal("token_expired", "the token has expired: ask for a new one", "token")


def _opened(token: str, key: Key) -> dict[str, Any] | None:
    try:
        return jwt.decode(
            token,
            key.material,
            key.algorithms,
            options={"require": ["exp"], "verify_exp": False, "verify_aud": False, "verify_iat": False},
            leeway=_CLOCK_SKEW_SECONDS,
        )
    except jwt.InvalidSignatureError:
        return None


def link_to(public_url: str, token: str) -> str:
    """The web table's address for a token. A browser sends what follows `#` to no one."""
    return f"{public_url.rstrip('/')}/#token={token}"

"""From a frame's bytes to a request, or to a refusal that says what is wrong with it."""

from functools import reduce
from operator import or_

from msgspec import DecodeError, Struct, ValidationError, json

from estoc_protocol import wire
from estoc_protocol.errors import Refusal, invalid
from estoc_protocol.log import NESTING_MAX
from estoc_protocol.wire import Request
from estoc_server.phrases import phrase
from estoc_server.settings import FRAME_VALUES_MAX

_COUNTED_AT_ONCE_BYTES = 65536
_ECHOED_BYTES_MAX = 512
"""The longest id, as JSON, that fits in the room that an error keeps for it."""

_REQUESTS = {
    kind.__struct_config__.tag: kind
    for kind in vars(wire).values()
    if isinstance(kind, type) and issubclass(kind, Request) and kind.__struct_config__.tag
}
_decode = json.Decoder(reduce(or_, _REQUESTS.values())).decode


class _Identified(Struct, gc=False):
    id: str


_decode_id = json.Decoder(_Identified).decode


def values_in(data: bytes) -> int:
    """An upper bound on the JSON values of a frame, found without decoding it. It stops past the limit."""
    values = 0
    for start in range(0, len(data), _COUNTED_AT_ONCE_BYTES):
        piece = data[start : start + _COUNTED_AT_ONCE_BYTES]
        values += piece.count(b",") + piece.count(b"[") + piece.count(b"{")
        if values > FRAME_VALUES_MAX:
            break
    return values


def read_request(data: bytes) -> Request:
    try:
        request: Request = _decode(data)
    except ValidationError as error:
        refusal = invalid(error)
        if refusal.path == "type":
            raise Refusal(
                "invalid", phrase("unknown_request", known=", ".join(map(str, _REQUESTS))), "type"
            ) from None
        raise refusal from None
    except (DecodeError, UnicodeDecodeError) as error:
        raise Refusal("malformed", phrase("not_json", cause=str(error))) from None
    except RecursionError:
        raise Refusal("limit", phrase("frame_too_deep", most=NESTING_MAX)) from None
    return request


def id_in(data: bytes) -> str | None:
    """The id of a frame that is refused, even an empty or overlong one, so that its sender stops waiting."""
    try:
        found = _decode_id(data).id
    except (DecodeError, UnicodeDecodeError, RecursionError):
        return None
    return found if len(json.encode(found)) <= _ECHOED_BYTES_MAX else None

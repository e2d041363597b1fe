"""Where faces come from: a seed that can be checked afterwards, or a list written beforehand."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import sha256
from struct import Struct
from typing import TYPE_CHECKING

from estoc_protocol.errors import Refusal

if TYPE_CHECKING:
    from _hashlib import HASH

_WORD = 2**32
_words = Struct(">I").unpack_from
_BLOCK_BYTES = 64
_INNER_PAD, _OUTER_PAD = (bytes(byte ^ pad for byte in range(256)) for pad in (0x36, 0x5C))


def seeded_face(seed: bytes, entropy: str, n: int, sides: int) -> int:
    """Die number `n`, from 0. Stored logs are audited against this, so it must never change."""
    if not 1 <= sides <= _WORD:
        raise ValueError(f"no die has {sides} sides")
    # Words past the last whole multiple of `sides` would favour the low faces.
    fair_below = _WORD - _WORD % sides
    attempt = 0
    while True:
        keyed_inner, keyed_outer = _keyed(seed)
        inner, outer = keyed_inner.copy(), keyed_outer.copy()
        inner.update(f"{entropy}:{n}:{attempt}".encode())
        outer.update(inner.digest())
        word: int = _words(outer.digest())[0]
        if word < fair_below:
            return word % sides + 1
        attempt += 1


@lru_cache(maxsize=4096)
def _keyed(key: bytes) -> tuple["HASH", "HASH"]:
    """The two hashes of HMAC (RFC 2104) past the key, which `hmac.digest` would redo for each die."""
    block = (sha256(key).digest() if len(key) > _BLOCK_BYTES else key).ljust(_BLOCK_BYTES, b"\0")
    return sha256(block.translate(_INNER_PAD)), sha256(block.translate(_OUTER_PAD))


class Script:
    """A `Draw` that deals the given faces in order. A refused draw uses none of them."""

    def __init__(self, faces: Iterable[int]) -> None:
        self._faces = tuple(faces)
        self._used = 0

    def __call__(self, sides: int, count: int) -> Sequence[int]:
        faces = self._faces[self._used : self._used + count]
        for position, face in enumerate(faces, self._used + 1):
            if not 1 <= face <= sides:
                raise Refusal("bad_dice", f"a d{sides} cannot show {face} (face number {position})")
        if len(faces) < count:
            missing = f"{count - len(faces)}d{sides}"
            raise Refusal("bad_dice", f"too few faces: {len(self._faces)} given, {missing} still to roll")
        self._used += count
        return faces

    @property
    def left(self) -> tuple[int, ...]:
        return self._faces[self._used :]

    def finish(self) -> None:
        """Refuse if any face was not used."""
        if self.left:
            raise Refusal("bad_dice", f"too many faces: {len(self._faces)} given, {self._used} needed")

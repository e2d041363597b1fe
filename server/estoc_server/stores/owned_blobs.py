"""A blob store that bears its store's id, so that the wrong one is never written to or taken for empty.

A mistyped `--blobs` or a missing volume would get sessions that no other node can read, and would hide the
copies that an erasure must delete. Two stores that shared a blob store would delete each other's files.
"""

import secrets
from collections.abc import Collection
from pathlib import Path

from estoc_protocol.errors import Refusal
from estoc_server.phrases import phrase
from estoc_server.stores.blobs import Blobs
from estoc_server.stores.records import NO_TENANT, Record, Records

OWNER_FILE = "owner.txt"
"""Holds the store's id, or nothing if an operator hands it over. No tenant's folder has a dot in its name."""

_TABLE = "blobs"
_ID = "owner"
_CLAIMED = "claimed"


class OwnedBlobs(Blobs):
    """Refuses to list, put or delete unless the blob store is that of the store with these `records`.

    `shared`: every node is meant to use this one, so that after the first put no other is accepted.
    """

    def __init__(self, url: str | Path | None, records: Records, *, shared: bool) -> None:
        super().__init__(url)
        self._records, self._shared = records, shared

    async def put(self, name: str, content: bytes) -> None:
        await self._claim()
        await super().put(name, content)

    async def sizes(self, prefix: str) -> dict[str, int]:
        await self.check_owner()
        return await super().sizes(prefix)

    async def delete(self, names: Collection[str]) -> None:
        if names:
            await self.check_owner()
            await super().delete(names)

    async def check_owner(self) -> bool:
        """Refuse if it is the wrong blob store. True if it bears the store's id, False if it has none yet."""
        # A claim writes the id, the file, then the record. Reading them backwards never sees half of one.
        claimed = await self._record(_CLAIMED)
        owner = await self.get(OWNER_FILE)
        if owner is None and claimed:
            raise Refusal("unavailable", phrase("blobs_not_found", file=OWNER_FILE))
        if not (owner := (owner or b"").strip()):
            return False
        if owner != await self._record(_ID):
            raise Refusal("unavailable", phrase("blobs_of_another", file=OWNER_FILE))
        return True

    async def _claim(self) -> None:
        """Each step may be done again, by another node or after a crash."""
        if not await self.check_owner():
            await super().put(OWNER_FILE, await self._durable_id() + b"\n")
        if self._shared and not await self._record(_CLAIMED):
            await self._records.edit(NO_TENANT, [Record(_TABLE, _CLAIMED, b"yes")], durable=False)

    async def _durable_id(self) -> bytes:
        """The store's id, made if it has none. One that it has is written again: the replicas may lack it."""
        while True:
            kept = Record(_TABLE, _ID, await self._record(_ID))
            value = kept.value or secrets.token_hex(16).encode()
            if await self._records.edit(NO_TENANT, [kept._replace(value=value)], [kept]):
                return value

    async def _record(self, name: str) -> bytes | None:
        [value] = await self._records.get(NO_TENANT, _TABLE, name)
        return value

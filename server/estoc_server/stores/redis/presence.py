"""Nodes' leases and connected seats, in Redis."""

from estoc_server.stores.interface import SessionKey
from estoc_server.stores.names import by_sound_name, sound_names
from estoc_server.stores.redis import scripts
from estoc_server.stores.redis.client import Client
from estoc_server.stores.redis.keys import NODES, keys_of


class RedisPresence:
    def __init__(self, client: Client, writer: bytes) -> None:
        self._client = client
        self._writer = writer

    async def lease(self, node: str, seconds: float, *, new: bool) -> set[str]:
        names = await self._client.run(scripts.LEASE, [NODES], (node, int(seconds * 1000), int(new)))
        return set(sound_names(names, "the nodes"))

    async def living(self) -> set[str]:
        return set(sound_names(await self._client.run(scripts.LIVING, [NODES]), "the nodes"))

    async def write_seats(self, session: SessionKey, node: str, seats: bytes | None) -> None:
        keys = keys_of(session)
        await self._client.run(
            scripts.WRITE_SEATS, [keys.meta, keys.presence], (self._writer, node, seats or b"")
        )

    async def read_seats(self, session: SessionKey) -> dict[str, bytes]:
        reply = await self._client.call("HGETALL", keys_of(session).presence)
        return by_sound_name(zip(reply[::2], reply[1::2], strict=True), "the nodes")

"""`Records` in Redis: one hash a table. A tenant's tables share one Cluster slot."""

from collections.abc import Sequence
from urllib.parse import quote

from estoc_server.stores.names import by_sound_name
from estoc_server.stores.records import Clear, Edit, Increment, Record
from estoc_server.stores.redis.client import Client
from estoc_server.stores.redis.scripts import Script

_SCANNED_AT_ONCE = 1000

# KEYS: the tables. ARGV: four values for each step: what to do, its table's place in KEYS, a name, a value.
# The checks come first.
_EDIT = Script(
    """
for at = 1, #ARGV, 4 do
  local step, key, name, value = ARGV[at], KEYS[tonumber(ARGV[at + 1])], ARGV[at + 2], ARGV[at + 3]
  if step == 'is' then
    if redis.call('HGET', key, name) ~= value then return 0 end
  elseif step == 'absent' then
    if redis.call('HGET', key, name) then return 0 end
  elseif step == 'UNLINK' then redis.call(step, key)
  elseif step == 'HDEL' then redis.call(step, key, name)
  else redis.call(step, key, name, value) end
end
return 1
""",
    "allow-oom",
)

_Step = tuple[str, str, str, bytes | int]


def _key(tenant: str, table: str) -> bytes:
    # No session has an empty id, so this hash tag is no session's.
    return f"estoc:{{{quote(tenant, safe='')}/}}:{table}".encode()


def _check(record: Record) -> _Step:
    return "absent" if record.value is None else "is", record.table, record.name, record.value or b""


def _write(edit: Edit) -> _Step:
    if isinstance(edit, Clear):
        return "UNLINK", edit.table, "", b""
    if isinstance(edit, Increment):
        return "HINCRBY", edit.table, edit.name, edit.amount
    return "HDEL" if edit.value is None else "HSET", edit.table, edit.name, edit.value or b""


class RedisRecords:
    def __init__(self, client: Client) -> None:
        self._client = client

    async def get(self, tenant: str, table: str, *names: str) -> list[bytes | None]:
        return list(await self._client.call("HMGET", _key(tenant, table), *names)) if names else []

    async def all(self, tenant: str, table: str) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        key, cursor = _key(tenant, table), b"0"
        among = f"the records {table!r} of tenant {tenant!r}"
        while True:
            cursor, page = await self._client.call("HSCAN", key, cursor, "COUNT", _SCANNED_AT_ONCE)
            found |= by_sound_name(zip(page[::2], page[1::2], strict=True), among)
            if cursor == b"0":
                return found

    async def edit(
        self, tenant: str, edits: Sequence[Edit], expect: Sequence[Record] = (), *, durable: bool = True
    ) -> bool:
        places: dict[str, int] = {}
        values: list[bytes | str | int] = []
        for step, table, name, value in (*map(_check, expect), *map(_write, edits)):
            values += (step, places.setdefault(table, len(places) + 1), name, value)
        keys = [_key(tenant, table) for table in places]
        return not keys or bool(await self._client.run(_EDIT, keys, tuple(values), durable))

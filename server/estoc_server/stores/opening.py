"""Opens a store from a URL or a data folder."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from urllib.parse import quote

import structlog

from estoc_protocol.errors import Refusal
from estoc_server.stores import folder
from estoc_server.stores.folder import sqlite_file
from estoc_server.stores.interface import ArchivableStore
from estoc_server.stores.presence import LEASE_SECONDS
from estoc_server.stores.redis.embedded import find_server, private_redis
from estoc_server.stores.redis.store import RedisStore
from estoc_server.stores.redis.url import Target, parse_url
from estoc_server.stores.sqlite.database import Database
from estoc_server.stores.sqlite.store import SqliteStore

log = structlog.get_logger()


@asynccontextmanager
async def open_store(
    url: str | None = None,
    data_dir: Path | str | None = None,
    *,
    wait_replicas: int = 0,
    ca_file: Path | None = None,
    create: bool = True,
    lazy: bool = False,
    lease_seconds: float = LEASE_SECONDS,
) -> AsyncIterator[ArchivableStore]:
    """The store at `url`, or else the one in `data_dir`. Raises a `Refusal` that says what is wrong.

    `wait_replicas`: how many Redis replicas must have a commit before it is acknowledged.
    `ca_file`: the authority that signed the certificate of a `rediss` server.
    `create`: false for a command that only reads, so that a mistyped path makes no new store.
    `lazy`: open even if Redis cannot be reached yet.
    `lease_seconds`: how long the seats of a node that died still count as present.
    """
    remote = url and not sqlite_file(url)
    if wait_replicas < 0 or (wait_replicas and not remote):
        raise Refusal(
            "invalid", "Waiting for replicas takes a count from 0 and a Redis URL.", "wait_replicas"
        )
    async with AsyncExitStack() as stack:
        try:
            place = parse_url(url, ca_file) if url and remote else await _local(url, data_dir, create, stack)
        except OSError as error:
            raise Refusal(
                "unavailable", f"Cannot use the data folder {data_dir}: {error.strerror}."
            ) from None
        store: RedisStore | SqliteStore
        if isinstance(place, Target):
            store = RedisStore(place, wait_replicas, lease_seconds)
        else:
            store = SqliteStore(await asyncio.to_thread(Database, place), f"SQLite in {place}", lease_seconds)
        await stack.enter_async_context(store.running())
        if not lazy:
            await store.tenants()  # A read, since a full Redis can still be exported or pruned.
        yield store


async def _local(
    url: str | None, data_dir: Path | str | None, create: bool, stack: AsyncExitStack
) -> Target | Path:
    """A private Redis, or the path of a SQLite file."""
    if path := sqlite_file(url):
        if not create and not path.is_file():
            raise Refusal("not_found", f"There is no SQLite store at {path}.", "store")
        return path
    if data_dir is None:
        raise Refusal("invalid", "Give the store's URL or a data folder.", "store")
    data_dir = Path(data_dir).expanduser()
    kind = folder.kind_of(data_dir)
    if kind is None:
        if not create:
            raise Refusal("not_found", f"There is no Estoc store in {data_dir}.", "data")
        kind = folder.claim(data_dir, "redis" if await asyncio.to_thread(find_server) else "sqlite")
        if kind == "sqlite":
            log.warning(
                f"No redis-server or valkey-server (7.0 or later) on PATH: {data_dir} will use SQLite."
            )
    if kind == "sqlite":
        return data_dir / folder.SQLITE_FILE
    redis_folder = data_dir / folder.REDIS_FOLDER
    socket = await stack.enter_async_context(private_redis(redis_folder))
    target = parse_url(f"unix://{quote(str(socket))}")
    return target._replace(description=f"private Redis in {data_dir}", folder=redis_folder)

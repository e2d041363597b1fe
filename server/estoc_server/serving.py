"""Starts a server, keeps it, and stops it without cutting a command short."""

import asyncio
import os
import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path

from estoc_protocol.errors import Refusal
from estoc_server.addresses import local_address, shared_address
from estoc_server.archive.schedule import keep_archiving
from estoc_server.archive.store import ArchivingStore, open_with_archive
from estoc_server.gateway.listener import Listener
from estoc_server.keys import KEY_FILE, load_keys
from estoc_server.logs import as_refusal, log, suppress_errors
from estoc_server.node import Node
from estoc_server.settings import Settings
from estoc_server.stores.interface import Store
from estoc_server.tokens import Keyring, link_to

_STORE_CHECK_SECONDS = 5


class Server:
    """A running server, as the program that started it sees it."""

    def __init__(self, settings: Settings, port: int, keyring: Keyring) -> None:
        address = local_address(settings.host, port)
        self.port = port
        self.url = f"ws://{address}/"
        self.http_url = f"http://{address}/"
        self.mint = keyring.mint
        """`mint(role, ttl_seconds=, tenant=, session=, seat=, name=, sub=)` gives a token."""
        self.admin_token = keyring.mint("admin")
        self._public_url = settings.public_url or f"http://{shared_address(settings.host, port)}/"

    def link(self, token: str) -> str:
        return link_to(self._public_url, token)


@asynccontextmanager
async def store_and_keys(settings: Settings) -> AsyncIterator[tuple[ArchivingStore, Keyring]]:
    """Open the store and load the keys, in a scratch folder if the settings name no place."""
    async with AsyncExitStack() as stack:
        data = Path(settings.data).expanduser() if settings.data else None
        if data is None and settings.store is None:
            data = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="estoc-")))
        new_key = (
            data / KEY_FILE if data and not settings.secrets and not (data / KEY_FILE).exists() else None
        )
        keys = load_keys(data, settings.secrets, settings.key_files)
        opening = open_with_archive(
            settings.store, data, settings.blobs, wait_replicas=settings.wait_replicas, lazy=True
        )
        store = await stack.enter_async_context(opening)
        if new_key:
            await _warn_of_new_key(store, new_key)
        yield store, Keyring(keys, settings.issuers, settings.audience)


async def _warn_of_new_key(store: Store, file: Path) -> None:
    with suppress(Refusal):  # A store that does not answer may well have sessions.
        if not await store.tenants():
            return
    log.warning(
        "the signing key was missing, and a new one is made: links signed with the old one are refused. "
        "To keep them, put the old file back and start again",
        file=str(file),
    )


@asynccontextmanager
async def started(settings: Settings) -> AsyncIterator[Listener]:
    """A node at work, with no port open yet."""
    async with store_and_keys(settings) as (store, keyring), AsyncExitStack() as stack:
        node = Node(settings, store, keyring)
        listener = Listener(node)
        stack.push_async_callback(_stop, node, listener)
        node.tasks.start(_keep_time(node, listener))
        node.tasks.start(_watch_store(node))
        node.tasks.start(_prepare_blobs(store))
        await node.standby.look()
        node.tasks.start(_start_background_work(node))
        yield listener


async def _start_background_work(node: Node) -> None:
    """Deliver webhooks, count usage and archive, once no node of an earlier release uses the store."""
    await node.standby.wait()
    settings, store = node.settings, node.store
    node.tasks.start(node.webhooks.run())
    node.tasks.start(node.meter.keep_counting())
    if not settings.worker:
        node.tasks.start(node.meter.keep_recounting())
    if store.may_archive and settings.archive_seconds and not settings.worker:
        node.tasks.start(keep_archiving(store, settings.archive_seconds, node.sessions.live, node.metrics))


@asynccontextmanager
async def running(settings: Settings) -> AsyncIterator[Server]:
    """Serve on the current event loop for as long as the block lasts."""
    async with started(settings) as listener:
        node = listener.node
        port = await listener.listen(settings.port, shared=settings.worker is not None)
        if node.metrics_port:
            await listener.listen(node.metrics_port)
        server = Server(settings, port, node.keyring)
        process = {} if settings.worker is None else {"pid": os.getpid(), "worker": settings.worker}
        log.info("listening", url=server.http_url, store=node.store.description, **process)
        yield server
    log.info("stopped")


async def _keep_time(node: Node, listener: Listener) -> None:
    """End the connections that are past a time limit, and unload idle sessions, about once a second."""
    limits = node.limits
    period = min(1.0, limits.hello_seconds / 2, limits.ping_seconds / 2, limits.idle_seconds / 2)
    while True:
        with suppress_errors():  # Without this loop, no silent connection or idle session would ever go.
            await listener.inspect_all(period)
            node.sessions.sweep()


async def _watch_store(node: Node) -> None:
    """Log why the store cannot take a commit, whenever that changes, and once how it could lose one."""
    told, risks = None, None
    while True:
        try:
            await node.store.ping()
            if risks is None:
                risks = await node.store.durability()
                for risk in risks:
                    log.warning("a commit could be lost", risk=risk)
            if told:
                log.info("the store takes commits")
            told = None
        except Exception as error:
            if (refusal := as_refusal(error)).message != told:
                log.warning("waiting for the store", cause=(told := str(refusal.message)))
        await asyncio.sleep(1 if told else _STORE_CHECK_SECONDS)


async def _prepare_blobs(store: ArchivingStore) -> None:
    """Give the store its id, and warn at once if the blob store is the wrong one.

    An id that was made with the first blob could be lost in a failover, and leave that blob store locked.
    """
    while True:
        with suppress(Refusal):  # `_watch_store` logs the cause.
            await store.blobs.durable_id()
            break
        await asyncio.sleep(1)
    if store.may_archive:
        await store.blobs.check_owner()


async def _stop(node: Node, listener: Listener) -> None:
    node.stopping = True
    node.sessions.stop_playing()
    await listener.close()
    node.sessions.close()
    await node.tasks.cancel()
    await node.side.close()

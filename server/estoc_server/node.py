"""What the connections of one server process share."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from weakref import WeakValueDictionary

from estoc_protocol.errors import Refusal
from estoc_server.metrics import Metrics
from estoc_server.offload.pool import SideProcesses
from estoc_server.sessions.announcer import Announcer
from estoc_server.sessions.live import Shared
from estoc_server.sessions.registry import Registry
from estoc_server.settings import Settings
from estoc_server.stores.interface import Store
from estoc_server.tasks import Tasks
from estoc_server.tokens import Keyring


class Node:
    def __init__(self, settings: Settings, store: Store, keyring: Keyring) -> None:
        self.settings = settings
        self.limits = settings.limits
        self.store = store
        self.keyring = keyring
        self.metrics = Metrics()
        self.tasks = Tasks()
        self.sessions = Registry(store, Shared(settings, self.metrics, self.tasks))
        self.announcers: dict[str, Announcer] = {}
        self.stopping = False
        self.side = SideProcesses(self.limits, self.tasks)
        self._places = {long: asyncio.Semaphore(self.limits.readings_max) for long in (False, True)}
        self._own_turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def costly_reading(self, reader: object, *, long: bool = False) -> AsyncIterator[None]:
        """Hold one of a few places. A reader queues behind itself first, so that it cannot take them all."""
        async with AsyncExitStack() as held:
            try:
                async with asyncio.timeout(self.limits.reading_seconds):
                    await held.enter_async_context(self._own_turns.setdefault(id(reader), asyncio.Lock()))
                    await held.enter_async_context(self._places[long])
            except TimeoutError:
                raise Refusal("rate_limited", "too many costly readings are under way: try again") from None
            yield

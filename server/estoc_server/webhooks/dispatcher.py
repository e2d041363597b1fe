"""A worker's part in webhooks: it delivers those whose lease it holds, and sends hints for the others."""

import asyncio
import time
from collections import defaultdict
from contextlib import suppress
from importlib import import_module
from secrets import token_hex

from estoc_protocol.errors import Refusal
from estoc_server.logs import suppress_errors
from estoc_server.sessions.shared import Shared
from estoc_server.stores.interface import SessionKey, Store
from estoc_server.webhooks.courier import Courier
from estoc_server.webhooks.storage import Lease, Progress, Registrations, Webhook
from estoc_server.webhooks.timing import Timing

_HINTS_GATHER_SECONDS = 0.05
_FAREWELL_SECONDS = 1
"""How long a worker that stops waits for the store to free a lease."""


class Dispatcher:
    def __init__(self, store: Store, shared: Shared) -> None:
        self._store = store
        self._shared = shared
        self._timing = Timing.of(shared.settings)
        self._name = token_hex(8).encode()
        self._version: bytes | None = None
        self._of_tenant: dict[str, list[Webhook]] = {}
        self._tending: dict[Webhook, asyncio.Task[None]] = {}
        self._couriers: dict[str, Courier] = {}
        self._hints: defaultdict[Webhook, set[str]] = defaultdict(set)
        self._refreshing = asyncio.Lock()
        couriers, metrics = self._couriers.values(), shared.metrics
        metrics.webhooks_failing.set_function(lambda: sum(c.status.state != "active" for c in couriers))
        metrics.webhook_backlog.set_function(lambda: sum(c.status.sessions_behind for c in couriers))

    def notice(self, session: SessionKey) -> None:
        """A session has changed on this worker. For a tenant with no webhook, this is one look-up."""
        for webhook in self._of_tenant.get(session.tenant, ()):
            if courier := self._couriers.get(webhook.id):
                courier.notice(session.id)
            else:
                if not self._hints:
                    self._shared.tasks.start(self._send_hints())
                self._hints[webhook].add(session.id)

    async def _send_hints(self) -> None:
        """A hint that is lost only delays its commits until the next sweep."""
        await asyncio.sleep(_HINTS_GATHER_SECONDS)
        hints, self._hints = self._hints, defaultdict(set)
        sending = [Progress(self._store.records, hook).hint(sessions) for hook, sessions in hints.items()]
        await asyncio.gather(*sending)

    async def run(self) -> None:
        while True:
            with suppress_errors():
                await self.refresh()
            await asyncio.sleep(self._timing.tick)

    async def refresh(self) -> None:
        """Follow the registrations that are in the store."""
        async with self._refreshing:
            registrations = Registrations(self._store.records)
            if (version := await registrations.version()) == self._version:
                return
            webhooks = await registrations.all()
            if outdated := [self._tending.pop(webhook) for webhook in self._tending.keys() - webhooks]:
                for task in outdated:
                    task.cancel()
                await asyncio.wait(outdated)
            self._version, self._of_tenant = version, {}
            for webhook in webhooks:
                self._of_tenant.setdefault(webhook.tenant, []).append(webhook)
                if webhook not in self._tending:
                    self._tending[webhook] = self._shared.tasks.start(self._tend(webhook))

    async def _tend(self, webhook: Webhook) -> None:
        """Take a webhook's lease whenever it is free, or its holder has been silent for too long."""
        # The HTTP library takes a while to load, which must not hold up the tables.
        await asyncio.to_thread(import_module, "estoc_server.webhooks.sending")
        progress, seen, seen_at = Progress(self._store.records, webhook), None, 0.0
        while True:
            with suppress_errors(webhook=webhook.id):
                lease = await progress.lease()
                if lease != seen:  # Only this worker's clock is read, so nodes' clocks need not agree.
                    seen, seen_at = lease, time.monotonic()
                if lease.holder in (b"", self._name) or time.monotonic() - seen_at > self._timing.lease:
                    await self._deliver(webhook, progress, lease)
            await asyncio.sleep(self._timing.tick)

    async def _deliver(self, webhook: Webhook, progress: Progress, lease: Lease) -> None:
        from estoc_server.webhooks.sending import Sender

        last = lease.report
        if lease.holder is None or last.revision > webhook.revision:  # This worker has yet to hear of it.
            return
        if not await progress.pass_lease(lease.holder, self._name, last.status, last.revision):
            return
        sender = Sender(webhook, self._shared.settings.webhook_networks)
        courier = Courier(self._store, self._shared, webhook, self._name, sender, last)
        self._couriers[webhook.id] = courier
        try:
            await courier.run()
        finally:
            del self._couriers[webhook.id]
            await sender.close()
            with suppress(Refusal, TimeoutError):
                async with asyncio.timeout(_FAREWELL_SECONDS):
                    await progress.pass_lease(self._name, b"", courier.status, webhook.revision)

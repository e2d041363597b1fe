"""A worker's part in usage: it counts the sessions that it has written to, and holds tenants to quotas."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from secrets import token_hex

from estoc_protocol.errors import Refusal
from estoc_protocol.usage import Quota, QuotaName
from estoc_server.archive.store import ArchivingStore
from estoc_server.logs import suppress_errors
from estoc_server.phrases import phrase
from estoc_server.stores.interface import SessionKey
from estoc_server.usage.ledger import Ledger
from estoc_server.usage.storage import Totals

COUNT_SECONDS = 60
"""How long a worker gathers the sessions that it has written to, before it counts them."""
_RECOUNT_SECONDS = 600
_RECOUNT_TIME_SHARE = 0.02
_COUNTED_ON_THE_SPOT_MAX = 32
"""A check counts its tenant's sessions first if they are this few. Otherwise it trusts the last count."""
_HELD_PLACE_WAIT_SECONDS = 5
_PLACE_SECONDS = 120
"""How long a place is held for a session whose node died while making it."""


def _check(totals: Totals, wanted: Mapping[QuotaName, int]) -> None:
    for name, more in wanted.items():
        cap = getattr(totals.quota, name)
        if cap is not None and totals.used[name] + more > cap:
            causes = {
                "sessions": phrase("quota_sessions", most=cap),
                "bytes": phrase("quota_bytes", most=cap),
                "commands_per_month": phrase("quota_commands", most=cap),
            }
            raise Refusal("limit", causes[name], f"quota.{name}")


class UsageMeter:
    def __init__(self, store: ArchivingStore) -> None:
        self.ledger = Ledger(store)
        self._store = store
        self._books = self.ledger.books
        self._written: defaultdict[str, set[SessionKey]] = defaultdict(set)
        self._admissions: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    def notice(self, session: SessionKey) -> None:
        """A session has changed on this worker. This is all that a command pays."""
        self._written[session.tenant].add(session)

    async def count_written(self, tenant: str) -> None:
        for session, outcome in (await self.ledger.settle_each(self._written.pop(tenant, ()))).items():
            if isinstance(outcome, Refusal) and outcome.code != "unreadable":
                self.notice(session)

    async def keep_counting(self) -> None:
        while True:
            await asyncio.sleep(COUNT_SECONDS)
            for tenant in list(self._written):
                with suppress_errors(tenant=tenant):
                    await self.count_written(tenant)

    async def keep_recounting(self) -> None:
        """For the tenants that have a quota, count what dead workers and the command line have left."""
        pause: float = COUNT_SECONDS
        while True:
            await asyncio.sleep(pause)
            began, tenants = time.monotonic(), []
            with suppress_errors():
                tenants = await self._books.kept_tenants()
            for tenant in tenants:
                with suppress_errors(tenant=tenant):
                    if (await self._books.totals(tenant)).quota != Quota():
                        await self.ledger.usage(tenant)
            pause = max(_RECOUNT_SECONDS, (time.monotonic() - began) / _RECOUNT_TIME_SHARE)

    async def _capped_totals(self, tenant: str) -> Totals | None:
        """A tenant's totals, brought up to date if that is quick. None if it has no quota."""
        totals = await self._books.totals(tenant)
        if totals.quota == Quota():
            return None
        if not 0 < len(self._written.get(tenant, ())) <= _COUNTED_ON_THE_SPOT_MAX:
            return totals
        await self.count_written(tenant)
        return await self._books.totals(tenant)

    async def check_room(self, tenant: str, more_bytes: int = 1) -> None:
        """Refuse a new fight or image to a tenant that has used up its bytes or this month's commands."""
        if totals := await self._capped_totals(tenant):
            _check(totals, {"bytes": more_bytes, "commands_per_month": 1})

    @asynccontextmanager
    async def new_session(self, session: SessionKey) -> AsyncIterator[None]:
        """Make the session inside this block. A place is held for it, so that nodes cannot pass a cap."""
        if not (place := await self._take_place(session)):
            yield
            return
        try:
            yield
        finally:
            with suppress(Refusal):
                await self.ledger.settle(session)
                await self._books.free_place(session.tenant, place)

    async def _take_place(self, session: SessionKey) -> str | None:
        """Hold a place in the tenant's quota for a new session, and return its name. Refuses if none is left.

        None if the tenant has no quota, or if an `external_id` has already made that session.
        """
        tenant = session.tenant
        if not await self._capped_totals(tenant):
            return None
        place = token_hex(8)
        async with self._admissions[tenant]:  # Only workers need race for a place, and not their requests.
            while True:
                totals = await self._books.totals(tenant)
                if await self._store.head(session):
                    return None
                lapsed = [name for name, at in totals.places.items() if at < time.time() - _PLACE_SECONDS]
                _check(totals, {"sessions": 1, "bytes": 1, "commands_per_month": 1})
                try:
                    _check(totals, {"sessions": 1 + len(totals.places) - len(lapsed)})
                except Refusal:
                    # The last places are held. Each is soon either freed or counted as a session.
                    if min(totals.places.values()) < time.time() - _HELD_PLACE_WAIT_SECONDS:
                        raise
                    await asyncio.sleep(0.02)
                    continue
                if await self._books.take_place(totals, place, lapsed):
                    return place

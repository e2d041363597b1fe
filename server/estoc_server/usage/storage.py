"""What the store keeps of usage: an account for each session, and each tenant's totals and quota."""

import re
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec import MsgspecError, Struct, json
from msgspec.structs import asdict

from estoc_protocol.dates import date_of
from estoc_protocol.errors import Refusal
from estoc_protocol.usage import MonthUsage, Quota, QuotaName, TenantUsage
from estoc_server.logs import log
from estoc_server.stores.interface import SessionKey
from estoc_server.stores.records import NO_TENANT, Edit, Increment, Record, Records

_ACCOUNTS, _TOTALS, _TENANTS = "accounts", "usage", "usage:tenants"
# The records of `_TOTALS`, which are all integers. A name that ends in a colon is a prefix.
_SESSIONS, _BYTES, _CREATED, _COMMANDS = "sessions", "bytes", "created:", "commands:"
_QUOTA, _PLACE, _PLACES_GIVEN = "quota:", "place:", "places_given"
_INTEGER = re.compile(rb"0|-?[1-9][0-9]{0,17}")
"""What Redis can add to, which is less than `int` reads."""


def month_of(milliseconds: float) -> str:
    return f"{date_of(milliseconds):%Y-%m}"


class Account(Struct, frozen=True, array_like=True):
    """What has been counted of a session, up to its commit `seq`."""

    created_at: int
    rewrites: int = 0
    seq: int = 0
    hash: str = ""
    """The start of that commit's hash."""
    active_at: int = 0
    log_bytes: int = 0
    image_bytes: int = 0
    images_counted: bool = False
    seats: tuple[str, ...] = ()

    @property
    def bytes(self) -> int:
        return self.log_bytes + self.image_bytes


LOST = Account(0, rewrites=-1)
"""Stands for an account that was damaged. No log has that many rewrites, so it is counted anew."""


class Totals(NamedTuple):
    """A tenant's figures, as they were at one instant."""

    tenant: str
    figures: Mapping[str, int]

    def _under(self, prefix: str) -> dict[str, int]:
        return {name.removeprefix(prefix): n for name, n in self.figures.items() if name.startswith(prefix)}

    @property
    def quota(self) -> Quota:
        # Damage can turn a cap's name into one that means nothing.
        return Quota(**{name: self.figures.get(_QUOTA + name) for name in Quota.__struct_fields__})

    @property
    def places(self) -> dict[str, int]:
        """The places that are held for sessions being made, each with the second when it was taken."""
        return self._under(_PLACE)

    @property
    def lasting(self) -> dict[str, int]:
        """The figures that cannot be counted again from the logs."""
        return {name: n for name, n in self.figures.items() if name.startswith((_CREATED, _COMMANDS, _QUOTA))}

    @property
    def used(self) -> dict[QuotaName, int]:
        return {
            "sessions": self.figures.get(_SESSIONS, 0),
            "bytes": self.figures.get(_BYTES, 0),
            "commands_per_month": self.figures.get(_COMMANDS + month_of(time.time() * 1000), 0),
        }

    def report(self) -> TenantUsage:
        created, commands, used = Counter(self._under(_CREATED)), Counter(self._under(_COMMANDS)), self.used
        months = tuple(
            MonthUsage(month, created[month], commands[month]) for month in sorted(created | commands)
        )
        caps = self._under(_QUOTA)
        reached = tuple(name for name in used if name in caps and used[name] >= caps[name])
        return TenantUsage(self.tenant, used["sessions"], used["bytes"], months, self.quota, reached)


def _sound_account(stored: bytes) -> Account | None:
    with suppress(MsgspecError, UnicodeDecodeError):
        # An edit names the old account by its bytes, so one that is written otherwise could never change.
        if json.encode(account := json.decode(stored, type=Account)) == stored:
            return account
    return None


def _account(stored: bytes | None) -> Account | None:
    return None if stored is None else _sound_account(stored) or LOST


def _is_damaged(figure: bytes | None) -> bool:
    return figure is not None and not _INTEGER.fullmatch(figure)


def _stored(session: str, account: Account | None) -> Record:
    return Record(_ACCOUNTS, session, json.encode(account) if account else None)


class Books:
    def __init__(self, records: Records) -> None:
        self._records = records

    async def accounts(self, tenant: str, *sessions: str) -> list[Account | None]:
        return list(map(_account, await self._records.get(tenant, _ACCOUNTS, *sessions)))

    async def all_accounts(self, tenant: str) -> dict[str, Account | None]:
        return {name: _account(value) for name, value in (await self._records.all(tenant, _ACCOUNTS)).items()}

    async def post(
        self,
        session: SessionKey,
        old: Account | None,
        new: Account | None,
        commands: Mapping[str, int] = {},
        created_in: str | None = None,
    ) -> bool:
        """Replace an account, and move the totals with it. `commands` are by month. False if it is not `old`.

        So each commit is counted once, however many nodes count it, and whenever one of them dies.
        Only a closed account waits for replicas: any other could be counted again from its log.
        """
        changes = {
            _SESSIONS: bool(new) - bool(old),
            _BYTES: (new.bytes if new else 0) - (old.bytes if old else 0),
            **{_COMMANDS + month: count for month, count in commands.items()},
            **({_CREATED + created_in: 1} if created_in else {}),
        }
        # Redis would fail halfway through an edit that adds to a damaged figure.
        if old == LOST or any(map(_is_damaged, await self._records.get(session.tenant, _TOTALS, *changes))):
            await self._mend(session.tenant)
        edits: list[Edit] = [Increment(_TOTALS, name, amount) for name, amount in changes.items() if amount]
        edits.append(_stored(session.id, new))
        return await self._records.edit(
            session.tenant, edits, [_stored(session.id, old)], durable=new is None
        )

    async def totals(self, tenant: str) -> Totals:
        stored = await self._records.all(tenant, _TOTALS)
        if any(map(_is_damaged, stored.values())):
            with suppress(Refusal):  # A store whose disk is full can still be read, and backed up.
                await self._mend(tenant)
                stored = await self._records.all(tenant, _TOTALS)
        return Totals(tenant, {name: 0 if _is_damaged(n) else int(n) for name, n in stored.items()})

    async def _mend(self, tenant: str) -> None:
        """Replace a tenant's damaged records, and add up its sessions and bytes again.

        Any other damaged figure becomes 0. For a cap, that refuses all until the operator sets it again.
        """
        while True:
            # In this order, an account that changes meanwhile moves the totals from what was read.
            figures = await self._records.all(tenant, _TOTALS)
            stored = await self._records.all(tenant, _ACCOUNTS)
            accounts = {name: _sound_account(value) for name, value in stored.items()}
            damaged = [Record(_TOTALS, name, n) for name, n in figures.items() if _is_damaged(n)]
            edits = [_figure(record.name, 0) for record in damaged]
            for name in [name for name, account in accounts.items() if not account]:
                damaged.append(Record(_ACCOUNTS, name, stored[name]))
                edits.append(_stored(name, LOST))
            if not damaged:
                return
            for record in damaged:
                log.error("a record of usage is damaged", tenant=tenant, record=record.name)
            sums = {_SESSIONS: len(accounts), _BYTES: sum((each or LOST).bytes for each in accounts.values())}
            edits += (_figure(name, n) for name, n in sums.items())
            as_read = [Record(_TOTALS, name, figures.get(name)) for name in sums]
            if await self._records.edit(tenant, edits, [*damaged, *as_read]):
                return

    async def set_quota(self, tenant: str, quota: Quota) -> None:
        await self.keep(tenant)
        edits = [_figure(_QUOTA + name, cap) for name, cap in asdict(quota).items()]
        await self._records.edit(tenant, edits)

    async def keep(self, tenant: str) -> None:
        """Note that a tenant has figures which its logs do not give: a quota, or deleted sessions' use."""
        await self._records.edit(NO_TENANT, [Record(_TENANTS, tenant, b"")])

    async def kept_tenants(self) -> list[str]:
        return sorted(await self._records.all(NO_TENANT, _TENANTS))

    async def take_place(self, seen: Totals, place: str, lapsed: Sequence[str]) -> bool:
        """Hold a place for a new session. False if another has been given since the totals were read."""
        edits: list[Edit] = [_figure(_PLACE + name, None) for name in lapsed]
        edits += (_figure(_PLACE + place, int(time.time())), Increment(_TOTALS, _PLACES_GIVEN, 1))
        as_seen = _figure(_PLACES_GIVEN, seen.figures.get(_PLACES_GIVEN))
        return await self._records.edit(seen.tenant, edits, [as_seen], durable=False)

    async def free_place(self, tenant: str, place: str) -> None:
        await self._records.edit(tenant, [_figure(_PLACE + place, None)], durable=False)

    async def restore(self, tenant: str, lasting: Mapping[str, int]) -> None:
        """Raise each count to a backup's, and take its quota unless the tenant has one."""
        await self.keep(tenant)
        now = await self.totals(tenant)
        edits: list[Edit] = []
        for name, saved in Totals(tenant, lasting).lasting.items():
            if name.startswith(_QUOTA):
                edits += [_figure(name, saved)] if now.quota == Quota() else []
            elif (missing := saved - now.figures.get(name, 0)) > 0:
                edits.append(Increment(_TOTALS, name, missing))
        await self._records.edit(tenant, edits)


def _figure(name: str, value: int | None) -> Record:
    return Record(_TOTALS, name, None if value is None else b"%d" % value)

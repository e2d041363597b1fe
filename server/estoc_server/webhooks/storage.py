"""What the store keeps of webhooks: the registrations, and for each its lease, status and cursors.

None of it is a copy of a commit. A message is made from the log each time that it is sent.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from secrets import token_bytes, token_hex
from typing import NamedTuple, TypeVar

from msgspec import MsgspecError, Struct, json

from estoc_protocol.views import Lang, Role
from estoc_protocol.webhooks import WebhookKind, WebhookStatus
from estoc_server.logs import log
from estoc_server.stores.records import NO_TENANT, Clear, Edit, Record, Records

T = TypeVar("T")

_REGISTRATIONS = "webhooks"
_VERSION = "/version"
"""The record that changes with any registration. No tenant has this name."""
_DELETED = "/deleted"
_EDITS_AT_ONCE = 500
_BETWEEN_WEBHOOKS = re.compile(rb',(?=\{"tenant":)')
"""It cannot match inside a string, whose quotes are escaped."""


class Webhook(Struct, frozen=True, omit_defaults=True):
    tenant: str
    id: str
    url: str
    kinds: tuple[WebhookKind, ...]
    role: Role
    seat: str | None
    lang: Lang
    secret: str
    old_secret: str | None = None
    old_secret_until: int = 0
    """In seconds since 1970."""
    revision: int = 0
    """It rises at each change, and at each request to try again."""

    def secrets_at(self, seconds: int) -> list[str]:
        is_rotating = self.old_secret and seconds < self.old_secret_until
        return [self.secret, self.old_secret] if is_rotating and self.old_secret else [self.secret]

    def __repr__(self) -> str:
        return f"Webhook({self.tenant}/{self.id})"


class Life(NamedTuple):
    """Tells apart the sessions that have had one id."""

    created_at: int
    mark: str
    """Empty unless the session was restored or imported, which brings an earlier date and hashes back."""


class Cursor(Struct, frozen=True, array_like=True):
    """How far a receiver has been told of a session."""

    created_at: int
    seq: int = 0
    hash: str = ""
    start: int = 0
    """The session's head when the webhook was registered."""
    sent: int = 0
    """How many messages of the next commit have been delivered."""
    mark: str = ""

    @property
    def life(self) -> Life:
        return Life(self.created_at, self.mark)


class Deletion(Struct, frozen=True, array_like=True):
    """A session that was about to be deleted."""

    created_at: int
    seq: int
    at: int
    mark: str = ""

    @property
    def life(self) -> Life:
        return Life(self.created_at, self.mark)


class Report(Struct, frozen=True):
    """The last word of the worker that delivers. Each differs from the one before, which renews its lease."""

    status: WebhookStatus = WebhookStatus("active")
    revision: int = 0
    nonce: str = ""


class Lease(NamedTuple):
    holder: bytes | None
    """Empty if it is free, and None if the webhook has been removed."""
    report: Report


class Registrations:
    """The webhooks of every tenant."""

    def __init__(self, records: Records) -> None:
        self._records = records

    async def version(self) -> bytes | None:
        return (await self._records.get(NO_TENANT, _REGISTRATIONS, _VERSION))[0]

    async def all(self) -> list[Webhook]:
        stored = await self._records.all(NO_TENANT, _REGISTRATIONS)
        return [hook for name, value in stored.items() if name != _VERSION for hook in _webhooks(name, value)]

    async def of(self, tenant: str) -> list[Webhook]:
        return _webhooks(tenant, (await self._records.get(NO_TENANT, _REGISTRATIONS, tenant))[0])

    async def swap(self, tenant: str, old: Sequence[Webhook], new: Sequence[Webhook]) -> bool:
        """Replace a tenant's webhooks. False if they are no longer `old`."""
        [stored] = await self._records.get(NO_TENANT, _REGISTRATIONS, tenant)
        edits = [
            Record(_REGISTRATIONS, tenant, json.encode(new) if new else None),
            Record(_REGISTRATIONS, _VERSION, token_hex(8).encode()),
        ]
        return _webhooks(tenant, stored) == list(old) and await self._records.edit(
            NO_TENANT, edits, [Record(_REGISTRATIONS, tenant, stored)]
        )


@lru_cache(1024)
def _report_damage(tenant: str, table: str, name: str, _digest: int) -> None:
    """Tell the operator once for each damage, and without the value, which may hold a secret."""
    log.error("a webhook's record is damaged", tenant=tenant, table=table, record=name)


def _decoded(tenant: str, record: Record, kind: type[T]) -> T | None:
    """A record's value. None if it is missing, or damaged."""
    try:
        return None if record.value is None else json.decode(record.value, type=kind)
    except (MsgspecError, UnicodeDecodeError):
        _report_damage(tenant, record.table, record.name, hash(record.value))
        return None


def _webhooks(tenant: str, stored: bytes | None) -> list[Webhook]:
    """A tenant's webhooks. Each is decoded alone, so that damage to one spares the others."""
    parts = [] if stored is None else _BETWEEN_WEBHOOKS.split(stored[1:-1])
    found = [_decoded(tenant, Record(_REGISTRATIONS, tenant, part), Webhook) for part in parts]
    return [webhook for webhook in found if webhook]


class Progress:
    """One webhook's deliveries. A write that names a `holder` is made only while that one has the lease."""

    def __init__(self, records: Records, webhook: Webhook) -> None:
        self._records = records
        self._tenant = webhook.tenant
        self._own = f"webhook:{webhook.id}"
        self._cursors = f"{self._own}:cursors"
        self._hints = f"{self._own}:hints"
        self._marks = f"{self._own}:marks"
        # So that a node which has not heard of a removal leaves no record behind.
        self._registered = Record(self._own, "registered", b"1")

    async def _edit(self, edits: Sequence[Edit], *expect: Record, durable: bool = False) -> bool:
        """Edit the records. Most need no replica: after a failover, a message is at worst sent again."""
        return await self._records.edit(self._tenant, edits, expect, durable=durable)

    def _held_by(self, holder: bytes | None) -> Record:
        return Record(self._own, "holder", holder)

    def _report(self, status: WebhookStatus, revision: int) -> Record:
        return Record(self._own, "report", json.encode(Report(status, revision, token_hex(4))))

    def _cursor(self, session: str, stored: bytes | None) -> Cursor | None:
        """Without its cursor, a session is told again from its start, under the same ids."""
        return _decoded(self._tenant, Record(self._cursors, session, stored), Cursor)

    def _deletions(self, session: str, stored: bytes | None) -> list[Deletion]:
        """Without these, a deletion is still told, from the cursor that its session leaves."""
        return _decoded(self._tenant, Record(self._cursors, session + _DELETED, stored), list[Deletion]) or []

    async def open(self, cursors: Mapping[str, Cursor]) -> None:
        edits = [Record(self._cursors, session, json.encode(cursor)) for session, cursor in cursors.items()]
        for first in range(0, len(edits), _EDITS_AT_ONCE):
            await self._edit(edits[first : first + _EDITS_AT_ONCE], durable=True)
        await self._edit([self._registered, self._held_by(b"")], durable=True)

    async def clear(self) -> None:
        tables = (self._own, self._cursors, self._hints, self._marks)
        await self._edit([Clear(table) for table in tables], durable=True)

    async def lease(self) -> Lease:
        holder, report = await self._records.get(self._tenant, self._own, "holder", "report")
        return Lease(holder, _decoded(self._tenant, Record(self._own, "report", report), Report) or Report())

    async def pass_lease(self, holder: bytes, to: bytes, status: WebhookStatus, revision: int) -> bool:
        """Take the lease from its holder, renew it, or free it, with a new report."""
        return await self._edit([self._held_by(to), self._report(status, revision)], self._held_by(holder))

    async def hint(self, sessions: Collection[str]) -> None:
        """Tell the lease's holder that these sessions have changed."""
        await self._edit([Record(self._hints, session, b"") for session in sessions], self._registered)

    async def take_hints(self) -> list[str]:
        if sessions := list(await self._records.all(self._tenant, self._hints)):
            await self._edit([Record(self._hints, session, None) for session in sessions])
        return sessions

    async def mark(self, session: str, created_at: int) -> None:
        """Begin a new life for a session that is about to be restored or imported."""
        marked = Record(self._marks, f"{session}/{created_at}", token_bytes(8))
        await self._edit([marked], self._registered, durable=True)

    async def life_of(self, session: str, created_at: int) -> Life:
        [mark] = await self._records.get(self._tenant, self._marks, f"{session}/{created_at}")
        return Life(created_at, mark.hex() if mark else "")

    async def of_session(self, session: str) -> tuple[Cursor | None, list[Deletion]]:
        cursor, deleted = await self._records.get(self._tenant, self._cursors, session, session + _DELETED)
        return self._cursor(session, cursor), self._deletions(session, deleted)

    async def of_all_sessions(self) -> tuple[dict[str, Cursor | None], list[str]]:
        """Each session's cursor, and the sessions that have a deletion."""
        stored = await self._records.all(self._tenant, self._cursors)
        deleted = [name.removesuffix(_DELETED) for name in stored if name.endswith(_DELETED)]
        sessions = [name for name in stored if not name.endswith(_DELETED)]
        return {session: self._cursor(session, stored[session]) for session in sessions}, deleted

    async def move_cursor(self, holder: bytes, session: str, cursor: Cursor) -> bool:
        return await self._edit([Record(self._cursors, session, json.encode(cursor))], self._held_by(holder))

    async def note_deletion(self, session: str, deletion: Deletion) -> None:
        """Record it before it is made, so that no crash can keep it from being told."""
        name = session + _DELETED
        while True:
            [stored] = await self._records.get(self._tenant, self._cursors, name)
            others = [one for one in self._deletions(session, stored) if one.life != deletion.life]
            noted = Record(self._cursors, name, json.encode([*others, deletion]))
            if await self._edit([noted], self._registered, Record(self._cursors, name, stored), durable=True):
                return
            if (await self.lease()).holder is None:
                return

    async def forget(self, holder: bytes, session: str, life: Life) -> bool:
        """Drop what is kept of a session whose deletion has been told. False if that has just changed."""
        name = session + _DELETED
        stored, deleted = await self._records.get(self._tenant, self._cursors, session, name)
        others = [other for other in self._deletions(session, deleted) if other.life != life]
        edits = [Record(self._cursors, name, json.encode(others) if others else None)]
        if not (cursor := self._cursor(session, stored)) or cursor.life == life:
            edits.append(Record(self._cursors, session, None))
        as_read = [Record(self._cursors, name, deleted)]
        if life.mark and await self.life_of(session, life.created_at) == life:
            as_read.append(Record(self._marks, f"{session}/{life.created_at}", bytes.fromhex(life.mark)))
            edits.append(as_read[-1]._replace(value=None))
        return await self._edit(edits, self._held_by(holder), *as_read)

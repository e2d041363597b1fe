"""Small records that a store keeps beside its logs, for webhooks and usage.

A record is bytes under a name, in one of a tenant's tables. The refusals are those of a `Store`.
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

NO_TENANT = ""
"""Stands for a tenant, in the tables that are about all of them."""


class Record(NamedTuple):
    """One record of a table. As an edit, it sets the value, and a value of None removes the record."""

    table: str
    name: str
    value: bytes | None


class Increment(NamedTuple):
    """Adds to a record that holds an integer in decimal. A missing one counts as 0."""

    table: str
    name: str
    amount: int


class Clear(NamedTuple):
    """Removes all of a table's records."""

    table: str


Edit = Record | Increment | Clear


class Records(Protocol):
    async def get(self, tenant: str, table: str, *names: str) -> list[bytes | None]: ...

    async def all(self, tenant: str, table: str) -> dict[str, bytes]:
        """A table of a few hundred records is read at one instant, and a larger one in parts.

        A record whose name is damaged is logged and left out.
        """

    async def edit(
        self, tenant: str, edits: Sequence[Edit], expect: Sequence[Record] = (), *, durable: bool = True
    ) -> bool:
        """Make all the edits at once. False, and nothing changed, unless each record is as expected.

        It works in a Redis that is full. Unless `durable`, it does not wait for replicas, and it may have
        happened although it raises `unavailable`.
        """

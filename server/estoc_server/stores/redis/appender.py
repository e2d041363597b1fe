"""Appends the commits of all sessions in batches: one script call a batch, or one a slot on a Cluster."""

import asyncio
from collections.abc import Callable
from typing import Any, NamedTuple

from estoc_protocol.errors import Refusal
from estoc_server.stores import refusals
from estoc_server.stores.batching import Batcher
from estoc_server.stores.interface import (
    APPENDED,
    HashedCommit,
    Head,
    HeadMoved,
    KeyUsed,
    Outcome,
    Seed,
    SessionKey,
)
from estoc_server.stores.redis import scripts
from estoc_server.stores.redis.client import Client, Request
from estoc_server.stores.redis.connection import Address, Command
from estoc_server.stores.redis.keys import Keys, keys_of, seed_field


class _Append(NamedTuple):
    session: SessionKey
    keys: Keys
    arguments: Command


class Appender:
    """Appends commits to Redis, in batches.

    `on_unknown` is called with each session whose commit may or may not have been stored.
    """

    def __init__(self, client: Client, node: bytes, on_unknown: Callable[[SessionKey], None]) -> None:
        self._client = client
        self._node = node
        self._on_unknown = on_unknown
        self._clustered = client.target.mode == "cluster"
        # One for each primary, so that a stalled one holds up no other.
        self._batchers: dict[Address | None, Batcher[_Append]] = {}

    def append(
        self, session: SessionKey, entry: HashedCommit, seed: Seed | None, summary: bytes | None
    ) -> asyncio.Future[Outcome]:
        keys = keys_of(session)
        extra: Command = () if summary is None else (b"summary", summary)
        if seed:
            extra += (seed_field(seed.hash), seed.secret)
        # Encoded here, so that text which cannot be fails its own caller and not the whole batch.
        key = entry.key.encode()
        arguments = (entry.seq, entry.prev, entry.hash, key, entry.line, len(extra), *extra)
        primary = self._client.topology.owner(keys.slot) if self._clustered else None
        if primary not in self._batchers:
            self._batchers[primary] = Batcher(self._send)
        return self._batchers[primary].add(_Append(session, keys, arguments))

    async def finish(self) -> None:
        await asyncio.gather(*(batcher.finish() for batcher in self._batchers.values()))

    async def _send(self, batch: list[_Append]) -> list[Outcome | Refusal]:
        # On a Cluster, a script cannot span slots.
        groups: dict[int, list[int]] = {}
        for index, append in enumerate(batch):
            groups.setdefault(append.keys.slot if self._clustered else 0, []).append(index)
        requests = [self._request(slot, [batch[i] for i in group]) for slot, group in groups.items()]
        outcomes: list[Outcome | Refusal] = [APPENDED] * len(batch)
        for group, reply in zip(groups.values(), await self._client.call_many(requests), strict=True):
            answers = [reply] * len(group) if isinstance(reply, Refusal) else reply
            for index, answer in zip(group, answers, strict=True):
                if answer != scripts.APPENDED:
                    outcomes[index] = self._not_appended(batch[index].session, answer)
        return outcomes

    def _request(self, slot: int, appends: list[_Append]) -> Request:
        names: list[bytes] = []
        values: list[bytes | str | int] = []
        for _, keys, arguments in appends:
            names += (keys.meta, keys.log, keys.commands)
            values += arguments
        return Request(slot, (len(names), *names, self._node, *values), scripts.APPEND, durable=True)

    def _not_appended(self, session: SessionKey, answer: Any) -> Outcome | Refusal:
        if isinstance(answer, Refusal):
            if answer.code == "outcome_unknown":
                self._on_unknown(session)
            return Refusal(answer.code, answer.message)
        if isinstance(answer, list):
            return HeadMoved(Head(answer[0], answer[1].decode(errors="replace")))
        if answer == scripts.NO_SESSION:
            return refusals.no_session(session)
        if answer == scripts.ARCHIVED:
            return refusals.Archived()
        if answer == scripts.READ_ONLY:
            return refusals.read_only(session)
        if answer == scripts.DAMAGED:
            return refusals.damaged_index(session)
        return KeyUsed(answer)

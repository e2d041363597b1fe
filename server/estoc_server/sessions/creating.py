"""Makes a new session, empty or with a sample encounter."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from hashlib import sha256
from typing import Any

from msgspec import to_builtins

from estoc_protocol.errors import Refusal
from estoc_protocol.log import Header, canonical, hash_of
from estoc_protocol.wire import Create
from estoc_rules.table.core.campaign import Campaigns
from estoc_rules.table.core.seeds import Seeds
from estoc_rules.table.core.stamps import Stamp
from estoc_rules.table.core.state import SERVER, Game
from estoc_rules.table.engine import Engine
from estoc_rules.table.registry import engine_for
from estoc_server.clock import now_ms
from estoc_server.history.catalog import summary_of
from estoc_server.history.integrity import history_changed
from estoc_server.phrases import phrase
from estoc_server.sessions.commits import SALT_BYTES, hashed_commit
from estoc_server.sessions.stored import StoredLog
from estoc_server.stores.interface import HashedCommit, Seed, SessionKey, Store

RandomBytes = Callable[[int], bytes]
Admission = Callable[[SessionKey], AbstractAsyncContextManager[object]]
"""Gives a block to store a new session in, or refuses it."""
_ID_CHARACTERS = 20
# The samples' positions are in even metres, which this puts in the middle of the squares.
_PLAIN_MAP: dict[str, Any] = {"type": "set_map", "grid": 200, "corner": {"x": -100, "y": -100}}


class NewLog:
    """The first commits of a session, decided in memory and then stored all at once."""

    def __init__(self, key: SessionKey, engine: Engine, format: int, random_bytes: RandomBytes) -> None:
        self._key = key
        self._engine = engine
        self._header = Header(format, key.id, engine.rules.name)
        self._random_bytes = random_bytes
        self._seeds = Seeds(random_bytes)
        self._state = engine.initial
        self._created_at = now_ms()
        self._commits: list[HashedCommit] = []

    def play(
        self,
        plain: Mapping[str, Any],
        *,
        recalled: Game | None = None,
        campaigns: Campaigns | None = None,
        writers: Mapping[str, Sequence[str]] = {},
    ) -> None:
        """Decide a command as the server. The keywords give what a fork copies from its parent."""
        command_id = f"invite-{len(self._commits)}" if "seat" in plain else plain["type"]
        prev = self._commits[-1].hash if self._commits else hash_of(self._header)
        stamp = Stamp(SERVER, command_id, self._created_at, self._random_bytes(SALT_BYTES).hex(), prev)
        command = self._engine.codec.command(plain)
        commit, self._state = self._engine.decide(
            self._state, command, stamp, self._seeds, recalled, campaigns
        )
        self._commits.append(hashed_commit(commit, self._header.format, writers))

    async def save(self, store: Store) -> bool:
        """Store the log. Returns False, and writes nothing, if the store has a session of that id."""
        (seed,) = [Seed(*item) for item in self._seeds.by_hash.items()]
        header, commits = canonical(self._header), self._commits
        summary = summary_of(self._header.ruleset, self._created_at, self._state.session)
        if len(commits) == 1:
            return await store.create(self._key, header, commits[0], seed, summary)
        return await store.import_log(self._key, header, commits, summary, seeds=[seed], read_only=False)


def new_id(external_id: str | None = None) -> str:
    # Two nodes that are given one external id race for one key, and the store lets one of them win.
    source = secrets.token_bytes(32) if external_id is None else external_id.encode()
    return sha256(source).hexdigest()[:_ID_CHARACTERS]


async def create(
    store: Store, tenant: str, request: Create, random_bytes: RandomBytes, admit: Admission = nullcontext
) -> tuple[str, bool]:
    """Make a session. Returns its id, and whether its external id already had one."""
    engine = engine_for(request.ruleset)
    opening = {"type": "open", "title": request.title or engine.rules.title, "options": request.options}
    commands = [opening | {"external_id": request.external_id, "metadata": request.metadata}]
    if request.sample is not None:
        samples = engine.rules.samples
        if request.sample not in samples:
            raise Refusal(
                "not_found", phrase("no_sample", ruleset=request.ruleset, samples=list(samples)), "sample"
            )
        sample = samples[request.sample]
        entries = sample.on_the_map() if request.map else sample.entries
        commands.append({"type": "add", "entries": to_builtins(entries)})
    if request.map:
        commands.append(_PLAIN_MAP)
    key = SessionKey(tenant, new_id(request.external_id))
    async with admit(key):
        log = NewLog(key, engine, request.format, random_bytes)
        for command in commands:
            log.play(command)
        if await log.save(store):
            return key.id, False
    ruleset = (await StoredLog.open(store, key)).engine.rules.name
    if ruleset != request.ruleset:
        raise Refusal("conflict", phrase("external_id_taken", ruleset=ruleset), "external_id")
    # Its maker may have been told `outcome_unknown`, for want of a replica.
    if not ((head := await store.head(key)) and await store.confirm(key, head)):
        raise history_changed()
    return key.id, True

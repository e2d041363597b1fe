"""Puts a whole log into a store, under its own id."""

import os
from collections.abc import Collection, Iterable

from msgspec import ValidationError, convert

from estoc_protocol.errors import Refusal
from estoc_protocol.log import Commit
from estoc_protocol.wire import SessionId
from estoc_rules.table.core.seeds import Seeds
from estoc_rules.table.core.stamps import Stamp
from estoc_rules.table.core.state import SERVER
from estoc_rules.table.session.lifecycle import Reseed
from estoc_server.clock import now_ms
from estoc_server.history.catalog import summary_of
from estoc_server.history.replay import Replay
from estoc_server.sessions.commits import SALT_BYTES, hashed_commit
from estoc_server.sessions.stored import StoredLog
from estoc_server.settings import Settings
from estoc_server.stores.interface import HashedCommit, Seed, SessionKey, Store, command_key
from estoc_server.webhooks.deletions import announce_return


class ImportedLog:
    """A log on its way in, from the lines that a store would hold: the header, then the commits."""

    def __init__(self, lines: Iterable[bytes]) -> None:
        replay = Replay()
        self._entries: list[HashedCommit] = []
        for line in lines:
            commit = replay.feed(line)
            if not isinstance(commit, Commit):
                self._header = line
                continue
            if not self._entries:
                self._created_at = commit.at
            key = command_key(commit.seat, commit.id)
            self._entries.append(HashedCommit(commit.seq, commit.prev, commit.hash, key, line))
        replay.finish()
        if replay.broken_at is not None:
            raise Refusal("unreadable", f"the hashes do not hold from commit {replay.broken_at} on")
        try:
            self.session = convert(replay.header.session, SessionId)
        except ValidationError:
            raise Refusal("invalid", "a session's id is 1 to 64 letters, digits, `-` or `_`") from None
        self.state = replay.state
        self._engine, self._format = replay.engine, replay.header.format
        self._new_seeds = Seeds(os.urandom)

    def reseed(self, cause: str) -> None:
        """Add a commit that takes a new seed, since the dice after this log's end may have been seen."""
        salt = os.urandom(SALT_BYTES).hex()
        stamp = Stamp(SERVER, f"reseed-{salt}", now_ms(), salt, self._entries[-1].hash)
        commit, self.state = self._engine.decide(self.state, Reseed(cause), stamp, self._new_seeds)
        self._entries.append(hashed_commit(commit, self._format))

    async def enter(
        self, store: Store, tenant: str, seeds: Collection[Seed] = (), *, read_only: bool
    ) -> bool:
        """Store the log. False, and nothing changed, if the tenant has a session of that id."""
        key = SessionKey(tenant, self.session)
        summary = summary_of(self._engine.rules.name, self._created_at, self.state.session)
        seeds = [*seeds, *map(Seed._make, self._new_seeds.by_hash.items())]
        await announce_return(store, key, self._created_at)
        if not await store.import_log(
            key, self._header, self._entries, summary, seeds=seeds, read_only=read_only
        ):
            return False
        # Leaves snapshots behind, so that the first to join need not wait for them.
        await StoredLog(store, key, self._header, Settings.snapshot_commits).state_at(len(self._entries))
        return True

"""Faults of what holds the bytes: a flipped bit, a full disk."""

import asyncio
import os
import re
import shutil
import signal
import sqlite3
from asyncio import sleep, to_thread
from contextlib import closing, suppress

from redis import Redis

from estoc_protocol.errors import Refusal
from estoc_server.stores.folder import SQLITE_FILE
from estoc_server.stores.interface import SessionKey, Snapshot
from estoc_server.stores.opening import open_store
from estoc_server.stores.redis.keys import keys_of
from estoc_server.stores.sqlite.writes import LOG_OF
from tests.chaos.faults import Faults
from tests.chaos.players import STUCK_SECONDS
from tests.support.redis import wait_until
from tests.support.server import get

# A Stream's entry cannot be changed, so the whole Stream is written again.
_OVERWRITE = """
local entries = redis.call('XRANGE', KEYS[1], '-', '+')
redis.call('DEL', KEYS[1])
for _, entry in ipairs(entries) do
  if entry[1] == ARGV[1] then entry[2][4] = ARGV[2] end
  redis.call('XADD', KEYS[1], entry[1], unpack(entry[2]))
end
"""


class StoreFaults(Faults):
    """What any store can suffer: a changed byte, in a session that is in play or has just ended."""

    def kinds(self):
        return [self.flip_commit, self.flip_snapshot]

    async def flip_commit(self):
        await self._in_a_session(self._flip_commit)

    async def leave_a_commit_flipped(self):
        """For the end of a run: a failover, or an archive that was under way, may have undone every flip."""
        while not await self._holds_damage():
            await self.flip_commit()

    async def _holds_damage(self):
        async with open_store(**self.stage.opening) as store:
            for session, told in list(self.stage.record.sessions.items()):
                if told.damaged:
                    seq, true_line = told.damaged
                    with suppress(Refusal):  # It is archived, and an archive takes no damaged log.
                        if await store.read(SessionKey("default", session), seq - 1, 1) != [true_line]:
                            return True
        return False

    async def flip_snapshot(self):
        await self._in_a_session(self._flip_snapshot)

    async def _in_a_session(self, flip):
        async with open_store(**self.stage.opening) as store, asyncio.timeout(STUCK_SECONDS):
            while True:
                session = self.random.choice(list(self.stage.record.sessions)[-40:])
                told = self.stage.record.sessions[session]
                with suppress(Refusal):
                    if not told.damaged and await flip(store, SessionKey("default", session), told):
                        return
                await sleep(0.05)

    async def _flip_commit(self, store, key, told):
        seq = self.random.randint(1, (await store.head(key)).seq)
        [line] = await store.read(key, seq - 1, 1)
        at = self.random.randrange(len(line))
        changed = line[:at] + bytes([line[at] ^ 1 << self.random.randrange(8)]) + line[at + 1 :]
        told.damaged = seq, line
        await to_thread(self.overwrite_commit, key, seq, changed)
        return True

    async def _flip_snapshot(self, store, key, told):
        """A digit of the state changes, so that it can still be read."""
        if (snapshot := await store.snapshot(key)) is None:
            return False
        digit = self.random.choice(list(re.finditer(rb'(?<=":)[1-8]', snapshot.data)))
        data = snapshot.data[: digit.start()] + b"9" + snapshot.data[digit.end() :]
        await store.save_snapshot(key, Snapshot(snapshot.seq, snapshot.hash, data))
        told.changed_snapshot = snapshot.seq
        return True

    def overwrite_commit(self, key, seq, line):
        log = keys_of(key).log
        self.holder_of(log)("EVAL", _OVERWRITE, 1, log, f"{seq}-0", line)

    def holder_of(self, key):
        """The function that runs a command on the Redis which holds this key."""
        return self.redis.call


class DiskFaults(StoreFaults):
    """For a data folder, on a small disk of its own."""

    def kinds(self):
        return [self.fill_disk, *super().kinds()]

    async def fill_disk(self):
        filler = self.stage.disk / "filler"
        with filler.open("wb", buffering=0) as file, suppress(OSError):
            os.posix_fallocate(file.fileno(), 0, shutil.disk_usage(filler).free * 9 // 10)
            file.seek(0, os.SEEK_END)
            while True:
                file.write(bytes(2**16))
        try:
            await self.a_while()
            for node in self.stage.nodes:
                with suppress(OSError, TimeoutError):  # The node may be the victim of another fault.
                    if (await asyncio.wait_for(to_thread(get, node.port, "/readyz"), 2)).status == 200:
                        self.stage.record.violate("ready", f"{node.log_file}: it is ready on a full disk")
        finally:
            filler.unlink()


class PrivateRedisFaults(DiskFaults):
    def kinds(self):
        return [self.kill_private_redis, *super().kinds()]

    async def kill_private_redis(self):
        """The nodes start it again by themselves."""
        info = await to_thread(self._call, "INFO", "server")
        os.kill(info["process_id"], signal.SIGKILL)
        await self.a_while()

    def holder_of(self, key):
        return self._call

    def _call(self, *command):
        with Redis(unix_socket_path=str(self.stage.disk / "redis/redis.sock")) as client:
            wait_until(client.ping, "the private Redis")
            return client.execute_command(*command)


class SqliteFaults(DiskFaults):
    def overwrite_commit(self, key, seq, line):
        with closing(sqlite3.connect(self.stage.disk / SQLITE_FILE, timeout=60)) as db, db:
            db.execute(f"UPDATE commits SET line = ? WHERE log = {LOG_OF} AND seq = ?", (line, *key, seq))

"""Faults of a Redis that is run apart: alone, under Sentinels, or as a Cluster."""

import resource
from asyncio import sleep, to_thread

from redis.crc import key_slot

from estoc_server.stores.interface import SessionKey
from estoc_server.stores.redis.keys import INDEX_SLOT, keys_of
from tests.chaos.disk_faults import StoreFaults
from tests.chaos.players import STUCK_SECONDS
from tests.support.ports import HOST
from tests.support.process import Child
from tests.support.redis import Standalone, wait_until

NO_ELECTION_MS = 60_000
"""Outside an election, Sentinels wait this long, so that a frozen primary sets off none."""


class RedisFaults(StoreFaults):
    def kinds(self):
        return [self.flush_scripts, self.fill_redis, self.pause_redis, *super().kinds()]

    async def a_primary(self):
        return self.redis

    async def flush_scripts(self):
        primary = await self.a_primary()
        for _ in range(5):
            await to_thread(primary.call, "SCRIPT", "FLUSH")
            await sleep(0.1)

    async def fill_redis(self):
        primary = await self.a_primary()
        await to_thread(primary.call, "CONFIG", "SET", "maxmemory", 1)
        await self.a_while()
        await to_thread(primary.call, "CONFIG", "SET", "maxmemory", 0)

    async def pause_redis(self):
        await self.freeze(await self.a_primary())


class StandaloneFaults(RedisFaults):
    def kinds(self):
        return [self.restart_redis, self.cut_redis_answers, self.fail_redis_writes, *super().kinds()]

    async def restart_redis(self):
        await to_thread(self.redis.kill)
        await self.a_while()
        await to_thread(self.redis.start)

    async def fail_redis_writes(self):
        """Its disk takes no more bytes, in the midst of a commit. Redis exits at that."""
        size = max(path.stat().st_size for path in self.redis.folder.glob("appendonlydir/*.incr.aof"))
        resource.prlimit(self.redis.process.pid, resource.RLIMIT_FSIZE, (size + 500, size + 500))
        await to_thread(self.redis.process.wait, STUCK_SECONDS)
        await self.a_while()
        await to_thread(self.redis.start)

    async def cut_redis_answers(self):
        await self.stage.back.cut_answers(self.random.randint(1, 6))


class SentinelFaults(RedisFaults):
    def kinds(self):
        ordered = [self.fail_over_dead_primary, self.fail_over_living_primary]
        return [*ordered, self.elect_for_dead_primary, self.elect_for_frozen_primary, *super().kinds()]

    def holder_of(self, key):
        return self.redis.primary.call

    async def a_primary(self):
        return await to_thread(lambda: self.redis.primary)

    async def fail_over_dead_primary(self):
        await self._fail_over(kill=True)

    async def fail_over_living_primary(self):
        """The deposed primary goes on taking writes for a while."""
        await self._fail_over(kill=False)

    async def _fail_over(self, kill):
        await to_thread(self.redis.wait_until_agreed)
        old = await self.a_primary()
        await to_thread(self.redis.cut_replication)
        await self.a_while()
        if kill:
            await to_thread(old.kill)
        await to_thread(self.redis.fail_over)
        await (to_thread(old.start) if kill else self.a_while())
        await to_thread(self._rejoin, old)

    async def elect_for_dead_primary(self):
        await self._election(Child.kill, Standalone.start)

    async def elect_for_frozen_primary(self):
        """The deposed primary wakes up, and still takes itself for the primary."""
        await self._election(Child.pause, Child.resume)

    async def _election(self, harm, mend):
        """The three Sentinels find the primary down, vote, and promote the replica by themselves."""
        await to_thread(self.redis.wait_until_agreed)
        old = await self.a_primary()
        await to_thread(self.redis.cut_replication)
        await sleep(0.2)
        await to_thread(harm, old)
        await to_thread(self.redis.set_down_after, 1000)
        await to_thread(wait_until, lambda: self.redis.primary is not old, "the Sentinels to elect a primary")
        await to_thread(self.redis.set_down_after, NO_ELECTION_MS)
        await to_thread(mend, old)
        await self.a_while()
        await to_thread(self._rejoin, old)

    def _rejoin(self, old):
        """The Sentinel would do as much, some ten seconds later."""
        self.redis.mend_replication()
        old.call("REPLICAOF", HOST, self.redis.primary.port)
        self.redis.wait_for_replicas(self.redis.primary)


class ClusterFaults(RedisFaults):
    def kinds(self):
        return [self.reshard, self.promote_cluster_replica, self.elect_in_cluster, *super().kinds()]

    def holder_of(self, key):
        return self.redis.owner(key_slot(key)).call

    async def a_primary(self):
        return self.random.choice(await to_thread(lambda: self.redis.primaries))

    async def reshard(self):
        """Move the slots of the newest sessions, which are in play, and that of the index."""
        newest = list(self.stage.record.sessions)[-8:]
        for slot in [INDEX_SLOT, *(keys_of(SessionKey("default", session)).slot for session in newest)]:
            await to_thread(self.redis.move_slot, slot)
            await sleep(0.05)

    async def promote_cluster_replica(self):
        losing = self.redis.primary_lost(await self.a_primary())
        await to_thread(losing.__enter__)
        await self.a_while()
        await to_thread(losing.__exit__, None, None, None)

    async def elect_in_cluster(self):
        primary = await self.a_primary()
        await to_thread(lambda: primary.cut_off(self.redis.replica_of(primary)))
        await sleep(0.2)
        await to_thread(self.redis.hold_election, primary)

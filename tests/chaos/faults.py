"""The faults. Each is a coroutine that returns once its damage is mended."""

from asyncio import sleep, to_thread

from estoc_server.stores.interface import SessionKey
from estoc_server.stores.redis.keys import INDEX_SLOT, keys_of
from tests.support.redis import HOST, wait_until

# Past the 5 s of silence after which a node gives up on Redis, and the 10 s lease of a node.
_LONG_SECONDS = 12


class Faults:
    """`stretch` scales how long they last."""

    def __init__(self, stage, random, stretch):
        self.stage = stage
        self.redis = stage.redis
        self.random = random
        self.stretch = stretch

    async def a_while(self, long_chance=0.0):
        seconds = _LONG_SECONDS if self.random.random() < long_chance else self.random.uniform(0.2, 2.5)
        await sleep(seconds * self.stretch)

    async def freeze(self, victim):
        victim.pause()
        try:
            await self.a_while(long_chance=0.2)
        finally:
            victim.resume()


class NodeFaults(Faults):
    def kinds(self):
        return [self.kill_node, self.pause_node, self.stop_node, self.cut_client_answers]

    async def kill_node(self):
        node = self.random.choice(self.stage.nodes)
        await to_thread(node.kill)
        await self.a_while()
        await to_thread(node.start, "/livez")

    async def stop_node(self):
        node = self.random.choice(self.stage.nodes)
        await to_thread(node.stop)
        await to_thread(node.start, "/livez")

    async def pause_node(self):
        await self.freeze(self.random.choice(self.stage.nodes))

    async def cut_client_answers(self):
        await self.stage.front.cut_answers(self.random.randint(5, 25))


class RedisFaults(Faults):
    def kinds(self):
        return [self.flush_scripts, self.fill_redis, self.pause_redis]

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
        return [self.restart_redis, self.cut_redis_answers, *super().kinds()]

    async def restart_redis(self):
        await to_thread(self.redis.kill)
        await self.a_while()
        await to_thread(self.redis.start)

    async def cut_redis_answers(self):
        await self.stage.back.cut_answers(self.random.randint(1, 6))


class SentinelFaults(RedisFaults):
    def kinds(self):
        return [self.fail_over_dead_primary, self.fail_over_living_primary, *super().kinds()]

    async def a_primary(self):
        return await to_thread(lambda: self.redis.primary)

    async def fail_over_dead_primary(self):
        await self._fail_over(kill=True)

    async def fail_over_living_primary(self):
        """The deposed primary goes on taking writes for a while."""
        await self._fail_over(kill=False)

    async def _fail_over(self, kill):
        old = await self.a_primary()
        await to_thread(wait_until, self._replica_is_known, "the Sentinel to know the replica")
        await to_thread(self.redis.cut_replication)
        await self.a_while()
        if kill:
            await to_thread(old.kill)
        await to_thread(self.redis.fail_over)
        await (to_thread(old.start) if kill else self.a_while())
        await to_thread(self._rejoin, old)

    def _replica_is_known(self):
        replicas = self.redis.sentinels[0].call("SENTINEL", "REPLICAS", self.redis.service)
        known = [dict(zip(replica[::2], replica[1::2], strict=True)) for replica in replicas]
        return any(r[b"flags"] == b"slave" and r[b"master-link-status"] == b"ok" for r in known)

    def _rejoin(self, old):
        """The Sentinel would do as much, some ten seconds later."""
        self.redis.mend_replication()
        old.call("REPLICAOF", HOST, self.redis.primary.port)
        self.redis.wait_for_replicas(self.redis.primary)


class ClusterFaults(RedisFaults):
    def kinds(self):
        return [self.reshard, self.promote_cluster_replica, *super().kinds()]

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

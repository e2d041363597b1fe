"""Real Redis servers on free loopback ports, to start, stop, kill and pause.

Each deployment is a context manager with a `url`, and every call blocks until it has taken effect (from
a coroutine, use `asyncio.to_thread`). The REDIS_SERVER environment variable names the binary.
"""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import redis
from redis.backoff import NoBackoff
from redis.crc import key_slot
from redis.retry import Retry

from tests.support.certificates import write_certificates
from tests.support.ports import HOST, free_port
from tests.support.process import Child

SLOTS = 16384
DURABLE = {"appendonly": "yes", "appendfsync": "always", "save": '""', "repl-diskless-sync-delay": 0}
# The least that Estoc needs, as docs/storage.md gives it.
ACL_RULES = (
    "~estoc:* &estoc:* +@read +@write +@scripting +@pubsub +@connection -@dangerous "
    "+time +role +wait +cluster|slots +config|get"
)


def binary():
    found = os.environ.get("REDIS_SERVER") or shutil.which("redis-server") or shutil.which("valkey-server")
    assert found, "These tests need redis-server or valkey-server on PATH, or REDIS_SERVER."
    return found


def wait_until(condition, what, seconds=90):
    deadline = time.monotonic() + seconds
    while True:
        with suppress(redis.RedisError):
            if condition():
                return
        assert time.monotonic() < deadline, f"Waited {seconds} s for {what}."
        time.sleep(0.02)


class Deployment:
    """Servers that start together, and are all killed at the end."""

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_):
        self.kill()

    def kill(self):
        for server in self.servers:
            server.kill()


class Standalone(Child, Deployment):
    """One durable Redis. `settings` are lines of redis.conf, with `_` for `-`."""

    def __init__(self, folder, **settings):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.url = f"redis://{HOST}:{self.port}"
        self.client_options = {}
        self.arguments = []
        self.configure(DURABLE | {name.replace("_", "-"): value for name, value in settings.items()})

    def configure(self, settings):
        lines = {"bind": HOST, "port": self.port, "logfile": "redis.log"} | settings
        (self.folder / "redis.conf").write_text("".join(f"{name} {value}\n" for name, value in lines.items()))

    def call(self, *command):
        """Run one command on a new connection, and give Redis's reply as it came."""
        options = {"protocol": 2, "retry": Retry(NoBackoff(), 0), "driver_info": None} | self.client_options
        with redis.Redis(HOST, self.port, socket_timeout=30, **options) as client:
            client.response_callbacks.clear()
            return client.execute_command(*command)

    def info(self, section):
        lines = self.call("INFO", section).decode().splitlines()
        return dict(line.split(":", 1) for line in lines if ":" in line)

    def start(self):
        command = [binary(), str(self.folder.resolve() / "redis.conf"), *self.arguments]
        # It ignores SIGXFSZ as Python does, so that a limit on its files fails writes as a full disk would.
        self.process = subprocess.Popen(
            command, cwd=self.folder, stdin=subprocess.DEVNULL, restore_signals=False
        )
        wait_until(lambda: not self.running or self.call("PING"), "Redis to start")
        assert self.running, (self.folder / "redis.log").read_text()

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def cut_off(self, *replicas):
        """The replicas stop hearing from this primary, which goes on taking writes."""
        for replica in replicas:
            replica.call("CONFIG", "SET", "masteruser", "cut", "masterauth", "cut")
        self.call("CLIENT", "KILL", "TYPE", "replica")

    def mend_replication(self):
        self.call("CONFIG", "SET", "masteruser", "", "masterauth", "")


class Secured(Standalone):
    """TLS only, with an ACL user that has no more rights than Estoc needs."""

    password = "p@ss/w:rd#1"

    def __init__(self, folder):
        Path(folder).mkdir(parents=True, exist_ok=True)
        self.ca_file, certificate, key = write_certificates(Path(folder))
        super().__init__(folder)
        tls = {"port": 0, "tls-port": self.port, "tls-cert-file": certificate, "tls-key-file": key}
        users = {"requirepass": "admin", "user": f'estoc on ">{self.password}" {ACL_RULES}'}
        self.configure(DURABLE | tls | {"tls-auth-clients": "no"} | users)
        self.client_options = {"ssl": True, "ssl_ca_certs": str(self.ca_file), "password": "admin"}
        self.url = f"rediss://estoc:p%40ss%2Fw%3Ard%231@{HOST}:{self.port}?ca_file={self.ca_file}"


class Replicated(Deployment):
    """A primary and its replicas, watched by Sentinels."""

    service = "estoc"

    def __init__(self, folder, replicas=1, sentinels=1, down_after_ms=3000):
        self.nodes = [Standalone(Path(folder) / "node0")]
        first = f"{HOST} {self.nodes[0].port}"
        self.nodes += [Standalone(Path(folder) / f"node{n + 1}", replicaof=first) for n in range(replicas)]
        self.sentinels = [Standalone(Path(folder) / f"sentinel{n}") for n in range(sentinels)]
        for sentinel in self.sentinels:
            sentinel.arguments = ["--sentinel"]
            sentinel.configure(
                {
                    "sentinel monitor": f"{self.service} {first} {sentinels // 2 + 1}",
                    "sentinel down-after-milliseconds": f"{self.service} {down_after_ms}",
                    "sentinel failover-timeout": f"{self.service} 5000",
                }
            )
        self.servers = self.nodes + self.sentinels
        hosts = ",".join(f"{HOST}:{sentinel.port}" for sentinel in self.sentinels)
        self.url = f"redis+sentinel://{hosts}/{self.service}"

    def start(self):
        for node in self.nodes:
            node.start()
        self.wait_for_replicas(self.nodes[0])
        for sentinel in self.sentinels:
            sentinel.start()

    @property
    def primary(self):
        sentinel = next(sentinel for sentinel in self.sentinels if sentinel.running)
        _, port = sentinel.call("SENTINEL", "GET-MASTER-ADDR-BY-NAME", self.service)
        return next(node for node in self.nodes if node.port == int(port))

    @property
    def replicas(self):
        primary = self.primary
        return [node for node in self.nodes if node is not primary]

    def wait_for_replicas(self, primary):
        def online():
            return "".join(primary.info("replication").values()).count("state=online")

        wait_until(lambda: online() == sum(node.running for node in self.nodes) - 1, "the replicas")

    def wait_until_agreed(self):
        """Until the Sentinels know each other, and all see one primary with a working replica."""

        def sees(sentinel, port):
            def states(what):
                reply = sentinel.call("SENTINEL", what, self.service)
                return [dict(zip(fields[::2], fields[1::2], strict=True)) for fields in reply]

            primary = sentinel.call("SENTINEL", "MASTER", self.service)
            primary = dict(zip(primary[::2], primary[1::2], strict=True))
            return (
                (primary[b"flags"], int(primary[b"port"])) == (b"master", port)
                and sum(other[b"flags"] == b"sentinel" for other in states("SENTINELS"))
                == len(self.sentinels) - 1
                and any(
                    (r[b"flags"], r[b"master-link-status"]) == (b"slave", b"ok") for r in states("REPLICAS")
                )
            )

        wait_until(
            lambda: all(sees(each, self.primary.port) for each in self.sentinels), "the Sentinels to agree"
        )

    def set_down_after(self, milliseconds):
        for sentinel in self.sentinels:
            if sentinel.running:
                sentinel.call("SENTINEL", "SET", self.service, "down-after-milliseconds", milliseconds)

    def cut_replication(self):
        self.primary.cut_off(*self.replicas)

    def mend_replication(self):
        for node in self.nodes:
            if node.running:
                node.mend_replication()

    def fail_over(self):
        """Have a Sentinel promote a replica, whether the primary is alive or not."""
        old = self.primary
        sentinel = next(sentinel for sentinel in self.sentinels if sentinel.running)
        command = ("SENTINEL", "FAILOVER", self.service)
        wait_until(lambda: self.primary is not old or not sentinel.call(*command), "a failover")


class Cluster(Deployment):
    """Primaries that share the slots evenly. If `replicated`, each has one replica."""

    def __init__(self, folder, primaries=3, replicated=False):
        self.shards = primaries
        self.bus_ports = [free_port() for _ in range(primaries * (1 + replicated))]
        self.nodes = self.servers = [
            Standalone(Path(folder) / f"node{n}", cluster_enabled="yes", cluster_port=port)
            for n, port in enumerate(self.bus_ports)
        ]
        self.url = "redis+cluster://" + ",".join(f"{HOST}:{node.port}" for node in self.nodes)

    def start(self):
        for n, node in enumerate(self.nodes):
            node.start()
            if n < self.shards:
                first, end = (SLOTS * k // self.shards for k in (n, n + 1))
                node.call("CLUSTER", "ADDSLOTSRANGE", first, end - 1)
            node.call("CLUSTER", "SET-CONFIG-EPOCH", n + 1)
            for earlier, bus_port in zip(self.nodes[:n], self.bus_ports, strict=False):
                node.call("CLUSTER", "MEET", HOST, earlier.port, bus_port)
        for primary, replica in zip(self.nodes, self.nodes[self.shards :], strict=False):
            command = ("CLUSTER", "REPLICATE", primary.call("CLUSTER", "MYID"))
            wait_until(partial(replica.call, *command), "a replica to meet its primary")
        self.wait_until_whole()

    def wait_until_whole(self):
        def whole(node):
            replication = node.info("replication")
            online = "".join(replication.values()).count("state=online")
            copied = replication["role"] == "slave" or online == len(self.nodes) // self.shards - 1
            return copied and b"state:ok" in node.call("CLUSTER", "INFO")

        wait_until(lambda: all(map(whole, self.nodes)), "the Cluster")

    @property
    def primaries(self):
        return [node for node in self.nodes if node.running and node.call("ROLE")[0] == b"master"]

    def replica_of(self, primary):
        return next(node for node in self.nodes if node.call("ROLE")[2] == primary.port)

    def owner(self, slot):
        ranges = self.primaries[0].call("CLUSTER", "SLOTS")
        port = next(primary[1] for first, last, primary, *_ in ranges if first <= slot <= last)
        return next(node for node in self.nodes if node.port == port)

    @contextmanager
    def primary_lost(self, primary):
        """Cut its replica off; after the block, kill it, promote the replica, and bring it back as one."""
        replica = self.replica_of(primary)
        primary.cut_off(replica)
        yield
        primary.kill()
        replica.call("CLUSTER", "FAILOVER", "TAKEOVER")
        replica.mend_replication()
        primary.start()
        wait_until(lambda: primary.call("ROLE")[0] == b"slave", "the old primary to step down")
        self.wait_until_whole()

    def hold_election(self, primary):
        """Kill a primary, wait for the others to elect its replica, and bring it back as a replica."""
        replica = self.replica_of(primary)
        primary.kill()
        self._set_node_timeout(1000)
        wait_until(lambda: replica.call("ROLE")[0] == b"master", "the Cluster to elect a primary")
        self._set_node_timeout(15_000)
        replica.mend_replication()
        primary.start()
        wait_until(lambda: primary.call("ROLE")[0] == b"slave", "the old primary to step down")
        self.wait_until_whole()

    def _set_node_timeout(self, milliseconds):
        for node in self.nodes:
            if node.running:
                node.call("CONFIG", "SET", "cluster-node-timeout", milliseconds)
                node.call("CONFIG", "SET", "cluster-replica-validity-factor", 0)

    def move_slot(self, key_or_slot, midway=lambda: None):
        """Reshard a slot to the next primary. `midway` runs after its keys move, before the handover."""
        slot = key_slot(key_or_slot) if isinstance(key_or_slot, bytes) else key_or_slot
        source, primaries = self.owner(slot), self.primaries
        target = primaries[(primaries.index(source) + 1) % len(primaries)]
        source_id, target_id = (node.call("CLUSTER", "MYID") for node in (source, target))
        target.call("CLUSTER", "SETSLOT", slot, "IMPORTING", source_id)
        source.call("CLUSTER", "SETSLOT", slot, "MIGRATING", target_id)
        while keys := source.call("CLUSTER", "GETKEYSINSLOT", slot, 100):
            source.call("MIGRATE", HOST, target.port, "", 0, 30000, "KEYS", *keys)
        midway()
        for node in dict.fromkeys([target, source, *primaries]):
            node.call("CLUSTER", "SETSLOT", slot, "NODE", target_id)

"""What the faults are done to: a store, the nodes on it, and a proxy on either side of them."""

import asyncio
import os
import re
import shutil
import subprocess
from asyncio import to_thread
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from unittest.mock import patch

from estoc_server.stores.folder import KIND_FILE
from estoc_server.stores.opening import open_store
from tests.chaos.disk_faults import PrivateRedisFaults, SqliteFaults
from tests.chaos.proxy import Proxy
from tests.chaos.redis_faults import NO_ELECTION_MS, ClusterFaults, SentinelFaults, StandaloneFaults
from tests.chaos.told import Record
from tests.support.ports import HOST
from tests.support.receiver import LOOPBACK
from tests.support.redis import Cluster, Deployment, Replicated, Standalone
from tests.support.s3 import KEYS, S3Server
from tests.support.server import ServerProcess

NODES = 3
TOPOLOGIES = {
    "standalone": (Standalone, StandaloneFaults),
    "sentinel": (partial(Replicated, sentinels=3, down_after_ms=NO_ELECTION_MS), SentinelFaults),
    "cluster": (partial(Cluster, replicated=True), ClusterFaults),
    "private": (None, PrivateRedisFaults),
    "sqlite": (None, SqliteFaults),
}
OWN_MOUNTS = ("unshare", "--user", "--map-root-user", "--mount")
"""Runs a command where it may mount a small disk, which no other process sees. It needs no root."""

_COMMAND_ANSWER = re.compile(rb',"id":"\d+"}')
_APPENDED_LINE = b'"prev":"'


@dataclass
class Stage:
    opening: dict
    """The arguments of `open_store`."""
    redis: Deployment | None
    disk: Path | None
    """The nodes' data folder, if they have no Redis apart."""
    nodes: list[ServerProcess]
    front: Proxy
    """Sends each new client to any node."""
    back: Proxy | None
    """Between the nodes and a standalone Redis."""
    record: Record
    blobs: str
    bucket: Proxy | None
    """Between the nodes and an S3 server. With none, the blob store is a folder."""


@asynccontextmanager
async def staged(topology, folder, random, wait_replicas):
    async with AsyncExitStack() as stack:
        deployment, redis, disk, back = TOPOLOGIES[topology][0], None, None, None
        flags = {"idle_seconds": 5, "snapshot_commits": 20, "archive_seconds": 20}
        flags |= {"webhook_network": LOOPBACK, "webhook_seconds": 0.1}
        blobs, bucket = str(folder / "blobs"), None
        if deployment is None:
            disk = flags["data"] = await stack.enter_async_context(_data_folder(folder / "disk", topology))
            opening = {"data_dir": disk}
        else:
            redis = stack.enter_context(deployment(folder / "redis"))
            opening = {"url": redis.url}
            flags |= {"store": redis.url, "wait_replicas": wait_replicas}
        if topology == "standalone":
            back = Proxy(lambda: redis.port, lambda asked, _: _APPENDED_LINE in asked)
            await stack.enter_async_context(back)
            flags |= {"store": f"redis://{HOST}:{back.port}", "wait_replicas": 0}
            s3 = stack.enter_context(S3Server(folder / "s3"))
            stack.enter_context(patch.dict(os.environ, KEYS))
            bucket = await stack.enter_async_context(Proxy(lambda: s3.port, None))
            blobs = s3.url.replace(str(s3.port), str(bucket.port))
        flags["blobs"] = blobs
        nodes = [ServerProcess(folder / f"node{n}", **flags) for n in range(NODES)]
        for node in nodes:
            stack.callback(lambda node=node: node.running and node.kill())
        await asyncio.gather(*(to_thread(node.start) for node in nodes))
        front = Proxy(lambda: random.choice(nodes).port, lambda _, data: _COMMAND_ANSWER.search(data))
        yield Stage(
            opening, redis, disk, nodes, await stack.enter_async_context(front), back, Record(), blobs, bucket
        )


@asynccontextmanager
async def _data_folder(path, topology):
    """A data folder that is a small disk in memory. What it holds is copied beside it at the end."""
    path.mkdir(parents=True)
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=256m", "tmpfs", path], check=True)
    (path / KIND_FILE).write_text("sqlite" if topology == "sqlite" else "redis")
    try:
        yield path
    finally:
        async with open_store(data_dir=path):
            pass  # A private Redis outlives the nodes that were killed, until its last user leaves.
        shutil.copytree(path, path.with_name("data"))

"""What the faults are done to: a Redis deployment, the nodes on it, and a proxy on either side of them."""

import asyncio
import re
from asyncio import to_thread
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import partial

from tests.chaos.faults import ClusterFaults, SentinelFaults, StandaloneFaults
from tests.chaos.proxy import Proxy
from tests.chaos.told import Record
from tests.support.redis import HOST, Cluster, Deployment, Replicated, Standalone
from tests.support.server import ServerProcess

NODES = 3
TOPOLOGIES = {
    "standalone": (Standalone, StandaloneFaults),
    # The faults order each failover, so a frozen primary must not set off another in the midst of one.
    "sentinel": (partial(Replicated, down_after_ms=60_000), SentinelFaults),
    "cluster": (partial(Cluster, replicated=True), ClusterFaults),
}

_COMMAND_ANSWER = re.compile(rb',"id":"\d+"}')
_APPENDED_LINE = b'"prev":"'


@dataclass
class Stage:
    redis: Deployment
    nodes: list[ServerProcess]
    front: Proxy
    """Sends each new client to any node."""
    back: Proxy | None
    """Between the nodes and a standalone Redis."""
    record: Record


@asynccontextmanager
async def staged(topology, folder, random, wait_replicas):
    async with AsyncExitStack() as stack:
        redis = stack.enter_context(TOPOLOGIES[topology][0](folder / "redis"))
        store, back = redis.url, None
        if topology == "standalone":
            back = Proxy(lambda: redis.port, lambda asked, _: _APPENDED_LINE in asked)
            await stack.enter_async_context(back)
            store, wait_replicas = f"redis://{HOST}:{back.port}", 0
        flags = {"wait_replicas": wait_replicas, "idle_seconds": 5}
        nodes = [ServerProcess(folder / f"node{n}", store, **flags) for n in range(NODES)]
        for node in nodes:
            stack.callback(lambda node=node: node.running and node.kill())
        await asyncio.gather(*(to_thread(node.start) for node in nodes))
        front = Proxy(lambda: random.choice(nodes).port, lambda _, data: _COMMAND_ANSWER.search(data))
        yield Stage(redis, nodes, await stack.enter_async_context(front), back, Record())

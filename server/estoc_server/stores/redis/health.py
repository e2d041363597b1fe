"""Whether each primary can store a commit now, and how it could lose one."""

from collections.abc import Iterator
from typing import Any

from redis.exceptions import RedisError

from estoc_server.stores.redis import scripts
from estoc_server.stores.redis.keys import INDEX_SLOT, NODES
from estoc_server.stores.redis.router import Request, Router, explain
from estoc_server.stores.redis.url import place
from estoc_server.stores.refusals import unavailable

_SAFE_SETTINGS = {
    "appendonly": ("yes", "if it stops or crashes, every commit since its last dump is lost"),
    "appendfsync": ("always", "a power cut loses the last seconds of acknowledged commits"),
    "no-appendfsync-on-rewrite": ("no", "a power cut during a rewrite loses acknowledged commits"),
    "maxmemory-policy": ("noeviction", "when memory is full it may delete logs, or an import under way"),
}


async def check_ready(router: Router) -> None:
    probe = Request(INDEX_SLOT, (1, NODES), scripts.COULD_WRITE)
    answers = await router.ask_primaries(("EVAL", scripts.COULD_WRITE.source, 0), ("ROLE",))
    for address, (could_write, role) in answers.items():
        if isinstance(could_write, RedisError):
            if "error compiling" in str(could_write).lower():
                raise unavailable(f"Redis at {place(address)} is older than 7.0")
            raise unavailable(f"{explain(could_write)} ({place(address)})")
        if not isinstance(role, RedisError) and _replicas(role) < router.wait_replicas:
            raise unavailable(
                f"each commit must reach {router.wait_replicas} of the replicas, "
                f"and Redis at {place(address)} has {_replicas(role)}"
            )
    await router.call(probe)  # Only a request with a key shows that a Cluster is down.


async def durability_risks(router: Router) -> list[str]:
    answers = await router.ask_primaries(("CONFIG", "GET", *_SAFE_SETTINGS), ("ROLE",))
    risks: list[str] = []
    for address, (settings, role) in answers.items():
        name = f"Redis at {place(address)}"
        risks += _setting_risks(name, settings)
        replicas = 0 if isinstance(role, RedisError) else _replicas(role)
        if replicas and not router.wait_replicas:
            risks.append(
                f"{name} has replicas that commits do not wait for: "
                "a failover can lose the last acknowledged commits."
            )
    return risks


def _replicas(role: list[Any]) -> int:
    return len(role[2]) if role[0] == b"master" else 0


def _setting_risks(name: str, reply: list[bytes] | RedisError) -> Iterator[str]:
    if isinstance(reply, RedisError) or len(reply) < 2 * len(_SAFE_SETTINGS):
        wanted = ", ".join(f"`{setting} {safe}`" for setting, (safe, _) in _SAFE_SETTINGS.items())
        yield f"{name} does not show its settings: commits can be lost unless it has {wanted}."
        return
    settings = {key.decode(): value.decode() for key, value in zip(reply[::2], reply[1::2], strict=True)}
    for setting, (safe, loss) in _SAFE_SETTINGS.items():
        moot = "fsync" in setting and settings["appendonly"] == "no"
        if settings[setting] != safe and not moot:
            yield f"{name} has `{setting} {settings[setting]}`: {loss}. Set it to `{safe}`."

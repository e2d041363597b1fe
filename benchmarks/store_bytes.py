"""What a commit weighs in Redis, snapshots and indexes included, over whole fights of each game."""

import asyncio
from random import Random

import uvloop

from benchmarks.tables import create, next_command, node_on_redis, seated
from estoc_client import Client
from estoc_rules.table.registry import ruleset_names

FIGHTS = 30


async def play(node, admin, game, seed):
    random = Random(seed)
    async with seated(await create(admin, game), node) as gm:
        await gm.send({"type": "start_fight"})
        while gm.awaited:
            await gm.send(next_command(gm, random))
        return (await gm.send({"type": "close"})).seq


async def measure(node, redis, game):
    async with Client(node.url, node.admin_token) as admin:
        commits = sum(await asyncio.gather(*(play(node, admin, game, seed) for seed in range(FIGHTS))))
    memory = sum(redis.call("MEMORY", "USAGE", key, "SAMPLES", 0) or 0 for key in redis.call("KEYS", "*"))
    disk = int(redis.info("persistence")["aof_current_size"])
    print(
        f"{game}: {commits / FIGHTS:.0f} commits a fight; a commit takes {memory / commits:,.0f} bytes "
        f"of memory and {disk / commits:,.0f} of the append-only file"
    )


def main():
    for game in ruleset_names():
        with node_on_redis() as (node, redis):
            uvloop.run(measure(node, redis, game))


if __name__ == "__main__":
    main()

"""A spectator stops reading for 10,000 commits, at a real node with the default backlog."""

import asyncio

from benchmarks.tables import MB, node_on_redis, resident_bytes
from tests.server.peers import Party

COMMITS = 10_000
GROWTH_BYTES_MAX = 15 * MB
TEXT = "𝔵" * 500  # Twice in each update: 40 MB in all.


async def stop_reading(node):
    async with Party(node) as party:
        await party.admin.get("join")
        slow = await party.connect(party.token("crowd", "spectator"), ping_interval=None)
        await slow.get("join")
        start, before, most = slow.seq, resident_bytes(node), 0
        slow.socket.transport.pause_reading()
        for done in range(COMMITS):
            await party.admin.play("note", text=TEXT)
            if done % 500 == 0:
                most = max(most, resident_bytes(node))
        assert most - before < GROWTH_BYTES_MAX, f"the node grew by {(most - before) / MB:.0f} MB"

        slow.socket.transport.resume_reading()
        assert await slow.closed() == 1013 and "left unread" in slow.messages[-1]["message"]
        back = await party.join("crowd", "spectator", after=slow.receipt)
        await back.reaches(start + COMMITS)
        assert slow.seqs + back.seqs == list(range(start + 1, start + COMMITS + 1))
        print(
            f"{COMMITS} commits were answered while it read nothing, and the node grew by "
            f"{(most - before) / MB:.1f} MB. It got {len(slow.seqs)}, the reason, and the rest on resuming."
        )


if __name__ == "__main__":
    # On a slow machine, it would be dropped for its silence before it reads the reason.
    with node_on_redis(ping_seconds=600) as (node, _):
        asyncio.run(stop_reading(node))

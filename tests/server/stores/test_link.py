import asyncio
from contextlib import asynccontextmanager

import pytest

from estoc_server.stores.redis.link import Link, NoAnswer, NotSent
from estoc_server.stores.redis.url import parse_url

ROLE = b"*1\r\n$6\r\nmaster\r\n"


@asynccontextmanager
async def answering(*replies):
    """Stands in for a Redis that gives these replies, a byte at a time, one to each request."""

    async def serve(reader, writer):
        for reply in replies:
            await reader.read(1000)
            for byte in reply:
                writer.write(bytes([byte]))
                await asyncio.sleep(0)
        await reader.read()
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        target = parse_url(f"redis://127.0.0.1:{server.sockets[0].getsockname()[1]}")
        yield lambda: Link.open(target.addresses[0], target)


async def test_replies_that_come_in_pieces_reach_their_requests_and_an_error_is_one():
    async with answering(ROLE, b":0\r\n$-1\r\n-NOSCRIPT No matching script\r\n") as connect:
        link = await connect()
        first, second = link.send([("A",)]), link.send([("B",), ("C",)])
        nothing, error = await second
        assert (await first, nothing, error.status_code, link.alive) == ([0], None, "NOSCRIPT", True)
        await link.close()


@pytest.mark.parametrize("reply", [b"?", b"-NOAUTH Authentication required.\r\n"])
async def test_a_link_that_cannot_go_on_says_that_the_request_may_have_run(reply):
    async with answering(ROLE, reply) as connect:
        link = await connect()
        with pytest.raises(NoAnswer, match="ended the connection"):
            await link.send([("PING",)])
        with pytest.raises(NotSent):
            link.send([("PING",)])
        await link.close()


async def test_a_link_is_dead_from_the_moment_that_it_cannot_send():
    async with answering(ROLE) as connect:
        link = await connect()
        link._transport.abort()
        assert not link.alive
        await link.close()


async def test_a_port_that_is_not_a_redis_is_told():
    async with answering(b"H") as connect:
        with pytest.raises(NotSent, match=r"cannot connect to Redis at 127\.0\.0\.1.*Protocol error"):
            await connect()

from contextlib import AsyncExitStack

import pytest

from estoc_server import Limits, Settings, running
from tests.server.http_peers import HttpParty
from tests.server.peers import Party
from tests.support.redis import Standalone
from tests.support.server import SECRET


@pytest.fixture(scope="session")
def shared_redis(tmp_path_factory):
    with Standalone(tmp_path_factory.mktemp("redis")) as redis:
        yield redis


@pytest.fixture
def own_redis(tmp_path):
    """For a test with a blob store, since a store keeps to the first one that it writes to."""
    with Standalone(tmp_path / "redis") as redis:
        yield redis


@pytest.fixture
async def serve(tmp_path):
    """Starts a node in this process, on SQLite unless given a `store`. A test's nodes share their key."""
    async with AsyncExitStack() as stack:

        async def start(limits=None, **settings):
            defaults = {"port": 0, "store": f"sqlite://{tmp_path}/fights.db", "secrets": (SECRET,)}
            chosen = Settings(limits=Limits(**(limits or {})), bot_pause_seconds=0, **defaults | settings)
            return await stack.enter_async_context(running(chosen))

        yield start


@pytest.fixture
async def party(serve):
    async with Party(await serve()) as party:
        yield party


@pytest.fixture(params=[Party, HttpParty], ids=["socket", "HTTP"])
async def any_party(request, serve):
    async with request.param(await serve()) as party:
        yield party


@pytest.fixture(params=["one node", "two nodes"])
async def split_party(request, serve, shared_redis):
    """A party on Redis. `party.other` is a second node, or the same one."""
    async with Party(await serve(store=shared_redis.url, snapshot_commits=5)) as party:
        party.store = shared_redis.url
        party.other = party.server if request.param == "one node" else await serve(store=shared_redis.url)
        yield party

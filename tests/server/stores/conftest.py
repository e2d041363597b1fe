import pytest

from estoc_server.stores.opening import open_store
from tests.support.redis import Cluster, Replicated, Secured, Standalone

DEPLOYMENTS = {"standalone": Standalone, "cluster": Cluster, "sentinel": Replicated}


@pytest.fixture(scope="package", params=["sqlite", *DEPLOYMENTS])
def backend(request, tmp_path_factory):
    """The arguments of `open_store` for each kind of store. Tests share it, each in a tenant of its own."""
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "sqlite":
        yield {"url": f"sqlite://{folder}/store.db"}
        return
    options = {"down_after_ms": 60_000} if request.param == "sentinel" else {}
    with DEPLOYMENTS[request.param](folder, **options) as deployment:
        yield {"url": deployment.url, "wait_replicas": int(request.param == "sentinel")}


@pytest.fixture
async def store(backend):
    async with open_store(**backend) as opened:
        yield opened


@pytest.fixture
async def other(backend):
    """A second node on the same store."""
    async with open_store(**backend) as opened:
        yield opened


@pytest.fixture
def redis(tmp_path):
    with Standalone(tmp_path) as server:
        yield server


@pytest.fixture(scope="package")
def secured(tmp_path_factory):
    with Secured(tmp_path_factory.mktemp("secured")) as server:
        yield server

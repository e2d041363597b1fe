"""Each kind of store, with each kind of blob store. The tests share them, each with sessions of its own."""

from contextlib import ExitStack
from typing import NamedTuple

import pytest

from estoc_server.archive.store import open_with_archive
from tests.server.peers import Party, start_duel, until_prompt
from tests.support.redis import Cluster, Standalone
from tests.support.s3 import KEYS, S3Server


class Place(NamedTuple):
    store: str
    blobs: str


@pytest.fixture(
    scope="package",
    params=[
        "sqlite, folder",
        pytest.param("redis, s3", marks=[pytest.mark.redis, pytest.mark.s3]),
        pytest.param("cluster, folder", marks=pytest.mark.redis),
    ],
)
def place(request, tmp_path_factory):
    kind, folder = request.param, tmp_path_factory.mktemp("archive")
    store, blobs = f"sqlite://{folder}/fights.db", str(folder / "blobs")
    with ExitStack() as stack:
        if "cluster" in kind:
            store = stack.enter_context(Cluster(folder / "redis")).url
        if "s3" in kind:
            store = stack.enter_context(Standalone(folder / "redis")).url
            environment = stack.enter_context(pytest.MonkeyPatch.context())
            for name, value in KEYS.items():
                environment.setenv(name, value)
            blobs = stack.enter_context(S3Server(folder)).url
        yield Place(store, blobs)


@pytest.fixture
def another(place):
    """Opens the store as another process does, with nothing in its memory."""
    return lambda: open_with_archive(place.store, None, place.blobs)


@pytest.fixture
async def store(another):
    async with another() as opened:
        yield opened


@pytest.fixture
def node(serve, place):
    return lambda **settings: serve(**place._asdict() | {"snapshot_commits": 3} | settings)


@pytest.fixture
async def duel(node):
    """A duel that waits for Ann to choose her defence, after a secret note."""
    async with Party(await node()) as party:
        party.gm, party.ann = await party.join("gm"), await party.join("ann")
        await start_duel(party.gm, party.ann)
        await party.gm.play("note", text="Un guetteur", secret=True)
        party.defence = await until_prompt(party.gm, party.ann)
        yield party

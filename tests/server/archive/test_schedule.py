"""No session keeps the others from being archived."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from estoc_client import Client
from estoc_protocol.errors import Refusal
from estoc_server.archive.schedule import keep_archiving
from estoc_server.archive.store import open_with_archive
from estoc_server.metrics import Metrics
from tests.support.waiting import eventually


@pytest.fixture
async def sessions(serve):
    server = await serve()
    async with Client(server.url, server.admin_token) as admin:
        return [(await admin.create("d10")).session for _ in range(6)]


@pytest.fixture
async def store(sessions, tmp_path):
    async with open_with_archive(f"sqlite://{tmp_path}/fights.db", None, str(tmp_path / "blobs")) as store:
        yield store


@asynccontextmanager
async def archiving(store):
    task = asyncio.create_task(keep_archiving(store, 0.01, (), Metrics()))
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])


@pytest.mark.parametrize("error", [Refusal("unavailable", "its shard is down"), RuntimeError("a bug")])
@pytest.mark.parametrize("failing", ["read", "archive"])
async def test_sessions_that_always_fail_hold_up_no_other(sessions, store, monkeypatch, failing, error):
    archived = []

    async def archive(session):
        archived.append(session.id)

    monkeypatch.setattr(store, "archive", archive)
    ask = getattr(store, failing)

    async def fail_but_for_the_last(session, *arguments):
        if session.id != sessions[-1]:
            raise error
        return await ask(session, *arguments)

    monkeypatch.setattr(store, failing, fail_but_for_the_last)
    async with archiving(store):
        await eventually(lambda: archived)

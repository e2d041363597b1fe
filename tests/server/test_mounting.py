"""The ASGI app, mounted in a FastAPI app that uvicorn serves."""

import asyncio
import socket
from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest
import uvicorn
from fastapi import FastAPI
from websockets.exceptions import InvalidStatus

from estoc_client import Client
from estoc_server import App, Limits, Settings
from tests.server.http_peers import HttpParty, http_client
from tests.server.peers import Party, start_duel
from tests.support.ports import HOST
from tests.support.server import SECRET
from tests.support.waiting import eventually


@pytest.fixture
def estoc_app(tmp_path):
    limits = Limits(frame_bytes_max=100_000, backlog_bytes_max=10_000, ping_seconds=0.5)
    store, origins = f"sqlite://{tmp_path}/fights.db", ("https://tabletop.example",)
    return App(Settings(store=store, secrets=(SECRET,), origins=origins, limits=limits))


def tabletop(estoc_app):
    app = FastAPI(lifespan=estoc_app.lifespan)
    app.get("/own")(lambda: "the tabletop's")
    app.mount("/fights", estoc_app)
    return app


@asynccontextmanager
async def served(app, estoc_app, prefix="/fights"):
    host = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="on"))
    with socket.create_server((HOST, 0)) as port:
        serving = asyncio.create_task(host.serve([port]))
        await eventually(lambda: host.started or serving.done())
        address, mint = f"{HOST}:{port.getsockname()[1]}{prefix}/", estoc_app.mint
        try:
            yield SimpleNamespace(
                url=f"ws://{address}", http_url=f"http://{address}", mint=mint, admin_token=mint("admin")
            )
        finally:
            host.should_exit = True
            await serving


async def test_a_fight_is_played_over_both_transports_and_outlives_the_app(estoc_app):
    async with served(tabletop(estoc_app), estoc_app) as server, HttpParty(server) as table:
        async with Party(server) as sockets:
            sockets.session = table.session
            gm, ann = await table.join("gm"), await sockets.join("ann")
            await start_duel(gm, ann)
            assert ann.actions == (await gm.get("read_session", seat="ann"))["actions"] != []
        async with http_client(server) as http:
            assert "<title>Estoc" in (await http.get("/")).text
            assert (await http.get("/openapi.json")).json()["openapi"] == "3.1.0"
            assert (await http.get(http.base_url.join("/own"))).json() == "the tabletop's"
            assert (
                "access-control-allow-origin"
                not in (await http.get("/metrics", headers={"Origin": "https://tabletop.example"})).headers
            )
    with pytest.raises(RuntimeError, match="lifespan"):
        estoc_app.mint("admin")
    async with served(estoc_app, estoc_app, "") as server, Client(server.url, server.admin_token) as admin:
        assert (await admin.join(table.session)).seq == gm.seq


async def test_a_mounted_socket_keeps_its_limits(estoc_app):
    async with served(tabletop(estoc_app), estoc_app) as server, Party(server) as party:
        await party.connect(origin="https://tabletop.example")
        with pytest.raises(InvalidStatus, match="403"):
            await party.connect(origin="https://elsewhere.example")
        stranger = await party.connect("no token")
        assert (stranger.welcome["code"], await stranger.closed()) == ("token_invalid", 1008)

        gm = await party.join("gm")
        assert gm.socket.subprotocol == "estoc.v1"
        await asyncio.sleep(1.6)  # Three pings' worth of silence.
        await gm.play("note", text="𝔵" * 2000)
        await gm.socket.send("x" * 100_001)
        assert "at most 100000 bytes" in (await gm.sees(code="limit"))["message"]
        assert await gm.closed() == 1009

"""What the SDK's tests share: nodes in this process, and a small fight."""

import asyncio
from contextlib import asynccontextmanager

from estoc_client import Client
from estoc_protocol.wire import Update
from estoc_server import Limits, Settings, running
from tests.support.server import SECRET

HERO = {"id": "hero", "name": "Gunnar", "stock": "humain", "owner": "ann", "sheet": {"A": 2, "B": 11}}
ORC = {"id": "orc", "name": "Orc", "stock": "orque"}
ADD_BOTH = {"type": "add", "entries": [HERO, ORC]}


def node(folder, port=0, **limits):
    folder.mkdir(exist_ok=True)
    store = f"sqlite://{folder}/fights.db"
    return running(Settings(port=port, store=store, secrets=(SECRET,), limits=Limits(**limits)))


@asynccontextmanager
async def gm_table(server, url=None):
    """A new Warhammer session, as its GM sees it through `url`."""
    async with Client(server.url, server.admin_token) as admin:
        created = await admin.create("warhammer")
    async with Client(url or server.url, created.gm_token) as client:
        yield await client.join()


def note(text):
    return {"type": "note", "text": str(text)}


def notes_in(notices):
    updates = [notice.news for notice in notices if isinstance(notice.news, Update)]
    return [event["text"] for update in updates for event in update.events if event["type"] == "noted"]


async def read_until(notices, enough):
    """Notices, up to the first with which `enough(notices)` holds."""
    read = []
    async with asyncio.timeout(60):
        while not (read and enough(read)):
            read.append(await anext(notices))
    return read

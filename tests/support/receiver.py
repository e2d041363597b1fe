"""A webhook's receiver on loopback, which verifies each delivery with the `standardwebhooks` package."""

import asyncio
import json
from collections import defaultdict

from aiohttp import web
from standardwebhooks import Webhook, WebhookVerificationError

from estoc_server.webhooks.registration import new_secret
from tests.support.ports import HOST
from tests.support.waiting import eventually

LOOPBACK = f"{HOST}/32"


class Receiver:
    """`answer` may be replaced. It is given a delivery, and gives a status, a response, or None to hang."""

    def __init__(self, ssl=None):
        self.secret = new_secret()
        self.answer = lambda delivery: 204
        self.attempts = []
        self.taken = {}
        """By id, the deliveries that it answered with a 2xx, in order of first arrival."""
        self.forgeries = []
        self._ssl = ssl
        self._closing = asyncio.Event()

    async def __aenter__(self):
        self._runner = web.ServerRunner(web.Server(self._handle, access_log=None))
        await self._runner.setup()
        await web.TCPSite(self._runner, HOST, 0, ssl_context=self._ssl).start()
        self.url = f"http{'s' if self._ssl else ''}://{HOST}:{self._runner.addresses[0][1]}/hooks"
        return self

    async def __aexit__(self, *_):
        self._closing.set()
        await self._runner.cleanup()

    async def _handle(self, request):
        body = await request.read()
        try:
            delivery = Webhook(self.secret).verify(body, dict(request.headers))
        except WebhookVerificationError:
            self.forgeries.append(body)
            return web.Response(status=401)
        self.attempts.append(delivery)
        if (answer := self.answer(delivery)) is None:
            await self._closing.wait()
            answer = 503
        response = web.Response(status=answer) if isinstance(answer, int) else answer
        if response.status < 300:
            self.taken.setdefault(request.headers["webhook-id"], delivery)
        return response

    def of(self, kind, session=None):
        """The `data` of the deliveries of a kind."""
        found = [delivery["data"] for delivery in self.taken.values() if delivery["type"] == kind]
        return [data for data in found if session in (None, data["session"])]

    def commits(self):
        """Each session's (seq, hash), in order of first arrival."""
        found = defaultdict(list)
        for data in self.of("commit.appended"):
            found[data["session"]].append((data["seq"], data["hash"]))
        return found

    def seqs(self, session):
        return [data["seq"] for data in self.of("commit.appended", session)]

    @property
    def everything(self):
        return json.dumps(self.attempts, ensure_ascii=False)

    async def reaches(self, session, seq):
        await eventually(lambda: seq in self.seqs(session))

"""A seat that plays over HTTP, with as much of the SDK's `Table` as the players use."""

import asyncio
from contextlib import asynccontextmanager, suppress
from time import monotonic

import aiohttp
from msgspec import json

from estoc_protocol import wire
from estoc_protocol.errors import INCONCLUSIVE, PASSING, Refusal
from estoc_protocol.http import Problem, SessionState, UpdatePage
from estoc_protocol.views import patched

_WAIT_SECONDS = 2
_ANSWER_SECONDS = 15


@asynccontextmanager
async def http_table(front, session, token, record, patience_seconds):
    headers, timeout = {"Authorization": f"Bearer {token}"}, aiohttp.ClientTimeout(_ANSWER_SECONDS)
    async with aiohttp.ClientSession(
        front.replace("ws", "http", 1), headers=headers, timeout=timeout
    ) as http:
        table = HttpTable(http, session, record, patience_seconds)
        await table.start_over()
        following = asyncio.create_task(table.follow())
        try:
            yield table
        finally:
            following.cancel()
            await asyncio.wait([following])


class HttpTable:
    def __init__(self, http, session, record, patience_seconds):
        self.id = session
        self.live = True
        self.lost = False
        self._http = http
        self._record = record
        self._patience_seconds = patience_seconds
        self._stirred = asyncio.Event()
        self._ended = None

    @property
    def seq(self):
        return self.receipt.seq

    @property
    def awaited(self):
        return tuple(action for action in self.actions if action.awaited)

    async def _ask(self, method, path, answer_type, **request):
        """Send the very same request until it gets a lasting answer, from whichever node."""
        deadline, is_in_doubt = monotonic() + self._patience_seconds, False
        while monotonic() < deadline:
            try:
                async with self._http.request(method, f"/v1/sessions/{self.id}{path}", **request) as response:
                    body = await response.read()
            except aiohttp.ClientConnectorError:
                pass  # Nothing was sent.
            except (aiohttp.ClientError, TimeoutError):
                is_in_doubt = method == "POST"
            else:
                if response.ok:
                    return json.decode(body, type=answer_type)
                problem = json.decode(body, type=Problem)
                if is_in_doubt and problem.code in INCONCLUSIVE:
                    raise Refusal("outcome_unknown", problem.message)
                if problem.code not in PASSING:
                    raise Refusal(problem.code, problem.message)
                is_in_doubt |= problem.code == "outcome_unknown"
            self._record.counts["HTTP retries"] += 1
            await asyncio.sleep(0.1)
        raise TimeoutError(f"{self.id}: no answer to {method} {path}")

    def _reach(self, news):
        self.receipt = wire.Receipt(news.seq, news.hash)
        self.actions = self.actions if news.actions is None else news.actions
        self._record.sessions[self.id].receipts[news.seq, news.hash].add(self.seat)
        self._stirred.set()

    async def start_over(self):
        state = await self._ask("GET", "", SessionState)
        self.seat, self.view = state.seat, state.view
        self._reach(state)

    async def follow(self):
        try:
            while True:
                await self._poll()
        except Exception as error:
            self._ended = error
            self._stirred.set()

    async def _poll(self):
        query = {"after": self.seq, "hash": self.receipt.hash, "wait": _WAIT_SECONDS}
        try:
            page = await self._ask("GET", "/updates", UpdatePage, params=query)
        except Refusal as refusal:
            if refusal.code not in ("stale", "not_found"):
                raise
            self.lost = True
            self._record.sessions[self.id].warned.add(self.seat)
            self._record.counts["warnings of a lost tail"] += 1
            await self.start_over()
            return
        for update in page.updates:
            if update.seq != self.seq + 1:
                self._record.violate("gap", f"{self.id}: {self.seat} missed commit {self.seq + 1}")
            self.view = patched(self.view, update.view) if update.view else self.view
            self._reach(update)

    async def until(self, condition):
        while not condition():
            if self._ended:
                raise self._ended
            self._stirred.clear()
            await self._stirred.wait()

    async def send(self, command, id):
        request = {"json": {"command": command}, "headers": {"Idempotency-Key": id}}
        update = await self._ask("POST", "/commands", wire.Update, **request)
        self._record.counts["commands over HTTP"] += 1
        with suppress(Refusal):  # The command was played, whatever ends the feed afterwards.
            await self.until(lambda: self.seq >= update.seq or self.lost)
        return update

    async def seek(self, seq):
        return await self._ask("GET", "/view", wire.Moment, params={"seq": seq})

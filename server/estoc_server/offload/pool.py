"""Side processes, started when needed and ended when idle or late.

`multiprocessing` would run the embedding program's main module again in each of them.
"""

import asyncio
import os
import pickle
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections import Counter
from collections.abc import AsyncIterator, Callable, Hashable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any, Literal, TypeVar, TypeVarTuple, get_args
from weakref import WeakValueDictionary

from estoc_protocol.errors import Refusal
from estoc_server.offload.pipe import LENGTH, packed
from estoc_server.settings import Limits
from estoc_server.tasks import Tasks

R = TypeVar("R")
Arguments = TypeVarTuple("Arguments")
Lane = Literal["question", "log", "bot"]
"""Each has places of its own, so that a long audit keeps no one from their odds."""


class SideProcesses:
    def __init__(self, limits: Limits, tasks: Tasks) -> None:
        self._limits = limits
        self._tasks = tasks
        self._idle: dict[Process, asyncio.TimerHandle] = {}
        self._places = {lane: asyncio.Semaphore(limits.readings_max) for lane in get_args(Lane)}
        self._own_turns: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()
        self._asked: Counter[Hashable] = Counter()

    def is_full(self, lane: Lane) -> bool:
        return self._places[lane].locked()

    async def run(
        self, lane: Lane, asker: Hashable, job: Callable[[*Arguments], R], *arguments: *Arguments
    ) -> R:
        async with self._place(lane, asker):
            answer: R = await self._call(job, arguments, None)
            return answer

    async def run_on_log(
        self,
        asker: Hashable,
        pages: AsyncIterator[list[bytes]],
        job: Callable[[Iterator[bytes], *Arguments], R],
        *arguments: *Arguments,
    ) -> R:
        """The job is given the lines as they are read. Its time limit starts again at each page."""
        async with self._place("log", asker):
            answer: R = await self._call(job, arguments, pages)
            return answer

    @asynccontextmanager
    async def _place(self, lane: Lane, asker: Hashable) -> AsyncIterator[None]:
        """An asker queues behind itself first, so that it cannot take every place."""
        if self._asked[asker] >= (most := self._limits.requests_max):
            raise Refusal("rate_limited", f"{most} costly readings are already waiting: try again")
        async with AsyncExitStack() as held:
            self._asked[asker] += 1
            held.callback(self._forget, asker)
            try:
                async with asyncio.timeout(self._limits.reading_seconds):
                    await held.enter_async_context(self._own_turns.setdefault((lane, asker), asyncio.Lock()))
                    await held.enter_async_context(self._places[lane])
            except TimeoutError:
                raise Refusal("rate_limited", "too many costly readings are under way: try again") from None
            yield

    def _forget(self, asker: Hashable) -> None:
        self._asked[asker] -= 1
        if not self._asked[asker]:
            del self._asked[asker]

    async def _call(self, job: object, arguments: object, pages: AsyncIterator[list[bytes]] | None) -> Any:
        process, loop, seconds = await self._take(), asyncio.get_running_loop(), self._limits.reading_seconds
        assert process.stdin and process.stdout
        try:
            async with asyncio.timeout(seconds) as limit:
                process.stdin.write(packed((job, arguments, pages is not None)))
                if pages is not None:
                    async for page in pages:
                        process.stdin.write(packed(page))
                        await process.stdin.drain()
                        limit.reschedule(loop.time() + seconds)
                    process.stdin.write(packed([]))
                (length,) = LENGTH.unpack(await process.stdout.readexactly(LENGTH.size))
                answer = pickle.loads(await process.stdout.readexactly(length))
        except BaseException as error:
            await _end(process)
            if isinstance(error, TimeoutError):
                raise Refusal("limit", f"that takes more than {seconds:g} seconds") from None
            raise
        self._idle[process] = loop.call_later(self._limits.idle_seconds, self._retire, process)
        if isinstance(answer, Exception):
            raise answer
        return answer

    async def _take(self) -> Process:
        while self._idle:
            process, timer = self._idle.popitem()
            timer.cancel()
            if process.returncode is None:
                return process
        # It finds the same rulesets as this process, and is not given its secrets.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("ESTOC_")}
        environment["PYTHONPATH"] = os.pathsep.join(sys.path)
        return await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "estoc_server.offload"),
            stdin=PIPE,
            stdout=PIPE,
            stderr=DEVNULL,
            env=environment,
            start_new_session=True,
        )

    def _retire(self, process: Process) -> None:
        del self._idle[process]
        self._tasks.start(_end(process))

    async def close(self) -> None:
        while self._idle:
            process, timer = self._idle.popitem()
            timer.cancel()
            await _end(process)


async def _end(process: Process) -> None:
    with suppress(ProcessLookupError):
        process.kill()
    await process.communicate()

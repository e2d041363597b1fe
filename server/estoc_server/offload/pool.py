"""Side processes, started when needed and ended when idle or late.

`multiprocessing` would run the embedding program's main module again in each of them.
"""

import asyncio
import os
import pickle
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import Callable
from contextlib import suppress
from struct import Struct
from typing import TypeVar, TypeVarTuple

from estoc_protocol.errors import Refusal
from estoc_server.settings import Limits
from estoc_server.tasks import Tasks

LENGTH = Struct("!I")

R = TypeVar("R")
Arguments = TypeVarTuple("Arguments")


class Failure(Exception):
    """A bug in a job. Its text is the traceback."""


class SideProcesses:
    """The caller bounds how many jobs run at once."""

    def __init__(self, limits: Limits, tasks: Tasks) -> None:
        self._limits = limits
        self._tasks = tasks
        self._idle: dict[Process, asyncio.TimerHandle] = {}

    async def run(self, job: Callable[[*Arguments], R], *arguments: *Arguments) -> R:
        question = pickle.dumps((job, arguments))
        process = await self._take()
        assert process.stdin and process.stdout
        try:
            async with asyncio.timeout(self._limits.reading_seconds):
                process.stdin.write(LENGTH.pack(len(question)) + question)
                (length,) = LENGTH.unpack(await process.stdout.readexactly(LENGTH.size))
                answer: R | Exception = pickle.loads(await process.stdout.readexactly(length))
        except BaseException as error:
            await _end(process)
            if isinstance(error, TimeoutError):
                raise Refusal(
                    "limit", f"that takes more than {self._limits.reading_seconds:g} seconds"
                ) from None
            raise
        self._idle[process] = asyncio.get_running_loop().call_later(
            self._limits.idle_seconds, self._retire, process
        )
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

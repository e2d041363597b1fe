"""Jobs of one kind that come up in one pass of the event loop run together, just after it.

Reading, deciding and sending one table after another keeps emptying the processor's caches.
"""

import asyncio
from collections.abc import Callable

_JOBS_MAX = 512
"""Past this many, they run at once, so that clients are not left idle while a long pass goes on."""


class Batch:
    def __init__(self) -> None:
        self._jobs: list[Callable[[], None]] = []

    def add(self, job: Callable[[], None]) -> None:
        """The job must not raise."""
        jobs = self._jobs
        if not jobs:
            asyncio.get_running_loop().call_soon(self._run)
        jobs.append(job)
        if len(jobs) >= _JOBS_MAX:
            self._run()

    def _run(self) -> None:
        jobs, self._jobs = self._jobs, []
        for job in jobs:
            job()

"""A side process: reads jobs from its parent on standard input, until that closes."""

import os
import pickle
import sys
import traceback
from collections import deque
from collections.abc import Iterator
from typing import Any

from estoc_protocol.errors import Refusal
from estoc_server.offload.pipe import LENGTH, Failure, packed

_NICENESS = 5


def _received() -> Any:
    prefix = sys.stdin.buffer.read(LENGTH.size)
    if not prefix:
        sys.exit()
    return pickle.loads(sys.stdin.buffer.read(*LENGTH.unpack(prefix)))


def _lines() -> Iterator[bytes]:
    while page := _received():
        yield from page


def main() -> None:
    os.nice(_NICENESS)
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    while True:
        job, arguments, on_log = _received()
        lines = _lines() if on_log else iter(())
        try:
            answer = packed(job(lines, *arguments) if on_log else job(*arguments))
        except Refusal as refusal:
            answer = packed(refusal)
        except Exception:
            answer = packed(Failure(traceback.format_exc()))
        deque(lines, 0)  # What the job left unread is not the next job.
        answers.write(answer)
        answers.flush()


if __name__ == "__main__":
    main()

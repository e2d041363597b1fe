"""A side process: reads jobs from its parent on standard input, until that closes."""

import os
import pickle
import sys
import traceback

from estoc_protocol.errors import Refusal
from estoc_server.offload.pool import LENGTH, Failure


def main() -> None:
    os.nice(10)
    jobs, answers, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    while prefix := jobs.read(LENGTH.size):
        job, arguments = pickle.loads(jobs.read(*LENGTH.unpack(prefix)))
        try:
            answer = pickle.dumps(job(*arguments))
        except Refusal as refusal:
            answer = pickle.dumps(refusal)
        except Exception:
            answer = pickle.dumps(Failure(traceback.format_exc()))
        answers.write(LENGTH.pack(len(answer)) + answer)
        answers.flush()


if __name__ == "__main__":
    main()

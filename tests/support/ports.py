"""Loopback ports for the servers that tests start, each given out once."""

import fcntl
import os
import random
import socket
import tempfile
from functools import cache
from pathlib import Path

HOST = "127.0.0.1"
# Below the ephemeral range, so that no outgoing connection takes a port while its server restarts.
PORTS = range(10000, 32000)

# A process may take its own lock twice, so it keeps a list as well.
_tried = set()


def free_port(count=1, among=PORTS):
    """The first of `count` ports in a row. No other test gets them while this process lives.

    A port that is only found free could be given out again before its server binds it, or while it is down.
    """
    firsts = among[: len(among) - count + 1]
    start = random.SystemRandom().randrange(len(firsts))
    for offset in range(len(firsts)):
        first = firsts[start - offset]
        if all(_reserve(port) for port in range(first, first + count)):
            return first
    raise RuntimeError(f"No port is left from {among[0]} to {among[-1]}.")


def _reserve(port):
    if port in _tried:
        return False
    try:
        fcntl.lockf(_lock_file(), fcntl.LOCK_EX | fcntl.LOCK_NB, 1, port)
        _tried.add(port)
        with socket.socket() as probe:
            probe.bind((HOST, port))
    except OSError:
        return False
    return True


@cache
def _lock_file():
    """A lock on its byte N reserves port N. It stays open, since closing it would drop the locks."""
    path = Path(tempfile.gettempdir()) / f"estoc-test-ports-{os.getuid()}"
    return os.open(path, os.O_CREAT | os.O_RDWR, 0o600)

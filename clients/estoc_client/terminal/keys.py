"""Reads the keyboard without blocking the event loop."""

import asyncio
import codecs
import os
import re
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

_KEY = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1bO.|.", re.DOTALL)
_NAMES = {
    "\x1b[A": "up",
    "\x1bOA": "up",
    "\x1b[B": "down",
    "\x1bOB": "down",
    "\t": "down",
    "\r": "enter",
    "\n": "enter",
    "\x1b": "escape",
    "\x7f": "backspace",
    "\x08": "backspace",
    "\x15": "clear",
    "\x04": "end",
}


def keys_in(text: str) -> list[str]:
    """Characters, and the names of the special keys that mean something here."""
    return [_NAMES.get(key, key) for key in _KEY.findall(text) if key in _NAMES or key.isprintable()]


@contextmanager
def reading_keys(take: Callable[[str], None]) -> Iterator[None]:
    """Hand over each key as it is pressed, unechoed. Ctrl-C still interrupts."""
    import termios  # Windows has neither, and reads lines.
    import tty

    descriptor, loop = sys.stdin.fileno(), asyncio.get_running_loop()
    decode = codecs.getincrementaldecoder(sys.stdin.encoding)("replace").decode

    def read() -> None:
        data = b""
        with suppress(OSError):
            data = os.read(descriptor, 4096)
        if not data:
            loop.remove_reader(descriptor)
        for key in keys_in(decode(data)) if data else ["end"]:
            take(key)

    settings = termios.tcgetattr(descriptor)
    tty.setcbreak(descriptor)
    loop.add_reader(descriptor, read)
    try:
        yield
    finally:
        loop.remove_reader(descriptor)
        with suppress(termios.error):
            termios.tcsetattr(descriptor, termios.TCSAFLUSH, settings)


def read_lines(take: Callable[[str | None], None]) -> None:
    """Hand over each line of the standard input, then `None`."""
    loop = asyncio.get_running_loop()

    def read() -> None:
        # Unbuffered: at exit, Python aborts if a thread holds the lock of `sys.stdin`.
        with suppress(RuntimeError):
            with suppress(OSError), open(0, "rb", buffering=0, closefd=False) as stdin:
                for line in stdin:
                    loop.call_soon_threadsafe(take, line.decode(errors="replace").rstrip("\r\n"))
            loop.call_soon_threadsafe(take, None)

    threading.Thread(target=read, daemon=True).start()

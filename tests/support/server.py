"""A real `estoc serve` process, to stop, kill and start again on the same port.

Every call blocks until it has taken effect (from a coroutine, use `asyncio.to_thread`).
"""

import os
import subprocess
import sys
import time
from http.client import HTTPConnection
from pathlib import Path

from estoc_server.keys import load_keys
from estoc_server.tokens import Keyring
from tests.support.ports import HOST, free_port
from tests.support.process import Child

SECRET = "a secret that all the nodes of a test share"


def get(port, path, headers=None, method="GET"):
    """The response, with its `body` read."""
    connection = HTTPConnection(HOST, port, timeout=30)
    try:
        connection.request(method, path, headers=headers or {})
        response = connection.getresponse()
        response.body = response.read()
        return response
    finally:
        connection.close()


def sample(port, name):
    """One metric, by its name and labels as they are printed. 0 if there is none."""
    samples = (line.rpartition(" ") for line in get(port, "/metrics").body.decode().splitlines())
    return next((float(value) for printed, _, value in samples if printed == name), 0)


class ServerProcess(Child):
    """With no `store`, its fights are in `folder/data`. `flags` are options of `serve`, with `_` for `-`."""

    def __init__(self, folder, store=None, *, port=None, env=None, **flags):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.data = self.folder / "data"
        self.store = store
        self.port = port or free_port()
        self.url = f"ws://{HOST}:{self.port}/"
        self.http_url = f"http://{HOST}:{self.port}/"
        self.log_file = self.folder / "serve.log"
        self.mint = Keyring(load_keys(None, [SECRET])).mint
        self.admin_token = self.mint("admin")
        self._env = os.environ | {"ESTOC_SECRET": SECRET} | (env or {})
        flags = {"port": self.port, "data": self.data} | ({"store": store} if store else {}) | flags
        self._flags = [
            f"--{name.replace('_', '-')}" + ("" if v is True else f"={v}") for name, v in flags.items()
        ]

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if self.running:
            self.resume()
            self.stop()
        if self.store is None and self.process and self.process.returncode < 0 and self.data.exists():
            # Its private Redis outlived it, and is stopped by the last process to use the folder.
            subprocess.run(
                [sys.executable, "-m", "estoc_cli", "sessions", f"--data={self.data}"], capture_output=True
            )

    @property
    def log(self):
        """What it has written to standard error."""
        return self.log_file.read_text()

    def start(self, ready="/healthz"):
        with self.log_file.open("a") as log, (self.folder / "serve.out").open("w") as out:
            command = [sys.executable, "-m", "estoc_cli", "serve", *self._flags]
            self.process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=out, stderr=log, env=self._env
            )
        deadline = time.monotonic() + 90
        while not self.answers(ready):
            assert self.running and time.monotonic() < deadline, self.log
            time.sleep(0.03)

    def answers(self, path):
        try:
            return get(self.port, path).status == 200
        except OSError:
            return False

    def metric(self, name):
        return sample(self.port, name)

    def stop(self):
        """SIGTERM. Returns the exit code."""
        self.process.terminate()
        try:
            return self.process.wait(60)
        finally:
            self.kill()

"""The compose file's services as plain processes on loopback, with the settings that deploy/ gives them."""

import os
import re
import ssl
import subprocess
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPSConnection
from pathlib import Path

import yaml

from tests.support.certificates import write_certificates
from tests.support.ports import HOST, free_port
from tests.support.redis import Standalone, wait_until
from tests.support.server import SECRET, ServerProcess

DEPLOY = Path(__file__).parents[2] / "deploy"
_VARIABLE = re.compile(r"\$\{(\w+)(?::-([^}]*)|:\?[^}]*)\}")
# With these, Caddy asks no authority for a certificate and opens no other port.
_LOCAL_CADDYFILE = f"{{\nadmin off\nauto_https off\ndefault_bind {HOST}\n}}\nimport {DEPLOY / 'Caddyfile'}\n"


def services(**variables):
    text = (DEPLOY / "compose.yaml").read_text()
    filled = _VARIABLE.sub(lambda found: variables.get(found[1], found[2]), text)
    return yaml.safe_load(filled)["services"]


class Stack:
    def __init__(self, folder):
        self.folder = folder
        self.port = free_port()
        self.url = f"wss://localhost:{self.port}/"
        authority, certificate, key = write_certificates(folder)
        self.tls = ssl.create_default_context(cafile=authority)
        self._services = services(
            ESTOC_DOMAIN=f"localhost:{self.port}",
            ESTOC_TLS=f"tls {certificate} {key}",
            ESTOC_SECRET=SECRET,
            REDIS_PASSWORD="for-nodes",
            REDIS_ADMIN_PASSWORD="for-operators",
        )
        self.redis = self._redis()
        self.nodes = [self._node(name) for name in ("node1", "node2")]

    def _redis(self):
        redis = Standalone(self.folder / "redis")
        redis.configure({"include": DEPLOY / "redis.conf"})
        redis.arguments = self._services["redis"]["command"][2:]
        redis.client_options = {"password": "for-operators"}
        return redis

    def _node(self, name):
        env = self._services[name]["environment"] | {"ESTOC_METRICS_PORT": free_port()}
        env["ESTOC_STORE"] = env["ESTOC_STORE"].replace("redis:6379", f"{HOST}:{self.redis.port}")
        assert self._services[name]["volumes"] == [f"blobs:{env['ESTOC_BLOBS']}"]
        env["ESTOC_BLOBS"] = self.folder / "blobs"
        return ServerProcess(self.folder / name, env={name: str(value) for name, value in env.items()})

    @contextmanager
    def up(self):
        with ExitStack() as stack:
            for process in (self.redis, *self.nodes):
                stack.enter_context(process)
            env = os.environ | self._services["proxy"]["environment"]
            for number, node in enumerate(self.nodes, 1):
                env["ESTOC_NODES"] = env["ESTOC_NODES"].replace(f"node{number}:8765", f"{HOST}:{node.port}")
            env |= dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(self.folder))
            (self.folder / "Caddyfile").write_text(_LOCAL_CADDYFILE)
            proxy = stack.enter_context(subprocess.Popen(["caddy", "run"], cwd=self.folder, env=env))
            stack.callback(proxy.kill)
            wait_until(lambda: proxy.poll() is not None or self._ready(), "the proxy")
            assert proxy.poll() is None
            yield self

    def _ready(self):
        with suppress(OSError):
            return self.get("/readyz").status == 200

    def get(self, path, token=None):
        return self.request("GET", path, token)

    def request(self, method, path, token=None, body=None):
        connection = HTTPSConnection("localhost", self.port, timeout=30, context=self.tls)
        try:
            connection.request(method, path, body, {"Authorization": f"Bearer {token}"} if token else {})
            response = connection.getresponse()
            response.body = response.read()
            return response
        finally:
            connection.close()

"""Starts a server, and has schemathesis look for a server error or an answer outside the OpenAPI document.

Example: python -m tests.long.http_api --seed 2 --examples 500
"""

import os
import subprocess
import sys
import tempfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import click

from tests.support.ports import HOST
from tests.support.server import ServerProcess

ROOT = Path(__file__).parents[2]
CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
    "unsupported_method",
    "allow_header_conformance",
)


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_):
        pass


def fuzz(server, folder, seed, examples, phases, **output):
    """The finished schemathesis process."""
    options = {
        "header": f"Authorization: Bearer {server.admin_token}",
        "checks": ",".join(CHECKS),
        "phases": phases,
        "seed": seed,
        "max-examples": examples,
        "max-redirects": 0,
        "suppress-health-check": "all",
        "generation-database": "none",
        "warnings": "off",
    }
    with ThreadingHTTPServer((HOST, 0), Receiver) as receiver:
        Thread(target=receiver.serve_forever, args=[0.05]).start()
        env = {
            "SCHEMATHESIS_HOOKS": "tests.long.http_api_hooks",
            "PYTHONPATH": os.pathsep.join([str(ROOT), *sys.path[1:]]),
            "NO_PROXY": HOST,
            "ESTOC_URL": server.http_url,
            "ESTOC_TOKEN": server.admin_token,
            "RECEIVER_URL": f"http://{HOST}:{receiver.server_port}/",
        }
        command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.http_url}openapi.json"]
        command += [f"--{name}={value}" for name, value in options.items()]
        try:
            return subprocess.run(command, cwd=folder, env=os.environ | env, text=True, **output)
        finally:
            receiver.shutdown()


@click.command(help=__doc__)
@click.option("--seed", default=1, show_default=True)
@click.option("--examples", default=50, show_default=True, help="For each route.")
def main(seed, examples):
    with (
        tempfile.TemporaryDirectory() as folder,
        ServerProcess(folder, webhook_network=f"{HOST}/32") as server,
    ):
        failed = fuzz(server, folder, seed, examples, "coverage,fuzzing,stateful").returncode
        faults = [line for line in server.log.splitlines() if "Traceback" in line]
    if failed or faults:
        sys.exit("\n".join([*faults[:10], f"FAILED, and the server logged {len(faults)} faults"]))


if __name__ == "__main__":
    main()

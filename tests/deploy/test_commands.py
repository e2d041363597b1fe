"""What the image and the systemd unit run, run here as plain processes."""

import json
import os
import re
import shlex
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.deploy.stack import DEPLOY
from tests.support.ports import HOST, free_port
from tests.support.redis import wait_until

DOCKERFILE = (DEPLOY / "Dockerfile").read_text()
UNIT = (DEPLOY / "estoc.service").read_text()


def instruction(start):
    return json.loads(re.search(rf"^{start} (\[.*\])$", DOCKERFILE, re.MULTILINE)[1])


@contextmanager
def started(command, env):
    program = Path(sys.executable).with_name(Path(command[0]).name)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([program, *command[1:]], env=os.environ | env, **pipes) as process:
        try:
            yield process
        finally:
            process.terminate()


def healthy(env):
    with started(instruction(" +CMD"), env) as check:
        return check.wait() == 0


@pytest.mark.parametrize(
    "command",
    [instruction("ENTRYPOINT") + instruction("CMD"), shlex.split(re.search(r"ExecStart=(.*)", UNIT)[1])],
    ids=["image", "unit"],
)
def test_it_becomes_healthy_prints_no_token_and_stops_cleanly(command, tmp_path):
    env = {"ESTOC_HOST": HOST, "ESTOC_PORT": str(free_port()), "ESTOC_DATA": str(tmp_path)}
    assert not healthy(env)
    with started(command, env) as server:
        wait_until(lambda: server.poll() is not None or healthy(env), "the health check")
        server.terminate()
        output, _ = server.communicate()
    assert server.returncode == 0, output
    assert "listening" in output and "token=" not in output

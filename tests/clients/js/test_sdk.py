"""Runs the JavaScript SDK's tests under Node, against a real server, and installs it as a user would."""

import os
import re
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest

from tests.support.server import ServerProcess

pytestmark = pytest.mark.node

HERE = Path(__file__).parent
ROOT = HERE.parents[2]
MODULES = ROOT / "node_modules"

TYPED_USE = """
import { connect, type Table } from "estoc";
import { checkLog } from "estoc/check";
import type { View } from "estoc/protocol";

const table: Table = await (await connect("ws://host", { token: "" })).join();
const view: View = table.view;
table.on("update", ({ seq }) => seq.toFixed());
// @ts-expect-error: a view has no such part
table.view.nothing;
// @ts-expect-error: a verdict is no number
const verdict: number = (await checkLog(table.export())).verdict;
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    with ServerProcess(tmp_path_factory.mktemp("server")) as server:
        environment = os.environ | {
            "ESTOC_URL": server.http_url,
            "ESTOC_TOKEN": server.admin_token,
            "ESTOC_EXPIRED_TOKEN": server.mint("admin", ttl_seconds=-3600),
        }

        def run(*command, cwd=HERE):
            done = subprocess.run(
                command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=150
            )
            assert done.returncode == 0, done.stdout + done.stderr
            return done.stdout

        yield run


@pytest.mark.parametrize("file", sorted(path.name for path in HERE.glob("*.test.js")))
def test_under_node(run, file):
    assert re.search(r"^# pass [1-9]", run("node", "--test-reporter=tap", file), re.MULTILINE)


def test_the_packed_sdk_is_typed_and_plays_the_manual_s_fight(run, tmp_path):
    source, project = tmp_path / "source", tmp_path / "project"
    shutil.copytree(ROOT / "clients" / "js", source, ignore=shutil.ignore_patterns("dist", "node_modules"))
    (source / "node_modules").symlink_to(MODULES)
    run("npm", "pack", "--offline", cwd=source)
    with tarfile.open(next(source.glob("estoc-*.tgz"))) as archive:
        archive.extractall(tmp_path, filter="data")
    (project / "node_modules").mkdir(parents=True)
    (tmp_path / "package").rename(project / "node_modules" / "estoc")
    for dependency in ("ws", "@noble"):
        (project / "node_modules" / dependency).symlink_to(MODULES / dependency)

    manual = (ROOT / "docs" / "javascript.md").read_text()
    (project / "fight.mjs").write_text(re.search(r"```js\n(.*?)```", manual, re.DOTALL)[1])
    assert run("node", "fight.mjs", cwd=project).splitlines()[-1] == "consistent"

    (project / "use.mts").write_text(TYPED_USE)
    options = "--strict --noEmit --skipDefaultLibCheck --module nodenext --target es2022 --lib es2022,dom"
    run(MODULES / ".bin" / "tsc", *options.split(), "use.mts", cwd=project)

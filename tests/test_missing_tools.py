"""What `conftest.py` does when a tool is missing, seen from a pytest run with an empty PATH."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(("strict", "exit_code", "summary"), [("", 0, "2 skipped"), ("1", 1, "2 errors")])
def test_a_skip_gives_its_reason_and_fails_a_strict_run(tmp_path, strict, exit_code, summary):
    shutil.copy(Path(__file__).with_name("conftest.py"), tmp_path)
    (tmp_path / "test_marked.py").write_text("import pytest\n@pytest.mark.redis\ndef test_it(): pass")
    (tmp_path / "test_module.py").write_text("import pytest\npytest.skip('no', allow_module_level=True)")
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-rs", "--continue-on-collection-errors"],
        cwd=tmp_path,
        env=os.environ | {"PATH": "", "ESTOC_TEST_STRICT": strict, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
    )
    assert run.returncode == exit_code
    assert summary in run.stdout
    assert "needs `redis-server`" in run.stdout

"""Two tests never get the same port, whether or not a server is listening on it yet."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.ports import free_port


@pytest.mark.parametrize("count", [1, 3])
def test_a_port_that_was_given_out_is_kept_from_this_process_and_from_others(count):
    last = free_port(count) + count - 1
    with pytest.raises(RuntimeError, match="No port is left"):
        free_port(among=range(last, last + 1))

    script = f"from tests.support.ports import free_port; free_port(among=range({last}, {last + 1}))"
    other = subprocess.run(
        [sys.executable, "-c", script], cwd=Path(__file__).parents[1], capture_output=True, text=True
    )
    assert "No port is left" in other.stderr

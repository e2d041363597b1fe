import json
import subprocess
import sys

import pytest

from estoc_cli.bench.run import percentile_ms
from estoc_cli.bench.tables import Table, Tally


@pytest.mark.redis
def test_a_short_run_gives_the_fields_of_the_peers_benchmark():
    command = [sys.executable, "-m", "estoc_cli", "bench", "--tables=3", "--seconds=1", "--rate=20", "--json"]
    figures = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert (figures["peer"], figures["durable"], figures["store"]) == ("estoc", True, "redis")
    assert (figures["tables"], figures["clients"]) == (3, 5)
    assert figures["commands"] > 0 and 0 < figures["p50_ms"] <= figures["p99_ms"]
    assert {"version", "commands_per_s", "server_cpu_us_per_command", "server_rss_mb"} < set(figures)


async def test_a_missing_update_fails_the_run():
    tally = Tally()
    socket = Table("ws://127.0.0.1/", 1, tally).clients[0].socket
    socket.on_text(b'{"type":"update","seq":1}')
    assert not tally.fault.done()
    socket.on_text(b'{"type":"update","seq":3}')
    assert tally.fault.result() == "a client was due update 2, and got 3"


def test_percentiles_are_by_nearest_rank():
    seconds = [n / 1000 for n in range(200, 0, -1)]
    assert (percentile_ms(seconds, 0.5), percentile_ms(seconds, 0.99)) == (100, 198)

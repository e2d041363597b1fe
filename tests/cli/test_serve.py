"""`estoc serve`, as an operator starts it."""

import asyncio
import os
import re
import signal
import subprocess
import sys
from dataclasses import fields

import click
import pytest
from click.testing import CliRunner

from estoc_cli.commands import serve
from estoc_cli.main import main
from estoc_server import Limits, Settings, processes
from tests.server.peers import Party, Peer
from tests.support.ports import free_port
from tests.support.server import SECRET, ServerProcess, get
from tests.support.waiting import eventually


@pytest.fixture
def started_with(monkeypatch):
    def start(*arguments, **env):
        calls = []
        monkeypatch.setattr(processes, "serve_until_stopped", lambda *given: calls.append(given))
        result = CliRunner().invoke(main, ["serve", *arguments], env=env)
        return calls[0] if calls else result

    return start


def test_every_option_is_also_a_variable(started_with):
    settings, workers, logging, _ = started_with(
        "--port=1",
        ESTOC_PORT="2",
        ESTOC_WORKERS="3",
        ESTOC_LOG_FORMAT="text",
        ESTOC_IDLE_SECONDS="0.5",
        ESTOC_BOTS_USE_ODDS="false",
        ESTOC_ORIGIN="https://a.example https://b.example",
        ESTOC_SECRET=f"{SECRET}\nthe one before",
    )
    assert (settings.port, workers, logging, settings.limits.idle_seconds) == (1, 3, ("info", "text"), 0.5)
    assert settings.origins == ("https://a.example", "https://b.example")
    assert settings.secrets == (SECRET, "the one before")
    assert (settings.host, settings.bots_use_odds) == ("127.0.0.1", False)


def test_only_the_dice_cannot_be_set_from_outside():
    options = {option.name for option in serve.command.params}
    unset = {setting.name for setting in (*fields(Settings), *fields(Limits))} - options
    assert unset == {"random_bytes", "scripted_face", "limits", "worker"}


def test_the_manual_names_every_option(pytestconfig):
    manual = (pytestconfig.rootpath / "docs" / "server.md").read_text()
    flags = [option.opts[0] for option in serve.command.params if isinstance(option, click.Option)]
    assert [flag for flag in flags if f"`{flag}" not in manual] == []


@pytest.mark.parametrize(
    ("argument", "cause"),
    [
        ("--port=70000", "from 0 to 65535"),
        ("--host=a..b", "a name or an IP address"),
        ("--queue-max=0", "more than 0"),
        ("--idle-seconds=nan", "more than 0"),
        ("--origin=tabletop.example", "such as https://"),
        ("--public-url=fights", "such as https://"),
    ],
)
def test_a_bad_setting_is_named(started_with, argument, cause):
    result = started_with(argument)
    assert result.exit_code == 2 and cause in result.stderr


async def test_the_demo_is_played_and_the_server_stays_up_with_a_link(tmp_path):
    with ServerProcess(tmp_path, f"sqlite://{tmp_path}/fights.db", demo=True) as server:
        printed = tmp_path / "serve.out"
        await eventually(lambda: re.search(r"keep it to yourself:\n.*\n", printed.read_text()))
        address, _, token = printed.read_text().split()[-1].partition("#token=")
        assert address == server.http_url and "Sound" in printed.read_text()
        admin = await Peer.open(server, token)
        (fight,) = (await admin.get("list"))["sessions"]
        assert fight["closed"]
        admin.drop()


async def test_workers_share_a_port_and_a_table_and_any_that_dies_is_replaced(tmp_path):
    metrics_port = free_port(count=2)
    store = f"sqlite://{tmp_path}/fights.db"
    with ServerProcess(tmp_path, store, workers=2, metrics_port=metrics_port) as server:

        def pids(worker):
            return [int(pid) for pid in re.findall(rf'"pid": (\d+), "worker": {worker}', server.log)]

        await eventually(lambda: pids(0) and pids(1))
        async with Party(server) as party:
            tabs = [await party.join("gm") for _ in range(24)]
            seq = (await tabs[0].note())["seq"]
            await asyncio.gather(*(tab.reaches(seq) for tab in tabs))
            for port in (metrics_port, metrics_port + 1):
                assert b"estoc_sessions 1.0" in get(port, "/metrics").body
            assert get(server.port, "/metrics").status == 404
            for worker in (0, 1):
                os.kill(pids(worker)[0], signal.SIGKILL)
            await eventually(lambda: len(pids(0)) == len(pids(1)) == 2)
            assert (await party.join("gm")).seq == seq
        assert await asyncio.to_thread(server.stop) == 0
    for worker in (0, 1):
        with pytest.raises(ProcessLookupError):
            os.kill(pids(worker)[1], 0)


@pytest.mark.parametrize(
    "arguments",
    [
        ("fork", "s", "--title", "\udcff"),
        ("token", "--name", "\udcff"),
        ("token", "--url", "http://a/\udcff"),
        ("token", "--secret", "\udcff" * 40),
        ("sessions", "\udcff"),
        ("serve", "--issuer", "\udcff"),
    ],
)
def test_a_flag_that_is_not_valid_text_is_refused(tmp_path, arguments):
    result = CliRunner().invoke(main, [*arguments, f"--data={tmp_path}"])
    assert result.exit_code == 2 and "not valid text" in result.stderr


def test_a_server_does_not_spend_its_memory_on_the_terminal_s_libraries():
    program = """
import sys, uvloop
from estoc_cli.main import main
uvloop.run = lambda serving: print(*sorted({"structlog", "rich", "pygments", "PIL"} & set(sys.modules)))
main(["serve"])
"""
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert printed.stdout.split() == ["structlog"]

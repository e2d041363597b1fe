"""Skips the tests whose outside tool is missing, or fails the run for it under ESTOC_TEST_STRICT=1."""

import os
import shutil
from functools import cache

import pytest

# Marker: the tool, and the commands that provide it.
TOOLS = {
    "redis": ("Redis", ("redis-server",)),
    "node": ("Node.js", ("node",)),
    "browser": ("Chromium", ("chromium", "chromium-browser", "google-chrome")),
}


@cache
def installed(commands):
    return any(shutil.which(command) for command in commands)


def pytest_configure(config):
    for marker, (tool, _) in TOOLS.items():
        config.addinivalue_line("markers", f"{marker}: needs {tool}, and is skipped without it")


def pytest_collection_modifyitems(items):
    for item in items:
        for marker, (tool, commands) in TOOLS.items():
            if item.get_closest_marker(marker) and not installed(commands):
                item.add_marker(pytest.mark.skip(reason=f"needs {tool}: {commands[0]} is not on PATH"))


def fail_if_skipped(report):
    if os.environ.get("ESTOC_TEST_STRICT") == "1" and report.skipped and not hasattr(report, "wasxfail"):
        _, _, reason = report.longrepr
        report.outcome = "failed"
        report.longrepr = f"ESTOC_TEST_STRICT=1 allows no skipped test. {reason}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return fail_if_skipped((yield))

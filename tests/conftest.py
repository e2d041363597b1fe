"""Skips the tests whose outside tool is missing, or fails the run for it under ESTOC_TEST_STRICT=1."""

import gc
import os
import shutil

import pytest

# Marker: the command that its tests run.
TOOLS = {
    "redis": "redis-server",
    "node": "node",
    "browser": "chromium",
    "firefox": "firefox-esr",
    "proxy": "caddy",
    "s3": "weed",
    "curl": "curl",
    "jq": "jq",
}


def pytest_configure(config):
    # What `make setup` fetched is found even when pytest is run by hand.
    os.environ["PATH"] += f"{os.pathsep}{config.rootpath / '.tools' / 'bin'}"
    for marker, command in TOOLS.items():
        config.addinivalue_line("markers", f"{marker}: needs `{command}`, and is skipped without it")


@pytest.fixture(scope="session", autouse=True)
def _state_folder(tmp_path_factory):
    """Where terminal seats keep their receipts, instead of the user's own folder."""
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))


def pytest_collection_modifyitems(items):
    missing = {marker: command for marker, command in TOOLS.items() if not shutil.which(command)}
    for item in items:
        for marker, command in missing.items():
            if item.get_closest_marker(marker):
                item.add_marker(pytest.mark.skip(reason=f"needs `{command}`, which is not on PATH"))


def pytest_collection_finish():
    # The tests and all that they import last as long as the run, so no collection need go through them.
    gc.freeze()
    gc.set_threshold(20_000)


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

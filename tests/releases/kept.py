"""The code of each release, as `git archive` cut it from its commit."""

import subprocess
import sys
import tarfile

from tests.support.surface import ROOT

COMMITS = {
    "1.0.0": "ed6faf63d65bbaef1653098cdefe2572e13c0f32",
    "1.1.0": "89c0189ddaa8b58cd75ffb5bb998dd1a91c0f3b6",
}


def install(part, version, folder):
    """Unpack a release's `sdks` or `servers` in the folder, and install its Python in `site` there."""
    [kept] = (ROOT / "tests" / "fixtures" / part).glob(f"{version}.tar.*")
    with tarfile.open(kept) as archive:
        archive.extractall(folder, filter="data")
        assert archive.pax_headers["comment"] == COMMITS[version]
    options = ["--no-deps", "--no-index", "--no-build-isolation", "--no-compile", "--target=site"]
    command = [sys.executable, "-m", "pip", "install", *options, "."]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder

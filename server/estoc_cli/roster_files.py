"""What the commands that read a roster file share."""

from pathlib import Path

import click

from estoc_server.rosters.roster import FILE_BYTES_MAX

ROSTER_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
ruleset_option = click.option("--ruleset", metavar="NAME", help="The game, if the file does not tell it.")


def content_of(path: Path) -> bytes:
    """Enough of the file to read it, or to refuse it for its size."""
    with path.open("rb") as file:
        return file.read(FILE_BYTES_MAX + 1)

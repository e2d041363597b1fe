"""What the commands that read a log file share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from rich.console import Console
from rich.progress import Progress

from estoc_protocol.text import printable
from estoc_server.history.files import lines_of, read_lines
from estoc_server.history.reader import Reader

PROGRESS_BYTES_MIN = 5 * 2**20

LOG_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
lang_option = click.option(
    "--lang", type=click.Choice(["fr", "en"]), default="en", show_default=True, help="The language to use."
)


@contextmanager
def lines_with_progress(path: Path) -> Iterator[Iterator[bytes]]:
    """The file's lines, with a bar on a terminal if the file is long."""
    console = Console(stderr=True)
    if not console.is_terminal or path.stat().st_size < PROGRESS_BYTES_MIN:
        yield read_lines(path)
        return
    with Progress(console=console, transient=True) as progress, path.open("rb") as file:
        task = progress.add_task("Reading", total=path.stat().st_size)

        def watched() -> Iterator[bytes]:
            for number, line in enumerate(lines_of(file)):
                if number % 1000 == 0:
                    progress.update(task, completed=file.tell())
                yield line

        yield watched()


def tell_caveats(reader: Reader) -> None:
    for caveat in reader.caveats():
        click.secho(printable(caveat), fg="yellow", err=True)

"""`estoc backup`: a whole store in one file."""

import asyncio
import gzip
from contextlib import nullcontext
from pathlib import Path

import click

from estoc_cli.output import output
from estoc_cli.progress import progress
from estoc_cli.store_options import StoreLocation, store_options
from estoc_protocol.errors import Refusal
from estoc_protocol.text import counted, printable
from estoc_server.backups.files import Backup
from estoc_server.stores.names import whole_lists


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@store_options
def command(file: Path, location: StoreLocation) -> None:
    """Save every session of every tenant, with its images, archived or not, while the server runs.

    A name that ends in .gz is compressed. The file holds the secret seeds, so only you can read it.
    It does not hold the signing key.

    A damaged session is named, and saved up to the damage. The others are saved, and the exit code is 2.

    Example: estoc backup fights.backup.gz
    """
    location.check_output(file)

    async def save() -> Backup:
        async with location.opened() as source:
            backup = Backup(source)
            with (
                output(file) as plain,
                gzip.GzipFile("", "wb", 6, plain) if file.suffix == ".gz" else nullcontext(plain) as target,
                progress("Saving sessions") as step,
            ):
                async for chunk in backup.chunks():
                    target.write(chunk)
                    step()
            return backup

    with whole_lists():
        _report(asyncio.run(save()))


def _report(saved: Backup) -> None:
    click.echo(f"Saved {counted(saved.sessions, 'session')}, {counted(saved.commits, 'commit')}.", err=True)
    for damage in saved.damaged:
        kept = f" The backup holds its first {counted(damage.seq - 1, 'commit')}." if damage.seq > 1 else ""
        click.echo(printable(f"{damage.session.tenant}/{damage.session.id}: {damage}{kept}"), err=True)
    for refusal in saved.bad_images:
        click.echo(printable(str(refusal)), err=True)
    if saved.damaged:
        raise Refusal(
            "unreadable", f"{counted(len(saved.damaged), 'damaged session')} could not be saved whole"
        )
    if saved.bad_images:
        raise Refusal("unreadable", "some images could not be saved")

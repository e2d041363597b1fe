"""`estoc restore`: the sessions of a backup, into a store."""

import asyncio
import gzip
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from estoc_cli.progress import progress
from estoc_cli.store_options import StoreLocation, store_options
from estoc_protocol.errors import Refusal
from estoc_protocol.text import counted, printable
from estoc_server.backups.files import check_whole, restore, saved_sessions, usage_in
from estoc_server.usage.backups import restore_usage

_GZIP_MARK = b"\x1f\x8b"


def _lines(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        try:
            yield from gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP_MARK) else file
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise Refusal("unreadable", "the backup is damaged or cut short") from None


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@store_options
def command(file: Path, location: StoreLocation) -> None:
    """Put a backup's sessions into a store of any kind. One that the store already has is left as it is.

    Each open session gets a commit that says so, and a new seed. A damaged file restores nothing.

    Example: estoc restore fights.backup.gz --data ./fights
    """
    if not file.is_file():
        raise Refusal("invalid", "a backup is checked before it is restored, so it cannot come from a pipe")
    total = check_whole(_lines(file))
    tally = asyncio.run(_restore_all(file, total, location))
    kept = f"; {tally['kept']} already in the store, and left alone" if tally["kept"] else ""
    click.echo(f"Restored {counted(tally['restored'], 'session')}{kept}.", err=True)
    if tally["failed"]:
        raise Refusal("unreadable", f"{counted(tally['failed'], 'session')} could not be restored")


async def _restore_all(file: Path, total: int, location: StoreLocation) -> Counter[str]:
    tally: Counter[str] = Counter()
    async with location.opened(create=True) as target:
        await target.blobs.check_owner()
        with progress("Restoring sessions", total) as step:
            for saved in saved_sessions(_lines(file)):
                try:
                    restored = await restore(target, saved)
                    tally["restored" if restored else "kept"] += 1
                    if restored and saved.kept.damaged:
                        warning = (
                            f"it was damaged, and ends at commit {saved.kept.commits}. Fork it to play on."
                        )
                        click.echo(
                            printable(f"{saved.kept.tenant}/{saved.kept.session}: {warning}"), err=True
                        )
                except Refusal as refusal:
                    if refusal.code in ("unavailable", "outcome_unknown"):
                        raise
                    tally["failed"] += 1
                    click.echo(printable(f"{saved.kept.tenant}/{saved.kept.session}: {refusal}"), err=True)
                step()
        await restore_usage(target, usage_in(_lines(file)))
    return tally

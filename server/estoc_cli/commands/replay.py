"""`estoc replay`: narrates a log with no server."""

from pathlib import Path
from typing import NamedTuple

import click
import msgspec
from rich.console import Console
from rich.text import Text

from estoc_cli.language import lang_option
from estoc_cli.log_files import LOG_FILE, lines_with_progress, tell_caveats, warn
from estoc_cli.store_options import blobs_options, tenant_option
from estoc_client.terminal.narration import render
from estoc_protocol.phrases import worded
from estoc_protocol.text import printable
from estoc_protocol.views import Lang
from estoc_server.history.files import read_lines
from estoc_server.history.phrases import phrase
from estoc_server.history.replay import Narrator, Replay, passages, replay_lines

_SEQ_WIDTH = 5


@click.command()
@click.argument("file", type=LOG_FILE)
@click.option("--at", type=click.IntRange(min=1), metavar="SEQ", help="Stop after this commit.")
@lang_option
@click.option("--details", is_flag=True, help="Narrate the bookkeeping too: seeds, ranks, prompts.")
@click.option("--json", "as_json", is_flag=True, help="Print the GM's view as JSON, and no narration.")
@click.option(
    "--html",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="OUT",
    help="Write one page that plays the fight in a browser, offline.",
)
@click.option(
    "--as", "viewer", metavar="gm|spectator|SEAT", help="Whose secrets the page holds.  [default: spectator]"
)
@click.option(
    "--keep-secrets", is_flag=True, help="Leave out of the page what only a disclosure has made public."
)
@click.option(
    "--image",
    "images",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE",
    help="For --html: a map's image, if it is not in the server's --data or --blobs.",
)
@tenant_option
@blobs_options
def command(
    file: Path,
    at: int | None,
    lang: Lang,
    details: bool,
    as_json: bool,
    html: Path | None,
    viewer: str | None,
    keep_secrets: bool,
    images: tuple[Path, ...],
    tenant: str,
    data: Path,
    blobs: str | None,
) -> None:
    """Narrate an exported log, with every die and every sum.

    A replay takes the log's word for what happened: `estoc audit` checks it.

    Example: estoc replay fight.jsonl --at 40 --lang fr
    """
    if html is not None:
        if at or as_json:
            raise click.UsageError("--html holds the whole fight: it goes with neither --at nor --json.")
        if html.exists() and html.samefile(file):
            raise click.UsageError("--html would overwrite the log.")
        if html.exists() and any(map(html.samefile, images)):
            raise click.UsageError("--html would overwrite an --image.")
        if not file.is_file():
            raise click.UsageError("--html reads the log twice, so it cannot come from a pipe.")
        _write_page(
            file, html, viewer or "spectator", lang, keep_secrets, _ImageSources(images, tenant, data, blobs)
        )
    elif viewer is not None or keep_secrets:
        raise click.UsageError(f"{'--keep-secrets' if viewer is None else '--as'} goes with --html.")
    elif as_json:
        with lines_with_progress(file) as lines:
            replay = replay_lines(lines, at)
        click.echo(msgspec.json.encode(replay.view(lang)))
        tell_caveats(replay, lang)
    else:
        _narrate(file, at, lang, details)


class _ImageSources(NamedTuple):
    files: tuple[Path, ...]
    tenant: str
    data: Path
    blobs: str | None


def _images_for(wanted: set[str], session: str, sources: _ImageSources, lang: Lang) -> dict[str, str]:
    from estoc_cli.map_images import find_images
    from estoc_server.stores.blobs import FOLDER
    from estoc_server.stores.interface import SessionKey

    blobs = sources.blobs or sources.data / FOLDER
    found = find_images(sorted(wanted), sources.files, blobs, SessionKey(sources.tenant, session))
    if missing := wanted - set(found):
        warn(phrase("page_lacks_images", n=len(missing)), lang)
    return found


def _write_page(
    file: Path, out: Path, seat: str, lang: Lang, keep_secrets: bool, sources: _ImageSources
) -> None:
    from estoc_cli.offline import OfflineReplay  # It loads the web table, which the rest can do without.

    page = OfflineReplay(file, seat, lang, keep_secrets)
    if page.disclosed_secrets:
        warn(phrase("page_has_disclosed_secrets", n=page.disclosed_secrets), lang)
    if page.own_secrets:
        warn(phrase("page_has_own_secrets", n=page.own_secrets, seat=seat), lang)
    page.write(out, _images_for(page.images, page.log.header.session, sources, lang) if page.images else {})
    click.echo(printable(worded(phrase("page_written", file=out), lang)))
    tell_caveats(page.log, lang)


def _narrate(file: Path, at: int | None, lang: Lang, details: bool) -> None:
    console, replay = Console(soft_wrap=True), Replay()
    narrator = Narrator(replay, lang)
    for passage in passages(replay, read_lines(file), at):
        rows = [
            row
            for line in narrator.tell(passage)
            if details or line.kind != "detail"
            for row in render(line).split()
        ]
        margins = [f"{passage.seq:>{_SEQ_WIDTH}}  ", *[" " * (_SEQ_WIDTH + 2)] * len(rows)]
        numbered = [Text.assemble((margin, "dim"), row) for margin, row in zip(margins, rows, strict=False)]
        if numbered:
            console.print(Text("\n").join(numbered))
    tell_caveats(replay, lang)

"""`estoc export`: a session's log, or its transcript."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Literal

import click

from estoc_cli.language import lang_option
from estoc_cli.output import output
from estoc_cli.progress import progress
from estoc_cli.seats import viewer_called
from estoc_cli.store_options import StoreLocation, session_argument, store_options, tenant_option
from estoc_protocol.phrases import worded
from estoc_protocol.views import Lang
from estoc_rules.table.core.secrets import GM
from estoc_rules.table.core.state import Session
from estoc_server.history.phrases import phrase
from estoc_server.history.redaction import line_for
from estoc_server.history.transcripts import Transcript
from estoc_server.sessions.stored import StoredLog
from estoc_server.stores.interface import SessionKey
from estoc_server.stores.refusals import Damage

Form = Literal["jsonl", "markdown", "csv"]
_BY_SUFFIX: dict[str, Form] = {".md": "markdown", ".markdown": "markdown", ".csv": "csv"}


@click.command()
@session_argument
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["jsonl", "markdown", "csv"]),
    help="By default jsonl, or what the name of --out ends in (.md, .csv).",
)
@click.option(
    "--seat", help="Only what the seat of this id or name may read; `spectator` for what anyone may."
)
@lang_option
@tenant_option
@store_options
def command(
    session: str,
    out: Path | None,
    form: Form | None,
    seat: str | None,
    lang: Lang,
    tenant: str,
    location: StoreLocation,
) -> None:
    """Write a session's log as JSON Lines, or tell it as Markdown or CSV. The server may be running.

    Without --seat it holds the GM's secrets. It never holds a seed that has not been disclosed.
    A damaged log is written up to the damage, which is named, and the exit code is 2.

    SESSION is a whole id, as `estoc sessions` lists it.

    Example: estoc export SESSION --out fight.jsonl
    """
    location.check_output(out)
    render = _renderer(form or _BY_SUFFIX.get(out.suffix.lower() if out else "", "jsonl"), lang)

    async def export() -> tuple[int, Damage | None]:
        async with location.opened() as source:
            log = await StoredLog.open(source, SessionKey(tenant, session))
            head, damage = await log.last_seq(), None
            viewer, now = GM, Session()
            if seat is not None:
                now = (await log.last_sound_state(head)).state.session
                viewer = viewer_called(now, seat)
            with output(out) as file, progress("Exporting", head, shown=out is not None) as step:
                try:
                    header = [log.header]  # It is known to be sound once the first commit is.
                    async for line in log.lines(0, head):
                        line = line_for(line, viewer, now)
                        file.writelines(map(render, [*header, line]))
                        header = []
                        step()
                except Damage as found:
                    if found.seq == 1:
                        raise
                    head, damage = found.seq - 1, found
            return head, damage

    commits, damage = asyncio.run(export())
    if out:
        click.echo(worded(phrase("exported", file=out, seq=commits), lang), err=True)
    if damage:
        raise damage


def _renderer(form: Form, lang: Lang) -> Callable[[bytes], bytes]:
    if form == "jsonl":
        return lambda line: line + b"\n"
    transcript = Transcript(form, lang)
    return lambda line: transcript.feed(line).encode()

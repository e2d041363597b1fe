"""`estoc roster`: sheets and encounters as files."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypeVar

import click
import msgspec

from estoc_cli.language import lang_option
from estoc_cli.roster_files import ROSTER_FILE, content_of, ruleset_option
from estoc_client import Client, Session
from estoc_protocol.errors import Refusal
from estoc_protocol.text import counted, printable
from estoc_protocol.views import Lang
from estoc_rules.table.registry import engine_for
from estoc_server.rosters.reading import format_of, read_roster
from estoc_server.rosters.roster import Roster, refusal_of
from estoc_server.rosters.writing import file_of

PATIENCE_SECONDS = 30

T = TypeVar("T")

_out_argument = click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
_force_option = click.option("--force", is_flag=True, help="Replace OUT if it exists.")
_admit_option = click.option("--admit", is_flag=True, help="Let sheets pass that break the game's rules.")
_session_option = click.option("--session", metavar="ID", help="With an admin's link: the session.")


@click.group()
def command() -> None:
    """Check, convert, import and export combatants, as JSON, YAML, CSV or xlsx.

    Example: estoc roster template warhammer party.xlsx
    """


@command.command()
@click.argument("file", type=ROSTER_FILE)
@ruleset_option
@_admit_option
@click.option("--json", "as_json", is_flag=True, help="Print the command that would add it.")
def check(file: Path, ruleset: str | None, admit: bool, as_json: bool) -> None:
    """List every fault of a file with its row, and exit with 2 if there is any.

    Example: estoc roster check party.xlsx
    """
    roster = read_roster(file.name, content_of(file), ruleset)
    if roster.illegal and not admit:
        raise refusal_of("illegal_sheet", roster.illegal)
    if as_json:
        click.echo(msgspec.json.encode(roster.command(admit), order="sorted"))
        return
    click.echo(f"{_contents(roster)} for {roster.ruleset}.")
    for fault in roster.illegal:
        click.echo(printable(f"  admitted: {fault.path}: {fault.message}"))


@command.command()
@click.argument("file", type=ROSTER_FILE)
@_out_argument
@ruleset_option
@lang_option
@_force_option
def convert(file: Path, out: Path, ruleset: str | None, lang: Lang, force: bool) -> None:
    """Write a file again, in the format that OUT's name ends with.

    Example: estoc roster convert party.xlsx party.yaml
    """
    roster = read_roster(file.name, content_of(file), ruleset)
    _save(out, file_of(roster, format_of(out.name), lang), force)


@command.command()
@click.argument("ruleset")
@_out_argument
@lang_option
@_force_option
def template(ruleset: str, out: Path, lang: Lang, force: bool) -> None:
    """Write a file to start from: a sample encounter, with every column if it is a spreadsheet.

    Example: estoc roster template d10 groupe.xlsx --lang fr
    """
    sample = next(iter(engine_for(ruleset).rules.samples.values()))
    roster = Roster(ruleset, tuple(map(dict, sample.entries)))
    _save(out, file_of(roster, format_of(out.name), lang, every_column=True), force)


@command.command("import")
@click.argument("url")
@click.argument("file", type=ROSTER_FILE)
@_session_option
@_admit_option
def import_(url: str, file: Path, session: str | None, admit: bool) -> None:
    """Add a file's combatants to the session of a seat's link: all of them, or none.

    Example: estoc roster import "http://localhost:8765/#token=eyJ..." party.xlsx
    """
    name, content = file.name[-120:], content_of(file)
    update = _ask(url, session, "en", lambda table: table.import_roster(name, content, admit=admit))
    for line in update.narration:
        if line.kind != "detail":
            click.echo(printable(line.text))
    click.echo(f"Imported as commit {update.seq}.")


@command.command()
@click.argument("url")
@_out_argument
@click.option("--member", "members", metavar="ID", multiple=True, help="Only this combatant. Repeatable.")
@_session_option
@lang_option
@_force_option
def export(
    url: str, out: Path, members: tuple[str, ...], session: str | None, lang: Lang, force: bool
) -> None:
    """Write the combatants whose sheets a seat may read, as they are now, wounds and all.

    Example: estoc roster export "http://localhost:8765/#token=eyJ..." next-week.yaml
    """
    format = format_of(out.name)
    _save(out, _ask(url, session, lang, lambda table: table.export_roster(format, members)).content, force)


def _ask(url: str, session: str | None, lang: Lang, question: Callable[[Session], Awaitable[T]]) -> T:
    async def connected() -> T:
        async with Client(url, lang=lang, patience_seconds=PATIENCE_SECONDS) as client:
            if not (name := session or client.default_session):
                raise Refusal("invalid", "this link is not for one session: name one with --session")
            return await question(client.session(name))

    return asyncio.run(connected())


def _contents(roster: Roster) -> str:
    count = sum(entry.get("count", 1) for entry in roster.entries)
    defined = "".join(f", {key}: {len(items)}" for key, items in roster.define.items())
    return counted(count, "combatant") + defined


def _save(out: Path, content: bytes, force: bool) -> None:
    if out.exists() and not force:
        raise Refusal("conflict", f"{out} exists already: replace it with --force")
    out.write_bytes(content)
    click.echo(printable(f"Wrote {out}."))

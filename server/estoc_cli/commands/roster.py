"""`estoc roster`: sheets and encounters as files."""

import asyncio
import os
import stat
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import click
import msgspec

from estoc_cli.language import lang_option, refusals_in
from estoc_cli.output import output
from estoc_cli.roster_files import (
    PASTED,
    ROSTER_FILE,
    read_file,
    roster_in,
    ruleset_option,
    say,
    show,
    skip_option,
    tell_changes,
    tell_warnings,
)
from estoc_client import Client, Session
from estoc_protocol.errors import Fault, Refusal
from estoc_protocol.phrases import worded
from estoc_protocol.previews import Mends, RosterPreview
from estoc_protocol.text import one_line, printable
from estoc_protocol.views import Lang
from estoc_rules.table.registry import engine_for
from estoc_server.rosters.destination import NO_SESSION
from estoc_server.rosters.phrases import phrase
from estoc_server.rosters.previews import preview
from estoc_server.rosters.roster import Roster, refusal_of
from estoc_server.rosters.sources import format_of
from estoc_server.rosters.writing import file_of, with_tabs

PATIENCE_SECONDS = 30

T = TypeVar("T")

_out_argument = click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
_force_option = click.option("--force", is_flag=True, help="Replace OUT if it exists.")
_admit_option = click.option("--admit", is_flag=True, help="Let sheets pass that break the game's rules.")
_session_option = click.option("--session", metavar="ID", help="With an admin's link: the session.")


@click.group()
def command() -> None:
    """Check, convert, import and export combatants, as JSON, YAML, CSV, xlsx or pasted text.

    Example: estoc roster template warhammer party.xlsx
    """


@command.command()
@click.argument("file", type=ROSTER_FILE)
@ruleset_option
@_admit_option
@skip_option
@lang_option
@click.option("--show", "shown", is_flag=True, help="Print what each row is understood to say.")
@click.option("--json", "as_json", is_flag=True, help="Print the command that would add it.")
def check(
    file: Path, ruleset: str | None, admit: bool, mends: Mends, lang: Lang, shown: bool, as_json: bool
) -> None:
    """List every fault and warning of a file with its row, and exit with 2 if there is a fault.

    With - for FILE, paste a table or a stat block.

    Example: estoc roster check party.xlsx
    """
    source = read_file(file, lang)
    roster = roster_in(source, ruleset, lang, mends)
    label = engine_for(roster.ruleset).rules.words[lang].label
    if roster.illegal and not admit:
        with refusals_in(lang, label):
            raise refusal_of("illegal_sheet", roster.illegal)
    if as_json:
        click.echo(msgspec.json.encode(roster.command(admit), order="sorted"))
        return
    count = sum(entry.get("count", 1) for entry in roster.entries)
    defined = "".join(f", {key}: {len(items)}" for key, items in roster.define.items())
    key = (
        "checked_with_dice"
        if any("count" in entry.get("rolls", ()) for entry in roster.entries)
        else "checked"
    )
    say(phrase(key, combatants=count, defined=defined, ruleset=roster.ruleset), lang)
    if shown or source.name == PASTED:
        show(preview(*source, roster.ruleset, NO_SESSION, mends, lang))
    for fault in (fault.worded(lang, label) for fault in roster.illegal):
        say(phrase("admitted", where=fault.label, text=fault.text), lang)


@command.command()
@click.argument("file", type=ROSTER_FILE)
@_out_argument
@ruleset_option
@skip_option
@lang_option
@_force_option
def convert(file: Path, out: Path, ruleset: str | None, mends: Mends, lang: Lang, force: bool) -> None:
    """Write a file again, in the format that OUT's name ends with.

    With - for FILE, paste a table or a stat block.

    Example: estoc roster convert party.xlsx party.yaml
    """
    roster = roster_in(read_file(file, lang), ruleset, lang, mends)
    with refusals_in(lang):
        _save(out, file_of(roster, format_of(out.name), lang), lang, force)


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
    with refusals_in(lang):
        _save(out, file_of(roster, format_of(out.name), lang, every_column=True), lang, force)


@command.command("import")
@click.argument("url")
@click.argument("file", type=ROSTER_FILE)
@_session_option
@_admit_option
@skip_option
@lang_option
@click.option("--update", is_flag=True, help="Update the combatants that rows match, by id or by name.")
@click.option("--invite", is_flag=True, help="Print a link for each owner who has not joined.")
@click.option("--reserve", is_flag=True, help="Put them in the GM's reserve.")
@click.option("--encounter", metavar="NAME", help="Put them in the reserve, as the encounter NAME.")
@click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
def import_(
    url: str, file: Path, session: str | None, admit: bool, lang: Lang, dry_run: bool, **options: Any
) -> None:
    """Add a file's combatants to the session of a seat's link: all of them, or none.

    With - for FILE, paste a table or a stat block.

    Example: estoc roster import "http://localhost:8765/#token=eyJ..." party.xlsx
    """
    source = read_file(file, lang)
    with refusals_in(lang):
        if dry_run:
            seen = _ask(url, session, lang, lambda table: table.preview_roster(*source, **options))
            _tell_preview(seen, admit, options["invite"], lang)
            return
        update = _ask(url, session, lang, lambda table: table.import_roster(*source, admit=admit, **options))
    tell_warnings(update.warnings, lang)
    for line in update.narration:
        if line.kind != "detail":
            click.echo(printable(line.text))
    say(phrase("imported", seq=update.seq), lang)
    for guest in update.invitations:
        link = f"{url.partition('#')[0]}#token={guest.token}"
        click.echo(one_line(worded(phrase("link_for", name=guest.name, link=link), lang)))


def _tell_preview(seen: RosterPreview, admit: bool, invite: bool, lang: Lang) -> None:
    """Print what an import would do, or raise the refusal that it would get."""
    stopping = ("fault",) if admit else ("fault", "illegal")
    if faults := [Fault(r.label, r.text) for r in seen.remarks if r.level in stopping]:
        is_illegal = all(remark.level != "fault" for remark in seen.remarks)
        raise refusal_of("illegal_sheet" if is_illegal else "invalid", faults)
    tell_warnings((Fault("", "", text=remark.text, label=remark.label) for remark in seen.remarks), lang)
    tell_changes(seen, lang)
    if invite and seen.guests:
        say(phrase("would_invite", names=seen.guests), lang)
    say(phrase("nothing_entered"), lang)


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
    with refusals_in(lang):
        format = format_of(out.name)
        file = _ask(url, session, lang, lambda table: table.export_roster(format, members))
        _save(out, file.content, lang, force)


def _ask(url: str, session: str | None, lang: Lang, question: Callable[[Session], Awaitable[T]]) -> T:
    async def connected() -> T:
        async with Client(url, lang=lang, patience_seconds=PATIENCE_SECONDS) as client:
            if not (name := session or client.default_session):
                raise Refusal("invalid", phrase("needs_session"))
            return await question(client.session(name))

    return asyncio.run(connected())


def _save(out: Path, content: bytes, lang: Lang, force: bool) -> None:
    if out.exists() and not force:
        raise Refusal("conflict", phrase("exists", path=str(out)))
    mode = _mode_for(out)
    with output(out) as file:
        file.write(with_tabs(content, lang) if out.suffix.lower() == ".tsv" else content)
    # `output` makes a private file, and a roster is for sharing. Some file systems have no modes.
    with suppress(OSError):
        out.chmod(mode)
    say(phrase("wrote", path=str(out)), lang)


def _mode_for(path: Path) -> int:
    """The permissions that the file has, or else those of any new file."""
    if path.exists():
        return stat.S_IMODE(path.stat().st_mode)
    umask = os.umask(0o077)
    os.umask(umask)
    return 0o666 & ~umask

"""`estoc audit`: checks a log's chain, dice and rules."""

import re
from pathlib import Path

import click
import msgspec

from estoc_cli.log_files import LOG_FILE, lines_with_progress
from estoc_protocol.reports import AuditReport
from estoc_protocol.text import printable
from estoc_server.history.audit import audit_lines

# From the worst to the best: an audit of many logs exits with the first that it met.
EXIT_CODES = {"tampered": 1, "unreadable": 2, "incomplete": 3, "sound": 0}
_COLOURS = {"sound": "green", "passed": "green", "incomplete": "yellow"}


def _receipt(context: click.Context, option: click.Parameter, text: str | None) -> str | None:
    if text is not None and not re.fullmatch(r"[0-9a-f]{64}", text := text.strip().lower()):
        raise click.BadParameter("a commit's hash is 64 hexadecimal digits")
    return text


@click.command()
@click.argument("file", type=LOG_FILE)
@click.option("--head", metavar="HASH", callback=_receipt, help="A receipt: the hash of any one commit.")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def command(file: Path, head: str | None, as_json: bool) -> None:
    """Check a log: its hash chain, every die against its seed, every commit against the rules.

    The exit code is 0 if it is sound, 1 tampered, 2 unreadable, 3 incomplete (a seed not yet disclosed,
    another revision of the rules, one seat's export).

    Example: estoc audit fight.jsonl
    """
    with lines_with_progress(file) as lines:
        report = audit_lines(lines, head)
    if as_json:
        click.echo(msgspec.json.encode(report))
    else:
        show(report)
    raise SystemExit(EXIT_CODES[report.verdict])


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())


def show(report: AuditReport) -> None:
    click.secho(_one_line(report.summary), fg=_COLOURS.get(report.verdict, "red"), bold=True)
    if not report.commits:
        return
    for name, check in (("chain", report.chain), ("dice", report.dice), ("rules", report.rules)):
        status = click.style(f"{check.status:<10}", fg=_COLOURS.get(check.status, "red"))
        click.echo(f"  {name:<5}  {status}  {_one_line(check.detail)}")
    click.echo(f"  head   {_one_line(report.head)}")
    if report.first_bad_seq is not None:
        click.echo(f"First bad seq: {report.first_bad_seq}")
    if report.entered_dice:
        click.echo(f"Faces typed in: {report.entered_dice}")
    if report.overrides:
        click.echo("Overrides and undos:")
    for entry in report.overrides:
        click.echo(f"  {entry.seq:>5}  {_one_line(f'{entry.seat}: {entry.text}'.removeprefix(': '))}")
    for note in report.notes:
        click.echo(_one_line(note))

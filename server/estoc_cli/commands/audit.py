"""`estoc audit`: checks a log's chain, dice and rules."""

import asyncio
import re
from collections import Counter
from pathlib import Path

import click
import msgspec
from click.core import ParameterSource

from estoc_cli.language import lang_option
from estoc_cli.log_files import LOG_FILE, lines_with_progress
from estoc_cli.store_options import StoreLocation, store_options
from estoc_protocol.phrases import worded
from estoc_protocol.receipts import is_genuine
from estoc_protocol.reports import AuditReport
from estoc_protocol.seat_ids import is_opaque
from estoc_protocol.text import one_line
from estoc_protocol.views import Lang
from estoc_server.history.audit import audit_lines
from estoc_server.history.audit.receipts import LoggedHashes, check_receipts, read_receipts
from estoc_server.history.phrases import phrase

# From the worst to the best: an audit of many logs exits with the first that it met.
EXIT_CODES = {"tampered": 1, "unreadable": 2, "incomplete": 3, "sound": 0}
_RECEIPT_EXIT_CODES = {"forked": 1, "forged": 1, "other_log": 1, "incomplete": 3, "genuine": 0}
_COLOURS = {"sound": "green", "genuine": "green", "passed": "green", "incomplete": "yellow"}


def _receipt(context: click.Context, option: click.Parameter, text: str | None) -> str | None:
    if text is not None and not re.fullmatch(r"[0-9a-f]{64}", text := text.strip().lower()):
        raise click.BadParameter("it must be 64 hexadecimal digits")
    return text


@click.command()
@click.argument("file", type=LOG_FILE, required=False)
@click.option("--head", metavar="HASH", callback=_receipt, help="A receipt: the hash of any one commit.")
@click.option(
    "--receipt",
    "receipt_files",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    multiple=True,
    help="A file of signed receipts. Give it again for each seat's.",
)
@click.option("--key", metavar="HEX", callback=_receipt, help="The public key that must have signed them.")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
@lang_option
@store_options
def command(
    file: Path | None,
    head: str | None,
    receipt_files: tuple[Path, ...],
    key: str | None,
    as_json: bool,
    lang: Lang,
    location: StoreLocation,
) -> None:
    """Check a log: its hash chain, every die against its seed, every commit against the rules.

    The exit code is 0 if it is sound, 1 tampered, 2 unreadable, 3 incomplete (a seed not yet disclosed,
    another revision of the rules, one seat's export).

    With no FILE, it checks every session of a store, one a line, and exits with the worst verdict. The
    server may be running.

    With --receipt, it checks signed receipts against each other, and against FILE if there is one. It exits
    with 1 if one is forged, if FILE lacks its commit, or if they prove that the server kept two logs.

    Example: estoc audit fight.jsonl
    """
    if file is None and head is not None:
        raise click.UsageError("--head goes with a FILE.")
    if key is not None and not receipt_files:
        raise click.UsageError("--key goes with --receipt.")
    if file is None and not receipt_files:
        from estoc_server.stores.names import whole_lists  # A file's audit loads no store.

        with whole_lists():
            verdicts = asyncio.run(_audit_store(location, as_json, lang))
            if verdicts["tampered"]:  # It ranks above a name that cannot be read.
                raise SystemExit(EXIT_CODES["tampered"])
        raise SystemExit(next((code for verdict, code in EXIT_CODES.items() if verdicts[verdict]), 0))
    if ParameterSource.COMMANDLINE in map(
        click.get_current_context().get_parameter_source, ("data", "store", "blobs")
    ):
        raise click.UsageError("Give a FILE or a store, not both.")
    receipts = [one for path in receipt_files for one in read_receipts(path.read_bytes(), str(path))]
    codes, hashes, report = [], LoggedHashes(receipts), None
    if file is not None:
        # A forged receipt tells against its bearer, and not against the log.
        genuine = [receipt for receipt in receipts if key in (None, receipt.key) and is_genuine(receipt)]
        if genuine and head is None:
            head = max(genuine, key=lambda receipt: receipt.seq).hash
        with lines_with_progress(file) as lines:
            report = audit_lines(hashes.watch(lines) if receipts else lines, head, lang)
        if as_json:
            click.echo(msgspec.json.encode(report))
        else:
            show(report, lang)
        codes.append(EXIT_CODES[report.verdict])
    if receipts and not (report and report.verdict == "unreadable"):
        is_chained = report is not None and report.chain.checked == report.commits
        signed = check_receipts(receipts, key, hashes if report else None, is_chained, lang)
        if as_json:
            click.echo(msgspec.json.encode(signed))
        else:
            click.secho(one_line(signed.summary), fg=_COLOURS.get(signed.verdict, "red"), bold=True)
            for public in signed.keys:
                click.echo(f"  {worded(phrase('receipt_key', key=public), lang)}")
        codes.append(_RECEIPT_EXIT_CODES[signed.verdict])
    raise SystemExit(next(code for code in EXIT_CODES.values() if code in codes))


async def _audit_store(location: StoreLocation, as_json: bool, lang: Lang) -> Counter[str]:
    from estoc_server.history.audit.stored import audit_store  # A file's audit loads no store.

    verdicts: Counter[str] = Counter()
    async with location.opened() as store:
        async for session, report in audit_store(store, lang):
            verdicts[report.verdict] += 1
            if as_json:
                click.echo(
                    msgspec.json.encode({"tenant": session.tenant, "session": session.id, "report": report})
                )
            else:
                line = one_line(f"{session.tenant}/{session.id}: {report.summary}")
                click.secho(line, fg=_COLOURS.get(report.verdict, "red"))
    counts = [phrase(f"count_{verdict}", n=verdicts[verdict]) for verdict in EXIT_CODES if verdicts[verdict]]
    click.echo(worded(phrase("sessions" if counts else "no_sessions", counts=counts), lang), err=as_json)
    return verdicts


def show(report: AuditReport, lang: Lang) -> None:
    def say(key: str, **values: object) -> str:
        return worded(phrase(key, **values), lang)

    click.secho(one_line(report.summary), fg=_COLOURS.get(report.verdict, "red"), bold=True)
    if not report.commits:
        return
    checks = {say("chain"): report.chain, say("dice_check"): report.dice, say("rules"): report.rules}
    width = max(map(len, checks))
    for name, check in checks.items():
        status = click.style(f"{say(f'status_{check.status}'):<10}", fg=_COLOURS.get(check.status, "red"))
        click.echo(f"  {name:<{width}}  {status}  {one_line(check.detail)}")
    click.echo(f"  {say('head'):<{width}}  {one_line(report.head)}")
    if report.first_bad_seq is not None:
        click.echo(say("first_bad_seq", seq=report.first_bad_seq))
    if report.entered_dice:
        click.echo(say("typed_faces", n=report.entered_dice))
    if report.overrides:
        click.echo(say("overrides"))
    for entry in report.overrides:
        seat = entry.name if entry.name and is_opaque(entry.seat) else entry.seat
        click.echo(f"  {entry.seq:>5}  {one_line(f'{seat}: {entry.text}'.removeprefix(': '))}")
    for note in report.notes:
        click.echo(one_line(note))

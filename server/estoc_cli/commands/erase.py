"""`estoc erase`: exports a seat's personal text, and erases it."""

import asyncio
from contextlib import suppress
from pathlib import Path

import click
from msgspec import ValidationError, convert, json

from estoc_cli.output import output
from estoc_cli.seats import seats_called
from estoc_cli.store_options import StoreLocation, store_options, tenant_option
from estoc_protocol.erasure import SeatInSession
from estoc_protocol.errors import Refusal
from estoc_protocol.text import counted, printable
from estoc_protocol.wire import SeatId
from estoc_server.history.catalog import every_session
from estoc_server.sessions.erasure import erase_seat
from estoc_server.sessions.stored import StoredLog
from estoc_server.stores.interface import SessionKey, Store
from estoc_server.stores.refusals import no_session

_TEXT_REMAINS = 3


async def _seat_id(target: Store, key: SessionKey | None, text: str) -> str:
    """Within one session, a seat may go by its name. Across sessions, a name could be several people's."""
    found = []
    if key:
        with suppress(Refusal):  # A damaged log is listed as unreadable.
            log = await StoredLog.open(target, key)
            found = seats_called((await log.last_sound_state(await log.last_seq())).state.session, text)
    if len(found) > 1:
        raise click.BadParameter(
            f"several seats have that name: give one of {', '.join(s.id for s in found)}"
        )
    try:
        return found[0].id if found else str(convert(text, SeatId))
    except ValidationError:
        raise click.BadParameter(
            "give a seat's id, which is 1 to 64 letters, digits or `_.@+|-`, or its name with --session"
        ) from None


@click.command()
@click.argument("seat")
@click.option("--session", metavar="ID", help="Only in this session, where SEAT may be a name.")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="Write the text to this file.")
@click.option("--dry-run", is_flag=True, help="Export the text, and erase nothing.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@tenant_option
@store_options
def command(
    seat: str,
    session: str | None,
    out: Path | None,
    dry_run: bool,
    yes: bool,
    tenant: str,
    location: StoreLocation,
) -> None:
    """Find a seat in a tenant's sessions, write its personal text as JSON Lines, then erase it for good.

    The logs stay sound, and the server may be running. Sessions of log format 1, and those that cannot
    be read, keep their text: they are listed, and the exit code is 3.

    Example: estoc erase user-42 --out user-42.jsonl --yes
    """

    async def search(dry_run: bool) -> list[SeatInSession]:
        async with location.opened() as target:
            if session and not await target.head(SessionKey(tenant, session)):
                raise no_session(SessionKey(tenant, session))
            seat_id = await _seat_id(target, SessionKey(tenant, session) if session else None, seat)
            if dry_run and seat_id != seat:
                click.echo(f"That is the seat {seat_id}.", err=True)
            ids = [session] if session else [listing.id async for listing in every_session(target, tenant)]
            keys = [SessionKey(tenant, id) for id in dict.fromkeys(ids)]
            return [one for key in keys if (one := await erase_seat(target, key, seat_id, dry_run=dry_run))]

    found = asyncio.run(search(dry_run=True))
    if session and not found:
        raise Refusal("not_found", f"the session {session} has no seat of the id or name {seat!r}")
    _export(found, out)
    click.echo(f"Found {_amount(found)}.", err=True)
    if not dry_run and (erasable := [one for one in found if one.outcome == "found"]):
        if not yes:
            click.confirm(f"Erase {_amount(erasable)}, for good?", abort=True, err=True)
        found = asyncio.run(search(dry_run=False))
        click.echo(f"Erased {_amount([one for one in found if one.outcome == 'erased'])}.", err=True)
    if kept := [one.session for one in found if one.outcome == "needs_deletion"]:
        click.echo("These keep their text until they are deleted:", err=True)
        click.echo("".join(f"  {printable(id)}\n" for id in kept), nl=False, err=True)
    if unread := [f"{one.session}: {one.cause}" for one in found if one.outcome == "unreadable"]:
        click.echo("These cannot be read, and may hold its text. Mend them, then erase again:", err=True)
        click.echo("".join(f"  {printable(line)}\n" for line in unread), nl=False, err=True)
    if kept or unread:
        raise SystemExit(_TEXT_REMAINS)


def _export(found: list[SeatInSession], out: Path | None) -> None:
    lines = b"".join(json.encode(one) + b"\n" for one in found)
    # Text that has been erased is not found again, so an earlier export may be its only copy.
    if out and out.is_file() and out.read_bytes() not in (b"", lines):
        raise Refusal("conflict", f"{out} holds something else already: give --out a new name")
    with output(out) as file:
        file.write(lines)


def _amount(found: list[SeatInSession]) -> str:
    return f"{counted(sum(len(one.texts) for one in found), 'text')} in {counted(len(found), 'session')}"

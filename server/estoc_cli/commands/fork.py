"""`estoc fork`: a new session from a commit of another."""

import asyncio
import os

import click

from estoc_cli.store_options import StoreLocation, session_argument, store_options, tenant_option
from estoc_server.sessions.forking import fork, seats_of
from estoc_server.sessions.stored import StoredLog
from estoc_server.stores.interface import SessionKey


@click.command()
@session_argument
@click.option("--at", metavar="SEQ", type=int, help="The commit to start from; the last by default.")
@click.option("--title", help="The new session's title; its parent's by default.")
@click.option("--keep-seats", is_flag=True, help="Invite its seats. Each needs a token: see estoc token.")
@tenant_option
@store_options
def command(
    session: str, at: int | None, title: str | None, keep_seats: bool, tenant: str, location: StoreLocation
) -> None:
    """Start a new session from the game as it was at a commit, with new dice, and print its id.

    SESSION is a whole id, as `estoc sessions` lists it.

    Example: estoc fork SESSION --at 5 --title "What if he had parried"
    """

    async def branch() -> str:
        async with location.opened() as source:
            parent = await StoredLog.open(source, SessionKey(tenant, session))
            head = await parent.last_seq()
            seats = seats_of((await parent.state_at(head)).state.session) if keep_seats else ()
            made, _ = await fork(
                parent,
                head if at is None else at,
                head=head,
                title=title,
                seats=seats,
                blobs=source.blobs,
                random_bytes=os.urandom,
            )
            return made

    made = asyncio.run(branch())
    click.echo(made)
    click.echo(f"For its GM's token: estoc token --session {made}", err=True)

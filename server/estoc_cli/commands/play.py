"""`estoc play`: a seat in the terminal."""

import asyncio
from contextlib import suppress
from functools import partial
from random import Random

import click

from estoc_cli.language import lang_option
from estoc_client.terminal.seat import take_seat
from estoc_protocol.views import Lang
from estoc_rules.table import bots


@click.command()
@click.argument("url")
@lang_option
@click.option("--session", metavar="ID", help="With an admin's link: the session to run as its GM.")
@click.option("--bot", is_flag=True, help="Let a bot play this seat until the session is closed.")
def command(url: str, lang: Lang, session: str | None, bot: bool) -> None:
    """Play a seat in the terminal.

    URL is a link that the GM or `estoc serve` gave you. Choose with the arrows, a number or a word, then
    Enter; Esc goes back, and Ctrl-C or Ctrl-D leaves. The same link brings you back to the same seat.

    Example: estoc play "http://localhost:8765/#token=eyJ..."
    """
    with suppress(KeyboardInterrupt):
        asyncio.run(take_seat(url, lang, session, partial(bots.choose, random=Random()) if bot else None))

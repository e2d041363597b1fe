"""The option of every command that speaks French or English."""

import click

lang_option = click.option(
    "--lang", type=click.Choice(["en", "fr"]), default="en", show_default=True, help="The language to use."
)

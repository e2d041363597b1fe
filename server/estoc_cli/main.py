"""The entry point: finds subcommands, and turns mistakes into one line and an exit code."""

import pkgutil
import sys
from importlib import import_module
from io import TextIOWrapper
from typing import Any

import click

from estoc_cli import commands
from estoc_cli.text import check_text
from estoc_protocol.errors import Refusal
from estoc_protocol.text import printable

_UNIX_MODULES = ("fcntl", "resource", "uvloop")


class Mistake(click.ClickException):
    exit_code = 2


class Subcommands(click.Group):
    """Imports a subcommand only when it runs, so that `estoc roll` does not load the server."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        # A module cannot be named `import`, hence the trailing underscore.
        return sorted(module.name.rstrip("_") for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for module in pkgutil.iter_modules(commands.__path__):
            if module.name.rstrip("_") == cmd_name:
                return check_text(import_module(f"{commands.__name__}.{module.name}").command)
        return None

    def invoke(self, ctx: click.Context) -> Any:
        # On Windows, output to a file or a pipe is in a code page that lacks many characters.
        if isinstance(sys.stdout, TextIOWrapper) and sys.stdout.errors == "strict":
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly on this one, as `estoc replay FILE | head` needs.
        except (Refusal, OSError) as error:
            raise Mistake(printable(str(error))) from error
        except ImportError as error:
            if error.name not in _UNIX_MODULES:
                raise
            needs = f"a server or a store needs Linux or macOS: this Python has no `{error.name}` module"
            raise Mistake(f"{needs}. On Windows, run it in WSL or in a container") from error


@click.group(cls=Subcommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="estoc")
def main() -> None:
    """A combat server for tabletop role-playing games, whose every die can be checked.

    Example: estoc demo --seed 7 --out fight.jsonl
    """

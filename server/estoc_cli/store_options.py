"""The options of every command that reads a store."""

import os
import re
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import click

from estoc_cli.text import Text
from estoc_server.settings import DEFAULT_TENANT, TENANT_PATTERN

if TYPE_CHECKING:
    from estoc_server.archive.store import ArchivingStore

F = TypeVar("F", bound=Callable[..., Any])


class _Lines(Text):
    """Several values in one variable go one to a line, since a secret may hold spaces and commas."""

    def split_envvar_value(self, rv: str) -> list[str]:
        return [line for line in rv.splitlines() if line]


def default_data() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "estoc"


class StoreLocation(NamedTuple):
    """The values of `--data`, `--store` and `--blobs`."""

    data: Path
    store: str | None
    blobs: str | None

    def opened(self, *, create: bool = False) -> "AbstractAsyncContextManager[ArchivingStore]":
        """Open the store. A mistyped path makes no new store, unless `create`."""
        from estoc_server import logs
        from estoc_server.archive.store import open_with_archive

        logs.configure("warning")
        return open_with_archive(self.store, self.data, self.blobs, create=create)

    def check_output(self, path: Path | None) -> None:
        """Refuse to write over the store that is being read, or over its signing key."""
        from estoc_server.keys import KEY_FILE
        from estoc_server.stores.folder import KIND_FILE, REDIS_FOLDER, SQLITE_FILE, sqlite_file

        if path is None or not path.is_file():
            return
        data, target = self.data.expanduser().resolve(), path.resolve()
        databases = filter(None, (data / SQLITE_FILE, sqlite_file(self.store)))
        own = [(data / name).resolve() for name in (KEY_FILE, KIND_FILE)]
        own += [Path(f"{file.resolve()}{suffix}") for file in databases for suffix in ("", "-wal", "-shm")]
        is_in_redis = target.is_relative_to((data / REDIS_FOLDER).resolve())
        if target in own or (is_in_redis and target.suffix in (".aof", ".rdb", ".manifest")):
            raise click.UsageError(f"{path} belongs to the store, and would be overwritten.")


def store_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds `--data`, `--store` and `--blobs`, as the one parameter `location: StoreLocation`."""

    @wraps(command)
    def located(data: Path, store: str | None, blobs: str | None, **others: Any) -> Any:
        return command(location=StoreLocation(data, store, blobs), **others)

    return separate_store_options(located)


def separate_store_options(command: F) -> F:
    """Adds the parameters `data: Path`, `store: str | None` and `blobs: str | None`."""
    command = click.option(
        "--store", metavar="URL", envvar="ESTOC_STORE", show_envvar=True, help="A Redis or SQLite URL."
    )(command)
    return blobs_options(command)


def blobs_options(command: F) -> F:
    """Adds the parameters `data: Path` and `blobs: str | None`."""
    command = click.option(
        "--blobs",
        metavar="URL",
        envvar="ESTOC_BLOBS",
        show_envvar=True,
        help="For images and archived sessions: s3://BUCKET/PREFIX, or a folder. By default, in --data.",
    )(command)
    return click.option(
        "--data",
        metavar="DIR",
        type=click.Path(file_okay=False, path_type=Path),
        default=default_data,
        envvar="ESTOC_DATA",
        show_envvar=True,
        help="The folder of the signing key and, with no --store, of the fights.",
        show_default="~/.local/share/estoc",
    )(command)


def _checked_tenant(context: click.Context, option: click.Parameter, tenant: str) -> str:
    if not re.fullmatch(TENANT_PATTERN, tenant):
        raise click.BadParameter("a tenant is 1 to 64 letters, digits, `.`, `-` or `_`")
    return tenant


def _session_id(text: str) -> str:
    # Bytes that are not UTF-8 reach a program as surrogates, which no store takes.
    return text.encode(errors="replace").decode()


def session_argument(command: F) -> F:
    return click.argument("session", type=_session_id)(command)


def sessions_argument(command: F) -> F:
    return click.argument("sessions", metavar="[SESSION]...", type=_session_id, nargs=-1)(command)


def tenant_option(command: F) -> F:
    return click.option(
        "--tenant",
        default=DEFAULT_TENANT,
        envvar="ESTOC_TENANT",
        callback=_checked_tenant,
        show_default=True,
        help="Whose sessions.",
    )(command)


def secret_option(command: F) -> F:
    return click.option(
        "--secret",
        "secrets",
        type=_Lines(),
        multiple=True,
        envvar="ESTOC_SECRET",
        show_envvar=True,
        help="A shared secret of 32 bytes or more, instead of the data folder's key. The first one signs.",
    )(command)

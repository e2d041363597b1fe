"""The blob store, for files too large for the store of logs: a folder, or an S3-compatible bucket.

Any call may raise `Refusal("unavailable")`. All of a session's blobs are under one prefix.
"""

import asyncio
import os
import re
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

import structlog

from estoc_protocol.errors import Refusal
from estoc_server.phrases import phrase
from estoc_server.stores.disk import check_room
from estoc_server.stores.interface import SessionKey

if TYPE_CHECKING:
    from obstore.store import LocalStore, S3Store

T = TypeVar("T")
FOLDER = "blobs"
"""The blob store's folder in a data folder."""

_THREADS = 8
_S3_OPTIONS = ("endpoint", "region", "virtual_hosted_style_request")
_DRAFT = re.compile(r"#\d+$")
"""In a folder, obstore writes to such a name first. It neither lists nor deletes one whose writer died."""
log = structlog.get_logger()


def prefix_of(session: SessionKey) -> str:
    """The start of the name of each of a session's blobs."""
    # Some disks take "A" for "a", and every one takes the tenant ".." for a parent folder.
    return "/".join(re.sub(r"[A-Z.]", lambda found: f"!{found[0].lower()}", name) for name in session)


def parse_place(given: str | Path | None) -> SplitResult | Path | None:
    """The bucket or the folder that `--blobs` names."""
    if given is None or "://" not in str(given):
        return None if given is None else Path(given).expanduser().absolute()
    url = urlsplit(str(given))
    if url.scheme == "file" and not url.netloc:
        return Path(unquote(url.path))
    if url.scheme != "s3" or not url.netloc:
        raise Refusal("invalid", phrase("blobs_url"), "blobs")
    if "@" in url.netloc or any(name not in _S3_OPTIONS for name, _ in parse_qsl(url.query)):
        raise Refusal("invalid", phrase("blobs_options", options=_S3_OPTIONS), "blobs")
    return url


class Blobs:
    """Puts, gets and deletes blobs by name.

    `url` is `s3://BUCKET/PREFIX`, `file:///FOLDER` or a folder's path. With None, nothing can be put.
    """

    def __init__(self, url: str | Path | None) -> None:
        place = parse_place(url)
        self._bucket = place if isinstance(place, SplitResult) else None
        self._folder = place if isinstance(place, Path) else None
        self.description = self._bucket.geturl() if self._bucket else str(self._folder)
        # Threads of its own, so that a bucket that hangs holds up nothing else.
        self._threads = ThreadPoolExecutor(_THREADS, "estoc-blobs")

    @property
    def _empty(self) -> bool:
        """Whether it is known to hold nothing. A server that stores no blob then never loads obstore."""
        return not self._bucket and not (self._folder and self._folder.exists())

    @cached_property
    def _store(self) -> "LocalStore | S3Store":
        from obstore.store import LocalStore, S3Store

        if self._bucket is None:
            return LocalStore(self._folder, automatic_cleanup=True)
        options: dict[str, Any] = dict(parse_qsl(self._bucket.query))
        return S3Store(
            self._bucket.netloc,
            prefix=unquote(self._bucket.path).strip("/") or None,
            client_options={"allow_http": True, "connect_timeout": "3s", "timeout": "60s"},
            retry_config={"max_retries": 2, "retry_timeout": timedelta(seconds=10)},
            **options,
        )

    async def put(self, name: str, content: bytes) -> None:
        """Store a blob, whole or not at all. It is durable once this returns."""
        if not self._bucket and not self._folder:
            raise Refusal("unavailable", phrase("blobs_none"))

        def write() -> None:
            if self._folder:
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                check_room(self._folder, len(content))
            self._store.put(name, content)
            with suppress(FileNotFoundError):  # Another archiver has deleted it already, as out of date.
                self._sync(name)

        await self._run(write)

    async def get(self, name: str, start: int = 0, size: int | None = None) -> bytes | None:
        """A blob, or `size` bytes of it from `start`. None if it is missing, or ends before `start`."""

        def read() -> bytes | None:
            try:
                if size is None:
                    return bytes(self._store.get(name).bytes())
                return bytes(self._store.get_range(name, start=start, length=size))
            except FileNotFoundError:
                return None
            except Exception:
                # A range past the end fails as an outage does.
                if size is not None and self._store.head(name)["size"] < start + size:
                    return None
                raise

        return None if self._empty else await self._run(read)

    async def sizes(self, prefix: str) -> dict[str, int]:
        """The name and size of each blob under a prefix, and of each draft that a write has left there."""

        def scan() -> dict[str, int]:
            whole = {blob["path"]: blob["size"] for page in self._store.list(prefix) for blob in page}
            return dict(self._drafts(prefix)) | whole

        return {} if self._empty else await self._run(scan)

    async def delete(self, names: Collection[str]) -> None:
        def remove() -> None:
            for name in names:
                with suppress(FileNotFoundError):
                    if self._folder and _DRAFT.search(name):
                        (self._folder / name).unlink()
                    else:
                        self._store.delete(name)

        if names and not self._empty:
            await self._run(remove)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _drafts(self, prefix: str) -> Iterator[tuple[str, int]]:
        if self._folder:
            for folder, _, names in os.walk(self._folder / prefix):
                for path in (Path(folder, name) for name in names if _DRAFT.search(name)):
                    with suppress(FileNotFoundError):  # Its writer has finished.
                        yield path.relative_to(self._folder).as_posix(), path.stat().st_size

    def _sync(self, name: str) -> None:
        """Flush a file and the folders that lead to it, which obstore does not do."""
        if self._folder:
            file = self._folder / name
            for path in (file, *file.parents[: name.count("/") + 2]):
                descriptor = os.open(path, os.O_RDONLY)
                try:
                    os.fsync(descriptor)
                finally:
                    os.close(descriptor)

    async def _run(self, work: Callable[[], T]) -> T:
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, work)
        except Refusal:
            raise
        except Exception as error:
            # The cause names the bucket, which is for the operator alone.
            log.warning("the blob store failed", blobs=self.description, cause=str(error).partition("\n")[0])
            raise Refusal("unavailable", phrase("blobs_unavailable")) from None

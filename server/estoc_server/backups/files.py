"""A whole store in one file, which any kind of store can be restored from.

It is JSON Lines: a `Start`; for each session a `SessionStart`, its log's header and commits, its
`Secrets`, and an `Image` for each of its images; then an `End`, with the SHA-256 of all that comes before.
"""

import re
from collections.abc import AsyncIterator, Iterable, Iterator
from hashlib import sha256
from itertools import islice
from typing import NamedTuple

from msgspec import DecodeError, Struct, json

from estoc_protocol.errors import Refusal
from estoc_rules.table.core.records import tag_of
from estoc_rules.table.core.seeds import hash_seed
from estoc_rules.table.session.lifecycle import Disclosed, SeedCommitted
from estoc_server.archive.store import ArchivingStore
from estoc_server.backups.importing import ImportedLog
from estoc_server.clock import now_ms
from estoc_server.history.catalog import every_session, read_summary
from estoc_server.history.integrity import check_head, link_of, read_seed, sound_pages
from estoc_server.images.storage import Images
from estoc_server.phrases import phrase
from estoc_server.stores.interface import Listing, Seed, SessionKey
from estoc_server.stores.refusals import Damage, damaged_seed
from estoc_server.usage.backups import counted_image_bytes, saved_usage

FORMAT = 1
_ATTEMPTS_MAX = 3
# Found in the bytes, so that a log is backed up even when its ruleset is not installed.
_SEED_HASH = re.compile(rb'"seed_hash":"([0-9a-f]{64})"')
_COMMITTED, _DISCLOSED = tag_of(SeedCommitted), tag_of(Disclosed)


class Start(Struct, tag="estoc_backup", omit_defaults=True):
    format: int
    at: int
    usage: dict[str, dict[str, int]] = {}
    """Tenants' quotas and monthly counts."""


class SessionStart(Struct, tag="session", omit_defaults=True):
    tenant: str
    session: str
    commits: int
    read_only: bool
    damaged: bool = False
    """The store's copy was damaged, and this is what was left of it."""
    archived: bool = False


class Secrets(Struct, tag="seeds"):
    seeds: dict[str, bytes]


class Image(Struct, tag="image"):
    content: bytes


class End(Struct, tag="end"):
    sessions: int
    sha256: str


_parts: json.Decoder[SessionStart | Image | End] = json.Decoder(SessionStart | Image | End)


class SavedSession(NamedTuple):
    kept: SessionStart
    lines: list[bytes]
    seeds: list[Seed]
    images: Iterator[bytes]
    """They are read from the file as they are asked for, and only until the next session is."""


class _Event(Struct, gc=False):
    type: str = ""
    seed_hash: object = None


class _Commit(Struct, gc=False):
    events: list[_Event]


def _sealed_seeds(commits: list[bytes]) -> set[object]:
    """The hashes of the seeds that a log has taken since its last disclosure."""
    sealed: set[object] = set()
    for line in commits:
        if _COMMITTED.encode() in line or _DISCLOSED.encode() in line:
            for event in json.decode(line, type=_Commit).events:
                if event.type == _DISCLOSED:
                    sealed.clear()
                elif event.type == _COMMITTED:
                    sealed.add(event.seed_hash)
    return sealed


class _Copy(NamedTuple):
    """What could be read of a session."""

    header: bytes
    commits: list[bytes]
    seeds: dict[str, bytes]
    damage: Damage | None


class Backup:
    """Reads a whole store out as the chunks of a backup file.

    Each session is taken up to the head that it had when it was listed, so play can go on meanwhile.
    Of a damaged session, the commits before the damage are saved, to be restored read-only.
    """

    def __init__(self, store: ArchivingStore) -> None:
        self.sessions = 0
        """The number of sessions that were saved whole."""
        self.commits = 0
        self.damaged: list[Damage] = []
        self.bad_images: list[Refusal] = []
        self._store = store
        self._remade: set[SessionKey] = set()
        """Read again as they now are. The list may give them a second time, at their new place."""

    async def chunks(self) -> AsyncIterator[bytes]:
        start = json.encode(Start(FORMAT, now_ms(), await saved_usage(self._store))) + b"\n"
        digest, entries = sha256(start), 0
        yield start
        for tenant in await self._store.tenants():
            async for listing in every_session(self._store, tenant):
                key = SessionKey(tenant, listing.id)
                if key not in self._remade and (lines := await self._lines(key, listing)):
                    entries += 1
                    digest.update(chunk := b"\n".join(lines) + b"\n")
                    yield chunk
                    async for content in self._images(key):
                        digest.update(chunk := json.encode(Image(content)) + b"\n")
                        yield chunk
        yield json.encode(End(entries, digest.hexdigest())) + b"\n"

    async def _images(self, key: SessionKey) -> AsyncIterator[bytes]:
        images, counted = Images(self._store.blobs, key), await counted_image_bytes(self._store, key)
        sizes = await images.sizes()
        # The count is read again, since a GM may be removing an image.
        if counted and not sizes and counted == await counted_image_bytes(self._store, key):
            self.bad_images.append(Refusal("unreadable", phrase("images_missing", session=key.id)))
        for image in sizes:
            try:
                if content := await images.get(image):
                    yield content
            except Refusal as refusal:
                if refusal.code != "unreadable":
                    raise
                self.bad_images.append(refusal)

    async def _lines(self, key: SessionKey, listing: Listing) -> list[bytes]:
        """A session's part of the file. Empty if it has just been deleted, or if nothing of it is sound."""
        for attempt in range(1, _ATTEMPTS_MAX + 1):
            try:
                copy: _Copy | Refusal = await self._read(key, listing)
            except Refusal as refusal:
                copy = refusal
            if not (now := await self._store.describe(key)):
                return []
            is_remade = read_summary(now.summary).created_at != read_summary(listing.summary).created_at
            is_sound = isinstance(copy, _Copy) and not copy.damage and not is_remade
            if is_sound or now == listing or attempt == _ATTEMPTS_MAX:
                break
            listing = now  # What went wrong may only be that another log has taken its place.
            self._remade.add(key)
        if isinstance(copy, Refusal):
            raise copy
        header, commits, seeds, damage = copy
        if damage:
            self.damaged.append(damage)
        else:
            self.sessions += 1
            self.commits += len(commits)
        kept = SessionStart(
            *key, len(commits), listing.read_only or bool(damage), bool(damage), listing.archived
        )
        return [json.encode(kept), header, *commits, json.encode(Secrets(seeds))] if commits else []

    async def _read(self, key: SessionKey, listing: Listing) -> _Copy:
        header, commits, seeds, damage = b"", list[bytes](), dict[str, bytes](), None
        try:
            header = await self._store.header(key) or b""
            async for page in sound_pages(self._store, key, 0, listing.head.seq):
                commits += page
            last = link_of(commits[-1]) if commits else None
            await check_head(self._store, key, listing.head, last.hash if last else "")
        except Refusal as refusal:
            if refusal.code != "unreadable":
                raise
            damage = Damage(key, len(commits) + 1)
            if isinstance(refusal, Damage) and refusal.seq == damage.seq:
                damage = refusal  # It may name a blob.
        for seed_hash in sorted({found.decode() for line in commits for found in _SEED_HASH.findall(line)}):
            seed = await read_seed(self._store, key, seed_hash)
            if seed is not None and hash_seed(seed) == seed_hash:
                seeds[seed_hash] = seed
            elif seed is not None:
                damage = damage or damaged_seed(key, len(commits))
        # Only a seed that is still sealed is needed, and only by a session that can be played on.
        if not damage and not listing.read_only and not seeds.keys() >= _sealed_seeds(commits):
            damage = damaged_seed(key, len(commits))
        return _Copy(header, commits, seeds, damage)


def check_whole(lines: Iterable[bytes]) -> int:
    """How many sessions a backup holds. Refuses one that is cut short or damaged."""
    digest, lines = sha256(), iter(lines)
    last = next(lines, b"")
    try:
        start = json.decode(last, type=Start | End)
    except (DecodeError, UnicodeDecodeError):
        start = None
    if not isinstance(start, Start):
        raise Refusal("unreadable", "this is not an Estoc backup; for one exported log, use `estoc import`")
    if start.format != FORMAT:
        raise Refusal("unreadable", f"the backup has format {start.format}, and this version reads {FORMAT}")
    for line in lines:
        digest.update(last)
        last = line
    try:
        end: End = json.decode(last, type=End)
    except (DecodeError, UnicodeDecodeError):
        raise Refusal("unreadable", "the backup is cut short") from None
    if end.sha256 != digest.hexdigest():
        raise Refusal("unreadable", "the backup is damaged: its checksum does not match")
    return end.sessions


def usage_in(lines: Iterable[bytes]) -> dict[str, dict[str, int]]:
    """The usage in a backup that `check_whole` has accepted."""
    return json.decode(next(iter(lines)), type=Start).usage


def saved_sessions(lines: Iterable[bytes]) -> Iterator[SavedSession]:
    """The sessions of a backup that `check_whole` has accepted."""
    rest = (line.rstrip(b"\n") for line in islice(lines, 1, None))

    part: SessionStart | Image | End

    def next_part() -> SessionStart | Image | End:
        return _parts.decode(next(rest, b""))

    def images() -> Iterator[bytes]:
        nonlocal part
        while isinstance(part := next_part(), Image):
            yield part.content

    try:
        part = next_part()
        while isinstance(part, SessionStart):
            log = list(islice(rest, part.commits + 1))
            seeds = json.decode(next(rest, b""), type=Secrets).seeds
            yield (saved := SavedSession(part, log, list(map(Seed._make, seeds.items())), images()))
            for _ in saved.images:  # Those of a session that was not restored.
                pass
    except ValueError as error:
        raise Refusal("unreadable", f"the backup cannot be read: {error}") from None


async def restore(store: ArchivingStore, saved: SavedSession) -> bool:
    """Put a saved session into a store. False if the store has it already: it is never overwritten."""
    kept, key = saved.kept, SessionKey(saved.kept.tenant, saved.kept.session)
    if await store.head(key):
        return False
    log = ImportedLog(saved.lines)
    for content in saved.images:
        await Images(store.blobs, key).put(content)
    if not kept.read_only and not log.state.session.closed:
        log.reseed("the log was restored from a backup")
    entered = await log.enter(store, kept.tenant, saved.seeds, read_only=kept.read_only)
    if entered and kept.archived and store.may_archive:  # Years of fights would not fit in Redis together.
        await store.archive(key)
    return entered

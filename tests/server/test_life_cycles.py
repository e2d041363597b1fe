"""Random lives of a tenant's sessions, checked against a model of what each must and must not hold.

Every personal text is a mark that is written once, so a search of any bytes tells whose text they hold.
`ESTOC_LIFE_SEEDS=200` plays that many lives on each kind of store.
"""

import json
import lzma
import os
import re
import sqlite3
from collections import Counter
from contextlib import AsyncExitStack, closing
from copy import deepcopy
from dataclasses import dataclass, field
from hashlib import sha256
from random import Random

import pytest
import redis

from estoc_client import Client
from estoc_protocol.errors import Refusal
from estoc_server import Settings, running
from estoc_server.archive.store import open_with_archive
from estoc_server.backups.files import Backup, check_whole, restore, saved_sessions
from estoc_server.history.audit import audit_lines
from estoc_server.stores.interface import SessionKey
from tests.server.archive.test_images import picture
from tests.support.redis import Standalone
from tests.support.server import SECRET

SEEDS = range(int(os.environ.get("ESTOC_LIFE_SEEDS", "2")))
PLAYERS = ("ann", "bob")
SEATS = (*PLAYERS, "gm")
SESSIONS_MAX = 5
STEPS = Counter(
    talk=12,
    rename=8,
    retitle=5,
    add=10,
    write_notes=10,
    hand_over=8,
    set_aside=3,
    bring_on=4,
    rewind=12,
    upload=6,
    fork=10,
    archive=16,
    erase=12,
    close=1,
    delete=5,
    back_up=4,
    restore_here=2,
    restore_elsewhere=1,
    restart=1,
)


def marks_in(found):
    return set(re.findall(r"Zorglub-[a-z]+-\d+-", repr(found)))


def marks_of(seat, marks):
    return {mark for mark in marks if mark.startswith(f"Zorglub-{seat}-")}


@dataclass
class Expected:
    """What one session holds."""

    marks: set[str]
    images: set[str] = field(default_factory=set)
    hashes: list[str] = field(default_factory=list)
    """Those of its commits that have been seen."""
    closed: bool = False


class Life:
    """Two nodes, an operator's access to their store, and the model."""

    def __init__(self, kind, seed, folder, stack):
        self.kind, self.random, self.folder, self.stack = kind, Random(seed), folder, stack
        self.nodes = AsyncExitStack()
        self.model: dict[str, Expected] = {}
        self.backup = None
        self.count = 0

    async def move_to_new_store(self):
        place = self.folder / str(self.number())
        place.mkdir()
        self.blobs, self.file = place / "blobs", place / "fights.db"
        self.url = f"sqlite://{self.file}"
        if self.kind == "redis":
            self.url = self.stack.enter_context(Standalone(place / "redis")).url
        self.store = await self.stack.enter_async_context(open_with_archive(self.url, None, str(self.blobs)))
        await self.restart(None)

    def number(self):
        self.count += 1
        return self.count

    def mark(self, seat, id=None):
        mark = f"Zorglub-{seat}-{self.number()}-"
        if id:
            self.model[id].marks.add(mark)
        return mark

    def admin(self):
        return self.random.choice(self.admins)

    async def send(self, id, sender, kind, **fields):
        update = await self.admin().session(id).send({"type": kind, **fields}, seat=sender)
        self.model[id].marks |= marks_in(fields)
        return update

    async def view(self, id, seq=None):
        return await self.admin().session(id).seek(seq)

    async def someone(self, id):
        """A combatant. Its id is random, so it is chosen by its name."""
        if not (members := (await self.view(id)).view.combatants):
            return None
        return self.random.choice(sorted(members, key=lambda member: member.name))

    # The steps. Each is given a session, which it may not need.

    async def create(self):
        title = self.mark("server")
        id = (await self.admin().create("warhammer", format=2, title=title)).session
        self.model[id] = Expected({title})
        for seat in SEATS:
            await self.send(id, seat, "rename_seat", name=self.mark(seat))

    async def talk(self, id):
        text = self.mark(seat := self.random.choice(SEATS))
        kind, fields = self.random.choice(
            [
                ("say", {"text": text}),
                ("note", {"text": text}),
                ("note", {"text": text, "secret": True}),
                ("roll", {"expression": "1d6", "label": text}),
            ]
        )
        await self.send(id, seat, kind, **fields)

    async def rename(self, id):
        seat = self.random.choice(SEATS)
        await self.send(id, seat, "rename_seat", name=self.mark(seat))
        if self.random.random() < 0.5:
            await self.send(id, "gm", "rename_seat", seat=seat, name=self.mark(seat))

    async def retitle(self, id):
        which = self.random.choice(["title", "metadata"])
        await self.send(id, "gm", "edit_session", **{which: self.mark("gm")})

    async def add(self, id):
        owner = self.random.choice([*PLAYERS, None])
        texts = {name: self.mark(owner or "gm") for name in ("metadata", "character_notes")}
        entry = {"stock": "humain", "name": f"Garde {self.number()}", "owner": owner, **texts}
        await self.send(id, "gm", self.random.choice(["add", "add", "prepare"]), entries=[entry])

    async def write_notes(self, id):
        if member := await self.someone(id):
            seat = self.random.choice([member.owner or "gm", "gm"])
            await self.send(id, seat, "write_notes", who=member.id, text=self.mark(seat))

    async def hand_over(self, id):
        if member := await self.someone(id):
            await self.send(id, "gm", "hand_over", who=member.id, owner=self.random.choice(PLAYERS))

    async def set_aside(self, id):
        if member := await self.someone(id):
            await self.send(id, "gm", "set_aside", members=[member.id])

    async def bring_on(self, id):
        if reserve := await self.admin().session(id).campaign(["reserve"]):
            await self.send(id, "gm", "bring_on", members=[min(reserve, key=lambda kept: kept.name).id])

    async def rewind(self, id):
        rewinds = await self.admin().session(id).rewinds()
        if kinds := [kind for kind in ("undo", "redo") if getattr(rewinds, kind)]:
            await self.send(id, "gm", self.random.choice(kinds))

    async def upload(self, id):
        content = picture(size=(self.number(), 8))
        # Always on one node, since each starts a process to check images.
        image = (await self.admins[0].session(id).upload_image(content)).image
        self.model[id].images.add(image)
        await self.send(id, "gm", "set_map", image=image, width=1000, height=1000)

    async def close(self, id):
        await self.send(id, "gm", "close")
        self.model[id].closed = True

    async def fork(self, id):
        if len(self.model) == SESSIONS_MAX:
            await self.delete(self.random.choice([other for other in self.model if other != id]))
        parent, head = self.admin().session(id), (await self.view(id)).seq
        seq = self.random.choice([head, self.random.randint(1, head)])
        title = self.random.choice([None, self.mark("server")])
        keep_seats = self.random.random() < 0.5
        then = (await self.view(id, seq)).view
        fork = (await parent.fork(seq, title=title, keep_seats=keep_seats)).session
        copied = marks_in(await self.admin().session(fork).export())
        assert marks_in([then.combatants, then.sheets, title]) <= copied <= self.model[id].marks | {title}
        self.model[fork] = Expected(copied, {then.table.map.image} if then.table.map else set())
        if title and title in marks_in(await parent.export()):  # It lists the forks that keep its seats.
            self.model[id].marks.add(title)

    async def archive(self, id):
        await self.store.archive(key := SessionKey("default", id))
        assert (await self.store.describe(key)).archived

    async def erase(self, id):
        seat = self.random.choice([*SEATS, *PLAYERS, "server"])
        only = self.random.choice([id, None])
        seqs = {each: self.random.randint(1, (await self.view(each)).seq) for each in self.model}

        async def shown(each):
            return [marks_in(await self.view(each, seq)) for seq in (seqs[each], None)]

        before = {each: await shown(each) for each in self.model}
        found = {one.session: one for one in await self.admin().erase(seat, session=only)}
        assert {one.outcome for one in found.values()} <= {"erased"}
        for each, expected in self.model.items():
            gone = marks_of(seat, expected.marks) if only in (each, None) else set()
            expected.marks -= gone
            assert marks_in(found.get(each)) == gone
            assert await shown(each) == [marks - gone for marks in before[each]]
        await self.check()

    async def delete(self, id):
        await self.admin().session(id).delete()
        del self.model[id]
        for admin in self.admins:
            with pytest.raises(Refusal) as raised:
                await admin.session(id).seek()
            assert raised.value.code == "not_found"
        await self.check()

    async def back_up(self, _):
        await self.check()
        backup = Backup(self.store)
        lines = b"".join([chunk async for chunk in backup.chunks()]).splitlines(keepends=True)
        assert check_whole(lines) == len(self.model) and not backup.damaged and not backup.bad_images
        for saved in saved_sessions(lines):
            expected = self.model[saved.kept.session]
            assert marks_in(saved.lines) == expected.marks
            assert {sha256(image).hexdigest() for image in saved.images} == expected.images
        self.backup = lines, deepcopy(self.model)

    async def restore_here(self, id):
        """The last backup brings back what has been deleted since, with the text that it then had."""
        if not self.backup:
            await self.back_up(id)
        lines, then = self.backup
        for saved in saved_sessions(lines):
            assert await restore(self.store, saved) == (saved.kept.session not in self.model)
        self.model = deepcopy(then) | self.model
        await self.check()

    async def restore_elsewhere(self, id):
        await self.back_up(id)
        await self.nodes.aclose()
        await self.move_to_new_store()
        self.model = {}
        await self.restore_here(id)

    async def restart(self, _):
        await self.nodes.aclose()
        settings = {"store": self.url, "blobs": str(self.blobs), "snapshot_commits": 3, "secrets": (SECRET,)}
        self.admins = []
        for _ in range(2):
            node = await self.nodes.enter_async_context(running(Settings(port=0, **settings)))
            self.admins.append(await self.nodes.enter_async_context(Client(node.url, node.admin_token)))

    # The checks.

    async def check(self):
        listed = {info.session: info for info in await self.admin().sessions()}
        assert listed.keys() == self.model.keys()
        files = self.blob_files()
        assert files.keys() <= self.model.keys()
        for id, expected in self.model.items():
            session, own = self.admin().session(id), files.get(id, [])
            lines = (await session.export()).splitlines()
            assert marks_in(lines) == expected.marks
            hashes = [json.loads(line)["hash"] for line in lines[1:]]
            assert hashes[: len(expected.hashes)] == expected.hashes
            if hashes != expected.hashes:
                assert audit_lines(lines).verdict in (
                    ["sound"] if expected.closed else ["sound", "incomplete"]
                )
            expected.hashes = hashes

            views = [await admin.session(id).seek() for admin in self.admins]
            assert {view.seq for view in views} == {len(hashes)}
            copies = [
                lzma.decompress(file.read_bytes()) for file in own if file.suffix in (".xz", ".snapshots")
            ]
            assert marks_in([listed[id], views, await session.history(), copies]) <= expected.marks
            assert {file.name for file in own if file.parent.name == "images"} == expected.images
        assert marks_in(self.all_stored()) <= set().union(*(each.marks for each in self.model.values()))

    def blob_files(self):
        files = {}
        for file in self.blobs.glob("default/*/*/*"):
            id = re.sub(r"!(.)", lambda found: found[1].upper(), file.parents[1].name)
            files.setdefault(id, []).append(file)
        return files

    def all_stored(self):
        """Every row or key, read without the server's code."""
        if self.kind == "sqlite":
            with closing(sqlite3.connect(self.file)) as database:
                tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
                return [database.execute(f"SELECT * FROM {name}").fetchall() for (name,) in tables]
        with redis.Redis.from_url(self.url) as client:
            client.config_set("rdbcompression", "no")
            return [client.dump(key) for key in client.scan_iter(count=1000)]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", ["sqlite", pytest.param("redis", marks=pytest.mark.redis)])
async def test_through_any_life_a_session_holds_what_it_should_and_nothing_else(kind, seed, tmp_path):
    async with AsyncExitStack() as stack:
        life = Life(kind, f"{kind} {seed}", tmp_path, stack)
        await life.move_to_new_store()
        try:
            for step in life.random.sample(list(STEPS.elements()), STEPS.total()):
                if all(expected.closed for expected in life.model.values()):
                    await life.create()
                works_closed = step in ("fork", "archive", "erase", "delete")
                ids = [id for id, expected in life.model.items() if works_closed or not expected.closed]
                print(step, id := life.random.choice(ids))  # The story of a failure.
                await getattr(life, step)(id)
            await life.check()
        finally:
            await life.nodes.aclose()

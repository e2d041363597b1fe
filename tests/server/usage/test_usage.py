"""What is counted for each tenant, and what a quota refuses."""

import asyncio
import json
import time
from contextlib import AsyncExitStack
from io import BytesIO
from secrets import token_hex

import jwt
import pytest
from click.testing import CliRunner
from PIL import Image
from structlog.testing import capture_logs

from estoc_cli.main import main
from estoc_client import Client
from estoc_protocol.errors import Refusal
from estoc_protocol.usage import MonthUsage, Quota
from estoc_server.archive.store import open_with_archive
from estoc_server.sessions import live
from estoc_server.stores.interface import SessionKey
from estoc_server.stores.records import Record
from estoc_server.usage import meter
from estoc_server.usage.ledger import Ledger
from estoc_server.usage.storage import Books
from tests.support.waiting import PATIENCE_SECONDS, eventually

NOTE = {"type": "note", "text": "a note"}
DUEL = {"type": "add", "entries": [{"stock": "humain", "owner": "ann"}, {"stock": "orque"}]}


class Shop:
    """Two nodes on one store, with a customer's admin on each, and the operator."""

    async def open(self, serve, stack, store, folder):
        self.tenant, self.store, self.blobs = token_hex(4), store, str(folder / "blobs")
        self.servers = [await serve(store=store, blobs=self.blobs) for _ in range(2)]
        self.connect = lambda token, on=0: stack.enter_async_context(Client(self.servers[on].url, token))
        self.mint = self.servers[0].mint
        self.one, self.other = [await self.connect(self.mint("admin", tenant=self.tenant), n) for n in (0, 1)]
        self.operator = await self.connect(self.mint("service", manages_quotas=True))

    def cap(self, **caps):
        return self.operator.set_quota(self.tenant, **caps)

    async def session(self, **fields):
        return self.one.session((await self.one.create("warhammer", **fields)).session)

    def opened(self):
        return open_with_archive(self.store, None, self.blobs)

    async def damage(self, table, name, value=b"Z]"):
        async with self.opened() as store:
            await store.records.edit(self.tenant, [Record(table, name, value)])

    def estoc(self, *arguments):
        return estoc(*arguments, f"--store={self.store}", f"--blobs={self.blobs}")


@pytest.fixture(params=["sqlite", pytest.param("redis", marks=pytest.mark.redis)])
def store_url(request, tmp_path):
    if request.param == "redis":
        return request.getfixturevalue("own_redis").url
    return f"sqlite://{tmp_path}/fights.db"


@pytest.fixture
async def shop(store_url, serve, tmp_path):
    async with AsyncExitStack() as stack:
        await (shop := Shop()).open(serve, stack, store_url, tmp_path)
        yield shop


on_sqlite = pytest.mark.parametrize("store_url", ["sqlite"], indirect=True)


async def estoc(*arguments):
    result = await asyncio.to_thread(CliRunner().invoke, main, arguments)
    assert result.exit_code == 0, result.output
    return result.stdout


async def refusal_of(attempt):
    with pytest.raises(Refusal) as refused:
        await attempt
    return refused.value.code, refused.value.path


async def log_bytes(session):
    return sum(map(len, (await session.export()).splitlines()[1:]))


def this_month(sessions_created, commands):
    return MonthUsage(time.strftime("%Y-%m", time.gmtime()), sessions_created, commands)


def picture():
    Image.new("RGB", (40, 30), "olive").save(file := BytesIO(), "PNG")
    return file.getvalue()


async def test_usage_counts_forks_images_and_archives_and_a_deletion_takes_back_no_command(shop):
    session = await shop.session(format=2)
    await session.send(NOTE | {"text": "Zorglub " * 40}, seat="ann")
    await shop.other.session(session.id).send(NOTE)
    for _ in range(2):
        await session.send(NOTE, id="played-once")
    image = await session.upload_image(picture())
    last = await session.send({"type": "set_map", "image": image.image, "width": 400, "height": 300})
    fork = shop.one.session((await session.fork(last.seq)).session)
    await shop.operator.create("d10")

    sizes = [await log_bytes(each) + len(picture()) for each in (session, fork)]
    usage, again = await asyncio.gather(shop.one.usage(), shop.other.usage())
    assert usage == again and (usage.sessions, usage.bytes) == (2, sum(sizes))
    assert usage.months == (this_month(2, 4),)

    await fork.send(NOTE)
    async with shop.opened() as store:
        assert await store.archive(SessionKey(shop.tenant, fork.id))
    await shop.one.erase("ann")
    sizes = [await log_bytes(each) + len(picture()) for each in (session, fork)]
    assert [info.bytes for info in await shop.other.sessions()] == sizes

    await session.send(NOTE)
    await shop.other.session(session.id).delete()
    usage = await shop.operator.usage(shop.tenant)
    assert (usage.sessions, usage.bytes, usage.months) == (1, sizes[1], (this_month(2, 6),))


async def test_nodes_that_race_do_not_pass_a_cap_on_sessions(shop):
    first = await shop.session(external_id="kept")
    assert (await shop.cap(sessions=4)).sessions == 1
    tries = [admin.create("d10") for admin in (shop.one, shop.other) * 6]
    outcomes = await asyncio.gather(*tries, return_exceptions=True)
    assert [outcome.path for outcome in outcomes if isinstance(outcome, Refusal)] == ["quota.sessions"] * 9
    assert (await shop.one.usage()).reached == ("sessions",)
    assert await refusal_of(first.fork(1)) == ("limit", "quota.sessions")
    assert (await shop.other.create("warhammer", external_id="kept")).existed
    await first.send(DUEL)
    await first.send({"type": "start_fight"})
    await shop.operator.create("d10")

    await first.delete()
    await shop.other.create("warhammer", external_id="kept")
    assert (await shop.one.usage()).months == (this_month(5, 2),)


@pytest.mark.parametrize("name", ["bytes", "commands_per_month"])
async def test_past_a_quota_nothing_starts_and_a_fight_is_finished_read_and_deleted(shop, name):
    session = await shop.session()
    await session.send(DUEL)
    await shop.cap(**{name: await log_bytes(session) + 1 if name == "bytes" else 2})
    started = await session.send({"type": "start_fight"}, id="the-last")

    refused = ("limit", f"quota.{name}")
    assert await refusal_of(shop.one.create("d10")) == refused
    assert await refusal_of(shop.other.session(session.id).fork(1)) == refused
    assert await refusal_of(session.upload_image(picture())) == refused
    await session.send(NOTE, seat="ann")
    await session.send({"type": "end_fight"})
    assert await refusal_of(session.send({"type": "start_fight"})) == refused
    assert (await session.send({"type": "start_fight"}, id="the-last")).hash == started.hash
    await session.send({"type": "close"})
    assert (await session.audit()).verdict == "sound"

    await session.delete()
    if name == "commands_per_month":
        assert await refusal_of(shop.one.create("d10")) == refused
        await shop.cap()
    await shop.one.create("d10")


@on_sqlite
async def test_commands_count_in_the_month_when_they_were_played(shop, monkeypatch):
    session = await shop.session()
    with monkeypatch.context() as patch:
        patch.setattr(live, "now_ms", lambda: 1_709_251_199_999)  # The last instant of February 2024.
        await session.send(NOTE)
    assert (await shop.cap(commands_per_month=1)).reached == ()
    await session.send(NOTE)
    usage = await shop.one.usage()
    assert usage.months == (MonthUsage("2024-02", 0, 1), this_month(1, 1))
    assert usage.reached == ("commands_per_month",)


@on_sqlite
async def test_a_command_that_waits_for_witnesses_counts_once(shop):
    session = await shop.session(options={"witnessed_dice": True})
    bob = await (await shop.connect(await session.invite("bob"))).join()
    await bob.until(lambda: bob.is_witness)
    before = bob.seq
    assert (await bob.send({"type": "roll", "expression": "1d6"})).seq > before + 1
    assert (await shop.one.usage()).months == (this_month(1, 1),)


async def test_a_worker_counts_its_commands_by_itself(serve, tmp_path, monkeypatch):
    monkeypatch.setattr(meter, "COUNT_SECONDS", 0.02)
    server = await serve()
    async with Client(server.url, server.admin_token) as admin:
        await admin.session((await admin.create("d10")).session).send(NOTE)
    async with (
        open_with_archive(f"sqlite://{tmp_path}/fights.db") as store,
        asyncio.timeout(PATIENCE_SECONDS),
    ):
        while (await Books(store.records).totals("default")).used["commands_per_month"] != 1:
            await asyncio.sleep(0.02)


@on_sqlite
async def test_only_the_operator_sets_a_quota_or_reads_anothers_usage(shop, serve, tmp_path):
    session = await shop.session()
    assert await refusal_of(shop.one.set_quota(sessions=10**6)) == ("forbidden", "")
    assert await refusal_of(shop.one.usage("default")) == ("forbidden", "")
    gm = await shop.connect(await session.invite("gm", role="gm"))
    assert await refusal_of(gm.usage()) == ("forbidden", "")
    assert await refusal_of(shop.cap(sessions=-1)) == ("invalid", "sessions")
    with pytest.raises(Refusal, match="manages_quotas"):
        shop.mint("gm", session=session.id, seat="gm", manages_quotas=True)

    (key := tmp_path / "customer.key").write_text("the key that one customer signs its tokens with")
    server = await serve(key_files=(f"{shop.tenant}={key}",))
    claims = {"role": "admin", "tenant": shop.tenant, "manages_quotas": True, "exp": time.time() + 600}
    with pytest.raises(Refusal, match="its key signs for one tenant"):
        await Client(server.url, jwt.encode(claims, key.read_text())).connect()


async def test_a_list_gives_last_activity_and_filters_by_seat_and_external_id(shop):
    anns, bobs, left = [await shop.session(external_id=name) for name in ("room-1", "room-12", "room-3")]
    for session, seat in ((anns, "ann"), (bobs, "bob"), (left, "ann")):
        await session.send(NOTE, seat=seat)

    async def ids(*query, **filters):
        return [info.session for info in await shop.other.sessions(*query, **filters)]

    assert await ids(seat="ann") == [anns.id, left.id]
    await left.send({"type": "remove_seat", "seat": "ann"})
    await bobs.send({"type": "list_invitation", "seat": "ann", "name": "Ann", "role": "player"})
    async with shop.opened() as store:
        assert await store.archive(SessionKey(shop.tenant, bobs.id))
    assert await ids(seat="ann") == [anns.id, bobs.id]
    assert await ids("12", seat="ann") == [bobs.id]
    assert await ids(external_id="room-1") == [anns.id]
    assert await ids(external_id="room") == await ids(external_id="room-1", seat="bob") == []
    [info] = await shop.one.sessions(external_id="room-3")
    assert info.active_at == json.loads((await left.export()).splitlines()[-1])["at"]
    printed = await shop.estoc("sessions", f"--tenant={shop.tenant}", "--seat=bob")
    assert [line.split()[0] for line in printed.splitlines()] == ["SESSION", bobs.id]


@on_sqlite
async def test_a_backup_keeps_the_quota_and_what_deleted_sessions_had_used(shop, tmp_path):
    kept, deleted = await shop.session(), await shop.session()
    for session in (kept, deleted, deleted):
        await session.send(NOTE)
    await deleted.delete()
    await kept.send(NOTE)
    whose = f"--tenant={shop.tenant}"
    await shop.estoc("quota", whose, "--sessions=1", "--commands-per-month=20k")
    printed = await shop.estoc("quota", whose, "--bytes=2GB", "--commands-per-month=none")
    assert "quota of sessions: 1, reached" in printed and "2 sessions created, 4 commands" in printed
    assert (await shop.one.usage()).quota == Quota(1, 2 * 10**9)

    await shop.estoc("backup", backup := str(tmp_path / "all.backup"))
    place = (f"--store=sqlite://{tmp_path}/restored.db", f"--data={tmp_path}/restored")
    for _ in range(2):
        await estoc("restore", backup, *place)
        usage = json.loads(await estoc("usage", "--all", "--json", *place))
        assert [(month["sessions_created"], month["commands"]) for month in usage["months"]] == [(2, 4)]
        assert (usage["sessions"], usage["quota"]) == (1, {"sessions": 1, "bytes": 2 * 10**9})


@pytest.mark.parametrize("value", [b"Z]", b"", b"[1]"], ids=["not JSON", "empty", "cut short"])
async def test_a_damaged_account_is_counted_again_and_bills_nothing_twice(shop, value):
    kept, deleted, sound = [await shop.session() for _ in range(3)]
    for session in (kept, deleted, sound):
        await session.send(NOTE, seat="ann")
    before, listed = await shop.one.usage(), await shop.one.sessions(seat="ann")

    async def damage_both():
        for session in (kept, deleted):
            await shop.damage("accounts", session.id, value)

    await damage_both()
    with capture_logs() as said:
        assert await shop.one.sessions(seat="ann") == listed
    assert {line.get("record") for line in said} >= {kept.id, deleted.id}
    await damage_both()
    assert await asyncio.gather(shop.one.usage(), shop.other.usage()) == [before, before]
    await damage_both()
    await kept.upload_image(picture())
    await deleted.delete()
    await kept.send(NOTE)
    usage, size = await shop.one.usage(), await log_bytes(kept) + await log_bytes(sound) + len(picture())
    assert (usage.sessions, usage.bytes, usage.months) == (2, size, (this_month(3, 4),))


async def test_damaged_totals_are_added_up_again_and_a_damaged_cap_is_reached(shop):
    session = await shop.session()
    await shop.cap(sessions=5)
    for name in ("sessions", "bytes", f"commands:{this_month(0, 0).month}"):
        await shop.damage("usage", name)
    await session.send(NOTE)
    assert len(await shop.one.sessions()) == 1
    usage = await shop.one.usage()
    assert (usage.sessions, usage.bytes, usage.months) == (1, await log_bytes(session), (this_month(1, 1),))

    await shop.damage("usage", "quota:sessions")
    with capture_logs() as said:
        assert await refusal_of(shop.one.create("d10")) == ("limit", "quota.sessions")
    assert "quota:sessions" in [line.get("record") for line in said]
    await shop.cap(sessions=5)
    await shop.one.create("d10")


@on_sqlite
async def test_a_cap_whose_name_is_damaged_leaves_the_others_in_force(shop):
    await shop.session()
    await shop.cap(sessions=1)
    await shop.damage("usage", "quota:bytez", b"9")
    assert (await shop.one.usage()).quota == Quota(sessions=1)
    assert await refusal_of(shop.one.create("d10")) == ("limit", "quota.sessions")


@on_sqlite
async def test_a_backup_is_made_despite_damaged_usage(shop, tmp_path):
    session = await shop.session()
    await shop.cap(sessions=5)
    await shop.damage("accounts", session.id)
    await shop.damage("usage", "bytes")
    await shop.estoc("backup", str(backup := tmp_path / "all.backup"))
    start = json.loads(backup.read_bytes().splitlines()[0])
    assert start["usage"][shop.tenant]["quota:sessions"] == 5


async def test_a_bug_in_one_tenants_recount_does_not_stop_the_others(serve, tmp_path, monkeypatch):
    counted = []

    async def usage(_, tenant):
        counted.append(tenant)
        raise RuntimeError("a bug")

    async with open_with_archive(f"sqlite://{tmp_path}/fights.db") as store:
        for tenant in ("a", "b"):
            await Books(store.records).set_quota(tenant, Quota(1))
    monkeypatch.setattr(meter, "COUNT_SECONDS", 0.02)
    monkeypatch.setattr(Ledger, "usage", usage)
    await serve()
    await eventually(lambda: counted == ["a", "b"])

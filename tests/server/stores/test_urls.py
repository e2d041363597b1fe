"""Store URLs, TLS and ACL users."""

import traceback
from pathlib import Path

import pytest

from estoc_server.stores.interface import Snapshot
from estoc_server.stores.opening import open_store
from estoc_server.stores.redis.url import Login, parse_url
from tests.server.stores.logs import entry, head, new_key, refused, started, watched
from tests.support.redis import ACL_RULES, Standalone
from tests.support.waiting import eventually


@pytest.mark.parametrize(
    ("url", "description"),
    [
        ("redis://db", "redis://db:6379"),
        ("REDIS://:hunter2@db:7000/3", "redis://db:7000/3"),
        ("rediss://app:hunter2@[::1]:7000/", "rediss://[::1]:7000"),
        ("unix://app:hunter2@/run/redis.sock?db=2", "unix:///run/redis.sock/2"),
        ("redis+sentinel://a,b:1/main/2?sentinel_password=hunter2", "redis+sentinel://a:26379,b:1/main/2"),
        ("rediss+cluster://app:hunter2@a:1,b:2", "rediss+cluster://a:1,b:2"),
    ],
)
def test_a_url_is_described_without_its_password(url, description):
    assert parse_url(url).description == description
    assert "hunter2" not in repr(parse_url(url))


def test_credentials_are_percent_decoded():
    target = parse_url("redis+sentinel://a%20b:p%2Fq@r@a/main?sentinel_password=x+y")
    assert (target.login, target.sentinel_login) == (Login("a b", "p/q@r"), Login(None, "x+y"))


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("hunter2@db:6379", "must start with"),
        ("http://:hunter2@db", "must start with"),
        ("redis://:hunter2@db:port", "port from 1"),
        ("redis://:hunter2@", "each host"),
        ("redis://app:hunter2/x@db", "%2F"),
        ("redis://app:hunter2#x@db", "%23"),
        ("redis://app:x?hunter2@db", "unknown option"),
        ("redis://:hunter2@a,b", "several hosts"),
        ("redis://:hunter2@db/first", "must be a number"),
        ("redis://:hunter2@db?ca_file=ca.pem", "needs a rediss URL"),
        ("rediss://:hunter2@db?ca_file=missing.pem", "names no file"),
        ("redis+sentinel://:hunter2@a,b", "name the primary"),
        ("redis+cluster://:hunter2@a/1", "only database 0"),
        ("unix://redis.sock", "absolute"),
    ],
)
def test_a_bad_url_is_refused_without_being_quoted(url, cause):
    with refused("invalid", cause) as caught:
        parse_url(url)
    assert "hunter2" not in str(caught.value)


async def test_a_unix_socket_and_a_database_number(tmp_path):
    with Standalone(tmp_path, unixsocket="s") as redis:
        async with open_store(f"unix://{tmp_path}/s?db=2") as store:
            await started(store)
        assert list(redis.info("keyspace")) == ["db2"]


async def test_the_documented_acl_is_enough_over_tls(secured):
    assert ACL_RULES in (Path(__file__).parents[3] / "docs/storage.md").read_text()
    async with open_store(secured.url) as store, open_store(secured.url) as other:
        await store.ping()
        assert await store.durability() == []
        session = await started(store)
        calls = await watched(other, session)
        await store.append(session, entry(2))
        await store.set_presence(session, ["gm"])
        await store.save_snapshot(session, Snapshot(2, "h2", b"state"))
        await eventually(lambda: {"log", "presence"} <= set(calls))
        assert await other.presence(session)
        assert await other.snapshot(session)
        assert (await other.sessions(session.tenant)).sessions[0].head == head(2)
        assert await store.import_log(new_key(), b"h", [entry(1)])
        assert await store.delete(session)
    assert secured.call("ACL", "LOG") == []


async def test_a_server_is_trusted_only_with_its_authority(secured):
    url = secured.url.partition("?")[0]
    with refused("unavailable", "certificate verify failed"):
        async with open_store(url):
            pass
    async with open_store(url, ca_file=secured.ca_file) as store:
        await store.ping()


async def test_a_wrong_or_missing_password_is_told_and_never_shown(redis):
    password = "hunter2"
    redis.call("CONFIG", "SET", "requirepass", "right")
    for login, cause in [(f":{password}@", "invalid username-password"), ("", "Authentication required")]:
        with refused("unavailable", cause) as caught:
            async with open_store(redis.url.replace("//", f"//{login}")):
                pass
        assert password not in "".join(traceback.format_exception(caught.value))

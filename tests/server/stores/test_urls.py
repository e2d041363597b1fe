"""Store URLs, TLS and ACL users."""

import traceback
from pathlib import Path

import pytest
from cryptography import x509

from estoc_server.stores.interface import Snapshot
from estoc_server.stores.opening import open_store
from estoc_server.stores.redis.url import parse_url
from tests.server.stores.logs import entry, head, new_key, refused, started, watched
from tests.support.certificates import write_certificates
from tests.support.ports import free_port
from tests.support.redis import ACL_RULES, Standalone
from tests.support.waiting import eventually, once_granted


@pytest.mark.parametrize(
    ("url", "description"),
    [
        ("redis://db", "redis://db:6379"),
        ("REDIS://:hunter2@db:7000/3", "redis://db:7000/3"),
        ("rediss://app:hunter2@[::1]:7000/", "rediss://[::1]:7000"),
        ("unix://app:hunter2@/run/redis.sock?db=2", "unix:///run/redis.sock/2"),
        ("redis+sentinel://a,b:1/main/2?sentinel_password=hunter2", "redis+sentinel://a:26379,b:1/main/2"),
        ("valkeys://default:hunter2@db:25061?ssl_cert_reqs=CERT_NONE", "valkeys://db:25061"),
        ("valkey+cluster://a?password=hunter2&max_connections=5&protocol=3", "valkey+cluster://a:6379"),
        ("rediss+cluster://app:hunter2@a:1,b:2", "rediss+cluster://a:1,b:2"),
    ],
)
def test_a_url_is_described_without_its_password(url, description):
    assert parse_url(url).description == description
    assert "hunter2" not in repr(parse_url(url))


def test_credentials_are_percent_decoded():
    target = parse_url("redis+sentinel://a%20b:p%2Fq@r@a/main?sentinel_password=x+y")
    logins = [
        (each.arguments["username"], each.arguments["password"])
        for each in (target.options, target.sentinel_options)
    ]
    assert logins == [("a b", "p/q@r"), (None, "x+y")]
    assert parse_url("redis://:a[b]+c=:d@db").options.arguments["password"] == "a[b]+c=:d"


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("hunter2@db:6379", "must start with"),
        ("http://:hunter2@db", "must start with"),
        ("redis://:hunter2@db:port", "port from 1"),
        ("redis://:hunter2@", "each host"),
        ("redis://app:hunter2/x@db", "%2F"),
        ("redis://app:hunter2#x@db", "%23"),
        ("redis://app:1?hunter2@db", "%3F"),
        ("redis://:hunter2@db?colour=red", "unknown option"),
        ("redis://:hunter2@a,b", "several hosts"),
        ("redis://:hunter2@db/first", "must be a number"),
        ("redis://:hunter2@db?ca_file=ca.pem", "needs a rediss URL"),
        ("rediss://:hunter2@db?ca_file=missing.pem", "names no file"),
        ("redis+sentinel://:hunter2@a,b", "name the primary"),
        ("redis+cluster://:hunter2@a/1", "only database 0"),
        ("rediss://:hunter2@db?ssl_cert_reqs=maybe", "wrong value"),
        ("redis://:hunter2@db?socket_timeout=soon", "socket_timeout"),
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


async def test_a_unix_socket_takes_its_password_as_an_option(tmp_path):
    with Standalone(tmp_path, unixsocket="s") as redis:
        redis.call("CONFIG", "SET", "requirepass", "a+b")
        async with open_store(f"unix://{tmp_path}/s?password=a+b&decode_responses=true") as store:
            assert await store.header(await started(store)) == b"header"


async def test_a_provider_url_that_checks_no_certificate_works(secured):
    url = secured.url.partition("?")[0].replace("rediss", "valkeys")
    async with open_store(url + "?ssl_cert_reqs=none") as store:
        await store.ping()


async def test_a_cluster_whose_certificate_has_only_a_name_takes_a_server_name(tmp_path):
    ca_file, certificate, key = write_certificates(tmp_path, names=[x509.DNSName("redis.example")])
    tls = {"tls_cert_file": certificate, "tls_key_file": key, "tls_ca_cert_file": ca_file}
    port = free_port()
    cluster = {"cluster_enabled": "yes", "cluster_port": free_port(), "tls_cluster": "yes"}
    with Standalone(tmp_path, tls_port=port, tls_auth_clients="no", **tls, **cluster) as redis:
        redis.call("CLUSTER", "ADDSLOTSRANGE", 0, 16383)
        url = f"rediss+cluster://127.0.0.1:{port}?ca_file={ca_file}"
        with refused("unavailable", r"mismatch.*\?server_name="):
            async with open_store(url):
                pass
        async with open_store(url + "&server_name=redis.example", lazy=True) as store:
            await once_granted(store.ping)
            assert await store.head(await started(store, 2)) == head(2)

        # With one shard nothing is ever redirected: only a batch of several sessions would fail.
        async with open_store(redis.url) as mistaken:
            with refused("unavailable", r"needs a redis\+cluster://"):
                await mistaken.ping()


async def test_an_authority_with_no_key_usage_is_accepted_as_the_error_advises(tmp_path):
    ca_file, certificate, key = write_certificates(tmp_path, key_usage=False)
    port = free_port()
    with Standalone(
        tmp_path, tls_port=port, tls_auth_clients="no", tls_cert_file=certificate, tls_key_file=key
    ):
        # Strict checks are Python's default from 3.13 on.
        url = f"rediss://127.0.0.1:{port}?ca_file={ca_file}&ssl_include_verify_flags=VERIFY_X509_STRICT"
        advice = "ssl_exclude_verify_flags=VERIFY_X509_STRICT"
        with refused("unavailable", advice):
            async with open_store(url):
                pass
        async with open_store(f"{url}&{advice}") as store:
            await store.ping()


async def test_a_wrong_or_missing_password_is_told_and_never_shown(redis):
    password = "hunter2"
    redis.call("CONFIG", "SET", "requirepass", "right")
    for login, cause in [(f":{password}@", "invalid username-password"), ("", "Authentication required")]:
        with refused("unavailable", cause) as caught:
            async with open_store(redis.url.replace("//", f"//{login}")):
                pass
        assert password not in "".join(traceback.format_exception(caught.value))

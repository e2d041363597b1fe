"""The blocking twin, as a Django or Flask process uses it."""

import inspect
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import pytest

from estoc_client import BlockingClient, BlockingSession, Refusal, Session
from tests.clients.python.tables import ADD_BOTH, note, notes_in


def test_it_has_every_request_of_a_session():
    requests = {name for name, _ in inspect.getmembers(Session, inspect.iscoroutinefunction)}
    assert {name for name in requests if not name.startswith("_")} <= set(dir(BlockingSession))


def test_a_table_is_played_and_kept_up_to_date(estoc):
    with BlockingClient(estoc.url, estoc.admin_token) as admin:
        session = admin.session(admin.create("warhammer").session)
        with BlockingClient(estoc.link(session.invite("ann"))) as client:
            table = client.join()
            session.send(ADD_BOTH)
            table.reach(session.send({"type": "start_fight"}).seq, 60)
            table.take(table.awaited[0])
            assert [declared.who for declared in table.view.declarations] == ["hero"]
            with pytest.raises(Refusal) as caught:
                table.send({"type": "end_fight"})
            assert caught.value.code == "forbidden"
            with pytest.raises(TimeoutError):
                table.until(lambda: False, 0.01)


def test_threads_share_one_client_and_a_feed_ends_with_it(estoc):
    with ThreadPoolExecutor(5) as threads:
        with BlockingClient(estoc.url, estoc.admin_token) as client:
            table = client.join(client.create("d10").session)
            feed = table.feed()
            seqs = list(threads.map(lambda number: table.send(note(number)).seq, range(20)))
            reading = threads.submit(list, feed)
        assert len(set(seqs)) == 20
        assert sorted(map(int, notes_in(reading.result(60)))) == list(range(20))


def test_it_follows_every_table(estoc):
    with BlockingClient(estoc.url, estoc.admin_token) as client:
        for text in "ab":
            client.session(client.create("d10").session).send(note(text))
        noted = (text for notice in client.follow_all() for text in notes_in([notice]))
        assert sorted(islice(noted, 2)) == ["a", "b"]


def test_it_follows_again_after_a_loop_that_was_broken_off(estoc):
    with BlockingClient(estoc.url, estoc.admin_token) as client:
        sessions = {client.create("d10").session for _ in range(40)}
        for _ in range(3):
            unseen = set(sessions)
            for notice in client.follow_all():
                unseen.discard(notice.session)
                if not unseen:
                    break
            assert not unseen


FORKING = """
import os, sys
from estoc_client import BlockingClient

client = BlockingClient(sys.argv[1])
client.create("d10", title="parent")
if os.fork() == 0:
    client.create("d10", title="worker")
    os._exit(0)
os.wait()
print(*(session.title for session in client.sessions()))
"""


def test_a_forked_worker_gets_a_connection_of_its_own(estoc):
    command = [sys.executable, "-c", FORKING, estoc.link(estoc.admin_token)]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "parent worker\n"

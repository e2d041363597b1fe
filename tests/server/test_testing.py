"""The fixture that integrators get with the package."""

import pytest

from estoc_client import BlockingClient, Refusal


@pytest.fixture
def roll(estoc):
    with BlockingClient(estoc.url, estoc.admin_token) as client:
        session = client.session(client.create("d10").session)
        yield lambda expression: session.send({"type": "roll", "expression": expression}).events[0]["total"]


def test_scripted_faces_are_dealt_in_order(estoc, roll):
    estoc.script(6, 1, 20)
    assert roll("2d6") == 7
    assert estoc.unrolled == (20,)


def test_the_seed_takes_over_when_the_script_runs_out(estoc, roll):
    estoc.script(100)
    assert 101 <= roll("1d100+1d4") <= 104
    assert estoc.unrolled == ()


def test_a_face_that_the_die_lacks_is_named(estoc, roll):
    estoc.script(9)
    with pytest.raises(Refusal, match="the scripted face 9 is not on a d8"):
        roll("1d8")

import pytest

from estoc_rules.table.asides import Note
from estoc_rules.table.undo import Undo
from estoc_server.metrics import Metrics
from estoc_server.sessions import budget

BULK, PLAY = Undo(), Note("x")


def rests(monkeypatch, costs, others_play=True, command=BULK):
    """How long a session waits after each of these commands, sent as fast as it may."""
    metrics, waited = Metrics(), []
    monkeypatch.setattr(budget, "monotonic", lambda: sum(waited))
    session = budget.Budget(metrics, percent=1)
    for cost in costs:
        metrics.commits += 1 + others_play
        session.own_commits += 1
        session.charge(cost, command)
        waited.append(session.take_rest())
    return waited


def test_costly_commands_get_their_share_once_the_credit_is_spent(monkeypatch):
    # 20 ms over the free 3: five use up the credit of 100 ms, and each later one is a hundredth of its rest.
    assert rests(monkeypatch, [0.023] * 8) == pytest.approx([0, 0, 0, 0, 0, 2, 2, 2])


def test_the_moves_of_a_large_fight_wait_a_fraction_of_a_second(monkeypatch):
    assert rests(monkeypatch, [0.033] * 200, command=PLAY)[-1] == pytest.approx(0.15)
    assert max(rests(monkeypatch, [1.0] * 200, command=PLAY)) == pytest.approx(0.2)


def test_ordinary_commands_never_wait_even_after_a_long_pause(monkeypatch):
    assert not any(rests(monkeypatch, [0.001] * 500 + [3.0] + [0.001] * 500))


def test_a_table_that_is_alone_has_the_whole_worker(monkeypatch):
    assert not any(rests(monkeypatch, [0.023] * 50, others_play=False))

import pytest

import estoc_duel
from estoc_protocol.errors import Refusal
from estoc_rules.table import codec
from estoc_rules.table.combatants.gauges import GaugeChanged
from estoc_rules.table.conformance import check_ruleset
from estoc_rules.table.core.secrets import GM
from estoc_rules.table.engine import Engine
from estoc_server.history.replay import Narrator, Replay, passages, replay_lines
from tests.server.history.logs import duel, first_of_type, fought, records, rehashed


@pytest.mark.parametrize("seed", [1, 3, 5])
def test_a_replay_has_the_live_state_and_words_at_every_commit(seed):
    table, replay = check_ruleset("duel", seed), Replay()
    narrator = Narrator(replay, "fr")
    for passage in passages(replay, table.lines):
        assert replay.state == table.states[passage.seq]
        assert tuple(narrator.tell(passage)) == table.change(passage.seq).narration(GM, "fr")
    assert replay.view("fr") == table.view("gm", "fr")


def test_it_stops_where_it_is_told_to():
    table = duel()
    assert replay_lines(table.lines, until=5).state == table.states[5]
    with pytest.raises(Refusal, match="no commit 7: it ends at 6"):
        replay_lines(table.lines, until=7)


def test_a_change_to_the_rules_or_their_data_leaves_an_old_log_as_it_was(monkeypatch):
    table = duel()
    lines = fought(table)
    for hook in ("samples", "stock", "gauges", "rank", "settle"):
        monkeypatch.setattr(estoc_duel.Duel, hook, None)
    monkeypatch.setattr(estoc_duel.Wound, "run", None)
    assert replay_lines(lines).state == table.state


def test_a_renamed_event_with_a_new_field_reads_an_old_log(monkeypatch):
    class LifeLost(GaugeChanged, frozen=True, tag="gauge_changed"):
        cause: str = "unknown"

    table = duel()
    lines = fought(table)
    parts = [LifeLost if part is GaugeChanged else part for part in codec.TABLE_PARTS]
    monkeypatch.setattr(codec, "TABLE_PARTS", parts)
    monkeypatch.setattr("estoc_server.history.reader.engine_for", lambda name: Engine(estoc_duel.RULESET))
    replay = Replay()
    assert LifeLost in {type(event) for passage in passages(replay, lines) for event in passage.events}
    assert replay.state == table.state


def test_events_that_make_no_sense_are_refused_with_their_commit():
    log = records(fought(duel()))
    seq, change = first_of_type(log, "gauge_changed")
    change["who"] = "nobody"
    with pytest.raises(Refusal, match=f"commit {seq} does not fit"):
        replay_lines(rehashed(log))

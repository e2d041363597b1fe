"""The reserve, prepared encounters, and clearing the fallen."""

import pytest

from estoc_protocol.errors import Refusal
from estoc_rules.odds.difficulty import against_the_party, trials
from estoc_rules.table import LocalTable
from estoc_server.history.audit import audit_lines

pytestmark = pytest.mark.parametrize("game", ["warhammer", "d10", "grimoire"])


def with_a_hero(game, **more):
    table = LocalTable(game, players=["ana"], seed=1, **more)
    table.add({"id": "hero", "name": "Ana", "stock": stock_of(table), "owner": "ana", "metadata": "her own"})
    return table


def stock_of(table):
    return next(iter(table.rules.stock))


def kept(table):
    return sorted((item.kind, item.name) for item in table.campaign.items.values())


def test_a_combatant_comes_back_from_the_reserve_as_it_left(game):
    table = with_a_hero(game, format=2)
    table.send({"type": "set_gauge", "who": "hero", "gauge": table.rules.gauge_names[0], "change": -1})
    was = table["hero"]
    table.send({"type": "set_aside", "members": ["hero"]})
    assert (table.game.roster, kept(table)) == ((), [("reserve", "Ana")])
    assert b"her own" not in table.lines[-1].partition(b'"texts"')[0]
    table.send({"type": "bring_on", "members": ["hero"]})
    assert (table["hero"], kept(table)) == (was, [])
    table.send({"type": "undo"})
    assert (table.game.roster, kept(table)) == ((), [("reserve", "Ana")])
    table.send({"type": "undo"})
    assert (table["hero"], kept(table)) == (was, [])
    table.send({"type": "close"})
    assert audit_lines(table.lines).verdict == "sound"


def test_an_encounter_is_prepared_in_secret_and_rolled_as_it_comes_on(game):
    table = with_a_hero(game)
    seen = table.view("ana")
    table.send(
        {
            "type": "prepare",
            "name": "Pont",
            "entries": [{"stock": stock_of(table), "rolls": {"count": "1d4"}}],
        }
    )
    table.send({"type": "prepare_stock", "encounter": "pont", "stock": stock_of(table), "count": 2})
    assert (table.view("ana"), table.narration("ana"), kept(table)) == (seen, [], [("encounters", "Pont")])
    table.send({"type": "bring_on", "encounter": "Pont", "visibility": "hidden", "keep": True}, dice=[3])
    assert (len(table.game.roster), table.view("ana"), table.narration("ana")) == (6, seen, [])
    table.send({"type": "bring_on", "encounter": "Pont"}, dice=[1])
    assert (len(table.view("ana").combatants), kept(table)) == (4, [])
    assert not any("Pont" in line for line in table.narration("ana"))


def test_a_bad_encounter_is_refused_when_it_is_prepared(game):
    table = with_a_hero(game)
    with pytest.raises(Refusal) as caught:
        table.send({"type": "prepare", "name": "Pont", "entries": [{"name": "A"}, {"stock": "zut"}]})
    assert (caught.value.path, kept(table)) == ("entries[1].stock", [])


def test_clearing_the_fallen_removes_foes_and_keeps_the_party(game):
    table = with_a_hero(game)
    outs = {"dead": "dead", "fled": "fled", "fit": None}
    table.add(*({"id": who, "stock": stock_of(table), "out": out} for who, out in outs.items()))
    table.add({"id": "friend", "stock": stock_of(table), "side": "heroes", "out": "unconscious"})
    table.send({"type": "set_out", "who": "hero", "how": "dead"})
    table.send({"type": "clear_fallen"})
    assert (table.game.roster, kept(table)) == (("fit", "friend"), [("reserve", "Ana")])
    with pytest.raises(Refusal, match="no one has fallen"):
        table.send({"type": "clear_fallen"})


def test_a_lone_hero_does_not_beat_a_horde(game):
    table = with_a_hero(game)
    table.send({"type": "define", "stock": [{"name": "Rat", "stock": stock_of(table)}]})
    table.send({"type": "prepare_stock", "encounter": "Horde", "stock": "Rat", "count": 8})
    results = trials(against_the_party(table.rules, table.game, table.campaign, "horde"), 0)
    assert [next(results)[0] for _ in range(2)] == [False, False]


@pytest.mark.parametrize("comes_back", ["open", "hidden"])
def test_the_number_of_a_hidden_combatant_does_not_come_out_by_way_of_the_reserve(game, comes_back):
    table = with_a_hero(game)
    table.add({"name": "Rat", "stock": stock_of(table), "count": 3, "visibility": "hidden"})
    third = table.game.roster[-1]
    table.send({"type": "set_aside", "members": [third]})
    assert kept(table) == [("reserve", "Rat 3")]
    table.send({"type": "bring_on", "members": [third], "visibility": comes_back})
    table.send({"type": "set_visibility", "who": third, "visibility": "open"})
    assert [combatant.name for combatant in table.view("ana").combatants] == ["Ana", "Rat"]

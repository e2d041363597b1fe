import pytest

from estoc_rules.table.core.secrets import SPECTATOR
from estoc_server.history.luck import Fortunes
from estoc_server.history.redaction import line_for
from estoc_server.history.statistics import tally_lines
from tests.server.history.logs import duel, thrust


def figures(table):
    return {
        c.id: (c.dealt, c.taken, c.attacks, c.hits) for c in tally_lines(table.lines).statistics().combatants
    }


def test_blows_are_counted_for_who_deals_them_and_who_takes_them():
    table = duel()
    thrust(table, "hero", "foe", dice=[3, 5])
    thrust(table, "foe", "hero", dice=[11])
    thrust(table, "hero", "foe", dice=[16])
    assert figures(table) == {"hero": (5, 0, 2, 1), "foe": (0, 5, 1, 0)}
    statistics = tally_lines(table.lines).statistics()
    assert statistics.combatants[1].life == ((5, 30), (7, 25))
    assert (statistics.rounds, statistics.rounds_fought) == (((6, 1), (8, 2)), 2)
    # Two tests at 15 in 20 promise 1.5 successes, with a variance of 2 × 3/16.
    ann, gm = statistics.luck
    assert (ann.seat, ann.tests, ann.successes, ann.expected, ann.deviations) == ("ann", 2, 1, 1.5, -0.82)
    assert (gm.seat, gm.tests, gm.expected) == ("gm", 1, 0.5)


def test_an_undone_blow_counts_toward_luck_alone_until_it_is_redone():
    table = duel()
    thrust(table, "hero", "foe", dice=[3, 5])
    table.send({"type": "undo"})
    assert figures(table)["hero"] == (0, 0, 0, 0)
    statistics = tally_lines(table.lines).statistics()
    assert (statistics.luck[0].tests, statistics.combatants[1].life) == (1, ((5, 30), (7, 25), (8, 30)))
    table.send({"type": "redo"})
    assert figures(table)["hero"] == (5, 0, 1, 1)


def test_a_redo_does_not_bring_back_a_branch_that_play_has_left():
    table = duel()
    thrust(table, "hero", "foe", dice=[3, 5])
    table.send({"type": "undo"})
    table.send({"type": "rename", "who": "foe", "name": "Passepoil"})
    thrust(table, "hero", "foe", dice=[3, 2])
    table.send({"type": "undo", "steps": 2})
    table.send({"type": "redo", "steps": 2})
    assert figures(table)["hero"] == (2, 0, 1, 1)


def test_one_whose_entry_was_undone_is_not_listed():
    table = duel()
    table.add({"id": "extra", "name": "Cocardasse", "sheet": {"skill": 1, "life": 1}})
    table.send({"type": "undo"})
    assert list(figures(table)) == ["hero", "foe"]


def test_a_veiled_foe_has_its_blows_counted_and_its_life_kept_secret():
    table = duel(veil_enemies=True)
    thrust(table, "hero", "foe", dice=[3, 5])
    lines = [table.lines[0], *(line_for(line, SPECTATOR, 0) for line in table.lines[1:])]
    foe = tally_lines(lines).statistics(table.view("watcher")).combatants[1]
    assert (foe.name, foe.side, foe.taken, foe.life) == ("Spadassin", "foes", 5, ())


@pytest.mark.parametrize(
    ("tests", "successes", "remark"),
    [
        (10, 10, "Too few tests"),
        (100, 59, "Within what fair dice"),
        (100, 60, "Lucky: fair dice stray this far for about one player in 22."),
        (100, 35, "Unlucky: fair dice stray this far for about one player in 370."),
        (10_000, 0, "fewer than one player in 10000"),
    ],
)
def test_luck_says_no_more_than_the_sample_allows(tests, successes, remark):
    fortunes = Fortunes()
    for test in range(tests):
        fortunes.add(0.5, test < successes)
    assert remark in fortunes.luck("ann", "Ann", "en").remark

import pytest
from msgspec import to_builtins

from estoc_rules.table.combatants.entries import entry_of
from tests.rules.warhammer.arena import cast, duel, foe, melee


def test_zone_d_amethyste():
    others = {"c": foe(at=(8, 0)), "far": foe(at=(12, 0))}
    arena = duel("amethyste", 2, w={"at": (0, 0)}, others=others, at=(5, 0), armour=["jambieres"])
    arena.round(1, 2, 1, 2, 1, 2, w=cast("zone_d_amethyste", "b"))
    assert [arena.lost(who) for who in ("w", "b", "c", "far")] == [0, 7 - 3 - 1, 7 - 3, 0]
    assert (arena.spent(), arena.rounds_left()) == (5, 3 * 6 - 1)
    away = {"type": "move", "to": {"x": 1500, "y": 0}}
    arena.round(2, b=away, c={"type": "cut_path"})
    assert arena.damage() == [2 + 6]
    arena.round(c=away)
    assert (arena.damage(), arena["c"].effects) == ([], ())


def graveyard(level):
    arena = duel("amethyste", level, others={"corpse": foe(B=9, CC=41)})
    arena.send({"type": "set_out", "who": "corpse", "how": "dead"})
    return arena


def test_animation():
    arena = graveyard(2)
    arena.round(2, w=cast("animation", "corpse"))
    risen = arena[arena.game.roster[-1]]
    assert (risen.side, risen.sheet.CC, risen.gauges["wounds"], arena.spent()) == ("heroes", 41, 9, 9)
    assert ("undead" in risen.sheet.traits, arena.rounds_left(risen.id)) == (True, 2 * 360)
    arena.round()
    assert "not a corpse" in arena.refusal({"who": "w", **cast("animation", "corpse")}).message


@pytest.mark.parametrize(("level", "rounds"), [(2, 6), (3, 8640), (4, 30 * 8640)])
def test_animation_needs_a_corpse_fresh_enough(level, rounds):
    arena = graveyard(level)
    arena.send({"type": "end_fight"})
    arena.send({"type": "pass_time", "rounds": rounds - 1})
    arena.send({"who": "w", **cast("animation", "corpse")}, dice=[1])
    arena.send({"type": "undo"})
    arena.send({"type": "pass_time", "rounds": 1})
    assert "dead too long" in arena.refusal({"who": "w", **cast("animation", "corpse")}).message


def test_faux_d_amethyste():
    arena = duel("amethyste", 3, w={"B": 10})
    arena.round(w=cast("faux_d_amethyste"))
    assert (arena.stat("w", "A"), arena.spent()) == (4, 6)
    arena.round(20, 4, w=melee("b"))
    assert (arena.scores("attack"), arena.damage()) == ([50 + 30 + 10], [4 + 3 + 6 + 1 + 3])
    assert (arena["w"].gauges["wounds"], arena.game.fight.ranks["w"][0]) == (10 + 14, 50 - 20)
    arena.round(20, 4, w=melee("b"))
    assert arena["w"].gauges["wounds"] == 10 * 3
    arena.send({"type": "end_fight"})
    arena.add(to_builtins(entry_of(arena.game, arena["w"])))
    assert arena[arena.game.roster[-1]].gauges["wounds"] == 10 * 3
    arena.send({"type": "rest"})
    assert arena["w"].gauges["wounds"] == 10


def test_the_spikes_of_a_zone_d_amethyste_do_not_reach_a_flyer():
    arena = duel("amethyste", 2)
    arena.lay("b", "flying")
    arena.round(1, 2, w=cast("zone_d_amethyste", "b"), b={"type": "move"})
    assert (arena.lost("b"), len(arena.game.zones)) == (0, 1)

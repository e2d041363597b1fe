import pytest

from estoc_rules.table.shown.tools import tools
from tests.rules.warhammer.arena import BODY, MISS, Arena, cast, duel, foe, hero, melee, wizard


def test_the_surprised_lose_a_round_and_have_no_defence():
    arena = Arena(start=None, a=hero(), b=foe(skills=["esquive"]))
    (tool,) = [t for t in tools(arena.rules, arena.state, "gm", "en") if t.label == "Surprise"]
    arena.send(tool.command | {"members": ["b"]})
    arena.send({"type": "start_fight"})
    arena.round(20, 1, a=melee("b"))
    assert (arena.lost("b"), arena.view().turn.awaited) == (2, ("a", "b"))


def test_the_prone_are_inert_until_they_spend_their_action_standing_up():
    arena = Arena(a=hero(), b=foe())
    arena.lay("b", "prone")
    arena.round(BODY, 1, a=melee("b"))
    assert (arena.damage(), "prone" in arena.states_of("b")) == ([10], False)


def test_a_useless_arm_means_the_wrong_hand_and_no_bow():
    arena = Arena(a=hero(missile="arc"), b=foe())
    arena.lay("a", "useless_right_arm")
    assert "lacks an arm" in arena.refusal({"who": "a", "type": "shoot", "target": "b"}).message
    arena.round(MISS, a=melee("b"))
    assert arena.scores("attack") == [50]


def test_fear_costs_the_round_but_not_the_parry_and_one_success_lasts():
    arena = Arena(start=[MISS], a=hero(skills=["esquive"]), b=foe(traits=["causes_fear"]))
    arena.round(20, 20, 29, b=melee("a"))
    assert (arena.scores("parry"), arena.scores("dodge"), arena.scores("fear")) == ([50], [], [29])
    arena.round(MISS, a=melee("b"))


def test_terror_gives_1d6_folie_and_lasts_until_its_cause_is_gone():
    arena = Arena(start=[MISS, 4], a=hero(), b=foe(traits=["causes_terror"]), c=foe())
    arena.idle(2)
    assert (arena["a"].gauges["folie"], arena.states_of("a")) == (4, {"terrified"})
    arena.send({"type": "set_out", "who": "b", "how": "dead"})
    arena.round()
    assert arena.states_of("a") == set()


def test_no_one_fears_what_is_hidden_and_the_fearless_fear_nothing():
    hidden = Arena(a=hero(), b=foe(traits=["causes_terror"], visibility="hidden"))
    fearless = Arena(a=hero(traits=["fearless"]), b=foe(traits=["causes_terror"]))
    assert hidden.scores("terror") == fearless.scores("terror") == []


def test_the_gm_calls_for_terror():
    arena = Arena(start=None, a=hero())
    arena.send({"type": "call_fright", "members": ["a"], "fright": "terror", "modifier": -10}, dice=[20, 3])
    assert (arena.scores("terror"), arena["a"].gauges["folie"]) == ([19], 3)


def test_a_called_fright_spares_the_fearless_and_those_in_an_aura_de_victoire():
    arena = duel("dore", 3, traits=["fearless"])
    arena.round(w=cast("aura_de_victoire"))
    arena.send({"type": "call_fright", "members": ["w", "b"], "fright": "terror"}, dice=())
    assert sorted(arena.narration()) == ["B knows no fear.", "W knows no fear."]


def test_from_six_points_of_folie_each_gain_tests_cl_and_a_failure_trades_six_for_a_disorder():
    arena = Arena(start=None, a=hero())
    for points, dice in ((5, []), (1, [29]), (1, [30, 3])):
        arena.send({"type": "give_folie", "members": ["a"], "points": points}, dice=dice)
    assert (arena["a"].gauges["folie"], arena["a"].sheet.disorders) == (1, ("paranoia",))


def test_tending_raises_the_fallen_once():
    arena = Arena(a=hero(skills=["soins"]), ally=hero(gauges={"wounds": 0}, out="unconscious"), b=foe())
    tend = {"type": "tend", "target": "ally"}
    arena.round(29, 3, a=tend)
    assert (arena["ally"].out, arena["ally"].gauges["wounds"]) == (None, 3)
    arena.round()
    assert "tended already" in arena.refusal({"who": "a", **tend}).message


def test_a_rest_gives_back_pm_and_a_wound_a_day():
    arena = Arena(start=None, w=wizard("jade", gauges={"wounds": 1, "pm": 0}))
    arena.send({"type": "rest", "days": 3})
    assert (arena.spent(), arena["w"].gauges["wounds"]) == (0, 4)


def test_regeneration_stops_with_fire():
    arena = duel("flamboyant", traits=["regenerates"], gauges={"wounds": 90})
    arena.round()
    arena.round(MISS, BODY, 4, w=cast("boule_de_feu", "b"))
    assert arena.lost("b") == 10 - 1 + 9


def test_an_illegal_sheet_has_every_fault_listed():
    sheet = {"college": "dore", "level": 2, "traits": ["chaotic", "mounted"], "spells": ["Foudroiement"]}
    sheet |= {"weapon": "hallebarde", "armour": ["bouclier", "casque", "calotte_de_cuir"]}
    refusal = Arena(start=None, a=hero()).refusal({"type": "add", "entries": [{"name": "X", "sheet": sheet}]})
    fields = [fault.path.removeprefix("entries[0].sheet.") for fault in refusal.faults]
    assert refusal.code == "illegal_sheet"
    assert fields == ["armour", "armour", "mount_M", "college", "spells[0]", "spells[0]"]


@pytest.mark.parametrize(("revision", "lost"), [("2.2", 8), ("1.1", 7)])
def test_flames_that_the_gm_lights_stop_regeneration(revision, lost):
    arena = Arena(a=hero(), b=foe(traits=["regenerates"]))
    arena.lay("b", "burning", damage="2d4")
    with arena.engine.under(revision):
        arena.round(3, 3)
        arena.round(1, 1)
    assert arena.lost("b") == lost


@pytest.mark.parametrize(("revision", "states"), [("2.2", set()), ("1.1", {"terrified"})])
def test_a_terror_met_between_fights_does_not_outlast_a_rest(revision, states):
    arena = Arena(start=None, a=hero())
    arena.send({"type": "call_fright", "members": ["a"], "fright": "terror"}, dice=[MISS, 1])
    arena.lay("a", "blinded")
    with arena.engine.under(revision):
        arena.send({"type": "rest"})
    assert arena.states_of("a") == states | {"blinded"}


def test_a_flying_foe_is_touched_by_a_spell_only_once_engaged():
    arena, touch = duel("dore"), cast("transformation_en_or", "b")
    arena.lay("b", "flying")
    assert arena.refusal(touch | {"who": "w"}).message == "B is flying"
    arena.round(MISS, b=melee("w"))
    arena.round(1, 1, 1, 1, 10, w=touch)
    assert arena.spent() == 8


def test_a_flying_friend_may_be_touched_as_a_foe_could_in_revision_1():
    arena = duel("flamboyant", others={"a": hero()})
    arena.lay("a", "flying")
    arena.lay("b", "flying")
    arena.round(w=cast("lame_ecarlate", "a"))
    with arena.engine.under("1.1"):
        arena.round(w=cast("lame_ecarlate", "b"))
    assert arena.spent() == 4 + 4

import pytest

from tests.rules.warhammer.arena import BODY, MISS, Arena, cast, duel, foe, hero, melee


@pytest.mark.parametrize(("pace", "metres"), [("cautious", 8), ("standard", 16), ("run", 64)])
def test_a_move_goes_as_far_as_its_pace_allows(pace, metres):
    arena = Arena(a=hero(at=(0, 0)), b=foe(at=(100, 0)))
    arena.round(a={"type": "move", "toward": "b", "pace": pace})
    assert arena["a"].position.x == metres * 100


def test_a_useless_leg_halves_the_move():
    arena = Arena(a=hero(at=(0, 0)), b=foe())
    arena.lay("a", "useless_left_leg")
    arena.round(a={"type": "move", "to": {"x": 0, "y": 5000}})
    assert arena["a"].position.y == 800


def engaged(**runner):
    arena = Arena(a=hero(skills=["esquive"], **runner), ally=hero(), b=foe(), c=foe())
    arena.round(MISS, MISS, b=melee("a"), c=melee("a"))
    return arena


def test_leaving_gives_each_engaged_foe_a_free_blow():
    arena = engaged()
    arena.round(20, 1, 20, 2, a={"type": "move"})
    assert (arena.lost("a"), arena.states_of("a"), arena.states_of("b")) == (2 + 3, set(), set())


@pytest.mark.parametrize(("dice", "out"), [([MISS, MISS], "fled"), ([20, 3, 1], "unconscious")])
def test_one_who_flees_gets_away_unless_cut_down(dice, out):
    arena = engaged(B=3)
    arena.round(*dice, a={"type": "flee"})
    assert arena["a"].out == out


def test_off_the_map_going_toward_someone_enters_their_zone():
    arena = duel("flamboyant", others={"ally": hero()})
    arena.round(3, 3, 3, w=cast("cercle_de_feu", "b", amount=6))
    arena.round(BODY, 1, 1, 1, ally={"type": "move", "toward": "b"})
    assert arena.damage() == [3 + 6]
    arena.send({"type": "set_zone", "zone": arena.game.zones[0].id, "at_edge": ["b"]}, dice=())
    arena.round(BODY, 2, 2)
    assert (arena["ally"].effects, arena.damage()) == ((), [4])


def ringed(college, spell):
    arena = duel(college, w={"at": (0, 0)}, others={"ally": hero(at=(14, 0), B=50)}, at=(20, 0))
    arena.round(3, 3, 3, w=cast(spell, "b", amount=6))
    return arena


THROUGH = {"type": "move", "to": {"x": 2600, "y": 0}}


def test_running_through_a_ring_of_fire_crosses_it_twice():
    arena = ringed("flamboyant", "cercle_de_feu")
    arena.round(*[BODY, 1, 1, 1] * 2, ally=THROUGH)
    assert (arena.damage(), arena["ally"].effects) == ([9, 9], ())


@pytest.mark.parametrize(("states", "x"), [((), 1400), (("flying",), 2600)])
def test_a_wall_stops_all_but_a_flyer(states, x):
    arena = ringed("glace", "enceinte_de_glace")
    arena.lay("ally", *states)
    arena.round(ally=THROUGH)
    assert arena["ally"].position.x == x


def test_a_zone_of_concentration_follows_its_caster_and_takes_in_a_token_that_is_placed():
    arena = duel("dore", 3, w={"at": (0, 0)}, others={"ally": hero(at=(50, 0))})
    arena.round(w=cast("aura_de_victoire"))
    arena.send({"type": "place", "moves": [{"who": "w", "position": {"x": 4000, "y": 0}}]})
    arena.round(w={"type": "keep_casting"})
    assert arena.stat("ally", "CC") == 80


def test_one_may_stand_on_guard_against_a_charge_from_out_of_reach():
    arena = Arena(a=hero(at=(0, 0), A=2, owner="ann"), b=foe(at=(16, 0)))
    (guard,) = [action for action in arena.actions("ann") if action.label == "Stay on guard"]
    arena.round(20, 20, a=guard.command | {"target": "b"}, b={"type": "charge", "target": "a"})
    assert (arena.scores("parry"), arena.lost("a")) == ([50 + 20 - 10], 0)


def pulled_apart():
    arena = Arena(a=hero(at=(0, 0)), b=foe(at=(1, 0)))
    arena.round(MISS, a=melee("b"))
    arena.send({"type": "place", "moves": [{"who": "b", "position": {"x": 1000, "y": 0}}]})
    return arena


def test_a_token_moved_away_gets_no_free_blow_from_afar():
    arena = pulled_apart()
    arena.round(a={"type": "flee"})
    assert arena["a"].out == "fled"


def test_a_token_moved_away_is_no_longer_engaged_next_round():
    arena = pulled_apart()
    arena.round()
    assert arena.states_of("a") == arena.states_of("b") == set()


CHARGE = {"type": "charge", "target": "b"}
BURN = (BODY, 1, 1, 1)


def ring_between(college, spell, foe_at=8):
    """It is 4 m wide, from 2 m to 6 m along the way from `a` to `b`."""
    arena = duel(college, w={"at": (0, 20)}, others={"a": hero(at=(0, 0))}, at=(foe_at, 0))
    arena.round(6, 6, 6, w=cast(spell, point={"x": 400, "y": 0}, amount=4))
    return arena


@pytest.mark.parametrize("assault", [CHARGE, melee("b")])
def test_closing_in_through_a_circle_of_fire_burns_twice(assault):
    arena = ring_between("flamboyant", "cercle_de_feu", foe_at=9)
    arena.round(*BURN, *BURN, MISS, a=assault)
    assert (arena.lost("a"), arena["a"].position.x) == (2 * (3 + 6 - 3), 800)


@pytest.mark.parametrize("assault", [CHARGE, melee("b")])
def test_a_wall_of_ice_stops_one_who_closes_in(assault):
    arena = ring_between("glace", "enceinte_de_glace")
    arena.round(a=assault)
    assert (arena["a"].position.x, arena.states_of("a")) == (0, set())
    assert "A wall stops A." in arena.narration()


def test_a_charge_that_ends_inside_the_circle_strikes_no_one_outside():
    arena = duel("flamboyant", w={"at": (0, 20)}, others={"a": hero(at=(0, 0))}, at=(9, 0))
    arena.round(6, 6, 6, w=cast("cercle_de_feu", point={"x": 600, "y": 0}, amount=4))
    # It stops on the very edge, whose 2d6 come at the end of the round.
    arena.round(*BURN, BODY, 1, 1, a=CHARGE)
    assert (arena.lost("a"), arena.scores("attack")) == (3 + 6 - 3, [])


def test_off_the_map_a_charge_enters_the_zone_of_its_target():
    arena = duel("amethyste", 2, others={"a": hero()})
    arena.round(1, 1, 1, 1, w=cast("zone_d_amethyste", "b"))
    arena.round(1, 1, MISS, a=CHARGE)
    assert arena.lost("a") == 2 + 4 - 3


@pytest.mark.parametrize(("revision", "x"), [("1.1", 900), ("2.2", 0)])
def test_no_token_walks_up_to_one_who_was_hidden_after_the_declaration(revision, x):
    arena = Arena(a=hero(owner="ann", at=(0, 0)), b=foe(at=(10, 0)), c=foe(at=(20, 0)))
    with arena.engine.under(revision):
        arena.send({"type": "move", "who": "a", "toward": "b"}, "ann")
        arena.send({"type": "set_visibility", "who": "b", "visibility": "hidden"})
        arena.round()
    assert arena["a"].position.x == x


@pytest.mark.parametrize(("revision", "out"), [("1.1", "fled"), ("2.2", None)])
def test_one_who_fled_and_is_brought_back_does_not_flee_again_by_default(revision, out):
    arena = Arena(a=hero(), friend=hero(), b=foe())
    with arena.engine.under(revision):
        arena.round(a={"type": "flee"})
        arena.send({"type": "set_out", "who": "a"})
        arena.send({"type": "confirm"})
    assert arena["a"].out == out


@pytest.mark.parametrize(("revision", "engaged"), [("1.1", {"a", "b", "c"}), ("2.2", {"a", "c"})])
def test_a_change_of_side_ends_the_melee_with_new_allies_alone(revision, engaged):
    arena = Arena(a=hero(), b=foe(), c=foe(I=20))
    arena.round(MISS, MISS, b=melee("a"), c=melee("a"))
    with arena.engine.under(revision):
        arena.send({"type": "change_side", "who": "b", "side": "heroes"}, dice=[])
    assert {who for who in "abc" if "engaged" in arena.states_of(who)} == engaged

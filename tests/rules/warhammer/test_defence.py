from tests.rules.warhammer.arena import Arena, foe, hero, melee

FENCER = hero(I=20, CC=40, A=3, skills=["esquive"], owner="ann")


def test_a_player_with_two_defences_is_asked_and_shown_the_chances():
    arena = Arena(a=FENCER | {"armour": ["bouclier"]}, b=foe())
    arena.round(20, a=melee("b", 0), b=melee("a"))
    (field,) = arena.actions("ann")[0].fields
    assert [option.label for option in field.options] == ["dodge (10%)", "parry (80%)", "none"]
    arena.answer("ann", choice="parry", dice=[80])
    assert arena.lost("a") == 0


def test_a_standing_order_answers_at_once():
    arena = Arena(a=FENCER | {"orders": {"defence": "dodge"}}, b=foe())
    arena.round(20, 10, a=melee("b", 0), b=melee("a"))
    assert arena.scores("dodge") == [10]


def test_a_lone_defence_against_a_lone_blow_is_no_choice():
    arena = Arena(a=FENCER, b=foe())
    arena.round(20, 10, b=melee("a"))
    assert arena.scores("dodge") == [10]


def test_a_lone_defence_may_be_saved_for_a_later_blow():
    arena = Arena(a=FENCER, b=foe(), c=foe())
    arena.round(20, b=melee("a"), c=melee("a"))
    arena.answer("ann", choice="none", dice=[1, 20, 10])
    assert arena.lost("a") == 2


def test_the_gms_combatant_takes_its_best_defence_until_none_is_left():
    mob = {who: hero() for who in "wxyz"}
    arena = Arena(b=foe(CC=30, I=25, A=2, skills=["esquive"]), **mob)
    arena.round(20, 40, 20, 40, 20, 15, 20, 1, b=melee("w", 0), **{who: melee("b") for who in mob})
    assert (arena.scores("parry"), arena.scores("dodge")) == ([40, 40], [15])
    assert arena.lost("b") == 2


def test_a_dodge_comes_back_each_round():
    arena = Arena(a=hero(), b=foe(skills=["esquive"]))
    for _ in range(2):
        arena.round(20, 20, a=melee("b"))
    assert arena.lost("b") == 0


def test_a_fumbled_attack_loses_the_rounds_defences():
    arena = Arena(a=hero(A=2, skills=["esquive"]), b=foe())
    arena.round(97, 20, 1, a=melee("b"), b=melee("a"))
    assert arena.lost("a") == 2


def test_a_hidden_attacker_meets_no_defence_and_engages_no_one():
    arena = Arena(a=FENCER, b=foe(visibility="hidden"))
    arena.round(20, 1, b=melee("a"))
    assert (arena.lost("a"), arena.states_of("a")) == (2, set())

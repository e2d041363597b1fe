import pytest

from estoc_protocol.errors import Refusal
from tests.rules.events import rolls_in, stories_in
from tests.rules.grimoire.scenes import BRUTE, FIGHTER, attack, cast, fight, figures, hp, play_round, table_of

MAGE = {"mage": 5, "hp": 20, "spells": ["projectile_magique", "sommeil", "boule_de_feu", "hate", "flou"]}
PRIEST = {"clerc": 3, "spells": ["soins_legers", "immobilisation", "benediction"]}
MISSILE = cast("projectile_magique", "foe")


@pytest.mark.parametrize(
    ("sheet", "slots"),
    [
        ({"mage": 5}, {"wizard_1": 4, "wizard_2": 2, "wizard_3": 1}),
        ({"clerc": 3, "wisdom": 12}, {"priest_1": 2, "priest_2": 1}),
        ({"clerc": 3, "wisdom": 18}, {"priest_1": 4, "priest_2": 3}),
        ({"clerc": 1, "mage": 1}, {"priest_1": 1, "wizard_1": 1}),
        ({"barde": 2, "wizard_slots": [1]}, {"wizard_1": 1}),
    ],
)
def test_slots_by_level_and_wisdom(sheet, slots):
    assert table_of(hero=sheet | {"hp": 1})["hero"].gauges == {"hp": 1} | slots


def test_a_spell_takes_a_slot_and_its_dice_grow_with_the_caster():
    table = fight(hero=MAGE, foe=BRUTE)
    play_round(table, [1, 2, 3], hero=MISSILE)
    assert (hp(table, "foe"), table["hero"].gauges["wizard_1"]) == (100 - 2 - 3 - 4, 3)


def test_one_roll_of_damage_and_a_save_for_each_to_halve_it():
    table = fight(hero=MAGE, foe=BRUTE, other=BRUTE)
    play_round(table, [3, 3, 3, 3, 3, 16, 17], hero=cast("boule_de_feu", "foe", "other"))
    assert (hp(table, "foe"), hp(table, "other")) == (85, 93)
    with pytest.raises(Refusal, match="no slot"):
        play_round(table, hero=cast("boule_de_feu", "foe"))


def test_a_condition_lasts_its_rounds_the_present_one_included():
    table = fight(hero=PRIEST, foe=BRUTE)
    assert len(rolls_in(play_round(table, [13], hero=cast("immobilisation", "foe"), foe=attack("hero")))) == 1
    for _ in range(5):
        assert table["foe"].has("paralysed")
        play_round(table)
    assert table.view().turn.awaited == ("hero", "foe")


def test_a_wound_before_the_casters_turn_loses_the_spell_and_its_slot():
    table = fight(foe=BRUTE, other=BRUTE, hero=MAGE)
    events = play_round(table, [19, 1, 19, 1], foe=attack("hero"), other=attack("hero"), hero=MISSILE)
    assert stories_in(events) == ["loses_spell"]
    assert (hp(table, "foe"), table["hero"].gauges["wizard_1"]) == (100, 3)
    assert "casts" in stories_in(play_round(table, [1, 1, 1], hero=MISSILE))


@pytest.mark.parametrize(("initiative", "dice"), [([1, 2], [1, 1, 1, 19, 1]), ([2, 1], [2, 1, 1, 1])])
def test_a_later_wound_or_a_miss_does_not(initiative, dice):
    table = fight(hero=MAGE, foe=BRUTE)
    play_round(table, dice, initiative=initiative, hero=MISSILE, foe=attack("hero"))
    assert (hp(table, "foe"), table["hero"].gauges["wizard_1"]) == (94, 3)


def test_sleep_spares_the_undead_and_the_mighty_and_a_wound_ends_it():
    table = fight(hero=MAGE, foe=BRUTE, zombi="zombi", giant={"hit_dice": 5})
    play_round(table, hero=cast("sommeil", "foe", "zombi", "giant"))
    assert [table[who].has("asleep") for who in ("foe", "zombi", "giant")] == [True, False, False]
    play_round(table, [1, 1, 1], hero=MISSILE)
    assert not table["foe"].has("asleep")


def test_one_who_wakes_before_its_last_place_in_the_order_is_asked_for_an_action_then():
    table = fight(hero=MAGE, foe=BRUTE)
    play_round(table, initiative=[1, 9], hero=cast("sommeil", "foe"))
    play_round(table, [1, 1, 1], hero=MISSILE)
    assert (table.view().turn.round, table.view().turn.awaited) == (2, ("foe",))


def test_haste_doubles_blows_and_movement():
    table = fight(hero=MAGE, ally=FIGHTER, foe=BRUTE)
    assert len(rolls_in(play_round(table, [1, 1], hero=cast("hate", "ally"), ally=attack()))) == 2
    assert figures(table, "ally")["Movement"] == "24 m"


def test_a_spell_does_not_add_up_with_itself():
    table = fight(hero=MAGE, foe=BRUTE)
    for _ in range(2):
        play_round(table, hero=cast("flou", "hero"))
    assert figures(table)["Armour class"] == "8"


def test_healing_wakes_the_dying_and_stops_at_the_maximum():
    table = fight(ally=FIGHTER, hero=PRIEST, foe=BRUTE, options={"deaths_door": True})
    play_round(table, [19, 11], foe=attack("ally"))
    for expected in (6, 10):
        play_round(table, [8], hero=cast("soins_legers", "ally"))
        assert (hp(table, "ally"), table["ally"].out) == (expected, None)


def test_a_sheet_may_bring_a_spell_of_its_own():
    acid = {"name": "Acide", "wizard_level": 1, "damage": "2d4", "save": "wands", "easier_by": -3}
    table = fight(hero={"mage": 1, "spells": ["Acide"], "own_powers": [acid]}, foe=BRUTE)
    (save,) = rolls_in(play_round(table, [4, 3, 18], hero=cast("acide", "foe")))
    assert (save.score, hp(table, "foe")) == (19, 93)


@pytest.mark.parametrize(
    ("deed", "why"),
    [
        (cast("eclair", "foe"), "the spells and powers of Hero are"),
        (cast("projectile_magique", "foe", "hero"), "at most 1 target"),
        (cast("flou", "foe"), "out of range"),
    ],
)
def test_an_illegal_spell(deed, why):
    with pytest.raises(Refusal, match=why):
        play_round(fight(hero=MAGE, foe=BRUTE), hero=deed)


def test_a_wound_that_fells_the_caster_loses_the_spell_though_it_is_healed_in_time():
    table = fight(foe=BRUTE, ally=PRIEST, hero=MAGE | {"hp": 5}, options={"deaths_door": True})
    deeds = {"foe": attack("hero"), "ally": cast("soins_legers", "hero"), "hero": MISSILE}
    assert "loses_spell" in stories_in(play_round(table, [19, 6, 4], **deeds))
    assert (hp(table, "hero"), hp(table, "foe"), table["hero"].gauges["wizard_1"]) == (5 - 6 + 4, 100, 3)


def test_a_wound_while_others_still_declare_loses_the_spell():
    table = fight(hero=MAGE, foe=BRUTE)
    table.send({"who": "hero"} | MISSILE, dice=[])
    table.send({"type": "call_save", "members": ["hero"], "save": "breath", "damage": "1d6"}, dice=[3, 3])
    play_round(table, initiative=[1, 2])
    assert (hp(table, "hero"), hp(table, "foe"), table["hero"].gauges["wizard_1"]) == (17, 100, 3)


def test_a_declaration_names_its_spell_in_the_readers_language_however_it_was_typed():
    table = fight(hero=MAGE, foe=BRUTE)
    table.send(cast("magic missile", "foe") | {"who": "hero"})
    assert table.narration(lang="fr") == ["Hero déclare : Projectile magique sur Foe."]

import pytest

from estoc_protocol.errors import Refusal
from tests.rules.events import rolls_in, stories_in
from tests.rules.grimoire.scenes import BRUTE, FIGHTER, attack, fight, figures_of, give, hp, play_round


def blow(hero, dice, foe=BRUTE, **how):
    """The number that the first d20 had to reach, and the round's damage."""
    table = fight(hero=hero, foe=foe)
    before = hp(table, "foe")
    return rolls_in(play_round(table, dice, hero=attack(**how)))[0].score, before - hp(table, "foe")


def armed(weapon):
    return FIGHTER | {"weapons": [weapon]}


@pytest.mark.parametrize(
    ("name", "by_level"),
    [
        ("guerrier", {1: 20, 2: 19, 20: 1}),
        ("clerc", {3: 20, 4: 18, 6: 18, 7: 16}),
        ("voleur", {2: 20, 3: 19, 4: 19, 5: 18}),
        ("mage", {3: 20, 4: 19, 6: 19, 7: 18}),
    ],
)
def test_thac0_by_group(name, by_level):
    assert {level: int(figures_of({name: level})["THAC0"]) for level in by_level} == by_level


def test_armour_class_counts_armour_magic_shield_and_dexterity():
    sheet = FIGHTER | {"armour": "chain +1", "shield": True, "dexterity": 16}
    assert figures_of(sheet)["Armour class"] == str(5 - 1 - 1 - 2)


def test_a_hit_reaches_thac0_less_armour_class():
    foe = BRUTE | {"armour_class": 4}
    assert [blow(FIGHTER, [16, 5], foe), blow(FIGHTER, [15], foe)] == [(16, 5), (16, 0)]


def test_a_20_always_hits_and_a_1_always_misses():
    assert blow(FIGHTER, [20, 5], BRUTE | {"armour_class": -5}) == (25, 5)
    assert blow({"hit_dice": 15}, [1]) == (-5, 0)


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ({"strength": 16}, (10, 5)),
        ({"strength": 17}, (9, 5)),
        ({"strength": 18, "exceptional_strength": 50}, (9, 7)),
        ({"strength": 18, "exceptional_strength": 51}, (8, 7)),
        ({"strength": 18, "exceptional_strength": 100}, (7, 10)),
        ({"strength": 1}, (15, 1)),
        ({"weapons": ["long_sword +2"]}, (8, 6)),
        ({"specialisation": "long_sword"}, (9, 6)),
    ],
)
def test_what_adds_to_a_blow_whose_die_shows_4(more, expected):
    assert blow(FIGHTER | more, [19, 4]) == expected


def test_a_weapon_has_other_dice_against_large_foes():
    assert blow(FIGHTER, [19, 12], BRUTE | {"size": "large"}) == (10, 12)


@pytest.mark.parametrize(
    ("sheet", "blows"),
    [
        ({"guerrier": 6}, (1, 1)),
        ({"guerrier": 7}, (1, 2)),
        ({"guerrier": 12}, (1, 2)),
        ({"guerrier": 13}, (2, 2)),
        ({"clerc": 13}, (1, 1)),
        (FIGHTER | {"specialisation": "long_sword"}, (1, 2)),
        ({"guerrier": 13, "weapons": ["spear"], "specialisation": "spear"}, (2, 3)),
        (armed("short_bow"), (2, 2)),
        (armed("heavy_crossbow"), (1, 0)),
        ("goule", (3, 3)),
    ],
)
def test_attacks_in_each_of_two_rounds(sheet, blows):
    table = fight(hero=sheet, foe=BRUTE)
    assert tuple(len(rolls_in(play_round(table, [1] * n, hero=attack()))) for n in blows) == blows


@pytest.mark.parametrize(("metres", "needed"), [(50, 8), (51, 10), (100, 10), (101, 13), (200, 13)])
def test_a_shot_counts_dexterity_and_range_but_not_strength(metres, needed):
    slinger = armed("sling") | {"dexterity": 17, "strength": 18}
    assert blow(slinger, [19, 2], metres=metres) == (needed, 3)


@pytest.mark.parametrize(("level", "damage"), [(4, 6), (5, 9), (9, 12), (13, 15)])
def test_a_backstab_multiplies_the_die(level, damage):
    thief = {"voleur": level, "weapons": ["dagger"]}
    assert blow(thief, [19, 3], backstab=True) == (10 - (level - 1) // 2 - 4, damage)


@pytest.mark.parametrize(("state", "needed"), [("prone", 10), ("stunned", 6), ("invisible", 18)])
def test_the_targets_state_counts_and_the_helpless_lose_their_dexterity(state, needed):
    table = fight(hero=FIGHTER, foe=FIGHTER | {"dexterity": 18})
    give(table, "foe", state)
    assert rolls_in(play_round(table, [1], hero=attack()))[0].score == needed


def test_from_behind_is_2_easier():
    assert blow(FIGHTER, [1], rear=True) == (8, 0)


@pytest.mark.parametrize(
    ("weapon", "foe", "damage"),
    [
        ("dagger", "squelette", 1),
        ("club", "squelette", 3),
        ("dagger +1", "ombre", 4),
        ("silver dagger", "necrophage", 3),
        ("silver dagger", "ame_en_peine", 1),
    ],
)
def test_what_gets_through_to_the_undead_when_the_die_shows_3(weapon, foe, damage):
    assert blow(armed(weapon), [20, 3], foe)[1] == damage


@pytest.mark.parametrize("weapon", ["dagger", "silver dagger"])
def test_only_magic_wounds_a_shadow(weapon):
    table = fight(hero=armed(weapon), foe="ombre")
    assert "weapon_useless" in stories_in(play_round(table, [20], hero=attack()))


def test_blows_left_over_go_to_another_foe():
    table = fight(hero={"guerrier": 13, "weapons": ["long_sword"]}, foe="orque", brute=BRUTE)
    play_round(table, [19, 8, 19, 2], hero=attack())
    assert (table["foe"].out, hp(table, "brute")) == ("dead", 98)


@pytest.mark.parametrize(
    ("how", "why"),
    [
        ({"weapon": "halberd"}, "the weapons of Hero are: sling, fists"),
        ({"metres": 201}, "carries 200 metres"),
        ({"backstab": True}, "takes a voleur"),
        ({"target": "hero"}, "not a foe"),
    ],
)
def test_an_illegal_attack(how, why):
    with pytest.raises(Refusal, match=why):
        blow(armed("sling"), [], **how)


def test_the_narration_shows_the_sums():
    table = fight(hero=FIGHTER | {"strength": 17}, foe="orque")
    play_round(table, [13, 2], hero=attack())
    assert "Hero attacks Foe (Long sword): 13, needing 13, hit." in table.narration()
    assert "Hero inflige 3 points de dégâts à Foe (Épée longue)." in table.narration(lang="fr")
    sums = [s.terms for line in table.change().narration(table.sight().viewer, "en") for s in line.sums]
    assert sums == [(("THAC0", 20), ("Armour class", -6), ("Strength", -1)), (("die", 2), ("Strength", 1))]

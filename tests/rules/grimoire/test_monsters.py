import pytest

from estoc_protocol.errors import Refusal
from tests.rules.events import rolls_in
from tests.rules.grimoire.scenes import FIGHTER, attack, cast, fight, figures, hp, play_round, table_of

VETERAN = {"guerrier": 5, "hp": 50, "weapons": ["long_sword +1"]}
AT_HERO = attack("hero")


def meeting(foe, *faces, hero=VETERAN):
    """A fight that opens with the hero's dice against the foe's aura."""
    table = table_of(hero=hero, foe=foe)
    table.send({"type": "start_fight"}, dice=faces)
    return table


def test_a_ghouls_hit_paralyses_one_who_fails_to_save():
    table = fight(hero=VETERAN, foe="goule")
    claw, save, next_claw, _ = rolls_in(play_round(table, [19, 1, 8, 1, 1, 1], foe=AT_HERO))
    assert (save.score, claw.score - next_claw.score, table["hero"].has("paralysed")) == (9, 4, True)


def test_an_elf_is_proof_against_a_ghoul_but_not_a_ghast():
    elf = VETERAN | {"race": "Elfe Noir"}
    ghoul, ghast = meeting("goule", hero=elf), meeting("bleme", 20, hero=elf)
    play_round(ghoul, [19, 1, 1, 1], foe=AT_HERO)
    play_round(ghast, [19, 1, 1, 1, 1, 1], foe=AT_HERO)
    assert (ghoul["hero"].has("paralysed"), ghast["hero"].has("paralysed")) == (False, True)


def test_an_aura_is_faced_once_a_fight():
    table = meeting("bleme", 1)
    assert [roll.score for roll in rolls_in(play_round(table, [1], hero=attack()))] == [16 - 4 - 1 + 2]


def test_a_hidden_creatures_aura_does_not_give_it_away():
    table = table_of(hero=VETERAN, foe="momie")
    table.send({"type": "set_visibility", "who": "foe", "visibility": "hidden"})
    assert not rolls_in(table.send({"type": "start_fight"}))


def test_a_spectre_drains_two_levels_and_the_last_one_kills():
    table = fight(hero=VETERAN, foe="spectre")
    for level, left in ((3, 39), (1, 28)):
        play_round(table, [19, 1], foe=AT_HERO)
        read = figures(table)
        assert (read["Class"], read["THAC0"], hp(table, "hero")) == (
            f"Fighter {level}",
            str(21 - level),
            left,
        )
    play_round(table, [19, 1], foe=AT_HERO)
    assert table["hero"].out == "dead"


def test_a_shadow_drains_strength():
    table = fight(hero=VETERAN, foe="ombre")
    play_round(table, [19, 1], foe=AT_HERO)
    assert figures(table)["Strength"] == "9"


def test_a_ghost_ages_its_victim_and_a_century_kills():
    table = meeting("fantome", 20)
    for face, out in ((4, None), (4, None), (1, None), (1, "dead")):
        play_round(table, [19, face], foe=AT_HERO)
        assert table["hero"].out == out


def test_mummy_rot_stops_healing_after_the_fight():
    table = meeting("momie", 20)
    play_round(table, [19, 5], foe=AT_HERO)
    table.send({"type": "end_fight"})
    table.send({"type": "rest", "members": ["hero"], "days": 3})
    assert hp(table, "hero") == 45


def test_a_vampire_regains_3_a_round():
    table = fight(hero=VETERAN, foe="vampire")
    play_round(table, [19, 7], hero=attack())
    assert hp(table, "foe") == 39 - 8 + 3


def test_a_lich_routs_those_under_level_5():
    assert meeting("liche", 1, hero=FIGHTER)["hero"].out == "fled"
    assert meeting("liche")["hero"].out is None


def test_a_special_attack_has_its_uses_and_no_wound_interrupts_it():
    table = fight(hero=VETERAN, foe="molosse_infernal")
    breath = cast("fire_breath", "hero")
    for _ in range(3):
        play_round(table, [19, 1, 3, 3, 1], hero=attack(), foe=breath)
    assert hp(table, "hero") == 50 - 3 * 6
    with pytest.raises(Refusal, match="no slot or use left"):
        play_round(table, foe=breath)


def test_a_basilisks_gaze_petrifies():
    table = fight(hero=VETERAN, foe="basilic")
    play_round(table, [9], foe=cast("stone_gaze", "hero"))
    assert table["hero"].out == "petrified"

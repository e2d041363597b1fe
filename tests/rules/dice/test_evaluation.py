import pytest

from estoc_rules.dice import RolledDie, Rolling, Script, roll


def watched(*faces):
    """Scripted dice, and the list of the (sides, count) that they draw."""
    script, draws = Script(faces), []

    def draw(sides, count):
        draws.append((sides, count))
        return script(sides, count)

    return Rolling(draw), draws


def test_a_pool_is_one_draw_and_each_explosion_another():
    dice, draws = watched(6, 2, 6, 6, 1, 3, 4)
    assert dice.total("3d6! + 0d8 + d4") == 28
    assert draws == [(6, 3), (6, 1), (6, 1), (6, 1), (4, 1)]


def test_a_die_stops_after_a_hundred_explosions():
    assert Rolling(lambda sides, count: [sides] * count).total("d6!") == 606


def test_face_and_under_give_the_face_rolled():
    dice, draws = watched(7, 42)
    assert (dice.face(8), dice.under(30, cuts=(5,))) == (7, 42)
    assert draws == [(8, 1), (100, 1)]


@pytest.mark.parametrize(
    ("pool", "rerolls", "faces", "successes", "counts"),
    [
        (3, 0, [7, 6, 10], 2, [3]),
        (3, 1, [1, 2, 3, 9], 1, [3, 1]),
        (3, 5, [8, 2, 3, 1, 7], 2, [3, 2]),
        (2, 2, [8, 9], 2, [2]),
        (0, 2, [], 0, []),
    ],
)
def test_failed_dice_are_rolled_again_once(pool, rerolls, faces, successes, counts):
    dice, draws = watched(*faces)
    assert dice.successes(pool, 7, rerolls=rerolls) == successes
    assert draws == [(10, count) for count in counts]


def test_a_draw_may_suspend_the_roll():
    def wait_for_the_player(sides, count):
        raise LookupError(f"{count}d{sides}")

    with pytest.raises(LookupError, match="3d6"):
        Rolling(wait_for_the_player).total("1+3d6")


def test_a_roll_shows_which_dice_exploded_and_which_were_kept():
    rolled = roll("3D6!kh2 - d4", Script([3, 6, 3, 1, 2]))
    first, second = rolled.pools
    assert first.dice == (RolledDie((3,), True), RolledDie((6, 1), True), RolledDie((3,), False))
    assert (first.notation, first.total, second.total, rolled.total) == ("3d6!kh2", 10, 2, 8)

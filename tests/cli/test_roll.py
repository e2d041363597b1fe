import json

import pytest
from click.testing import CliRunner

from estoc_cli.main import main


def roll(*args):
    return CliRunner().invoke(main, ["roll", *args])


def test_a_roll_shows_its_dice_and_its_total():
    result = roll("4d6!kh3 + 2", "--faces", "6, 1,4,3,2")
    assert (result.exit_code, result.stdout) == (0, "4d6!kh3: 6+2 (1) 4 3\n4d6!kh3 + 2 = 17\n")


@pytest.mark.parametrize(
    ("words", "total"), [(["2d6"], 8), (["2d6", "+", "3"], 11), (["2d6", "-1"], 7), (["-2d6kh1"], -5)]
)
def test_json_has_the_total_however_the_shell_splits_the_expression(words, total):
    assert json.loads(roll(*words, "--faces", "3,5", "--json").stdout)["total"] == total


def test_without_faces_every_face_comes_up():
    (pool,) = json.loads(roll("1000d6", "--json").stdout)["pools"]
    assert {die["faces"][0] for die in pool["dice"]} == {1, 2, 3, 4, 5, 6}


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["1d6+"], "\n  1d6+\n      ^"),
        ([""], "column 1"),
        (["d1!"], "explosions_max"),
        (["d8", "--faces", "9"], "a d8 cannot show 9"),
        (["2d8", "--faces", "1"], "too few"),
        (["d8", "--faces", ""], "too few"),
        (["d8", "--faces", "1,2"], "too many"),
        (["d8", "--faces", "six"], "'six' is not a face"),
        (["d8", "--faces", "-1"], "'-1' is not a face"),
        (["d8", "--faces", "9" * 5000], "is not a face"),
    ],
)
def test_a_mistake_exits_with_2_and_names_its_cause(args, cause):
    result = roll(*args)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr

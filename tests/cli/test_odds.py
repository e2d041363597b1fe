import json

import pytest
from click.testing import CliRunner

from estoc_cli.main import main


def odds(*args):
    return CliRunner().invoke(main, ["odds", *args])


def test_json_maps_each_total_to_a_fraction():
    assert json.loads(odds("-2d2kh1", "--json").stdout) == {
        "expression": "-2d2kh1",
        "distribution": {"-2": "3/4", "-1": "1/4"},
        "mean": "-7/4",
        "cut": "0/1",
        "depth": None,
    }


def test_a_certainty_is_written_as_a_fraction_too():
    assert json.loads(odds("5", "--json").stdout)["distribution"] == {"5": "1/1"}


def test_the_table_gives_each_chance_and_the_chance_of_at_least_that():
    assert odds("2d2").stdout.splitlines() == [
        "total   chance  at least  exact",
        "    2   25.00%   100.00%    1/4  " + "#" * 12,
        "    3   50.00%    75.00%    1/2  " + "#" * 24,
        "    4   25.00%    25.00%    1/4  " + "#" * 12,
        "mean 3.00",
    ]


def test_the_unlikely_is_not_shown_as_impossible():
    lines = odds("30d6").stdout.splitlines()
    assert lines[2].split() == ["31", "<0.01%", ">99.99%"]


def test_a_cut_is_stated():
    assert "cut at depth 1. The chance that a die would go on is 0.25" in odds("d2!", "--depth", "1").stdout
    answer = json.loads(odds("d2!", "--json").stdout)
    assert (answer["cut"], answer["depth"]) == ("1/1024", 9)


@pytest.mark.parametrize(("text", "cause"), [("2d", "column 3"), ("1000d100", "steps_max")])
def test_a_refusal_exits_with_2(text, cause):
    result = odds(text)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr

import json
import subprocess
import sys

import pytest


def simulate(*words):
    return subprocess.run(
        [sys.executable, "-m", "estoc_cli", "simulate", *words], capture_output=True, text=True
    )


def test_the_figures_do_not_depend_on_the_number_of_processes():
    alone, shared = (simulate("embuscade", "--fights=6", f"--jobs={jobs}", "--json") for jobs in (1, 2))
    figures = json.loads(alone.stdout)
    assert figures == json.loads(shared.stdout)
    assert sum(side["wins"] for side in figures["sides"].values()) + figures["draws"] == 6


def test_an_encounter_file_gives_win_rates_and_histograms(tmp_path):
    file = tmp_path / "cave.csv"
    file.write_text("name;side;CC;F;B\nHero;heroes;90;9;900\nRat;foes;1;0;1\n")
    report = simulate(str(file), "--fights=5", "--jobs=1").stdout
    assert "heroes  100.0%  (56.6% to 100.0%)" in report
    assert all(title in report for title in ("Rounds", "Deaths among foes", "Points of folie"))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["nowhere.yaml"], "neither a file nor one of the samples"),
        (["embuscade", "--clever=elves"], "no side"),
    ],
)
def test_a_mistake_is_named(words, cause):
    run = simulate(*words)
    assert (run.returncode, cause in run.stderr, "Traceback" in run.stderr) == (2, True, False)

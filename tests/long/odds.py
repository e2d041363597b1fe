"""The odds against many played blows, and bots that use them against bots that do not."""

import sys

import click

from estoc_rules.odds.simulation import Encounter, fight, summarise
from tests.rules.odds.blows import DEVIATIONS_MAX, DUELS, deviations, played, poised

MIRRORS = {"warhammer": "ogre", "d10": "bandit", "grimoire": "goule"}


def blows_agree(game, blows):
    table, command, row = poised(game)
    gaps = deviations(row, played(table, command, blows), blows)
    click.echo(
        f"{game}: over {blows} blows, {len(gaps)} figures are within {max(gaps.values()):.1f} σ of their odds"
    )
    return max(gaps.values()) < DEVIATIONS_MAX


def clever_bots_win(game, fights):
    def results():
        for seed in range(fights):
            # The clever side enters first every other fight, since ties go by order of entry.
            sides = ("clever", "random") if seed % 2 else ("random", "clever")
            entries = tuple({"stock": MIRRORS[game], "count": 3, "side": side} for side in sides)
            yield fight(Encounter(game, entries, clever=("clever",)), seed)

    wins = summarise(results()).sides["clever"]
    low, high = wins.interval_95
    click.echo(
        f"{game}: bots that use the odds win {wins.rate:.0%} of {fights} fights ({low:.0%} to {high:.0%})"
    )
    return low > 0.5


@click.command()
@click.option("--blows", default=200_000, show_default=True)
@click.option("--fights", default=200, show_default=True)
def main(blows, fights):
    passed = [blows_agree(game, blows) for game in DUELS] + [
        clever_bots_win(game, fights) for game in MIRRORS
    ]
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()

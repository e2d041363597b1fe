"""`estoc simulate` on two processes against one, start-up included."""

import subprocess
import sys
from statistics import median
from time import perf_counter

import click


def timed(fights: int, jobs: int) -> tuple[float, bytes]:
    command = ["simulate", "embuscade", f"--fights={fights}", f"--jobs={jobs}", "--json"]
    started = perf_counter()
    figures = subprocess.run([sys.executable, "-m", "estoc_cli", *command], check=True, capture_output=True)
    return perf_counter() - started, figures.stdout


@click.command()
@click.option("--fights", default=600, show_default=True)
def main(fights: int) -> None:
    ratios = []
    for _ in range(3):
        (one, alone), (two, shared) = timed(fights, 1), timed(fights, 2)
        if alone != shared:
            raise click.ClickException("the figures depend on the number of processes")
        ratios.append(one / two)
        click.echo(f"{fights} fights: {one:.1f} s on one core, {two:.1f} s on two")
    click.echo(f"two cores against one: {median(ratios):.2f} x")


if __name__ == "__main__":
    main()

"""Estoc and its peers on the same work, taking turns in one run. Prints medians and ratios."""

import json
import subprocess
import sys
from functools import partial
from pathlib import Path
from statistics import median

import click

from benchmarks import bare_append

Figures = dict[str, float]

PEERS = {
    "colyseus": "Colyseus, no storage",
    "bgio-memory": "boardgame.io, in memory",
    "bgio-flatfile": "boardgame.io, file store",
}
NAMES = {"estoc": "Estoc, durable", **PEERS}
COLUMNS = {
    "commands_per_s": "commands a second",
    "server_cpu_us_per_command": "server CPU a command (µs)",
    "redis_cpu_us_per_command": "Redis CPU a command (µs)",
    "p50_ms": "p50 (ms)",
    "p99_ms": "p99 (ms)",
    "server_rss_mb": "memory (MB)",
    "generator_cores": "generator (cores)",
}
PACED_TABLES = 1000
RATIOS = (
    ("commands a second, against boardgame.io in memory", "estoc", "bgio-memory", "commands_per_s"),
    ("commands a second, against boardgame.io with files", "estoc", "bgio-flatfile", "commands_per_s"),
    ("server CPU a command, against Colyseus", "estoc", "colyseus", "server_cpu_us_per_command"),
    ("memory, against Colyseus", "estoc", "colyseus", "server_rss_mb"),
    (f"p99 at {PACED_TABLES} tables, against a bare append", "estoc-paced", "bare-append", "p99_ms"),
)


def _printed(*command: str) -> Figures:
    figures: Figures = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return figures


def _medians(runs: list[Figures]) -> Figures:
    return {key: median(run[key] for run in runs) for key in COLUMNS if runs[0].get(key) is not None}


def _plot(medians: dict[str, Figures], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 2.3), layout="constrained")
    shown = ("commands_per_s", "server_cpu_us_per_command", "server_rss_mb")
    for axes, key in zip(figure.subplots(1, 3, sharey=True), shown, strict=True):
        colours = ["#9c2f2f", *["#9aa0a6"] * len(PEERS)]
        bars = axes.barh(list(NAMES.values()), [medians[name][key] for name in NAMES], color=colours)
        axes.bar_label(bars, fmt="{:,.0f}", padding=3)
        axes.set(title=COLUMNS[key], xticks=[], xmargin=0.2, ylim=(len(NAMES) - 0.5, -0.5))
        axes.tick_params(length=0)
        axes.spines[["top", "right", "bottom"]].set_visible(False)
    figure.savefig(path, dpi=110)


@click.command()
@click.argument("peers", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--seconds", default=10, show_default=True)
@click.option("--runs", default=3, show_default=True)
@click.option("--plot", type=click.Path(dir_okay=False, path_type=Path), help="Write a chart there.")
def main(peers: Path, seconds: int, runs: int, plot: Path | None) -> None:
    """PEERS is the folder whose run.sh measures boardgame.io and Colyseus."""
    estoc = partial(_printed, sys.executable, "-m", "estoc_cli", "bench", "--json", f"--seconds={seconds}")
    contenders = {
        "estoc": estoc,
        **{p: partial(_printed, "bash", str(peers / "run.sh"), p, "--seconds", str(seconds)) for p in PEERS},
        "estoc-paced": partial(estoc, f"--tables={PACED_TABLES}", "--rate=1"),
        "bare-append": partial(bare_append.measure, PACED_TABLES, 1, seconds),
    }
    results: dict[str, list[Figures]] = {name: [] for name in contenders}
    for run in range(runs):
        for name, measure in contenders.items():
            results[name].append(measure())
            click.echo(f"run {run + 1} of {runs}, {name}: {json.dumps(results[name][-1])}", err=True)
    medians = {name: _medians(found) for name, found in results.items()}
    click.echo(f"\n| | {' | '.join(COLUMNS.values())} |\n|---|{'--:|' * len(COLUMNS)}")
    for name, figures in medians.items():
        cells = (f"{figures[key]:g}" if key in figures else "" for key in COLUMNS)
        click.echo(f"| {NAMES.get(name, name)} | {' | '.join(cells)} |")
    click.echo()
    for title, ours, theirs, key in RATIOS:
        click.echo(f"{medians[ours][key] / medians[theirs][key]:6.2f} x  {title}")
    if plot:
        _plot(medians, plot)


if __name__ == "__main__":
    main()

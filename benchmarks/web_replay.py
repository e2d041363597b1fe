"""Opening and seeking in the browser's replay, at 10,000 commits against 100; and the live page's weight.

Run from the checkout's root: python -m benchmarks.web_replay
"""

import gzip
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from random import Random
from statistics import median

import click

from estoc_rules.table.local import LocalTable
from tests.clients.web.pages import Person, chromium
from tests.support.server import ServerProcess

SHORT, RATIO_MAX, WEIGHT_BYTES_MAX = 100, 3, 300_000
OPENINGS, SEEKS = 5, 30

# Timed in the page, from the slider's move to that commit's being drawn.
SEEK = """(seq) => new Promise((resolve) => {
    const slider = document.querySelector("input[type=range]");
    const panel = slider.closest("[data-shown-seq]");
    const start = performance.now();
    const watcher = new MutationObserver(() => {
        watcher.disconnect();
        resolve(performance.now() - start);
    });
    watcher.observe(panel, { attributeFilter: ["data-shown-seq"] });
    slider.value = seq;
    slider.dispatchEvent(new Event("input"));
})"""


def long_log(commits):
    """One fight after another, closed at the end, so that the page also has the whole log to check."""
    table = LocalTable("warhammer", seed=1)
    entries = next(iter(table.rules.samples.values())).entries

    def commands():
        while True:
            yield {"type": "add", "entries": list(entries)}
            yield {"type": "start_fight"}
            while table.game.fight:
                yield next(action for action in table.actions() if action.awaited).command
            yield from [{"type": "remove", "who": who} for who in table.game.roster]

    for command in islice(commands(), commits - 1 - len(table.commits)):
        table.send(command)
    table.send({"type": "close"})
    return table.export()


def served(folder, commits):
    server = ServerProcess(folder)
    (log := folder / "fight.jsonl").write_bytes(long_log(commits))
    command = [sys.executable, "-m", "estoc_cli", "import", log, "--data", server.data]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return server


def seeks(person, commits, random):
    return [person.page.evaluate(SEEK, seq) for seq in random.sample(range(1, commits), SEEKS)]


def measure(browser, server, commits):
    """Milliseconds, by what is measured. The first opening also loads the session in the server."""
    link, random, openings = f"{server.http_url}#token={server.admin_token}&session=local", Random(1), []
    for opening in range(OPENINGS):
        person = Person(browser, "about:blank")
        start = time.perf_counter()
        person.page.goto(f"{link}&at=end")
        person.shows_commit(commits)
        openings.append((time.perf_counter() - start) * 1000)
        if opening < OPENINGS - 1:
            person.context.close()
    busy = seeks(person, commits, random)
    person.page.get_by_text("Consistent").wait_for(timeout=900_000)
    person.click("To the end")
    person.shows_commit(commits)
    calm = seeks(person, commits, random)
    person.context.close()
    return {
        "first opening": openings[0],
        "opening, median": median(openings),
        "seek while the log is being checked, median": median(busy),
        "seek while the log is being checked, slowest": max(busy),
        "seek, median": median(calm),
        "seek, slowest": max(calm),
    }


def weigh(browser, server):
    person = Person(browser, f"{server.http_url}#token={server.admin_token}&session=local")
    person.moves.wait_for()
    bodies = person.files_loaded().values()
    return sum(map(len, bodies)), sum(len(gzip.compress(body, 6)) for body in bodies)


@click.command()
@click.option("--commits", default=10_000, show_default=True, help="The length of the long log.")
def main(commits):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        click.echo(f"Playing and importing {commits} commits...", err=True)
        servers = {
            length: stack.enter_context(served(folder / str(length), length)) for length in (SHORT, commits)
        }
        browser = stack.enter_context(chromium())
        # The browser's own first page is slow, and would flatter the ratio.
        Person(browser, servers[SHORT].http_url).context.close()
        short, long = (measure(browser, server, length) for length, server in servers.items())
        plain, zipped = weigh(browser, servers[SHORT])
    click.echo(f"{'ms':<46}{SHORT:>8}{commits:>8}   ratio (at most {RATIO_MAX})")
    for what in short:
        click.echo(f"{what:<46}{short[what]:8.0f}{long[what]:8.0f}{long[what] / short[what]:8.2f}")
    click.echo(
        f"live page: {plain // 1000} kB, {zipped // 1000} kB as sent (under {WEIGHT_BYTES_MAX // 1000})"
    )
    sys.exit(plain >= WEIGHT_BYTES_MAX or any(long[what] > RATIO_MAX * short[what] for what in short))


if __name__ == "__main__":
    main()

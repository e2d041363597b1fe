"""Writes the kept log of each game again. That of an earlier revision stays, under another name."""

import sys
from functools import cache

from msgspec import json

from estoc_protocol.errors import Refusal
from estoc_rules.table import bots
from estoc_rules.table.registry import engine_for, ruleset_names
from estoc_server.history.audit import audit_lines
from tests.long.fights import set_up
from tests.server.history.logs import KEPT, standing

SEED = 7


def play(table, commands):
    """Whoever is awaited moves, and types faces in when asked for them."""
    for _ in range(commands):
        seat = next((seat for seat in table.seats() if any(a.awaited for a in table.actions(seat))), None)
        if seat is not None:
            table.send(bots.choose(table.view(seat), table.actions(seat), table.random), seat)


def evening(game):
    """The first sample, with some of all that a GM does: a secret, an override, an undo, real dice."""
    table = set_up(game, next(iter(engine_for(game).rules.samples)), SEED)
    table.send({"type": "note", "text": "Une porte dérobée", "secret": True})
    table.send({"type": "start_fight"})
    play(table, 4)
    table.send({"type": "undo"})
    table.send({"type": "modify_roll", "who": table.game.roster[0], "add": 1, "reason": "higher ground"})
    table.send({"type": "allow_physical_dice", "seat": "ann"})
    table.send({"type": "roll", "expression": "2d6", "faces": [3, 5]}, "ann")
    play(table, 8)
    table.send({"type": "allow_physical_dice", "seat": "ann", "allowed": False})
    table.send({"type": "disclose"})
    table.play_on()
    table.send({"type": "close"})
    return table


@cache
def _lines(game):
    return evening(game).lines


def fresh(game):
    """The lines that would be kept today, for tests that are not about old logs."""
    return list(_lines(game))


def set_aside(game, revision):
    log = KEPT / f"{game}.jsonl"
    if log.exists() and (older := json.decode(log.read_bytes().splitlines()[1])["revision"]) != revision:
        for file in (log, log.with_suffix(".json")):
            file.rename(file.with_stem(f"{game}-{older}"))


def main(games):
    for game in games or ruleset_names():
        table = evening(game)
        report = audit_lines(table.lines)
        if report.verdict != "sound":
            raise Refusal("internal", f"{game}: {report.summary}")
        set_aside(game, table.engine.revision)
        (KEPT / f"{game}.jsonl").write_bytes(table.export())
        (KEPT / f"{game}.json").write_bytes(json.encode(standing(table.state), order="sorted") + b"\n")
        print(f"{game}: {report.summary}")


if __name__ == "__main__":
    main(sys.argv[1:])

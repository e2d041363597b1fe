"""Seeded Warhammer bot fights: each must end, replay and audit, and every spell must go off in one."""

import sys
from collections import Counter

import click
from rich.console import Console
from rich.progress import track

from estoc_rules.table.fight.rolls import Happened
from estoc_rules.warhammer import RULESET
from estoc_rules.warhammer.magic.spellbook import source_spells
from estoc_server.history.audit import audit_lines
from estoc_server.history.replay import replay_lines
from tests.long.fights import set_up

SAMPLES = list(RULESET.samples)


def checked_fight(seed):
    table = set_up("warhammer", SAMPLES[seed % len(SAMPLES)], seed)
    table.send({"type": "start_fight"})
    table.play_on()
    stuck = table.game.fight is not None
    table.send({"type": "close"})
    found = stuck, replay_lines(table.lines).state == table.state, audit_lines(table.lines).verdict
    assert found == (False, True, "sound"), f"seed {seed}: stuck, replays, audit = {found}"
    return table


def spells_gone_off(table):
    """*Maîtrise des vents* goes off as the spell that it carries, and is told by its multiplied trait."""
    events = [event for commit in table.commits for event in commit.events if isinstance(event, Happened)]
    direct = [event.values["spell"] for event in events if event.what == "spell_goes_off"]
    return Counter(direct + ["maitrise_des_vents" for event in events if event.what == "quadruples"])


@click.command()
@click.option("--fights", default=1000, show_default=True)
def main(fights):
    used, commits = Counter(), 0
    for seed in track(range(fights), "warhammer", console=Console(stderr=True)):
        table = checked_fight(seed)
        used += spells_gone_off(table)
        commits += len(table.commits)
    unused = sorted(set(source_spells()) - set(used))
    click.echo(f"{fights} fights end, replay and audit; {commits} commits")
    click.echo(f"{len(used)} spells went off; least often {used.most_common()[-3:]}; never {unused}")
    sys.exit(1 if unused else 0)


if __name__ == "__main__":
    main()

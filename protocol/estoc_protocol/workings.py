"""The dice and the sums of a line of narration, as plain text."""

from collections.abc import Iterable
from itertools import groupby

from estoc_protocol.views import Die, Sum

ENTERED_MARK = "✎"


def dice_text(dice: Iterable[Die]) -> str:
    """Such as "d100: 37, 2d6: 4 1✎", where the pencil marks a face that was typed in."""
    runs = []
    for sides, run in groupby(dice, lambda die: die.sides):
        faces = [f"{die.face}{ENTERED_MARK if die.source == 'entered' else ''}" for die in run]
        runs.append(f"{len(faces) if len(faces) > 1 else ''}d{sides}: {' '.join(faces)}")
    return ", ".join(runs)


def sum_text(shown: Sum) -> str:
    """Such as "Damage: 7 die + 2 sword - 1 fatigue = 8"."""
    terms = "".join(
        f" {'-' if value < 0 else '+'} {abs(value)} {label}" if index else f"{value} {label}"
        for index, (label, value) in enumerate(shown.terms)
    )
    return f"{shown.label}: {terms} = {shown.total}" if terms else f"{shown.label}: {shown.total}"

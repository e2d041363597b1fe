"""The limits on bytes and work that hold in every game, and the meter that a command is decided under.

The refusing limits can be raised freely. Those at which a commit is cut decide what the log holds, and so
can only change behind a guard.
"""

from typing import TypeVar

from msgspec import json

from estoc_protocol.personal import with_personal_texts
from estoc_protocol.phrases import Phrase
from estoc_rules.table.core.events import Event
from estoc_rules.table.core.phrases import phrase
from estoc_rules.table.core.state import Game

T = TypeVar("T")

KIB = 2**10
MIB = 2**20

COMMAND_BYTES_MAX = 1 * MIB
COMBATANT_BYTES_MAX = 64 * KIB
PLAYER_BYTES_MAX = 128 * KIB
GAME_BYTES_MAX = 2 * MIB
GAME_VALUES_MAX = 100_000
GAME_EFFECTS_MAX = 1000
"""Effects, with each of their modifiers and states counted as one more."""
LOG_BYTES_MAX = 512 * MIB
SEATS_EVER_MAX = 10_000
"""Removed seats included, which a session remembers for good."""
SHOWN_WHOLE_BYTES_MAX = 2 * GAME_BYTES_MAX
"""In a larger game, views leave out the long fields of sheets that are past their limit."""

LIBRARY_ITEMS_MAX = 2000
RESERVE_ITEMS_MAX = 1000
"""Combatants in reserve, and prepared encounters."""
CAMPAIGN_ITEM_BYTES_MAX = 256 * KIB
CAMPAIGN_BYTES_MAX = 960 * KIB
"""The library and the reserve together. One command can hold a whole library."""
CAMPAIGN_CHAIN_BYTES_MAX = 3 * MIB
"""Once knowing them takes reading this much of the log, they are logged whole. Change it behind a guard."""

SHEET_FAULTS_MAX = 50
BLOCKING_FAULTS_MAX = 100
"""The faults that no one can admit, past which a command's other sheets are not read."""
FAULTS_MAX = 2000

# Once a commit holds this much, its remaining steps wait for the next one.
CUT_EVENTS = 500
CUT_DICE = 4000
CUT_STEPS = 2000
"""A step may look at every combatant, so it counts once more for each `_COMBATANTS_A_STEP` of them."""
CUT_BYTES = 256 * KIB
# Past this much, a command is refused, or the step that is running is taken back.
COMMIT_EVENTS_MAX = 3000
COMMIT_DICE_MAX = 12_000
COMMIT_EVENT_BYTES_MAX = 2 * MIB

_COMBATANTS_A_STEP = 50
_BATCH_EVENTS = 16
"""Events are weighed this many at a time, so that a plain blow never is."""


class Overrun(Exception):
    """A command or a step asks for more than one commit may hold. Not a `Refusal`, which rules may catch."""

    def __init__(self, cause: Phrase) -> None:
        self.cause = cause


def size_of(game: Game) -> tuple[int, int, int]:
    """A game's bytes, values and effects, in the order of `GAME_LIMITS`."""
    data = json.encode(game)
    effects = [*game.zones, *(effect for c in game.combatants.values() for effect in c.effects)]
    return (
        len(data),
        data.count(b",") + data.count(b"[") + data.count(b"{"),
        sum(1 + len(effect.modifiers) + len(effect.states) for effect in effects),
    )


GAME_LIMITS = (GAME_BYTES_MAX, GAME_VALUES_MAX, GAME_EFFECTS_MAX)


def _is_overgrown(game: Game) -> bool:
    """A table that the GM has filled to its limits still has room for the spells of a fight."""
    return any(size > most * 3 // 2 for size, most in zip(size_of(game), GAME_LIMITS, strict=True))


def _impersonal(value: T) -> T:
    """A value without its personal text, so that a commit is cut at the same step once that is erased."""
    return with_personal_texts(value, lambda _: "")


class Meter:
    """Counts the work of one commit, including what is rolled back. `growing` events can enlarge a game."""

    def __init__(self, growing: frozenset[type[Event]]) -> None:
        self._growing = growing
        self._batch: list[Event] = []
        self._unweighed: list[tuple[Event, ...]] = []
        self._events = self._dice = self._steps = self._bytes = self._rough_bytes = 0
        self._step_weight = 1
        self.refuses = False
        """Whether an overrun outside any step is raised too: while a command makes its own events."""
        self.spent = False
        """Whether no more steps are to be started in this commit."""
        self.began_round = False
        """Whether a round began in this commit, or in those that it goes on with."""
        self.resumed = False
        """Whether this commit goes on with steps that an earlier one left."""

    def count_step(self) -> bool:
        """Count one step. Returns whether the commit is full."""
        self._steps += self._step_weight
        if self._steps >= CUT_STEPS:
            self.spent = True
        return self.spent

    def count_dice(self, count: int, in_step: bool) -> None:
        """Count dice that are about to be drawn. Raises `Overrun` past the limit."""
        self._dice += count
        if self._dice >= CUT_DICE:
            self.spent = True
            if self._dice > COMMIT_DICE_MAX and (in_step or self.refuses):
                raise Overrun(phrase("commit_dice", most=COMMIT_DICE_MAX))

    def count_event(self, event: Event, game: Game, in_step: bool) -> None:
        """Count an event that is logged and not yet applied. Raises `Overrun` past a limit."""
        self._batch.append(event)
        if len(self._batch) == _BATCH_EVENTS:
            self._step_weight = 1 + len(game.roster) // _COMBATANTS_A_STEP
            self._weigh_batch(strict=in_step or self.refuses)
        if type(event) in self._growing and in_step:
            self._growing = frozenset()  # Once a commit is enough, since a commit is bounded too.
            # The first weighing is quick, and the second decides.
            if _is_overgrown(game) and _is_overgrown(_impersonal(game)):
                raise Overrun(phrase("game_bytes", most=GAME_BYTES_MAX // KIB))

    def _weigh_batch(self, *, strict: bool) -> None:
        self._events += len(self._batch)
        self._rough_bytes += len(json.encode(self._batch))
        self._unweighed.append(tuple(self._batch))
        self._batch.clear()
        # Leaving personal text out is slow, and can only matter to a commit that is too large with it.
        while self._rough_bytes >= CUT_BYTES and self._unweighed:
            self._bytes += len(json.encode(_impersonal(self._unweighed.pop())))
        if self._events >= CUT_EVENTS or self._bytes >= CUT_BYTES:
            self.spent = True
        if strict and self._events > COMMIT_EVENTS_MAX:
            raise Overrun(phrase("commit_events", most=COMMIT_EVENTS_MAX))
        if strict and self._bytes > COMMIT_EVENT_BYTES_MAX:
            raise Overrun(phrase("commit_bytes", most=COMMIT_EVENT_BYTES_MAX // KIB))

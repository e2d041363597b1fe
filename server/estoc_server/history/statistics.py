"""Damage, hit rates and luck. They come from events alone, so a seat's export gives what it may know."""

from bisect import bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field

from estoc_protocol.reports import CombatantStats, Statistics
from estoc_protocol.views import Lang, View
from estoc_rules.table.combatants.entries import Added
from estoc_rules.table.combatants.gauges import GaugeChanged
from estoc_rules.table.combatants.roster import Appeared, HandedOver, SideChanged
from estoc_rules.table.core.parts import Event
from estoc_rules.table.core.records import UNDO_MAX
from estoc_rules.table.core.state import Combatant
from estoc_rules.table.fight.rolls import Struck, Tested
from estoc_rules.table.fight.turns import RoundStarted
from estoc_rules.table.session.seats import SeatTaken
from estoc_rules.table.session.undo import Restored, Rewound
from estoc_server.history.luck import Fortunes
from estoc_server.history.reader import Passage, Reader, misfit, note_names

_Figures = Counter[tuple[str, str]]
"""By combatant and name of the figure."""
_ROUNDS = ("", "rounds")
_GM = "gm"


class _Ledger:
    """Running totals that follow undos and redos."""

    def __init__(self) -> None:
        self.totals: _Figures = Counter()
        self._standing: deque[tuple[int, _Figures]] = deque(maxlen=2 * UNDO_MAX)
        self._undone: deque[tuple[int, _Figures, int]] = deque(maxlen=2 * UNDO_MAX)

    def add(self, seq: int, figures: _Figures) -> None:
        self.totals.update(figures)
        self._standing.append((seq, figures))

    def rewind(self, now: int, to: int) -> None:
        while self._standing and self._standing[-1][0] > to:
            seq, figures = self._standing.pop()
            self.totals.subtract(figures)
            self._undone.append((seq, figures, now))
        # What was undone before the commit `to` was even made belongs to a branch that play has left.
        for entry in sorted((e for e in self._undone if e[0] <= to < e[2]), key=lambda e: e[0]):
            self._undone.remove(entry)
            self.add(entry[0], entry[1])


@dataclass(slots=True)
class _Member:
    life_gauge: str
    side: str = ""
    owner: str | None = None
    life: list[tuple[int, int]] = field(default_factory=list)

    def note_life(self, seq: int, value: int) -> None:
        if self.life and self.life[-1][0] == seq:
            self.life.pop()
        if not self.life or self.life[-1][1] != value:
            self.life.append((seq, value))


class Tally(Reader):
    """Undone commits count toward luck, since their dice were rolled, and toward nothing else."""

    def __init__(self, lang: Lang = "en") -> None:
        super().__init__()
        self._lang: Lang = lang
        self._ledger = _Ledger()
        self._names: dict[str, str] = {}
        self._members: dict[str, _Member] = {}
        self._rounds: list[tuple[int, int]] = []
        self._seat_names: dict[str, str] = {}
        self._gm_seat: str | None = None
        self._records: defaultdict[str | None, Fortunes] = defaultdict(Fortunes)

    def feed(self, line: bytes) -> Passage | None:
        if (passage := super().feed(line)) is None:
            return None
        note_names(self._names, passage.events)
        figures: _Figures = Counter()
        try:
            for event in passage.events:
                self._count(event, figures)
                self._follow(event, figures)
        except Exception as error:
            raise misfit(passage.seq, error) from error
        if figures:
            self._ledger.add(passage.seq, figures)
        return passage

    def _member(self, who: str) -> _Member:
        if who not in self._members:
            self._members[who] = _Member(self.engine.rules.gauge_names[0])
        return self._members[who]

    def _count(self, event: Event, figures: _Figures) -> None:
        if isinstance(event, Tested):
            owner = self._member(event.who).owner
            if event.odds is not None and 0 <= event.odds[0] <= event.odds[1]:
                self._records[owner or self._gm_seat].add(event.odds[0] / event.odds[1], event.success)
            if event.role == "attack":
                figures.update({(event.who, "attacks"): 1, (event.who, "hits"): int(event.success)})
        elif isinstance(event, Struck):
            for who, figure in ((event.who, "dealt"), (event.target, "taken")):
                if who is not None:
                    self._member(who)
                    figures[who, figure] += event.wounds
        elif isinstance(event, GaugeChanged) and event.gauge == self._member(event.who).life_gauge:
            self._member(event.who).note_life(self.seq, event.value)
        elif isinstance(event, RoundStarted):
            self._rounds.append((self.seq, event.round))
            figures[_ROUNDS] += 1

    def _follow(self, event: Event, figures: _Figures) -> None:
        if isinstance(event, Added):
            self._meet(event.combatant)
            figures[event.combatant.id, "present"] += 1
        elif isinstance(event, Appeared):
            self._member(event.who)
            figures[event.who, "present"] += 1
        elif isinstance(event, Restored):
            for combatant in event.game.everyone():
                if combatant.id not in self._members:
                    figures[combatant.id, "present"] += 1
                self._meet(combatant)
        elif isinstance(event, Rewound):
            self._ledger.rewind(self.seq, event.to)
            for member in self._members.values():
                if known := bisect_right(member.life, event.to, key=lambda point: point[0]):
                    member.note_life(self.seq, member.life[known - 1][1])
        elif isinstance(event, HandedOver):
            self._member(event.who).owner = event.owner
        elif isinstance(event, SideChanged):
            self._member(event.who).side = event.side
        elif isinstance(event, SeatTaken):
            self._seat_names[event.seat] = event.name
            if event.role == "gm":
                self._gm_seat = self._gm_seat or event.seat

    def _meet(self, combatant: Combatant) -> None:
        member = self._member(combatant.id)
        member.side, member.owner = combatant.side, combatant.owner
        member.life_gauge = self.engine.rules.gauges(combatant)[0].name
        member.note_life(self.seq, combatant.gauges[member.life_gauge])

    def statistics(self, view: View | None = None) -> Statistics:
        """The reader's present `view` gives the names and sides that its events may not have."""
        self.finish()
        label, totals = self.engine.rules.words[self._lang].label, self._ledger.totals
        shown = {combatant.id: combatant for combatant in view.combatants} if view else {}
        combatants = tuple(
            CombatantStats(
                who,
                shown[who].name if who in shown else self._names.get(who, label("someone")),
                shown[who].side if who in shown else member.side,
                dealt,
                taken,
                attacks,
                hits,
                tuple(member.life),
            )
            for who, member in self._members.items()
            for dealt, taken, attacks, hits in [
                [totals[who, n] for n in ("dealt", "taken", "attacks", "hits")]
            ]
            if dealt or taken or attacks or totals[who, "present"]
        )
        luck = tuple(
            record.luck(seat or _GM, self._seat_names.get(seat or _GM) or label(seat or _GM), self._lang)
            for seat, record in self._records.items()
        )
        return Statistics(self.seq, tuple(self._rounds), combatants, luck, totals[_ROUNDS], self.redacted)


def tally_lines(lines: Iterable[bytes], lang: Lang = "en") -> Tally:
    tally = Tally(lang)
    for line in lines:
        tally.feed(line)
    return tally

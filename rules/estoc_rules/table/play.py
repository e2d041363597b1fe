"""The workbench of one command: the game as it changes, the events so far, the dice and the questions."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from hashlib import sha256
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import force_setattr, replace

from estoc_protocol.errors import Refusal
from estoc_protocol.views import Die
from estoc_rules.dice import Dice, Rolling
from estoc_rules.table import secrets
from estoc_rules.table.parts import Event, SessionEvent, Step
from estoc_rules.table.secrets import Viewer
from estoc_rules.table.seeds import Vault
from estoc_rules.table.state import Choice, Combatant, Game, Memo, Question, Session, State

if TYPE_CHECKING:
    from estoc_rules.table.ruleset import Ruleset

BEST = "best"
ASK = "ask"
FACES = "faces"


class Pause(Exception):
    """A step cannot go on without an answer."""

    def __init__(self, question: Question) -> None:
        self.question = question


class Thread(Struct, gc=False):
    """Steps that run in order, apart from any others. The last runs first."""

    steps: list[Step]
    blind: bool = False
    memo: Memo | None = None


class Mark(Struct, gc=False):
    game: Game
    session: Session
    events: int
    ids: int
    threads: int


class Play:
    def __init__(
        self,
        rules: Ruleset,
        state: State,
        sender: Viewer,
        salt: str,
        vault: Vault,
        recalled: Game | None = None,
    ) -> None:
        self.rules = rules
        self.game: Game = state.game
        self.session = state.session
        self.sender = sender
        self.vault = vault
        self.recalled = recalled
        """The earlier game that an undo, a redo or a fork asked for."""
        self.events: list[Event] = []
        self.pushed: list[Step] = []
        self.threads: list[Thread] = []
        self.blind = False
        self.in_step = False
        self.unlogged: list[Die] = []
        self.drawn: list[Die] = []
        self.answered: list[tuple[str, str]] = []
        self._memo: Memo | None = None
        self._salt = salt
        self._dealt = state.session.dealt
        self._ids = 0

    def __getitem__(self, who: str) -> Combatant:
        """A combatant as it stands now. One read before an `emit` is out of date after it."""
        return self.game.combatants[who]

    def find(self, who: str, path: str = "who") -> Combatant:
        """A combatant that the sender names and may know of."""
        return secrets.find(self.game, self.sender, who, path)

    def commanded(self, who: str, path: str = "who") -> Combatant:
        """A combatant that the sender names and may act for."""
        combatant = self.find(who, path)
        if not secrets.commands(self.sender, combatant):
            raise Refusal("forbidden", f"{combatant.name} is not yours to command", path)
        return combatant

    def emit(self, event: Event) -> None:
        """Log a new event, with every die drawn since the last one, and apply it."""
        audience = () if self.blind else secrets.audience_of(event, self.game)
        if audience is not None:
            force_setattr(event, "audience", audience)
        if self.unlogged:
            force_setattr(event, "dice", tuple(self.unlogged))
            self.unlogged.clear()
        self.events.append(event)
        if isinstance(event, SessionEvent):
            self.session = event.apply_to_session(self.session)
        else:
            self.game = event.apply(self.game)

    def then(self, *steps: Step) -> None:
        """Run these steps in order once the present one is through, before any that were waiting."""
        self.pushed += steps

    def aside(self, *steps: Step, blind: bool = False) -> None:
        """Run these steps apart, so that their prompts are open together with others."""
        self.threads.append(Thread(list(reversed(steps)), blind or self.blind))

    def new_id(self, prefix: str) -> str:
        """An id that counts nothing, so that it cannot give a hidden combatant away."""
        self._ids += 1
        return prefix + sha256(f"{self._salt}:{self._ids}".encode()).hexdigest()[:10]

    def dice(self, who: str | None, purpose: str) -> Dice:
        """The dice of a combatant, or of no one. `purpose` is the label shown to one who types faces in."""
        return Rolling(partial(self._draw, who, purpose))

    def ask(
        self,
        who: str,
        name: str,
        choices: Sequence[Choice],
        default: str,
        *,
        target: str | None = None,
        values: dict[str, int | str] | None = None,
        for_gm: bool = False,
    ) -> str:
        """A combatant's choice, by standing order if it has one, else by a prompt.

        `default` is the best answer: the GM's combatants take it unasked, as does a missed deadline.
        """
        if len(choices) == 1:
            return choices[0].value
        offered = [choice.value for choice in choices]
        answer = self._recall(name)
        if answer in offered:
            return answer
        combatant = self.game.combatants.get(who)
        if combatant is None:
            return default
        if not for_gm:
            order = combatant.orders.get(name, BEST if combatant.owner is None else ASK)
            if order != ASK or combatant.out is not None:
                return order if order in offered else default
        raise Pause(
            Question(name, who, "choice", tuple(choices), default, target, values or {}, for_gm=for_gm)
        )

    def ask_gm(self, who: str, name: str, values: dict[str, int | str] | None = None) -> str:
        """The GM's own words on what a combatant did. They may be empty."""
        answer = self._recall(name)
        if answer is None and who in self.game.combatants:
            raise Pause(Question(name, who, "text", values=values or {}, for_gm=True))
        return answer or ""

    def begin_step(self, memo: Memo | None) -> Mark:
        """Returns the point to roll back to."""
        self.in_step = True
        self._memo = memo
        self.pushed, self.drawn, self.answered = [], [], []
        return Mark(self.game, self.session, len(self.events), self._ids, len(self.threads))

    def roll_back(self, mark: Mark) -> None:
        """Take back all but the dice, which stay dealt."""
        self.game, self.session, self._ids = mark.game, mark.session, mark.ids
        del self.events[mark.events :]
        del self.threads[mark.threads :]
        self.pushed.clear()
        self.unlogged.clear()

    def memo(self) -> Memo:
        held = (replace(die, source="held") if die.source == "seed" else die for die in self.drawn)
        # Dice that were left to the server are now held: that answer must not serve for the next ones.
        return Memo(tuple(held), tuple([answer for answer in self.answered if answer[0] != FACES]))

    def _recall(self, name: str) -> str | None:
        given = self._memo.answers[len(self.answered) :] if self._memo else ()
        if not given or given[0][0] != name:
            return None
        self.answered.append(given[0])
        return given[0][1]

    def _draw(self, who: str | None, purpose: str, sides: int, count: int) -> list[int]:
        dice = self._remembered(self._memo, sides, count) if self._memo else []
        if not dice:
            session = self.session
            if who is not None and self._types_faces(who) and self._recall(FACES) is None:
                raise Pause(Question(FACES, who, "faces", values={"what": purpose}, sides=sides, count=count))
            for n in range(self._dealt, self._dealt + count):
                dice.append(Die(sides, self.vault.deal(session.sealed[-1], session.entropy, n, sides)))
            self._dealt += count
        self.drawn += dice
        self.unlogged += dice
        return [die.face for die in dice]

    def _remembered(self, memo: Memo, sides: int, count: int) -> list[Die]:
        dice = list(memo.dice[len(self.drawn) :][:count])
        if dice and (len(dice) != count or any(die.sides != sides for die in dice)):
            # The table changed while the step was paused, and it now rolls something else.
            self._memo = Memo(answers=memo.answers)
            return []
        return dice

    def _types_faces(self, who: str) -> bool:
        for seat in self.session.seats:
            if seat.physical_dice and self.in_step and not self.blind and not seat.removed:
                combatant = self.game.combatants.get(who)
                if combatant is None or combatant.out is not None:
                    return False
                if combatant.owner == seat.id or (combatant.owner is None and seat.role == "gm"):
                    return True
        return False

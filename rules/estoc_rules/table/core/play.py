"""`Play`, one command as it is decided, and the three things that are given it: steps, commands and rules.

They share a module because each refers to the other.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, partial
from hashlib import sha256
from typing import Any, ClassVar, Literal

from msgspec import Struct
from msgspec.structs import force_setattr

from estoc_protocol.errors import Fault, Refusal
from estoc_protocol.views import Die, Lang
from estoc_rules.dice import Dice
from estoc_rules.dice.marking import MarkingDice
from estoc_rules.table.core import secrets
from estoc_rules.table.core.campaign import Campaign, Campaigns
from estoc_rules.table.core.events import Event, Naming
from estoc_rules.table.core.limits import Meter
from estoc_rules.table.core.phrases import phrase
from estoc_rules.table.core.questions import Order, Pause, Recall
from estoc_rules.table.core.records import Record
from estoc_rules.table.core.secrets import Viewer
from estoc_rules.table.core.seeds import SeedStore
from estoc_rules.table.core.shelves import Shelf
from estoc_rules.table.core.state import (
    Choice,
    Combatant,
    Effect,
    Game,
    Gauge,
    Memo,
    Options,
    Question,
    Rank,
    State,
)
from estoc_rules.table.core.typed_dice import TypedDice
from estoc_rules.table.core.wording import Words
from estoc_rules.table.revisions import REAL_DICE_GO_TOGETHER

BEST = "best"
ASK = "ask"
Ahead = tuple[str, Sequence[tuple[int, int]]]

FACES = "faces"
FACE_FIELDS = (FACES, "faces_2", "faces_3", "faces_4")
"""The fields of an answer, one for each size of dice that its prompt asks for."""


class Step(Naming, frozen=True):
    """A small part of a resolution, which can be stored and run later.

    A step that has to ask is rolled back and run again with the answer, so players see its events
    only once it is through. It never refuses, and is dropped if a combatant that it mentions is gone.
    """

    incidental: ClassVar[bool] = False
    """Whether odds may skip the step, because it changes nothing of what an action does to its target."""

    def run(self, play: Play) -> None:
        raise NotImplementedError

    def rolled_for(self) -> str:
        """The label of the spell or weapon that its dice are for, shown to one who types faces in."""
        return ""


class Command(Record, frozen=True):
    """A request to the table."""

    sender: ClassVar[Literal["gm", "seat", "server"]] = "gm"
    """Who may send it. `seat` means the GM or a player."""
    moves_on: ClassVar[bool] = True
    """Whether the fight goes on after the command, until someone has a choice."""
    calls_off_draw: ClassVar[bool] = False
    """Whether it may come while dice wait for their witnesses. Those dice are then never rolled."""
    needs_approval: ClassVar[bool] = False
    """Whether it lets a player change their own figures, and so waits for the GM under `lock_sheets`."""

    def decide(self, play: Play) -> None:
        """Refuse, or emit events and push steps. Every check comes before any die."""
        raise NotImplementedError


class Thread(Struct, gc=False):
    """Steps that run in order, apart from any others. The last runs first."""

    steps: list[Step]
    blind: bool


Mark = tuple[Game, int, int]
"""A point to roll back to: the game, and how many events and threads there were."""


class Play:
    """What a command and its steps work with: they read `game`, roll, ask, `emit` events and push steps."""

    def __init__(
        self,
        rules: Rules,
        state: State,
        sender: Viewer,
        salt: str,
        seeds: SeedStore,
        recalled: Game | None = None,
    ) -> None:
        self.rules = rules
        self.game: Game = state.game
        self.session = state.session
        self.sender = sender
        self.seeds = seeds
        self.recalled = recalled
        """The earlier game that an undo, a redo or a fork asked for."""
        self.events: list[Event] = []
        self.pushed: list[Step] = []
        self.threads: list[Thread] = []
        self.blind = False
        self.in_step = False
        self.running: tuple[Step, Game, Memo | None] | None = None
        """The step that is running or ran last, with the game and the memo that it started from."""
        self.unlogged: list[Die] = []
        self.recall: Recall | None = None
        self.meter: Meter | None = None
        """None where nothing is stored, as in odds, and for a commit from before the limits."""
        self._salt = salt
        self._dealt = state.session.dealt
        self._ids = 0

    campaigns: Campaigns | None = None
    """Where `campaign` is looked up. Whoever decides a command sets it."""

    @cached_property
    def campaign(self) -> Campaign:
        """The library and the reserve, for a command. Raises `CommitNeeded` if they have yet to be read."""
        return (self.campaigns or Campaigns()).at(self.game.campaign_seq)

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
            raise Refusal("forbidden", phrase("not_yours", name=combatant.name), path)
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
        if self.meter:
            self.meter.count_event(event, self.game, self.in_step)
        if event.outlasts_undo:
            self.session = event.apply_to_session(self.session)
        else:
            self.game = event.apply(self.game)

    def then(self, *steps: Step) -> None:
        """Run these steps in order once the present one is through, before any that were waiting."""
        self.pushed += steps

    def aside(self, *steps: Step, blind: bool = False) -> None:
        """Run these steps apart, so that their prompts are open together with others."""
        if steps:
            self.threads.append(Thread(list(reversed(steps)), blind or self.blind))

    def new_id(self, prefix: str) -> str:
        """A new id. It comes from the commit's salt, since a counter would give hidden combatants away."""
        self._ids += 1
        return prefix + sha256(f"{self._salt}:{self._ids}".encode()).hexdigest()[:10]

    def dice(self, who: str | None, purpose: str, then: Ahead | None = None) -> Dice:
        """The dice of a combatant, or of no one. `purpose` is the label shown to one who types faces in.

        `then` is the purpose and the throws, as sides and count, that the step is sure to ask of them next.
        """
        if who is not None and self._types_faces(who) and REAL_DICE_GO_TOGETHER.in_force:
            also, throws = then or ("", ())
            return TypedDice(partial(self._draw, who, purpose, then=throws, also=also), self.unlogged)
        return MarkingDice(partial(self._draw, who, purpose), self.unlogged)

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
        answer = self.recall.answer(name) if self.recall else None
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
        """Ask the GM for a text about what a combatant did. The answer may be empty."""
        answer = self.recall.answer(name) if self.recall else None
        if answer is None and who in self.game.combatants:
            raise Pause(Question(name, who, "text", values=values or {}, for_gm=True))
        return answer or ""

    def roll_back(self, mark: Mark) -> list[Die]:
        """Take back all that was done since the mark. Returns the dice drawn meanwhile, which stay dealt."""
        self.game, events, threads = mark
        drawn = [die for event in self.events[events:] for die in event.dice] + self.unlogged
        del self.events[events:], self.threads[threads:], self.pushed[:], self.unlogged[:]
        return drawn

    def _draw(
        self,
        who: str | None,
        purpose: str,
        sides: int,
        count: int,
        follows: str = "",
        then: Sequence[tuple[int, int]] = (),
        also: str = "",
    ) -> list[int]:
        recall = self.recall
        if recall and (dice := recall.dice(sides, count)):
            self.unlogged += dice
            return [die.face for die in dice]
        if who is not None and self._types_faces(who) and not (recall and recall.answer(FACES) is not None):
            values: dict[str, int | str] = {"what": purpose, **({"follows": follows} if follows else {})}
            if (later := tuple(then[: len(FACE_FIELDS) - 1])) and also:
                values["also"] = also
            raise Pause(Question(FACES, who, "faces", values=values, sides=sides, count=count, then=later))
        if self.meter:
            self.meter.count_dice(count, self.in_step)
        return self._deal(who, sides, count)

    def _deal(self, who: str | None, sides: int, count: int) -> list[int]:
        session, faces = self.session, []
        for n in range(self._dealt, self._dealt + count):
            faces.append(face := self.seeds.deal(session.seed_hashes[-1], session.entropy, n, sides))
            self.unlogged.append(Die(sides, face))
        self._dealt += count
        return faces

    def _types_faces(self, who: str) -> bool:
        for seat in self.session.seats:
            if seat.physical_dice and self.in_step and not self.blind and not seat.removed:
                combatant = self.game.combatants.get(who)
                if combatant is None or combatant.out is not None:
                    return False
                if combatant.owner == seat.id or (combatant.owner is None and seat.role == "gm"):
                    return True
        return False


class Rules(ABC):
    """The part of a `Ruleset` that deciding a command needs.

    Hooks that are given a `Play` may emit events and push steps. They roll and ask in steps of
    their own: only a step can pause.
    """

    name: ClassVar[str]
    package: ClassVar[str]
    """The package that holds its `words` folder."""
    sheet_type: ClassVar[type[Struct]]
    """The type of its sheets. Keep characteristics as top-level integers, for overrides and files."""
    options_type: ClassVar[type[Options]] = Options
    parts: ClassVar[tuple[type[Struct], ...]]
    """Its commands, intents, events, steps, stances and details, each with a tag of its own."""
    declares: ClassVar[bool] = False
    """Everyone declares at the start of a round, rather than choosing when their turn comes."""
    turn_budget: ClassVar[tuple[str, ...]] = ()
    """The parts of a turn, such as move, action and bonus. With none, a turn is one action."""
    free_move: ClassVar[int] = 1000
    """With `fair_moves`, the centimetres that a combatant may move each round besides acting.

    Set it to 0 in a game whose intents move combatants.
    """
    ranks_each_round: ClassVar[bool] = False
    lowest_first: ClassVar[bool] = False
    """The lowest initiative acts first: `rank` negates it, and the view shows it as it was rolled."""
    stats: ClassVar[tuple[str, ...]] = ()
    """What a modifier may name, besides "roll"."""
    dice_stats: ClassVar[tuple[str, ...]] = ()
    """Those of `stats` that it reads with `roll_modifiers`, and so that a modifier in dice may name."""
    own_stats: ClassVar[tuple[str, ...]] = ()
    """What only its own effects modify. An entry may bring such an effect from an earlier session."""
    states: ClassVar[tuple[str, ...]] = ()
    """The states that the GM may give with an effect."""
    deaths: ClassVar[tuple[str, ...]] = ("dead",)
    """The ways of being out of the fight that count as a death."""
    orders: ClassVar[tuple[Order, ...]] = ()
    shelves: ClassVar[tuple[Shelf, ...]] = ()
    """What a GM may add to the library, besides profiles."""

    @cached_property
    def words(self) -> dict[Lang, Words]:
        return {lang: Words(lang, ("estoc_rules.table", self.package)) for lang in ("fr", "en")}

    @property
    def stock(self) -> Mapping[str, Mapping[str, Any]]:
        """Ready sheets as plain data, each under the key of its label."""
        return {}

    @abstractmethod
    def gauges(self, combatant: Combatant) -> tuple[Gauge, ...]:
        """A combatant's gauges, life first."""

    @abstractmethod
    def rank(self, play: Play, combatant: Combatant) -> Rank:
        """A combatant's place in the order of play. Runs in a step, so it may roll."""

    @abstractmethod
    def hurt(self, play: Play, who: str, amount: int, effect: Effect) -> None:
        """Deal an effect's damage for the round, which nothing soaks. Emit a `Struck` first."""

    @abstractmethod
    def settle(self, play: Play, who: str) -> None:
        """Put a combatant in or out of the fight, as fits gauges that the GM has just set."""

    def faults(self, game: Game, sheet: Any) -> Iterable[Fault]:
        """Everything that makes a well-formed sheet illegal. The GM may admit it all the same."""
        return ()

    def unplayable(self, game: Game, sheet: Any) -> Iterable[Fault]:
        """Faults that no one can admit, such as a weapon that does not exist."""
        return ()

    def budget_of(self, actor: Combatant) -> tuple[str, ...]:
        """A combatant's own `turn_budget`, for a game in which it can be hasted or slowed."""
        return self.turn_budget

    def suggested_intent(self, game: Game, actor: Combatant) -> Command | None:
        """The default `Intent` of a combatant that has no earlier declaration to repeat."""
        return None

    def forced_intent(self, game: Game, actor: Combatant) -> Command | None:
        """The `Intent` of a combatant that has no choice, being stunned or in flight."""
        return None

    def overhears(self, game: Game, observer: Combatant, declarer: Combatant) -> bool:
        """Whether the observer learns a declaration before all are in."""
        return False

    def exported(self, combatant: Combatant) -> Combatant | None:
        """A combatant as a roster or the reserve keeps it, without what spells lend; None if one made it."""
        return combatant

    def acts(self, combatant: Combatant) -> bool:
        return combatant.out is None

    def holds_the_field(self, combatant: Combatant) -> bool:
        """Whether the combatant keeps its side in the fight."""
        return combatant.out is None

    def entered(self, play: Play, who: str, given: Mapping[str, int]) -> None:
        """A combatant has just been added, with its gauges full but for the `given` ones."""

    def left_fight(self, play: Play, who: str) -> None:
        """A combatant has just gone out of the fight, or is about to be removed."""

    def changed_side(self, play: Play, who: str) -> None:
        """A combatant has just been moved to another side."""

    def effect_ended(self, play: Play, who: str | None, effect: Effect) -> None:
        pass

    def fight_starts(self, play: Play) -> None:
        pass

    def round_starts(self, play: Play) -> None:
        pass

    def turn_starts(self, play: Play, actor: Combatant) -> None:
        pass

    def round_ends(self, play: Play) -> None:
        """Every turn is over; effects have not yet dealt their damage or run out."""

    def fight_ends(self, play: Play) -> None:
        """The fight is about to end. Steps pushed here run once it has."""

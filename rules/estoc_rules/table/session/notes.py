"""What goes in the log beside the fight: free rolls, notes, and tests that the GM calls for."""

from collections import Counter
from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from estoc_protocol.errors import Refusal
from estoc_protocol.personal import Confidential, Personal
from estoc_protocol.views import Die, Line, Sum
from estoc_rules.dice import Rolling, Script, parse, roll
from estoc_rules.dice.marking import marked
from estoc_rules.dice.scanner import split_comment
from estoc_rules.dice.sources import TypedFaces
from estoc_rules.table.core.parts import Command, Event, Step
from estoc_rules.table.core.phrases import phrase
from estoc_rules.table.core.play import Play
from estoc_rules.table.core.records import PROMPTS_MAX, Members, Text
from estoc_rules.table.core.state import Combatant
from estoc_rules.table.core.wording import Voice
from estoc_rules.table.revisions import IDLE_TESTS_SPEND_NO_MODIFIER


class FreelyRolled(Event, frozen=True, tag="freely_rolled"):
    kind = "roll"

    seat: str
    name: Personal[str]
    expression: str
    total: int
    label: Personal[str] = ""

    def sentence(self, voice: Voice) -> str:
        notation, comment = split_comment(self.expression)
        values = {"name": self.name, "expression": notation, "total": self.total}
        return " — ".join(filter(None, (voice.say("event", "freely_rolled", values), comment, self.label)))

    def sums(self, voice: Voice) -> tuple[Sum, ...]:
        """The total of each pool that has a label, or whose notation was read in one of several ways."""
        typed = "".join(self.expression.lower().split())
        return tuple(
            Sum(f"{pool.notation} [{pool.label}]" if pool.label else pool.notation, (), pool.total)
            for pool in roll(self.expression, Script(die.face for die in self.dice)).pools
            if pool.label or pool.notation.lower() not in typed
        )

    def narrate(self, voice: Voice) -> Line:
        secret = self.audience is not None
        try:
            dice = marked(self.expression, self.dice)
            return Line(self.sentence(voice), self.kind, dice, self.sums(voice), secret)
        except Refusal:
            # A forged log must still replay. Its audit says that the dice do not fit.
            return Line(self.sentence(voice), self.kind, self.dice, secret=secret)


class BlindlyRolled(Event, frozen=True, tag="blindly_rolled"):
    kind = "roll"

    name: Personal[str]
    expression: str


class Noted(Event, frozen=True, tag="noted"):
    kind = "gm"

    name: Personal[str]
    text: Confidential[str]


def _sender_name(play: Play) -> str:
    seat = play.session.seat(play.sender.seat)
    return seat.name if seat else play.sender.seat


class Roll(Command, frozen=True, tag="roll"):
    """Roll any dice. `gm` shows them to the GM and the sender; `blind` to the GM alone."""

    sender = "seat"
    moves_on = False

    expression: Annotated[str, Meta(max_length=500)]
    label: Personal[Annotated[str, Meta(max_length=120)]] = ""
    secrecy: Literal["public", "gm", "blind"] = "public"
    faces: Annotated[tuple[int, ...], Meta(max_length=1000)] | None = None
    """What real dice showed, from a seat that is allowed them. A Fudge die shows -1, 0 or 1."""

    def decide(self, play: Play) -> None:
        seat, name = play.sender.seat, _sender_name(play)
        try:
            parse(self.expression)
        except Refusal as refusal:
            raise Refusal(refusal.code, refusal.message, "expression") from None
        if self.secrecy == "blind":
            play.emit(BlindlyRolled(name, self.expression, audience=(seat,)))
        entered: tuple[Die, ...] = ()
        if self.faces is None:
            total = play.dice(None, "roll").total(self.expression)
        else:
            total, entered = self._entered(play, self.faces)
        audience = {"public": None, "gm": (seat,), "blind": ()}[self.secrecy]
        play.emit(
            FreelyRolled(seat, name, self.expression, total, self.label, audience=audience, dice=entered)
        )

    def _entered(self, play: Play, faces: tuple[int, ...]) -> tuple[int, tuple[Die, ...]]:
        seat = play.session.seat(play.sender.seat)
        if seat is None or not seat.physical_dice:
            raise Refusal("forbidden", phrase("no_physical_dice"), "faces")
        typed = TypedFaces(faces)
        try:
            total = Rolling(typed).total(self.expression)
            typed.finish()
        except Refusal as refusal:
            raise Refusal(refusal.code, refusal.message, "faces") from None
        return total, tuple(Die(sides, face, "entered") for sides, face in typed.drawn)


class Note(Command, frozen=True, tag="note"):
    """Write in the log. A secret note is for the GM and the sender."""

    sender = "seat"
    moves_on = False

    text: Personal[Text]
    secret: bool = False

    def decide(self, play: Play) -> None:
        play.emit(Noted(_sender_name(play), self.text, audience=(play.sender.seat,) if self.secret else None))


class Call(Command, frozen=True, kw_only=True):
    """The base of a ruleset's "roll me a test", from one combatant or several, in a fight or not."""

    members: Members
    blind: bool = False
    """Only the GM sees the rolls."""

    gm_fields: ClassVar[tuple[str, ...] | None] = None
    """For a test that players may roll by themselves: the fields that only the GM may set."""

    def step(self, play: Play, combatant: Combatant) -> Step:
        """The step that rolls for one member. It may refuse, but not roll."""
        raise NotImplementedError

    def decide(self, play: Play) -> None:
        asked = Counter(prompt.question.who for prompt in play.game.prompts)
        for who in dict.fromkeys(self.members):
            member = play.commanded(who, "members")
            if self.gm_fields is not None and play.sender.role != "gm":
                self._check_own_test(play, member)
            if asked[who] >= PROMPTS_MAX:
                raise Refusal(
                    "limit", phrase("too_many_prompts", name=member.name, count=PROMPTS_MAX), "members"
                )
            play.aside(self.step(play, member), blind=self.blind)

    def _check_own_test(self, play: Play, member: Combatant) -> None:
        for field in self.gm_fields or ():
            if getattr(self, field):
                raise Refusal("forbidden", phrase("only_gm_sets_field", field=field), field)
        # An idle test would use up a penalty that is meant for the next blow.
        is_modified = any(effect.ends == "next_roll" for effect in member.effects)
        if play.game.fight and is_modified and IDLE_TESTS_SPEND_NO_MODIFIER.in_force:
            raise Refusal("illegal", phrase("next_roll_is_modified", name=member.name), "members")

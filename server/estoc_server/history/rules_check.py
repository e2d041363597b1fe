"""Every commit against what the rules decide when they are given its command and its faces again."""

from collections.abc import Iterator
from typing import Any

from msgspec import Raw, json

from estoc_protocol.errors import Refusal
from estoc_protocol.log import Commit, canonical
from estoc_rules.table.core.parts import Event
from estoc_rules.table.core.records import UNDO_MAX
from estoc_rules.table.core.state import Game, State
from estoc_rules.table.engine import Engine, Stamp, apply
from estoc_rules.table.registry import engine_for
from estoc_rules.table.session.lifecycle import Disclosed, Open, SeedCommitted
from estoc_rules.table.session.undo import Restored, steps_of
from estoc_server.history.checks import Findings
from estoc_server.history.lines import Plain


class _Echo:
    """A vault that gives back the faces and seeds of a commit. Whether they are true is the dice's check."""

    def __init__(self, events: tuple[Event, ...]) -> None:
        self._faces = (die.face for event in events for die in event.dice if die.source == "seed")
        self._seeds = (seed for event in events if isinstance(event, Disclosed) for seed in event.seeds)
        self._hashes = (event.seed_hash for event in events if isinstance(event, SeedCommitted))

    def deal(self, seed_hash: str, entropy: str, n: int, sides: int) -> int:
        face = next(self._faces, None)
        if face is None or not 1 <= face <= sides:
            raise Refusal("bad_dice", f"they roll a d{sides} that it does not hold")
        return face

    def reveal(self, seed_hash: str) -> str:
        return next(self._seeds, "")

    def fresh(self) -> str:
        return next(self._hashes, "")


class RulesCheck(Findings):
    def __init__(self) -> None:
        super().__init__()
        self._standing: tuple[Engine, State] | None = None
        self._games: dict[int, Game] = {}
        """The games that an undo or a redo could ask for."""

    def start(self, ruleset: str) -> None:
        try:
            engine = engine_for(ruleset)
        except Refusal:
            return self.skip(f"the ruleset {ruleset[:40]!r} is not installed")
        self._standing = engine, engine.initial
        return None

    def halt(self, reason: str) -> None:
        """The state is not known from here on."""
        self._standing = None
        self.skip(reason)

    def feed(self, seq: int, plain: Plain) -> tuple[Engine, State, Commit[Raw, Event]] | None:
        """Returns the commit with the state before it, unless the check has had to stop."""
        if self._standing is None:
            return None
        engine, state = self._standing
        revision = plain.fields.get("revision")
        ours = revision == engine.revision
        if not ours:
            self.skip(
                f"commit {seq} was decided by revision {str(revision)[:20]!r} of the rules, "
                f"and this is {engine.revision!r}"
            )
        try:
            commit = engine.codec.commit(plain.stored)
            cause = self._disagreement(engine, state, commit, plain) if ours else None
            if cause is None:
                self._advance(engine, apply(state, commit))
                self.checked += ours
                return engine, state, commit
        except Refusal as refusal:
            cause = f"the rules refuse it: {refusal.message}"
        except Exception as error:  # Well-formed data can still be such as no rule ever wrote.
            cause = f"the rules cannot follow it: {error!r}"
        if ours:
            self.fail(seq, f"commit {seq} is not what the rules decide: {cause}")
        self._standing = None
        return None

    def _disagreement(
        self, engine: Engine, state: State, commit: Commit[Raw, Event], plain: Plain
    ) -> str | None:
        command = engine.codec.command(plain.fields["command"])
        to = engine.recalls(state, command, commit.seat)
        recalled = None if to is None else self._games[to]
        if isinstance(command, Open) and command.parent:
            # The parent's log is not here: the audit's notes say that this game is taken as given.
            recalled = next(event.game for event in commit.events if isinstance(event, Restored))
        stamp = Stamp(commit.seat, commit.id, commit.at, commit.salt, commit.prev, commit.via)
        body = canonical(engine.decide(state, command, stamp, _Echo(commit.events), recalled)[0])
        return None if body == plain.body else next(_differences(plain.fields, json.decode(body), ""))

    def _advance(self, engine: Engine, state: State) -> None:
        session = state.session
        if session.past and session.past[-1][1] == session.seq:
            self._games[session.seq] = state.game
            if len(self._games) > UNDO_MAX + UNDO_MAX // 4:
                self._games = {seq: self._games[seq] for seq in steps_of(session.past)}
        self._standing = engine, state


def _differences(logged: Any, decided: Any, path: str) -> Iterator[str]:
    if isinstance(logged, dict) and isinstance(decided, dict) and logged.get("type") == decided.get("type"):
        for key in sorted(logged.keys() | decided.keys()):
            yield from _differences(logged.get(key, ...), decided.get(key, ...), f"{path}.{key[:40]}")
    elif isinstance(logged, list) and isinstance(decided, list):
        for index in range(max(len(logged), len(decided))):
            pair = [items[index] if index < len(items) else ... for items in (logged, decided)]
            yield from _differences(pair[0], pair[1], f"{path}[{index}]")
    elif logged != decided or type(logged) is not type(decided):
        yield f"`{path.lstrip('.')}` is {_quoted(logged)}, and they give {_quoted(decided)}"


def _quoted(value: object) -> str:
    if value is ...:
        return "nothing"
    text = canonical(value).decode()
    return text if len(text) <= 80 else f"{text[:79]}…"

"""A session in memory, with no server: the rules as a plain library."""

from collections.abc import Callable, Iterable, Mapping
from random import Random
from secrets import token_bytes
from typing import Any

from msgspec import json, to_builtins
from msgspec.structs import replace

from estoc_protocol.actions import Action
from estoc_protocol.log import FORMAT, Commit, Format, Header, canonical, hash_of, hashed_line
from estoc_protocol.texts import hashed_line_with_texts
from estoc_protocol.views import Lang, View
from estoc_rules.dice import Script
from estoc_rules.table import bots
from estoc_rules.table.core.campaign import Campaign, Campaigns
from estoc_rules.table.core.parts import Command, Event
from estoc_rules.table.core.prompts import postponed_answer
from estoc_rules.table.core.seeds import Seeds
from estoc_rules.table.core.stamps import Stamp
from estoc_rules.table.core.state import BOT, SERVER, Combatant, Game, State
from estoc_rules.table.engine import Engine, viewer_of
from estoc_rules.table.registry import engine_for
from estoc_rules.table.shown.feed import Change
from estoc_rules.table.shown.legal import legal_actions
from estoc_rules.table.shown.view import Projection

_COMMITS_A_COMMAND_MAX = 1000


class ScriptedSeeds(Seeds):
    """Seeds that deal the faces of `script` when one is set. Such dice do not pass an audit."""

    script: Script | None = None
    dealt = 0

    def deal(self, seed_hash: str, entropy: str, n: int, sides: int) -> int:
        self.dealt += 1
        if self.script is None:
            return super().deal(seed_hash, entropy, n, sides)
        return self.script(sides, 1)[0]


class LocalTable:
    """Plays commands and keeps their log. The GM's seat is "gm". A `seed` makes it repeat itself."""

    _goes_on = True
    """Whether `send` also plays the steps that did not fit in its commit, as a server does."""

    def __init__(
        self,
        ruleset: str | Engine,
        *,
        options: Mapping[str, Any] | None = None,
        players: Iterable[str] = (),
        seed: int | None = None,
        format: Format = FORMAT,
    ) -> None:
        self.engine = engine_for(ruleset) if isinstance(ruleset, str) else ruleset
        self.rules = self.engine.rules
        self.random = Random(seed)
        self._random_bytes: Callable[[int], bytes] = token_bytes if seed is None else Random(seed).randbytes
        self.seeds = ScriptedSeeds(self._random_bytes)
        self.header = Header(format, "local", self.rules.name)
        self.states: list[State] = [self.engine.initial]
        """The state at each `seq`."""
        self.commits: list[Commit[Command, Event]] = []
        self.lines: list[bytes] = [canonical(self.header)]
        self.campaigns = Campaigns()
        self.now = 0
        """The time that the next commit is given, in milliseconds."""
        self.send({"type": "open", "title": self.rules.title, "options": dict(options or {})}, SERVER)
        for seat, role in (("gm", "gm"), *((player, "player") for player in players)):
            self.send({"type": "take_seat", "seat": seat, "name": seat, "role": role}, SERVER)

    @property
    def state(self) -> State:
        return self.states[-1]

    @property
    def game(self) -> Game:
        return self.state.game

    @property
    def campaign(self) -> Campaign:
        """The library and the reserve as they stand."""
        return self.campaigns.at(self.game.campaign_seq)

    def start_from(self, game: Game, campaign: Campaign) -> None:
        """Take another session's game and campaign, to try commands out. The log no longer audits."""
        seq = self.state.session.seq
        self.campaigns = Campaigns()
        self.campaigns.know(seq, campaign)
        self.states[-1] = replace(self.state, game=replace(game, campaign_seq=seq))

    def __getitem__(self, who: str) -> Combatant:
        return self.game.combatants[who]

    def send(
        self, command: Mapping[str, Any] | Command, seat: str = "gm", *, dice: Iterable[int] | None = None
    ) -> tuple[Event, ...]:
        """Play a command. With `dice`, it must roll exactly those faces. Its `turn` may be left out."""
        self.seeds.script = None if dice is None else Script(dice)
        events = self._commit(command, seat)
        for _ in range(_COMMITS_A_COMMAND_MAX):
            if not (self._goes_on and (answer := postponed_answer(self.state))):
                break
            events += self._commit(answer, SERVER)
        else:
            raise RuntimeError(f"a resolution took more than {_COMMITS_A_COMMAND_MAX} commits")
        return events

    def _commit(self, command: Mapping[str, Any] | Command, seat: str) -> tuple[Event, ...]:
        state, engine = self.state, self.engine
        typed = engine.codec.command(self._with_turn(command))
        # Through JSON, as an audit reads it: msgspec omits a string that is the very object of its default.
        typed = json.decode(json.encode(typed), type=type(typed))
        seq = engine.recalls(state, typed, seat)
        prev = self.commits[-1].hash if self.commits else hash_of(self.header)
        stamp = Stamp(seat, str(len(self.states)), self.now, self._random_bytes(16).hex(), prev)
        recalled = self.states[seq].game if seq else None
        commit, body, after = engine.decide_encoded(state, typed, stamp, self.seeds, recalled, self.campaigns)
        if self.seeds.script is not None and not postponed_answer(after):
            self.seeds.script.finish()
        stored = engine.codec.as_stored(commit)
        if stored is not commit:
            body = canonical(stored)
        is_plain = self.header.format == 1
        line = (
            hashed_line(stored, body)
            if is_plain
            else hashed_line_with_texts(stored, self._random_bytes, body=body)
        )
        self.lines.append(line)
        self.commits.append(replace(commit, hash=stored.hash))
        self.states.append(after)
        self.campaigns.note(commit.events)
        return commit.events

    def _with_turn(self, command: Mapping[str, Any] | Command) -> Mapping[str, Any]:
        plain = to_builtins(command) if isinstance(command, Command) else command
        kind = self.engine.codec.commands.get(str(plain.get("type")))
        if kind and "turn" in kind.__struct_fields__ and not plain.get("turn") and self.game.fight:
            return {**plain, "turn": self.state.session.public_id(self.game.fight.turn)}
        return plain

    def add(self, *entries: Mapping[str, Any], dice: Iterable[int] | None = None) -> tuple[Event, ...]:
        return self.send({"type": "add", "entries": list(entries)}, dice=dice)

    def answer(
        self, seat: str = "gm", *, dice: Iterable[int] | None = None, **answer: Any
    ) -> tuple[Event, ...]:
        """Answer the first prompt that the seat may, with `choice=`, `faces=` or `text=`."""
        return self.send(self.actions(seat)[0].command | answer, seat, dice=dice)

    def sight(self, seat: str = "gm", lang: Lang = "en") -> Projection:
        return Projection(self.rules, self.state, viewer_of(self.state.session, seat), lang)

    def view(self, seat: str = "gm", lang: Lang = "en") -> View:
        return self.sight(seat, lang).view()

    def actions(self, seat: str = "gm", lang: Lang = "en") -> tuple[Action, ...]:
        return legal_actions(self.sight(seat, lang))

    def change(self, seq: int | None = None) -> Change:
        """A commit with its states, by default the last."""
        seq = seq or len(self.commits)
        return Change(self.rules, self.states[seq - 1], self.commits[seq - 1], self.states[seq])

    def narration(self, seat: str = "gm", lang: Lang = "en") -> list[str]:
        """The last commit in words, without its bookkeeping."""
        lines = self.change().narration(viewer_of(self.state.session, seat), lang)
        return [line.text for line in lines if line.kind != "detail"]

    def seats(self) -> list[str]:
        return [*(seat.id for seat in self.state.session.seats if not seat.removed), BOT]

    def play_on(self, commands_max: int = 10_000) -> None:
        """Let bots play every seat until nothing is awaited."""
        for _ in range(commands_max):
            for seat in self.seats():
                actions = self.actions(seat)
                if any(a.awaited for a in actions) and (
                    move := bots.choose(self.view(seat), actions, self.random)
                ):
                    self.send(move, seat)
                    break
            else:
                return
        raise RuntimeError(f"the fight did not end within {commands_max} commands")

    def export(self) -> bytes:
        """The log, as a file."""
        return b"\n".join(self.lines) + b"\n"

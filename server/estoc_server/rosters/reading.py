"""From a file to a roster that its game can take, or to every fault that it has."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import to_builtins

from estoc_protocol.errors import Fault, Refusal, fault_of
from estoc_protocol.previews import Mend
from estoc_protocol.views import Lang
from estoc_rules.table.core.state import Game
from estoc_rules.table.registry import engine_for, ruleset_names
from estoc_server.rosters.columns import columns_of
from estoc_server.rosters.destination import NO_SESSION, Destination, Rehearsal
from estoc_server.rosters.draft import Draft
from estoc_server.rosters.phrases import excerpt, phrase
from estoc_server.rosters.roster import FAULTS_MAX, Roster, refusal_of
from estoc_server.rosters.sources import Source, open_source


class Reading(NamedTuple):
    """A file as one game reads it. The faults' paths are those of the command that would add it."""

    draft: Draft
    faults: list[Fault]
    illegal: list[Fault]

    def accepted(self) -> Roster:
        """The roster. Raises its refusal if it has faults."""
        roster, warnings = self.draft.roster(), self.draft.warnings
        if self.faults:
            raise refusal_of("invalid", roster.in_file(self.faults))
        return roster._replace(illegal=roster.in_file(self.illegal), warnings=roster.in_file(warnings))


def read_roster(
    filename: str,
    content: bytes,
    ruleset: str | None = None,
    into: Destination = NO_SESSION,
    *,
    mends: Sequence[Mend] = (),
    lang: Lang = "en",
) -> Roster:
    """Read a file as a roster, or refuse it with all of its faults.

    With no `ruleset`, the file tells its own. It may use what its destination defines.
    """
    source = open_source(filename, content)
    return read_source(source, ruleset or game_of(source), into, mends, lang).accepted()


def read_source(
    source: Source, ruleset: str, into: Destination, mends: Sequence[Mend], lang: Lang
) -> Reading:
    if source.ruleset not in (None, ruleset):
        message = phrase("other_ruleset", named=excerpt(source.ruleset), ruleset=ruleset)
        raise Refusal("invalid", message, "ruleset")
    return _judged(_drafted(source, ruleset, mends, lang, into))


def game_of(source: Source) -> str:
    """The game that the file names, or else the one that knows the most of its headers."""
    if source.ruleset:
        return source.ruleset
    drafts, refusals = [], []
    for name in ruleset_names():
        try:
            drafts.append(_drafted(source, name))
        except Refusal as refusal:
            refusals.append(refusal)
    # Only the file's own game can find it too large or ill laid out: the others find no headers in it.
    telling = [refusal for refusal in refusals if getattr(refusal.message, "key", "") != "no_headers"]
    if telling and not any(map(_is_read_whole, drafts)):
        raise telling[0]
    if not drafts:
        raise refusals[0]
    best = max(map(_headers_known, drafts))
    drafts = [draft for draft in drafts if _headers_known(draft) == best]
    if len(drafts) > 1:
        # With the same headers, only a game that takes every value as it is can claim the file.
        readings = [reading for draft in drafts if not (reading := _judged(draft)).faults]
        drafts = [r.draft for r in readings if not r.draft.warnings] or [r.draft for r in readings] or drafts
    if len(drafts) > 1:
        raise Refusal(
            "invalid", phrase("which_game", games=[d.columns.rules.name for d in drafts]), "ruleset"
        )
    return drafts[0].columns.rules.name


def _is_read_whole(draft: Draft) -> bool:
    skips_text = any(getattr(warning.message, "key", "") == "text_skipped" for warning in draft.warnings)
    return bool(draft.entries) and not draft.faults and not skips_text


def _headers_known(draft: Draft) -> tuple[int, int]:
    """How many of the file's headers the game knows, and how many of those by its own labels."""
    known = [header for header, column in draft.headers.items() if column and column.group != "unplayed"]
    return len(known) + len(draft.define), sum(draft.columns.find_own(header) is not None for header in known)


def _drafted(
    source: Source,
    ruleset: str,
    mends: Sequence[Mend] = (),
    lang: Lang = "en",
    into: Destination = NO_SESSION,
) -> Draft:
    draft = Draft(columns_of(engine_for(ruleset).rules), mends, lang, into)
    for warning in source.warnings:
        draft.warn(phrase("file"), warning)
    source.fill(draft)
    for mend in mends:
        if mend.row is None and not mend.text and mend.column not in draft.headers:
            draft.warn(phrase("file"), phrase("nothing_to_skip", header=excerpt(mend.column)))
    if len(draft.warnings) > FAULTS_MAX:
        draft.warnings[FAULTS_MAX:] = [Fault(phrase("file"), phrase("more_warnings", most=FAULTS_MAX))]
    return draft


def _judged(draft: Draft) -> Reading:
    """The draft with the faults that only its game's rules can find."""
    roster, faults = draft.roster(), list(draft.faults)
    if not (roster.entries or roster.define or faults or draft.rows):
        raise Refusal("invalid", phrase("no_combatant"))
    if not (roster.entries or roster.define):
        return Reading(draft, faults or [Fault(phrase("file"), phrase("no_combatant"))], [])
    if draft.into.game is not None:
        faults += _other_options(roster, draft.into.game)
    if (refusal := _rehearsed(roster, draft.into)) is None:
        return Reading(draft, faults, [])
    if not refusal.faults and refusal.code == "limit":
        raise refusal
    # A value that was left out for its fault must not be reported again as missing.
    told = {fault.path for fault in faults}
    found = [fault for fault in refusal.faults or [fault_of(refusal)] if fault.path not in told]
    if any(path.endswith(".stock") for path in told):
        found = [fault for fault in found if fault.path.replace(".name", ".stock") not in told]
    if refusal.code == "illegal_sheet" and not faults:
        return Reading(draft, [], found)
    return Reading(draft, faults + found, [])


def _rehearsed(roster: Roster, into: Destination) -> Refusal | None:
    try:
        Rehearsal(roster, into).play()
    except Refusal as refusal:
        return refusal
    return None


def _other_options(roster: Roster, game: Game) -> list[Fault]:
    table = to_builtins(game.options)
    return [
        Fault(f"options.{key}", phrase("other_option", value=excerpt(table[key])))
        for key, value in roster.options.items()
        if to_builtins(table[key]) != value
    ]

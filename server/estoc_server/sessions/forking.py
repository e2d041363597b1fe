"""Makes a fork: a new session that starts from the game as it was at a commit of another."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress

from msgspec import Raw, json
from msgspec.structs import replace

from estoc_protocol.errors import Refusal
from estoc_protocol.log import Commit
from estoc_protocol.personal import personal_texts
from estoc_protocol.texts import ABSENT, digests_in, split
from estoc_rules.table.core.campaign import Campaigns
from estoc_rules.table.core.parts import Event
from estoc_rules.table.core.state import Seat, Session
from estoc_rules.table.session.lifecycle import Opened
from estoc_rules.table.session.titles import Retitled
from estoc_server.history.seat_texts import texts_sent
from estoc_server.images.storage import Images
from estoc_server.phrases import phrase
from estoc_server.sessions.campaign import read_campaign
from estoc_server.sessions.creating import Admission, NewLog, RandomBytes, new_id
from estoc_server.sessions.stored import StoredLog
from estoc_server.stores.blobs import Blobs
from estoc_server.stores.interface import SessionKey

_commits = json.Decoder(Commit[Raw, Raw])


def seats_of(session: Session) -> tuple[Seat, ...]:
    """The seats that a fork can keep: those taken and those invited, less the removed."""
    return tuple(seat for seat in session.known_seats if not seat.removed)


async def fork(
    parent: StoredLog,
    seq: int,
    *,
    head: int,
    title: str | None,
    format: int | None = None,
    seats: Sequence[Seat],
    blobs: Blobs,
    random_bytes: RandomBytes,
    admit: Admission = nullcontext,
) -> tuple[str, str]:
    """Fork at the commit `seq` of a log that ends at `head`. Returns the fork's id and title.

    Its `title` and `format` are its parent's, unless they are given.
    The `seats` are listed as invitations: each brings entropy to the new dice when it is taken again.
    """
    if not 1 <= seq <= head:
        raise Refusal("not_found", phrase("outside_log", seq=seq, head=head), "seq")
    state, commit_hash = await parent.state_at(seq)
    origin = {"session": parent.key.id, "seq": seq, "hash": commit_hash}
    key = SessionKey(parent.key.tenant, new_id())
    format, game, campaigns = format or parent.format, state.game, Campaigns()
    if game.campaign_seq:  # The fork's first commit holds all of the library and the reserve.
        campaigns.know(1, await read_campaign(parent, Campaigns(), game.campaign_seq))
        game = replace(game, campaign_seq=1)
    copied = {found.text for found in personal_texts((game, campaigns.at(game.campaign_seq).items))}
    wanted = {*copied, *(() if title else [state.session.title])} - {ABSENT}
    writers = await _writers_of(wanted, parent, seq) if format == 2 else {}
    title = title or state.session.title
    async with admit(key):
        log = NewLog(key, parent.engine, format, random_bytes)
        opening = {"type": "open", "title": title, "parent": origin}
        log.play(opening, recalled=game, campaigns=campaigns, writers=writers)
        for seat in seats:
            log.play({"type": "list_invitation", "seat": seat.id, "name": seat.name, "role": seat.role})
        images, ground = Images(blobs, key), game.map and game.map.image
        if ground and (image := await Images(blobs, parent.key).get(ground)):
            await images.put(image)
        try:
            await log.save(parent.store)
        except Refusal as refusal:
            if ground and refusal.code != "outcome_unknown":  # Nothing else would ever delete it.
                with suppress(Refusal):
                    await images.delete(ground)
            raise
    return key.id, title


async def _writers_of(wanted: set[str], log: StoredLog, seq: int) -> dict[str, list[str]]:
    """The seats that wrote these texts, up to commit `seq`, so that a fork can erase them too.

    It reads the log from its start.
    """
    writers: dict[str, list[str]] = {}
    if wanted:
        async for line in log.lines(0, seq):
            written = [(text, seat) for text, seat in _written_in(line, log) if text in wanted]
            lasting = _lasting_texts(log.engine.codec.commit(line)) if written else set()
            for text, seat in written:
                if text in lasting:
                    writers[text] = [*(other for other in writers.get(text, ()) if other != seat), seat]
    return writers


def _lasting_texts(commit: Commit[Raw, Event]) -> set[str]:
    """The texts that a commit puts in the game or the title. A note with the same words is no source."""
    events = [
        e for e in commit.events if type(e).apply is not Event.apply or isinstance(e, Opened | Retitled)
    ]
    return {found.text for found in personal_texts(tuple(events))}


def _written_in(line: bytes, log: StoredLog) -> Iterator[tuple[str, str]]:
    """Each text that a commit brings, with its seat. Copies, such as an undo holds, are left out."""
    if log.format == 1:
        yield from texts_sent(_commits.decode(line), log.engine.rules.name)
        return
    record, texts = split(line)
    if texts:
        commit = _commits.decode(record)
        # A fork's first commit names the writers of all that it copies.
        brought = texts if commit.seq == 1 else digests_in(bytes(commit.command))
        for digest, salted in texts.items():
            if salted and salted.seat and digest in brought:
                yield salted.text, salted.seat

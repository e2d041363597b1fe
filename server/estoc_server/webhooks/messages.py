"""What a webhook is told of a commit. All of it comes from the views and updates that a seat is sent."""

from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha256
from typing import Any, NamedTuple

from estoc_protocol import deliveries
from estoc_protocol.dates import date_of
from estoc_protocol.deliveries import Delivery
from estoc_rules.table.core.prompts import answerer
from estoc_rules.table.core.secrets import SPECTATOR, Viewer, known_winner, may_see
from estoc_rules.table.core.state import BOT, Session
from estoc_rules.table.fight.intents import awaited
from estoc_rules.table.fight.turns import FightEnded
from estoc_rules.table.shown.feed import Change, Feed
from estoc_rules.table.shown.view import Projection
from estoc_server.messages import encode
from estoc_server.sessions.signing import Signer
from estoc_server.sessions.updates import Updates
from estoc_server.tokens import GM_SEAT
from estoc_server.webhooks.storage import Deletion, Webhook


class Message(NamedTuple):
    id: str
    """The same at each attempt, on any node."""
    body: bytes


class NotDelivered(Exception):
    """The receiver did not take a message. `status` is that of its answer, if it gave one."""

    def __init__(self, cause: str, status: int = 0, retry_after_seconds: float = 0) -> None:
        super().__init__(cause)
        self.status = status
        self.retry_after_seconds = retry_after_seconds


def _message(webhook: Webhook, delivery: Delivery, *subject: object) -> Message:
    name = encode((webhook.id, delivery.__struct_config__.tag, *subject))
    return Message(f"msg_{sha256(name).hexdigest()[:32]}", encode(delivery))


def _viewer(webhook: Webhook, session: Session) -> Viewer:
    """A seat's webhook reads as a spectator where that seat is removed or only watches."""
    if webhook.role == "gm":
        return Viewer(GM_SEAT, "gm")
    seat = session.known_seat(webhook.seat)
    if webhook.seat is None or (seat and (seat.removed or seat.role == "spectator")):
        return SPECTATOR
    return Viewer(webhook.seat, "player")


def _waits(seen: Projection) -> list[tuple[str, str, str]]:
    """Each wait that the viewer knows of: its seat, its combatant, and the turn's or the prompt's id."""
    game = seen.game
    if game.prompts:
        return [
            (answerer(game, p) or GM_SEAT, p.question.who, p.id) for p in game.prompts if seen.knows_of(p)
        ]
    turn = game.fight.turn if game.fight else ""
    waiting = filter(seen.knows, awaited(seen.rules, game))
    return [(game.combatants[who].owner or GM_SEAT, who, turn) for who in waiting]


def _newly_awaited(before: Projection, after: Projection) -> dict[str, list[str]]:
    """The combatants of each seat that the fight has just begun to wait for."""
    earlier, found = set(_waits(before)), defaultdict[str, list[str]](list)
    for seat, who, moment in _waits(after):
        if seat != BOT and (seat, who, moment) not in earlier and who not in found[seat]:
            found[seat].append(who)
    return found


def of_commit(
    webhook: Webhook, session: str, mark: str, change: Change, feed: Feed, signer: Signer
) -> list[Message]:
    """A commit's messages, in order. `mark` is that of the session's `Life`.

    `feed` stands just before the commit, and may be moved past it.
    """
    return [
        _message(webhook, delivery, mark, change.commit.hash, getattr(delivery.data, "seat", None))
        for delivery in _deliveries(webhook, session, change, feed, signer)
    ]


def _deliveries(
    webhook: Webhook, session: str, change: Change, feed: Feed, signer: Signer
) -> Iterator[Delivery]:
    commit, kinds, viewer = change.commit, webhook.kinds, _viewer(webhook, change.after.session)
    before, after = (Projection(change.rules, s, viewer, webhook.lang) for s in (change.before, change.after))
    at, table = date_of(commit.at), after.table()
    about: dict[str, Any] = {
        "tenant": webhook.tenant,
        "session": session,
        "external_id": table.external_id,
        "seq": commit.seq,
        "hash": commit.hash,
    }
    if "session.created" in kinds and commit.seq == 1:
        made = deliveries.CreationData(
            **about, ruleset=table.ruleset, title=table.title, metadata=table.metadata
        )
        yield deliveries.SessionCreatedDelivery(at, made)
    if "commit.appended" in kinds:
        updates = Updates(session, change, signer)
        updates.advance(feed)
        update = deliveries.UpdateData(**about, update=updates.to(viewer, webhook.lang))
        yield deliveries.CommitAppendedDelivery(at, update)
    if "seat.awaited" in kinds and not table.closed:
        for seat, combatants in _newly_awaited(before, after).items():
            wait = deliveries.AwaitedData(**about, seat=seat, combatants=tuple(combatants))
            yield deliveries.SeatAwaitedDelivery(at, wait)
    has_ended = any(type(event) is FightEnded and may_see(viewer, event.audience) for event in commit.events)
    if "fight.ended" in kinds and has_ended:
        winner, signed = known_winner(after.game, viewer), signer.sign(commit.seq, commit.hash)
        yield deliveries.FightEndedDelivery(at, deliveries.EndData(**about, winner=winner, signed=signed))
    if "session.closed" in kinds and table.closed and not change.before.session.closed:
        signed = signer.sign(commit.seq, commit.hash)
        yield deliveries.SessionClosedDelivery(at, deliveries.EndData(**about, signed=signed))


def of_deletion(webhook: Webhook, session: str, deletion: Deletion, told: int) -> Message:
    """The message for a session that was deleted when its receiver had been told of `told` commits."""
    data = deliveries.DeletionData(webhook.tenant, session, max(0, deletion.seq - told))
    delivery = deliveries.SessionDeletedDelivery(date_of(deletion.at), data)
    return _message(webhook, delivery, session, *deletion.life)

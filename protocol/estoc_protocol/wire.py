"""The messages of the `estoc.v1` subprotocol. Every request has an id and gets one answer with it."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from estoc_protocol.actions import Action, Aim, Figure, Option, Rewinding, Section
from estoc_protocol.campaign import KeptItem, PastFight, ShelfInfo, Trials
from estoc_protocol.erasure import SeatInSession
from estoc_protocol.errors import Code, Fault
from estoc_protocol.log import FORMAT, Format
from estoc_protocol.previews import Mends, RosterPreview
from estoc_protocol.receipts import SignedReceipt
from estoc_protocol.reports import AuditReport, OddsRow, Statistics
from estoc_protocol.update_parts import WHOLE, UpdateParts
from estoc_protocol.usage import Amount, TenantName, TenantUsage
from estoc_protocol.views import Lang, Line, Role, Shown, View, ViewPatch
from estoc_protocol.webhooks import WebhookId, WebhookInfo, WebhookKind, WebhookSecret, WebhookUrl

SUBPROTOCOL = "estoc.v1"

RequestId = Annotated[str, Meta(min_length=1, max_length=64)]
SessionId = Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{1,64}$(?!\n)")]
SeatId = Annotated[str, Meta(pattern=r"^[A-Za-z0-9_.@+|-]{1,64}$(?!\n)")]
Hash = Annotated[str, Meta(pattern=r"^[0-9a-f]{64}$(?!\n)")]
Seq = Annotated[int, Meta(ge=0, lt=2**53)]
Name = Annotated[str, Meta(min_length=1, max_length=120)]
Metadata = Annotated[str, Meta(max_length=4096)]


class Receipt(Shown, frozen=True):
    """A commit's place and hash: it pins the whole log up to there."""

    seq: Seq
    hash: Hash


class SeatToken(Shown, frozen=True):
    seat: str
    name: str
    token: str


class RulesetInfo(Shown, frozen=True):
    name: str
    title: str
    options_schema: dict[str, Any]
    sheet_schema: dict[str, Any]
    stock: tuple[Option, ...]
    samples: tuple[Option, ...]
    labels: dict[str, str]
    """The wording of the names that the two schemas use."""
    sheet_sections: tuple[Section, ...] = ()


class SessionInfo(Shown, frozen=True):
    session: str
    ruleset: str
    title: str
    created_at: int
    seq: int
    closed: bool = False
    read_only: bool = False
    external_id: str | None = None
    metadata: str | None = None
    archived: bool = False
    """It is kept in the blob store. It is read as any other, and a command brings it back."""
    bytes: int | None = None
    """The size of its log and images. Only `list` gives it, and `active_at`."""
    active_at: int | None = None
    """The time of its last commit."""


class Narrated(Shown, frozen=True):
    """One past commit, as this seat may read it."""

    seq: int
    at: int
    round: int
    narration: tuple[Line, ...]


class Request(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    id: RequestId


class Hello(Request, frozen=True, tag="hello"):
    """The first request of a connection. Answer: `welcome`."""

    token: str
    lang: Lang = "en"


class Ping(Request, frozen=True, tag="ping"):
    """Check that the connection is alive, where WebSocket pings cannot be seen. Answer: `done`."""


class Create(Request, frozen=True, tag="create"):
    """Make a session (admin or service). Answer: `created`."""

    ruleset: str
    title: Name | None = None
    options: dict[str, Any] = {}
    sample: str | None = None
    external_id: Name | None = None
    metadata: Metadata | None = None
    map: bool = False
    """Start with a battle map, on which the sample's combatants stand."""
    format: Format = FORMAT
    """The log's format. In format 2, personal text can be withheld and erased."""


class ListSessions(Request, frozen=True, tag="list"):
    """List the tenant's sessions, oldest first (admin or service). Answer: `sessions`."""

    query: Name | None = None
    cursor: str | None = None
    limit: Annotated[int, Meta(ge=1, le=500)] = 100
    seat: SeatId | None = None
    """Only the sessions where this seat is taken or invited, and has not been removed."""
    external_id: Name | None = None


class Follow(Request, frozen=True, tag="follow"):
    """Be sent a `session_created` for each new session (admin or service). Answer: `done`."""


class ListRulesets(Request, frozen=True, tag="list_rulesets"):
    """The games that the server has. Answer: `rulesets`."""


class Seated(Request, frozen=True):
    """A request about one session."""

    session: SessionId


class Invite(Seated, frozen=True, tag="invite"):
    """Mint a seat's token (GM, admin or service). Answer: `invitation`."""

    seat: SeatId
    role: Role = "player"
    name: Name | None = None
    ttl_seconds: Annotated[int, Meta(ge=1, le=366 * 86400)] = 30 * 86400
    renews: bool = False
    """Whether its holder may `renew` it, each time for another `ttl_seconds`."""


class Renew(Seated, frozen=True, tag="renew"):
    """A fresh copy of this connection's token, if it was made with `renews`. Answer: `invitation`."""


class Join(Seated, frozen=True, tag="join"):
    """Take a seat. Answer: `joined`, then on a socket an `update` for each later commit.

    A seat's token names its seat. An admin or service token is the GM, unless it names a `seat`.
    """

    after: Receipt | None = None
    entropy: Annotated[str, Meta(max_length=128)] = ""
    seat: SeatId | None = None
    role: Role | None = None
    name: Name | None = None
    parts: UpdateParts = WHOLE


class Leave(Seated, frozen=True, tag="leave"):
    """Answer: `done`."""


class Submit(Seated, frozen=True, tag="command"):
    """Play a command. Answer: its `update`. The same id again gives the first answer again."""

    command: dict[str, Any]
    seat: SeatId | None = None
    """The seat that a service acts for."""


class Witness(Seated, frozen=True, tag="witness"):
    """Witness the dice, with the hash of a secret (a player who has joined). Answer: `witnessing`."""

    secret_hash: Hash


class Reveal(Seated, frozen=True, tag="reveal"):
    """Give a witness's secret to the draw that the commit of hash `draw` opened. Answer: `done`."""

    draw: Hash
    secret: Hash
    next_hash: Hash
    """The hash of the witness's secret for the next draw."""


class Seek(Seated, frozen=True, tag="seek"):
    """The view at a past commit, or at the head. A GM may look as another `seat`. Answer: `moment`."""

    seq: Seq | None = None
    seat: SeatId | None = None


class ReadHistory(Seated, frozen=True, tag="read_history"):
    """The narration of the commits that follow `after`. Answer: `history`."""

    after: Seq = 0
    limit: Annotated[int, Meta(ge=1, le=500)] = 100
    seat: SeatId | None = None


class Export(Seated, frozen=True, tag="export"):
    """A page of the log as this seat may read it. Pass the first page's `head` on. Answer: `page`."""

    after: Seq = 0
    head: Seq | None = None
    limit: Annotated[int, Meta(ge=1, le=1000)] = 500
    seat: SeatId | None = None
    """The seat to read as, or `spectator` (GM, admin or service)."""


class Fork(Seated, frozen=True, tag="fork"):
    """Start a new session from a commit of this one (GM, admin or service). Answer: `created`."""

    seq: Seq
    title: Name | None = None
    format: Format | None = None
    """By default, that of this session."""
    keep_seats: bool = False
    """Invite the present seats to the fork. Their links to this session lead there, by `enter_fork`."""


class EnterFork(Seated, frozen=True, tag="enter_fork"):
    """This seat's token for a fork that has kept it. Answer: `invitation`."""

    fork: SessionId


class Delete(Seated, frozen=True, tag="delete"):
    """Erase a session (admin alone). Answer: `done`."""


class Erase(Request, frozen=True, tag="erase"):
    """Give a seat's personal text, and erase it from the tenant's sessions (admin alone). Answer: `erased`.

    If the answer has a `cursor`, send the request again with it.
    """

    seat: SeatId
    session: SessionId | None = None
    """Only in this session."""
    dry_run: bool = False
    cursor: str | None = None


class AddWebhook(Request, frozen=True, tag="add_webhook"):
    """Have the tenant's news posted to an address (admin alone). Answer: `webhook_added`.

    The same request again gives the same webhook.
    """

    url: WebhookUrl
    kinds: Annotated[tuple[WebhookKind, ...], Meta(max_length=32)] = ()
    """With none, all."""
    role: Role | None = None
    """Whose eyes it reads with: by default a spectator's, or with a `seat`, that player's."""
    seat: SeatId | None = None
    lang: Lang | None = None
    """The language of its narration: by default, the caller's."""
    secret: WebhookSecret | None = None
    """What signs its deliveries. By default, the server makes one."""
    from_start: bool = False
    """Also deliver all that the tenant's sessions already hold."""


class ListWebhooks(Request, frozen=True, tag="list_webhooks"):
    """The tenant's webhooks, and how each fares (admin alone). Answer: `webhooks`."""


class UpdateWebhook(Request, frozen=True, tag="update_webhook"):
    """Change a webhook's address or secret, and keep its place in each log (admin alone). Answer: `done`."""

    webhook: WebhookId
    url: WebhookUrl | None = None
    secret: WebhookSecret | None = None
    """For a day, deliveries are also signed with the one before."""


class RetryWebhook(Request, frozen=True, tag="retry_webhook"):
    """Try a failing or disabled webhook again now (admin alone). Answer: `done`."""

    webhook: WebhookId


class RemoveWebhook(Request, frozen=True, tag="remove_webhook"):
    """Remove a webhook, with what it has yet to deliver (admin alone). Answer: `done`."""

    webhook: WebhookId


class AskUsage(Request, frozen=True, tag="ask_usage"):
    """What the tenant uses, month by month, and its quota (admin or service). Answer: `usage`."""

    tenant: TenantName | None = None
    """Another tenant than the token's, for a token with `manages_quotas`."""


class SetQuota(Request, frozen=True, tag="set_quota"):
    """Replace a tenant's quota (a token with `manages_quotas`). Answer: `usage`.

    What is left out has no cap.
    """

    tenant: TenantName | None = None
    sessions: Amount | None = None
    bytes: Amount | None = None
    commands_per_month: Amount | None = None


class AskReceipt(Seated, frozen=True, tag="ask_receipt"):
    """The server's signature over the hash of a commit, by default the last. Answer: `signed`."""

    seq: Annotated[int, Meta(ge=1, lt=2**53)] | None = None


class AskOdds(Seated, frozen=True, tag="ask_odds"):
    """The exact odds of a legal action or a called test, from what the seat may know. Answer: `odds`.

    Leave a `split` field out to get one row for each of its values.
    """

    command: dict[str, Any]
    seat: SeatId | None = None


class AskPreview(Seated, frozen=True, tag="ask_preview"):
    """What an action, a sheet or a game's command would cost, and if it is refused. Answer: `preview`."""

    command: dict[str, Any]
    seat: SeatId | None = None


class AskForms(Seated, frozen=True, tag="ask_forms"):
    """A combatant's own forms for a tool that `has_forms`, named by its command's type. Answer: `forms`."""

    tool: Name
    who: Name
    seat: SeatId | None = None


class AskAudit(Seated, frozen=True, tag="ask_audit"):
    """Audit the log as this seat may read it, against a receipt's hash if given. Answer: `audited`."""

    head: Hash | None = None


class AskStats(Seated, frozen=True, tag="ask_stats"):
    """Figures on the log as this seat may read it. Answer: `stats`.

    To follow a table, pass the `commits` of this connection's last figures as `after`: only the commits
    since then are read. The answer's own `after` is 0 if the whole log had to be.
    """

    after: Seq = 0


class AskRewinds(Seated, frozen=True, tag="ask_rewinds"):
    """What the next undo and the next redo would do (GM). Answer: `rewinds`."""


class ImportRoster(Seated, frozen=True, tag="import_roster"):
    """Add the combatants of a JSON, YAML, CSV, xlsx or text file, as one command. Answer: its `update`."""

    filename: Name
    content: bytes
    admit: bool = False
    mends: Mends = ()
    update: bool = False
    """Rows that match combatants, by `id`, `external_id` or name, update them instead of adding others."""
    invite: bool = False
    """Owners are players' names, and those who have not joined are invited (GM)."""
    reserve: bool = False
    """Put the combatants in the GM's reserve, and not at the table."""
    encounter: Name | None = None
    """Put them in the reserve as the encounter of this name, in place of any that has it."""


class PreviewRoster(Seated, frozen=True, tag="preview_roster"):
    """How `import_roster` would read a file, with its faults and warnings. Answer: `previewed`."""

    filename: Name
    content: bytes
    mends: Mends = ()
    update: bool = False
    invite: bool = False
    reserve: bool = False
    encounter: Name | None = None


class CheckRoster(Request, frozen=True, tag="check_roster"):
    """`preview_roster`, for a session that is yet to be made (admin or service). Answer: `previewed`."""

    ruleset: str
    filename: Name
    content: bytes
    mends: Mends = ()


class ExportRoster(Seated, frozen=True, tag="export_roster"):
    """The combatants whose sheets this seat may read, or some `members`, as they are now. Answer: `file`."""

    format: Literal["json", "yaml", "csv", "xlsx"] = "yaml"
    members: tuple[str, ...] = ()


class SearchCampaign(Seated, frozen=True, tag="search_campaign"):
    """The items of the library and the reserve, by name (GM). Answer: `found`."""

    kinds: Annotated[tuple[Name, ...], Meta(max_length=32)] = ()
    """Such as `stock`, `weapons`, `encounters` or `reserve`. With none, all."""
    query: Annotated[str, Meta(max_length=120)] = ""
    offset: Seq = 0
    limit: Annotated[int, Meta(ge=0, le=500)] = 100
    forms: bool = False
    """Whether to describe the game's `shelves` too."""


class ExportLibrary(Seated, frozen=True, tag="export_library"):
    """The library, as a file that `import_roster` reads (GM). Answer: `file`."""

    format: Literal["json", "yaml"] = "json"


class AskDifficulty(Seated, frozen=True, tag="ask_difficulty"):
    """Simulate a prepared encounter against the party for half a second (GM). Answer: `difficulty`.

    Until the answer is `done`, ask again with its `trials` as `so_far`.
    """

    encounter: Name
    fights: Annotated[int, Meta(ge=1, le=10_000)] = 100
    so_far: Trials = Trials()


class ListFights(Seated, frozen=True, tag="list_fights"):
    """The session's fights, oldest first. A GM may look as another `seat`. Answer: `fights`."""

    seat: SeatId | None = None


class Message(Struct, frozen=True, omit_defaults=True, kw_only=True, gc=False):
    """From the server. It has the request's `id` when it is an answer."""

    id: str | None = None


class Welcome(Message, frozen=True, tag="welcome"):
    role: Role | Literal["admin", "service"]
    tenant: str
    session: str | None = None
    seat: str | None = None


class Done(Message, frozen=True, tag="done"):
    pass


class Error(Message, frozen=True, tag="error"):
    """A refusal. With no `id`: a frame that had none, or the end of the feed of `session`."""

    code: Code
    message: str
    path: str = ""
    faults: tuple[Fault, ...] = ()
    session: str | None = None
    text: str = ""
    """The cause for a person, in the connection's language."""
    label: str = ""
    """The field at fault, as its form names it."""


class Created(Message, frozen=True, tag="created"):
    session: str
    gm_token: str
    existed: bool = False


class Sessions(Message, frozen=True, tag="sessions"):
    sessions: tuple[SessionInfo, ...]
    cursor: str | None = None


class SessionCreated(Message, frozen=True, tag="session_created"):
    info: SessionInfo


class Rulesets(Message, frozen=True, tag="rulesets"):
    rulesets: tuple[RulesetInfo, ...]


class Invitation(Message, frozen=True, tag="invitation"):
    token: str


class Joined(Message, frozen=True, tag="joined"):
    """The session as it stood at `seq`. Updates follow from `seq + 1`, and catch up to `head`."""

    session: str
    seat: str
    role: Role
    seq: int
    hash: str
    head: int
    view: View
    actions: tuple[Action, ...]
    tools: tuple[Action, ...]
    resume: Literal["fresh", "resumed", "past_head", "wrong_hash"]
    read_only: bool = False
    format: int = FORMAT
    """The log's format."""


class Update(Message, frozen=True, tag="update"):
    """One commit, as this seat may see it. `actions` and `tools` are present when they changed."""

    session: str
    seq: int
    hash: str
    events: tuple[Any, ...] = ()
    narration: tuple[Line, ...] = ()
    view: ViewPatch | None = None
    actions: tuple[Action, ...] | None = None
    tools: tuple[Action, ...] | None = None
    warnings: tuple[Fault, ...] = ()
    """In the answer to `import_roster`: what was skipped or is doubtful."""
    signed: SignedReceipt | None = None
    """With the commit that ends a fight, or closes the session."""
    invitations: tuple[SeatToken, ...] = ()
    """In the answer to `import_roster` with `invite`: a token for each owner who has not joined."""


class Witnessing(Message, frozen=True, tag="witnessing"):
    """The secret's hash stands in the log as of `seq`: the draws that open later wait for that secret."""

    session: str
    seq: int
    secret_hash: str


class Presence(Message, frozen=True, tag="presence"):
    session: str
    seats: tuple[str, ...]
    spectators: int = 0


class Moment(Message, frozen=True, tag="moment"):
    seq: int
    hash: str
    view: View


class History(Message, frozen=True, tag="history"):
    commits: tuple[Narrated, ...]
    head: int


class Page(Message, frozen=True, tag="page"):
    """Lines of a log file, as text: the header comes first when `after` was 0."""

    lines: tuple[str, ...]
    last: int
    head: int


class Signed(Message, frozen=True, tag="signed"):
    receipt: SignedReceipt


class Erased(Message, frozen=True, tag="erased"):
    sessions: tuple[SeatInSession, ...]
    """Those that name the seat."""
    cursor: str | None = None


class WebhookAdded(Message, frozen=True, tag="webhook_added"):
    webhook: WebhookInfo
    secret: str


class Webhooks(Message, frozen=True, tag="webhooks"):
    webhooks: tuple[WebhookInfo, ...]


class Usage(Message, frozen=True, tag="usage"):
    usage: TenantUsage


class Odds(Message, frozen=True, tag="odds"):
    rows: tuple[OddsRow, ...]


class Preview(Message, frozen=True, tag="preview"):
    """What a command would do if it were sent at `seq`, as far as the seat may know."""

    seq: int
    figures: tuple[Figure, ...] = ()
    refusal: Error | None = None
    """The error that the command would get as it is."""
    aim: Aim | None = None
    """On a map: its reach, and whom its area would catch."""


class Forms(Message, frozen=True, tag="forms"):
    forms: tuple[Action, ...]


class Audited(Message, frozen=True, tag="audited"):
    report: AuditReport


class Stats(Message, frozen=True, tag="stats"):
    statistics: Statistics


class Rewinds(Message, frozen=True, tag="rewinds"):
    seq: int
    undo: Rewinding | None = None
    redo: Rewinding | None = None


class Previewed(Message, frozen=True, tag="previewed"):
    preview: RosterPreview


class File(Message, frozen=True, tag="file"):
    filename: str
    content: bytes


class Found(Message, frozen=True, tag="found"):
    items: tuple[KeptItem, ...]
    total: int
    """How many items match, on this page and the others."""
    shelves: tuple[ShelfInfo, ...] = ()


class Difficulty(Message, frozen=True, tag="difficulty"):
    trials: Trials
    done: bool
    grade: str
    """`easy`, `fair`, `hard` or `deadly`."""
    label: str
    text: str


class Fights(Message, frozen=True, tag="fights"):
    fights: tuple[PastFight, ...]

// Made by `make schemas` from the server's own types. Do not edit.

export type Request =
  | Hello
  | Ping
  | Create
  | ListSessions
  | Follow
  | ListRulesets
  | Invite
  | Renew
  | Join
  | Leave
  | Submit
  | Witness
  | Reveal
  | Seek
  | ReadHistory
  | Export
  | Fork
  | EnterFork
  | Delete
  | Erase
  | AddWebhook
  | ListWebhooks
  | UpdateWebhook
  | RetryWebhook
  | RemoveWebhook
  | AskUsage
  | SetQuota
  | AskReceipt
  | AskOdds
  | AskPreview
  | AskForms
  | AskAudit
  | AskStats
  | AskRewinds
  | ImportRoster
  | PreviewRoster
  | CheckRoster
  | ExportRoster
  | SearchCampaign
  | ExportLibrary
  | AskDifficulty
  | ListFights;
export type Message =
  | Welcome
  | Done
  | Error
  | Created
  | Sessions
  | SessionCreated
  | Rulesets
  | Invitation
  | Joined
  | Update
  | Witnessing
  | Presence
  | Moment
  | History
  | Page
  | Signed
  | Erased
  | WebhookAdded
  | Webhooks
  | Usage
  | Odds
  | Preview
  | Forms
  | Audited
  | Stats
  | Rewinds
  | Previewed
  | File
  | Found
  | Difficulty
  | Fights;

export interface Types {
  Request: Request;
  Message: Message;
}
/**
 * The first request of a connection. Answer: `welcome`.
 */
export interface Hello {
  type: "hello";
  id: string;
  token: string;
  lang?: "en" | "fr";
}
/**
 * Check that the connection is alive, where WebSocket pings cannot be seen. Answer: `done`.
 */
export interface Ping {
  type: "ping";
  id: string;
}
/**
 * Make a session (admin or service). Answer: `created`.
 */
export interface Create {
  type: "create";
  id: string;
  ruleset: string;
  title?: string | null;
  options?: {
    [k: string]: unknown;
  };
  sample?: string | null;
  external_id?: string | null;
  metadata?: string | null;
  /**
   * Start with a battle map, on which the sample's combatants stand.
   */
  map?: boolean;
  /**
   * The log's format. In format 2, personal text can be withheld and erased.
   */
  format?: 1 | 2;
}
/**
 * List the tenant's sessions, oldest first (admin or service). Answer: `sessions`.
 */
export interface ListSessions {
  type: "list";
  id: string;
  query?: string | null;
  cursor?: string | null;
  limit?: number;
  /**
   * Only the sessions where this seat is taken or invited, and has not been removed.
   */
  seat?: string | null;
  external_id?: string | null;
}
/**
 * Be sent a `session_created` for each new session (admin or service). Answer: `done`.
 */
export interface Follow {
  type: "follow";
  id: string;
}
/**
 * The games that the server has. Answer: `rulesets`.
 */
export interface ListRulesets {
  type: "list_rulesets";
  id: string;
}
/**
 * Mint a seat's token (GM, admin or service). Answer: `invitation`.
 */
export interface Invite {
  type: "invite";
  id: string;
  session: string;
  seat: string;
  role?: "gm" | "player" | "spectator";
  name?: string | null;
  ttl_seconds?: number;
  /**
   * Whether its holder may `renew` it, each time for another `ttl_seconds`.
   */
  renews?: boolean;
}
/**
 * A fresh copy of this connection's token, if it was made with `renews`. Answer: `invitation`.
 */
export interface Renew {
  type: "renew";
  id: string;
  session: string;
}
/**
 * Take a seat. Answer: `joined`, then on a socket an `update` for each later commit.
 *
 * A seat's token names its seat. An admin or service token is the GM, unless it names a `seat`.
 */
export interface Join {
  type: "join";
  id: string;
  session: string;
  after?: Receipt | null;
  entropy?: string;
  seat?: string | null;
  role?: ("gm" | "player" | "spectator") | null;
  name?: string | null;
  parts?: UpdateParts;
}
/**
 * A commit's place and hash: it pins the whole log up to there.
 */
export interface Receipt {
  seq: number;
  hash: string;
}
/**
 * The parts of an update that a client needs. The receipt and the view's patch always come.
 *
 * So do all events and narration at a table with witnessed dice, since clients check the dice with them.
 */
export interface UpdateParts {
  /**
   * All of them, none, or those of these types.
   */
  events?: boolean | string[];
  narration?: boolean;
  /**
   * The legal actions and the tools. Without them, those of `joined` are empty too.
   */
  actions?: boolean;
}
/**
 * Answer: `done`.
 */
export interface Leave {
  type: "leave";
  id: string;
  session: string;
}
/**
 * Play a command. Answer: its `update`. The same id again gives the first answer again.
 */
export interface Submit {
  type: "command";
  id: string;
  session: string;
  command: {
    [k: string]: unknown;
  };
  /**
   * The seat that a service acts for.
   */
  seat?: string | null;
}
/**
 * Witness the dice, with the hash of a secret (a player who has joined). Answer: `witnessing`.
 */
export interface Witness {
  type: "witness";
  id: string;
  session: string;
  secret_hash: string;
}
/**
 * Give a witness's secret to the draw that the commit of hash `draw` opened. Answer: `done`.
 */
export interface Reveal {
  type: "reveal";
  id: string;
  session: string;
  draw: string;
  secret: string;
  /**
   * The hash of the witness's secret for the next draw.
   */
  next_hash: string;
}
/**
 * The view at a past commit, or at the head. A GM may look as another `seat`. Answer: `moment`.
 */
export interface Seek {
  type: "seek";
  id: string;
  session: string;
  seq?: number | null;
  seat?: string | null;
}
/**
 * The narration of the commits that follow `after`. Answer: `history`.
 */
export interface ReadHistory {
  type: "read_history";
  id: string;
  session: string;
  after?: number;
  limit?: number;
  seat?: string | null;
}
/**
 * A page of the log as this seat may read it. Pass the first page's `head` on. Answer: `page`.
 */
export interface Export {
  type: "export";
  id: string;
  session: string;
  after?: number;
  head?: number | null;
  limit?: number;
  /**
   * The seat to read as, or `spectator` (GM, admin or service).
   */
  seat?: string | null;
}
/**
 * Start a new session from a commit of this one (GM, admin or service). Answer: `created`.
 */
export interface Fork {
  type: "fork";
  id: string;
  session: string;
  seq: number;
  title?: string | null;
  /**
   * By default, that of this session.
   */
  format?: (1 | 2) | null;
  /**
   * Invite the present seats to the fork. Their links to this session lead there, by `enter_fork`.
   */
  keep_seats?: boolean;
}
/**
 * This seat's token for a fork that has kept it. Answer: `invitation`.
 */
export interface EnterFork {
  type: "enter_fork";
  id: string;
  session: string;
  fork: string;
}
/**
 * Erase a session (admin alone). Answer: `done`.
 */
export interface Delete {
  type: "delete";
  id: string;
  session: string;
}
/**
 * Give a seat's personal text, and erase it from the tenant's sessions (admin alone). Answer: `erased`.
 *
 * If the answer has a `cursor`, send the request again with it.
 */
export interface Erase {
  type: "erase";
  id: string;
  seat: string;
  /**
   * Only in this session.
   */
  session?: string | null;
  dry_run?: boolean;
  cursor?: string | null;
}
/**
 * Have the tenant's news posted to an address (admin alone). Answer: `webhook_added`.
 *
 * The same request again gives the same webhook.
 */
export interface AddWebhook {
  type: "add_webhook";
  id: string;
  url: string;
  /**
   * With none, all.
   */
  kinds?: (
    | "commit.appended"
    | "fight.ended"
    | "seat.awaited"
    | "session.closed"
    | "session.created"
    | "session.deleted"
  )[];
  /**
   * Whose eyes it reads with: by default a spectator's, or with a `seat`, that player's.
   */
  role?: ("gm" | "player" | "spectator") | null;
  seat?: string | null;
  /**
   * The language of its narration: by default, the caller's.
   */
  lang?: ("en" | "fr") | null;
  /**
   * What signs its deliveries. By default, the server makes one.
   */
  secret?: string | null;
  /**
   * Also deliver all that the tenant's sessions already hold.
   */
  from_start?: boolean;
}
/**
 * The tenant's webhooks, and how each fares (admin alone). Answer: `webhooks`.
 */
export interface ListWebhooks {
  type: "list_webhooks";
  id: string;
}
/**
 * Change a webhook's address or secret, and keep its place in each log (admin alone). Answer: `done`.
 */
export interface UpdateWebhook {
  type: "update_webhook";
  id: string;
  webhook: string;
  url?: string | null;
  /**
   * For a day, deliveries are also signed with the one before.
   */
  secret?: string | null;
}
/**
 * Try a failing or disabled webhook again now (admin alone). Answer: `done`.
 */
export interface RetryWebhook {
  type: "retry_webhook";
  id: string;
  webhook: string;
}
/**
 * Remove a webhook, with what it has yet to deliver (admin alone). Answer: `done`.
 */
export interface RemoveWebhook {
  type: "remove_webhook";
  id: string;
  webhook: string;
}
/**
 * What the tenant uses, month by month, and its quota (admin or service). Answer: `usage`.
 */
export interface AskUsage {
  type: "ask_usage";
  id: string;
  /**
   * Another tenant than the token's, for a token with `manages_quotas`.
   */
  tenant?: string | null;
}
/**
 * Replace a tenant's quota (a token with `manages_quotas`). Answer: `usage`.
 *
 * What is left out has no cap.
 */
export interface SetQuota {
  type: "set_quota";
  id: string;
  tenant?: string | null;
  sessions?: number | null;
  bytes?: number | null;
  commands_per_month?: number | null;
}
/**
 * The server's signature over the hash of a commit, by default the last. Answer: `signed`.
 */
export interface AskReceipt {
  type: "ask_receipt";
  id: string;
  session: string;
  seq?: number | null;
}
/**
 * The exact odds of a legal action or a called test, from what the seat may know. Answer: `odds`.
 *
 * Leave a `split` field out to get one row for each of its values.
 */
export interface AskOdds {
  type: "ask_odds";
  id: string;
  session: string;
  command: {
    [k: string]: unknown;
  };
  seat?: string | null;
}
/**
 * What an action, a sheet or a game's command would cost, and if it is refused. Answer: `preview`.
 */
export interface AskPreview {
  type: "ask_preview";
  id: string;
  session: string;
  command: {
    [k: string]: unknown;
  };
  seat?: string | null;
}
/**
 * A combatant's own forms for a tool that `has_forms`, named by its command's type. Answer: `forms`.
 */
export interface AskForms {
  type: "ask_forms";
  id: string;
  session: string;
  tool: string;
  who: string;
  seat?: string | null;
}
/**
 * Audit the log as this seat may read it, against a receipt's hash if given. Answer: `audited`.
 */
export interface AskAudit {
  type: "ask_audit";
  id: string;
  session: string;
  head?: string | null;
}
/**
 * Figures on the log as this seat may read it. Answer: `stats`.
 *
 * To follow a table, pass the `commits` of this connection's last figures as `after`: only the commits
 * since then are read. The answer's own `after` is 0 if the whole log had to be.
 */
export interface AskStats {
  type: "ask_stats";
  id: string;
  session: string;
  after?: number;
}
/**
 * What the next undo and the next redo would do (GM). Answer: `rewinds`.
 */
export interface AskRewinds {
  type: "ask_rewinds";
  id: string;
  session: string;
}
/**
 * Add the combatants of a JSON, YAML, CSV, xlsx or text file, as one command. Answer: its `update`.
 */
export interface ImportRoster {
  type: "import_roster";
  id: string;
  session: string;
  filename: string;
  content: string;
  admit?: boolean;
  mends?: Mend[];
  /**
   * Rows that match combatants, by `id`, `external_id` or name, update them instead of adding others.
   */
  update?: boolean;
  /**
   * Owners are players' names, and those who have not joined are invited (GM).
   */
  invite?: boolean;
  /**
   * Put the combatants in the GM's reserve, and not at the table.
   */
  reserve?: boolean;
  /**
   * Put them in the reserve as the encounter of this name, in place of any that has it.
   */
  encounter?: string | null;
}
/**
 * A change to a file as it is read. A `row` and a `column` together get `text` for their cell.
 *
 * A `column` alone gets `text` for its header, or is skipped if there is none. A `row` alone is skipped.
 */
export interface Mend {
  /**
   * An index in the preview's `rows`.
   */
  row?: number | null;
  /**
   * A `header` of the preview's `columns`.
   */
  column?: string;
  text?: string;
}
/**
 * How `import_roster` would read a file, with its faults and warnings. Answer: `previewed`.
 */
export interface PreviewRoster {
  type: "preview_roster";
  id: string;
  session: string;
  filename: string;
  content: string;
  mends?: Mend[];
  update?: boolean;
  invite?: boolean;
  reserve?: boolean;
  encounter?: string | null;
}
/**
 * `preview_roster`, for a session that is yet to be made (admin or service). Answer: `previewed`.
 */
export interface CheckRoster {
  type: "check_roster";
  id: string;
  ruleset: string;
  filename: string;
  content: string;
  mends?: Mend[];
}
/**
 * The combatants whose sheets this seat may read, or some `members`, as they are now. Answer: `file`.
 */
export interface ExportRoster {
  type: "export_roster";
  id: string;
  session: string;
  format?: "csv" | "json" | "xlsx" | "yaml";
  members?: string[];
}
/**
 * The items of the library and the reserve, by name (GM). Answer: `found`.
 */
export interface SearchCampaign {
  type: "search_campaign";
  id: string;
  session: string;
  /**
   * Such as `stock`, `weapons`, `encounters` or `reserve`. With none, all.
   */
  kinds?: string[];
  query?: string;
  offset?: number;
  limit?: number;
  /**
   * Whether to describe the game's `shelves` too.
   */
  forms?: boolean;
}
/**
 * The library, as a file that `import_roster` reads (GM). Answer: `file`.
 */
export interface ExportLibrary {
  type: "export_library";
  id: string;
  session: string;
  format?: "json" | "yaml";
}
/**
 * Simulate a prepared encounter against the party for half a second (GM). Answer: `difficulty`.
 *
 * Until the answer is `done`, ask again with its `trials` as `so_far`.
 */
export interface AskDifficulty {
  type: "ask_difficulty";
  id: string;
  session: string;
  encounter: string;
  fights?: number;
  so_far?: Trials;
}
/**
 * The results of simulated fights between the party and an encounter.
 */
export interface Trials {
  fights?: number;
  wins?: number;
  /**
   * Those in which someone of the party died.
   */
  deadly?: number;
}
/**
 * The session's fights, oldest first. A GM may look as another `seat`. Answer: `fights`.
 */
export interface ListFights {
  type: "list_fights";
  id: string;
  session: string;
  seat?: string | null;
}
export interface Welcome {
  type: "welcome";
  role: ("gm" | "player" | "spectator") | ("admin" | "service");
  tenant: string;
  session?: string | null;
  seat?: string | null;
  id?: string | null;
}
export interface Done {
  type: "done";
  id?: string | null;
}
/**
 * A refusal. With no `id`: a frame that had none, or the end of the feed of `session`.
 */
export interface Error {
  type: "error";
  code:
    | "bad_dice"
    | "closed"
    | "conflict"
    | "forbidden"
    | "illegal"
    | "illegal_sheet"
    | "internal"
    | "invalid"
    | "limit"
    | "malformed"
    | "not_found"
    | "not_your_turn"
    | "outcome_unknown"
    | "rate_limited"
    | "seat_removed"
    | "stale"
    | "token_expired"
    | "token_invalid"
    | "unauthenticated"
    | "unavailable"
    | "unreadable";
  message: string;
  path?: string;
  faults?: Fault[];
  session?: string | null;
  /**
   * The cause for a person, in the connection's language.
   */
  text?: string;
  /**
   * The field at fault, as its form names it.
   */
  label?: string;
  id?: string | null;
}
/**
 * One of several things wrong with a sheet or a file.
 */
export interface Fault {
  path: string;
  message: string;
  /**
   * The cause for a person, in the connection's language.
   */
  text?: string;
  /**
   * The field or the place at fault, as its form or its file names it.
   */
  label?: string;
}
export interface Created {
  type: "created";
  session: string;
  gm_token: string;
  existed?: boolean;
  id?: string | null;
}
export interface Sessions {
  type: "sessions";
  sessions: SessionInfo[];
  cursor?: string | null;
  id?: string | null;
}
export interface SessionInfo {
  session: string;
  ruleset: string;
  title: string;
  created_at: number;
  seq: number;
  closed?: boolean;
  read_only?: boolean;
  external_id?: string | null;
  metadata?: string | null;
  /**
   * It is kept in the blob store. It is read as any other, and a command brings it back.
   */
  archived?: boolean;
  /**
   * The size of its log and images. Only `list` gives it, and `active_at`.
   */
  bytes?: number | null;
  /**
   * The time of its last commit.
   */
  active_at?: number | null;
}
export interface SessionCreated {
  type: "session_created";
  info: SessionInfo;
  id?: string | null;
}
export interface Rulesets {
  type: "rulesets";
  rulesets: RulesetInfo[];
  id?: string | null;
}
export interface RulesetInfo {
  name: string;
  title: string;
  options_schema: {
    [k: string]: unknown;
  };
  sheet_schema: {
    [k: string]: unknown;
  };
  stock: Option[];
  samples: Option[];
  /**
   * The wording of the names that the two schemas use.
   */
  labels: {
    [k: string]: string;
  };
  sheet_sections?: Section[];
}
export interface Option {
  value: string | number;
  label: string;
}
/**
 * Some fields of a sheet, which a form shows together.
 */
export interface Section {
  label: string;
  fields: string[];
  /**
   * Whether they are for monsters, and so out of a player's way.
   */
  for_gm?: boolean;
}
export interface Invitation {
  type: "invitation";
  token: string;
  id?: string | null;
}
/**
 * The session as it stood at `seq`. Updates follow from `seq + 1`, and catch up to `head`.
 */
export interface Joined {
  type: "joined";
  session: string;
  seat: string;
  role: "gm" | "player" | "spectator";
  seq: number;
  hash: string;
  head: number;
  view: View;
  actions: Action[];
  tools: Action[];
  resume: "fresh" | "past_head" | "resumed" | "wrong_hash";
  read_only?: boolean;
  /**
   * The log's format.
   */
  format?: number;
  id?: string | null;
}
export interface View {
  table: TableView;
  turn: TurnView;
  order: Place[];
  combatants: CombatantView[];
  sheets: SheetView[];
  zones: EffectView[];
  declarations: DeclarationView[];
  pending_edits?: PendingEditView[];
}
export interface TableView {
  ruleset: string;
  title: string;
  options: unknown;
  seats: SeatView[];
  seed_hash: string;
  disclosed_through?: number;
  closed?: boolean;
  external_id?: string | null;
  metadata?: string | null;
  /**
   * The listed invitations that no one has taken up: a spectator's stays until it is revoked.
   */
  invited?: SeatView[];
  map?: MapView | null;
  /**
   * The forks that have kept seats of this session, oldest first. `enter_fork` leads there.
   */
  forks?: ForkView[];
}
export interface SeatView {
  id: string;
  name: string;
  role: "gm" | "player" | "spectator";
  physical_dice?: boolean;
}
/**
 * The ground under the tokens. Lengths are in centimetres; x goes east and y south.
 */
export interface MapView {
  /**
   * Where the image's top left corner lies, and where the grid starts.
   */
  corner: Point;
  /**
   * The side of a square, or 0 for no grid.
   */
  grid?: number;
  /**
   * The hash of one of the session's images.
   */
  image?: string | null;
  width?: number;
  height?: number;
}
/**
 * A position in whole centimetres.
 */
export interface Point {
  x: number;
  y: number;
}
export interface ForkView {
  session: string;
  title: string;
  seats: string[];
}
export interface TurnView {
  phase: "act" | "between" | "declare" | "idle";
  round?: number;
  active?: string | null;
  awaited?: string[];
  prompts?: PromptView[];
  paused?: boolean;
  /**
   * When the next default answer is given, in milliseconds since 1970.
   */
  deadline?: number | null;
  /**
   * The side that won the last fight, until the next one starts.
   */
  winner?: string | null;
}
export interface PromptView {
  who: string;
  text: string;
}
export interface Place {
  id: string;
  initiative?: number | null;
}
export interface CombatantView {
  id: string;
  name: string;
  side: string;
  gauges: GaugeView[];
  /**
   * A seat, `bot`, or nothing for the GM.
   */
  owner?: string | null;
  visibility?: "hidden" | "open" | "veiled";
  /**
   * Why it is out of the fight.
   */
  out?: StateView | null;
  states?: StateView[];
  effects?: EffectView[];
  position?: Point | null;
  external_id?: string | null;
  /**
   * How wide its token is, in centimetres.
   */
  size?: number;
}
/**
 * Wounds, fatigue, folie... A veiled combatant's gauge has a `word` and no numbers.
 */
export interface GaugeView {
  name: string;
  label: string;
  value?: number | null;
  max?: number | null;
  word?: string | null;
  /**
   * It starts empty, and filling it is bad.
   */
  rises?: boolean;
  /**
   * The heights of a grid's columns, lost from first to last.
   */
  columns?: number[];
}
export interface StateView {
  name: string;
  label: string;
}
export interface EffectView {
  id: string;
  label: string;
  until: string;
  rounds_left?: number | null;
  summary?: string;
  area?: Area | null;
}
/**
 * The circle that a zone covers on the map.
 */
export interface Area {
  centre: Point;
  /**
   * Its diameter, in centimetres.
   */
  size: number;
  /**
   * A barrier can be crossed at a price, and a wall cannot.
   */
  edge?: "barrier" | "open" | "wall";
  /**
   * Its colour, in degrees of the colour wheel.
   */
  hue?: number;
}
export interface SheetView {
  id: string;
  /**
   * The sheet itself, which fits the ruleset's `sheet_schema`.
   */
  data: unknown;
  /**
   * `(label, value)` as they stand, effects included.
   */
  stats: [string, string][];
  orders?: {
    [k: string]: string;
  };
  metadata?: string | null;
  character_notes?: string;
  inventory?: string[];
  counters?: CounterView[];
}
/**
 * One of the table's own counters, such as arrows.
 */
export interface CounterView {
  name: string;
  value: number;
  max?: number | null;
}
export interface DeclarationView {
  who: string;
  text: string;
  repeat?: boolean;
  /**
   * Whom it is aimed at, if its combatant is on the map.
   */
  targets?: string[];
  point?: Point | null;
}
/**
 * A player's change that waits for the GM, who sends its `id` in `accept_edit` or `refuse_edit`.
 */
export interface PendingEditView {
  id: string;
  seat: string;
  title: string;
  /**
   * Each difference that it would make, in words.
   */
  changes?: string[];
}
/**
 * To take it, send `command` with one more key for each field that is not optional.
 */
export interface Action {
  label: string;
  command: {
    [k: string]: unknown;
  };
  fields?: Field[];
  who?: string | null;
  /**
   * The fight waits for this seat to take this action or another one for the same `who`.
   */
  awaited?: boolean;
  /**
   * How readily a bot takes it. At 0, only when there is nothing else.
   */
  weight?: number;
  /**
   * A heading to list it under.
   */
  group?: string | null;
  /**
   * For one combatant's `confirm`, the move that it would declare, as a command.
   */
  plays?: {
    [k: string]: unknown;
  } | null;
  /**
   * On a map, its reach with every field at its default.
   */
  reach?: ReachView | null;
  /**
   * On a combatant's `confirm`: how far it can move, charge and shoot, even with no one in reach.
   */
  ranges?: ReachView[];
  /**
   * Whether `ask_preview` takes this tool's command. It takes that of any action of a turn.
   */
  has_preview?: boolean;
  /**
   * Whether `ask_forms` gives this tool's own forms for a combatant, such as one for each of its spells.
   */
  has_forms?: boolean;
}
export interface Field {
  name: string;
  label: string;
  kind:
    | "boolean"
    | "choice"
    | "choices"
    | "combatant"
    | "combatants"
    | "effect"
    | "faces"
    | "integer"
    | "json"
    | "modifiers"
    | "point"
    | "seat"
    | "split"
    | "text";
  min?: number | null;
  max?: number | null;
  count?: number | null;
  options?: Option[];
  among?: string[] | null;
  rest?: string | null;
  default?: unknown;
  optional?: boolean;
}
/**
 * How far an action carries from its combatant's token, and what it covers, in centimetres.
 */
export interface ReachView {
  /**
   * It reaches `range` plus `move`. With `null`, it reaches as far as one can see.
   */
  range?: number | null;
  /**
   * How far the combatant may move as part of it.
   */
  move?: number;
  /**
   * Where each range band but the last ends.
   */
  bands?: number[];
  /**
   * What each band, the last included, adds to the roll.
   */
  penalties?: number[];
  /**
   * A circle is centred on what is aimed at, or with no range on the token. A line runs through it.
   */
  shape?: "circle" | "line" | "point";
  /**
   * The diameter of a circle, or the width of a line.
   */
  size?: number;
  label?: string;
}
/**
 * One commit, as this seat may see it. `actions` and `tools` are present when they changed.
 */
export interface Update {
  type: "update";
  session: string;
  seq: number;
  hash: string;
  events?: unknown[];
  narration?: Line[];
  view?: ViewPatch | null;
  actions?: Action[] | null;
  tools?: Action[] | null;
  /**
   * In the answer to `import_roster`: what was skipped or is doubtful.
   */
  warnings?: Fault[];
  /**
   * With the commit that ends a fight, or closes the session.
   */
  signed?: SignedReceipt | null;
  /**
   * In the answer to `import_roster` with `invite`: a token for each owner who has not joined.
   */
  invitations?: SeatToken[];
  id?: string | null;
}
/**
 * The narration of one event. Lines of kind `detail` are bookkeeping, best folded away.
 */
export interface Line {
  text: string;
  kind: "detail" | "gm" | "harm" | "roll" | "round" | "story" | "turn";
  dice?: Die[];
  sums?: Sum[];
  /**
   * Whether it was kept from some of the table.
   */
  secret?: boolean;
  /**
   * Whether an undo has since taken it back. Only `history` says so.
   */
  undone?: boolean;
  blow?: Blow | null;
  /**
   * The seat that said it, if the line is talk.
   */
  speaker?: string | null;
}
/**
 * One face. `held` repeats a seeded die that an earlier event logged, when its step paused.
 */
export interface Die {
  sides: number;
  face: number;
  source?: "entered" | "held" | "seed";
  /**
   * What became of it. A die that was dropped or rerolled does not count.
   */
  mark?: ("dropped" | "failure" | "rerolled" | "success") | null;
  /**
   * What it counts for, if that is not its face: a minimum or a maximum changed it.
   */
  value?: number | null;
  /**
   * It is a Fudge die, rolled as a d3: 1 is a minus, 2 is blank, and 3 is a plus.
   */
  fudge?: boolean;
  /**
   * The key of a witnessed draw dealt it, and not the session's seed.
   */
  keyed?: boolean;
}
/**
 * How a number came about: `(label, value)` terms that add up to `total`.
 */
export interface Sum {
  label: string;
  terms: [string, number][];
  total: number;
}
/**
 * An attack or a wound, for a map to draw.
 */
export interface Blow {
  target: string;
  who?: string | null;
  /**
   * Nothing for the roll to hit, which another line may follow with its wounds.
   */
  wounds?: number | null;
}
/**
 * A part that is present replaces the view's; a `changed_` item replaces the one with its id.
 */
export interface ViewPatch {
  table?: TableView | null;
  turn?: TurnView | null;
  order?: Place[] | null;
  combatants?: CombatantView[] | null;
  sheets?: SheetView[] | null;
  zones?: EffectView[] | null;
  declarations?: DeclarationView[] | null;
  changed_combatants?: CombatantView[];
  changed_sheets?: SheetView[];
  pending_edits?: PendingEditView[] | null;
}
/**
 * The server's Ed25519 signature over the text `estoc-receipt:SESSION:SEQ:HASH`.
 */
export interface SignedReceipt {
  session: string;
  seq: number;
  hash: string;
  /**
   * The server's public key for this tenant, in hexadecimal.
   */
  key: string;
  signature: string;
}
export interface SeatToken {
  seat: string;
  name: string;
  token: string;
}
/**
 * The secret's hash stands in the log as of `seq`: the draws that open later wait for that secret.
 */
export interface Witnessing {
  type: "witnessing";
  session: string;
  seq: number;
  secret_hash: string;
  id?: string | null;
}
export interface Presence {
  type: "presence";
  session: string;
  seats: string[];
  spectators?: number;
  id?: string | null;
}
export interface Moment {
  type: "moment";
  seq: number;
  hash: string;
  view: View;
  id?: string | null;
}
export interface History {
  type: "history";
  commits: Narrated[];
  head: number;
  id?: string | null;
}
/**
 * One past commit, as this seat may read it.
 */
export interface Narrated {
  seq: number;
  at: number;
  round: number;
  narration: Line[];
}
/**
 * Lines of a log file, as text: the header comes first when `after` was 0.
 */
export interface Page {
  type: "page";
  lines: string[];
  last: number;
  head: number;
  id?: string | null;
}
export interface Signed {
  type: "signed";
  receipt: SignedReceipt;
  id?: string | null;
}
export interface Erased {
  type: "erased";
  /**
   * Those that name the seat.
   */
  sessions: SeatInSession[];
  cursor?: string | null;
  id?: string | null;
}
export interface SeatInSession {
  session: string;
  /**
   * `found` is a dry run's. A session of format 1 keeps its text until it is deleted.
   *
   * An `unreadable` one may or may not hold some: mend it and erase again.
   */
  outcome: "erased" | "found" | "needs_deletion" | "unreadable";
  texts?: SeatText[];
  /**
   * Why the session is `unreadable`.
   */
  cause?: string | null;
}
/**
 * A personal text, and the commit that brought it.
 */
export interface SeatText {
  seq: number;
  at: number;
  /**
   * The `type` of that commit's command.
   */
  command: string;
  text: string;
}
export interface WebhookAdded {
  type: "webhook_added";
  webhook: WebhookInfo;
  secret: string;
  id?: string | null;
}
export interface WebhookInfo {
  id: string;
  url: string;
  kinds: (
    | "commit.appended"
    | "fight.ended"
    | "seat.awaited"
    | "session.closed"
    | "session.created"
    | "session.deleted"
  )[];
  role: "gm" | "player" | "spectator";
  lang: "en" | "fr";
  status: WebhookStatus;
  seat?: string | null;
}
/**
 * How its deliveries stood a few seconds ago. Times are in milliseconds since 1970.
 */
export interface WebhookStatus {
  /**
   * A receiver that answers 410 is `disabled`, until `retry_webhook`.
   */
  state: "active" | "disabled" | "failing";
  sessions_behind?: number;
  delivered_at?: number | null;
  failing_since?: number | null;
  /**
   * Why the last attempt failed, while it is not `active`.
   */
  error?: string | null;
}
export interface Webhooks {
  type: "webhooks";
  webhooks: WebhookInfo[];
  id?: string | null;
}
export interface Usage {
  type: "usage";
  usage: TenantUsage;
  id?: string | null;
}
export interface TenantUsage {
  tenant: string;
  sessions: number;
  /**
   * Of its logs, archived or not, and of its images.
   */
  bytes: number;
  /**
   * Oldest first. A month with no use is left out.
   */
  months: MonthUsage[];
  quota: Quota;
  reached?: ("bytes" | "commands_per_month" | "sessions")[];
}
/**
 * Counts that deleting a session does not take back.
 */
export interface MonthUsage {
  /**
   * Such as `2027-01`, in UTC.
   */
  month: string;
  sessions_created: number;
  commands: number;
}
/**
 * What is left out has no cap.
 */
export interface Quota {
  sessions?: number | null;
  bytes?: number | null;
  commands_per_month?: number | null;
}
export interface Odds {
  type: "odds";
  rows: OddsRow[];
  id?: string | null;
}
/**
 * The odds of one way to act. A figure that does not apply, or is secret, is left out.
 */
export interface OddsRow {
  split?: number | null;
  /**
   * That the test succeeds, or the attack hits. For an `untested` action, that it has an effect.
   */
  success?: string | null;
  /**
   * That it also gets past the defence.
   */
  through?: string | null;
  wounds?: [number, string][];
  mean_wounds?: string | null;
  /**
   * That the target is put out of the fight.
   */
  down?: string | null;
  kill?: string | null;
  /**
   * From the target's own blow back, given this split.
   */
  mean_wounds_taken?: string | null;
  /**
   * The weight of the re-rolls too deep to count.
   */
  cut?: string | null;
  /**
   * What had to be assumed, in words.
   */
  notes?: string[];
  /**
   * Whether the actor makes no test, as for most spells.
   */
  untested?: boolean;
  /**
   * For an `untested` action: that the target makes its save or its dodge, which may only lessen it.
   */
  resisted?: string | null;
}
/**
 * What a command would do if it were sent at `seq`, as far as the seat may know.
 */
export interface Preview {
  type: "preview";
  seq: number;
  figures?: Figure[];
  /**
   * The error that the command would get as it is.
   */
  refusal?: Error | null;
  /**
   * On a map: its reach, and whom its area would catch.
   */
  aim?: Aim | null;
  id?: string | null;
}
/**
 * One thing that a command would cost or do, such as the points that a spell takes.
 */
export interface Figure {
  /**
   * A key for programs: a gauge's name, `goes_off`, or one of the game's.
   */
  name: string;
  label: string;
  text: string;
  /**
   * The main number of `text`, if it has one.
   */
  value?: number | null;
}
/**
 * What an action would cover on the map, as its form is filled in.
 */
export interface Aim {
  reach: ReachView;
  point?: Point | null;
  /**
   * Those in its circle or its line, of the combatants that the seat knows of.
   */
  caught?: string[];
}
export interface Forms {
  type: "forms";
  forms: Action[];
  id?: string | null;
}
export interface Audited {
  type: "audited";
  report: AuditReport;
  id?: string | null;
}
export interface AuditReport {
  verdict: "incomplete" | "sound" | "tampered" | "unreadable";
  summary: string;
  commits: number;
  head: string;
  chain: Check;
  dice: Check;
  rules: Check;
  first_bad_seq?: number | null;
  entered_dice?: number;
  /**
   * The GM's overrides, undos and redos.
   */
  overrides?: OverrideEntry[];
  /**
   * What the verdict does not cover: a fork's start, a new seed, typed faces, the lack of a receipt.
   */
  notes?: string[];
  /**
   * The checked dice that a witness's secret went into.
   */
  witnessed_dice?: number;
  witnesses?: WitnessCount[];
}
export interface Check {
  status: "failed" | "incomplete" | "passed";
  checked: number;
  detail: string;
}
export interface OverrideEntry {
  seq: number;
  seat: string;
  text: string;
  /**
   * The name that the seat had then.
   */
  name?: string;
}
/**
 * A seat's part in a log's witnessed dice.
 */
export interface WitnessCount {
  seat: string;
  name: string;
  /**
   * The checked dice that one of its secrets went into.
   */
  dice: number;
  /**
   * The draws that did without one of its clients.
   */
  passed_over?: number;
}
export interface Stats {
  type: "stats";
  statistics: Statistics;
  id?: string | null;
}
export interface Statistics {
  commits: number;
  /**
   * `(seq, round)` at the start of each round that is not undone. A new fight starts again from 1.
   */
  rounds: [number, number][];
  combatants: CombatantStats[];
  luck: Luck[];
  /**
   * Over all fights, without those that were undone.
   */
  rounds_fought?: number;
  /**
   * How many commits hold something that the seat may not know, and that the figures leave out.
   */
  redacted?: number;
  fights?: FightSpan[];
  /**
   * By combatant, for all that the seat ever saw.
   */
  charts?: {
    [k: string]: LifePoint[];
  };
  /**
   * If not 0, `charts` and each `life` hold only the points after that commit. The totals are whole.
   */
  after?: number;
}
export interface CombatantStats {
  id: string;
  name: string;
  side: string;
  /**
   * The wounds of its blows and spells, once soaked.
   */
  dealt: number;
  /**
   * The wounds of the blows that it took, and the life that it lost otherwise, as to the GM's hand.
   */
  taken: number;
  attacks: number;
  /**
   * The attacks that succeeded, and that no defence stopped.
   */
  hits: number;
  /**
   * `(seq, value)` at each change of its first gauge, if the seat may know it.
   */
  life?: [number, number][];
  /**
   * The attacks that succeeded, and were then parried, dodged or resisted.
   */
  parried?: number;
}
/**
 * A seat's tests, against what their odds promised.
 */
export interface Luck {
  seat: string;
  name: string;
  tests: number;
  successes: number;
  expected: number;
  /**
   * The gap, in standard deviations.
   */
  deviations: number;
  remark: string;
}
/**
 * The commits in which a fight starts and, unless it is still running, ends.
 */
export interface FightSpan {
  start: number;
  end?: number | null;
}
/**
 * A combatant's first gauge as the seat's view shows it, from the commit `seq` to the next point.
 */
export interface LifePoint {
  seq: number;
  value?: number | null;
  max?: number | null;
  /**
   * For a veiled combatant, in place of the figures.
   */
  word?: string | null;
  /**
   * How full to draw a `word`.
   */
  percent?: number | null;
  /**
   * Why it is out of the fight, in words.
   */
  out?: string | null;
  /**
   * It is not in the view: removed, hidden, or its entry undone.
   */
  absent?: boolean;
}
export interface Rewinds {
  type: "rewinds";
  seq: number;
  undo?: Rewinding | null;
  redo?: Rewinding | null;
  id?: string | null;
}
/**
 * One step of undo or redo: a person's move, with the bots' replies and the drags that followed it.
 */
export interface Rewinding {
  command: {
    [k: string]: unknown;
  };
  /**
   * What the move was.
   */
  text: string;
  /**
   * How many moves of bots go with it.
   */
  replies?: number;
}
export interface Previewed {
  type: "previewed";
  preview: RosterPreview;
  id?: string | null;
}
export interface RosterPreview {
  ruleset: string;
  columns?: PreviewColumn[];
  rows?: PreviewRow[];
  remarks?: Remark[];
  /**
   * The headers that a column can be given.
   */
  fields?: string[];
  /**
   * The table's options, if the file has any.
   */
  options?: {
    [k: string]: unknown;
  };
  /**
   * How many things it defines, such as spells.
   */
  definitions?: number;
  /**
   * The game that the file seems to be for, if it is not this one.
   */
  other_ruleset?: string | null;
  /**
   * The names of its owners who have not joined the session.
   */
  guests?: string[];
}
export interface PreviewColumn {
  /**
   * As the file has it.
   */
  header: string;
  /**
   * The field that it is read as, by its usual header. None if it is skipped or unknown.
   */
  meaning?: string | null;
}
export interface PreviewRow {
  /**
   * Its place in the file, such as "row 3".
   */
  label: string;
  cells: string[];
  /**
   * The label and the value of each field that is not simply what its cell says.
   */
  readings?: [string, string][];
  /**
   * How many combatants it adds, or 1 if dice will tell.
   */
  count?: number;
  updates?: PreviewUpdate[];
}
/**
 * A combatant of the session that a row matches.
 */
export interface PreviewUpdate {
  who: string;
  name: string;
  /**
   * Such as "WS: 41 → 45". They are known once the file has no fault.
   */
  changes?: string[];
}
/**
 * A `fault` stops the file; the GM may admit what is `illegal`; a `warning` stops nothing.
 */
export interface Remark {
  level: "fault" | "illegal" | "warning";
  text: string;
  /**
   * Its place in the file, such as "row 3, AC".
   */
  label?: string;
  row?: number | null;
  column?: number | null;
}
export interface File {
  type: "file";
  filename: string;
  content: string;
  id?: string | null;
}
export interface Found {
  type: "found";
  items: KeptItem[];
  /**
   * How many items match, on this page and the others.
   */
  total: number;
  shelves?: ShelfInfo[];
  id?: string | null;
}
/**
 * An item of the library, a prepared encounter, or a combatant in reserve.
 */
export interface KeptItem {
  kind: string;
  name: string;
  summary: string;
  /**
   * A library item as `define` takes it. For the reserve, the `entries` as `prepare` takes them.
   */
  data: {
    [k: string]: unknown;
  };
  /**
   * For a combatant in reserve: what `bring_on` and `forget` call it.
   */
  id?: string | null;
}
/**
 * A kind of item that the library takes, described well enough to draw its form.
 */
export interface ShelfInfo {
  kind: string;
  label: string;
  /**
   * The field of `define` that the form fills. If it is not `kind`, items have another shape.
   */
  field: string;
  schema: {
    [k: string]: unknown;
  };
  labels: {
    [k: string]: string;
  };
  /**
   * The fields of a sheet that may name such an item.
   */
  named_in?: string[];
  /**
   * The field of a sheet that the server fills with copies of those that it names.
   */
  copies_in?: string;
}
export interface Difficulty {
  type: "difficulty";
  trials: Trials;
  done: boolean;
  /**
   * `easy`, `fair`, `hard` or `deadly`.
   */
  grade: string;
  label: string;
  text: string;
  id?: string | null;
}
export interface Fights {
  type: "fights";
  fights: PastFight[];
  id?: string | null;
}
/**
 * A fight of a session. One that was undone is not listed.
 */
export interface PastFight {
  /**
   * Its name, or else its number.
   */
  label: string;
  outcome: string;
  first_seq: number;
  started_at: number;
  rounds?: number;
  name?: string | null;
  /**
   * The commit that ended it, unless it is still running.
   */
  last_seq?: number | null;
  winner?: string | null;
}

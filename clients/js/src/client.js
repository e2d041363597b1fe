/** @import * as P from "../protocol.js" */
/** @import { Options, Status } from "./connection.js" */
/** @import { Link } from "./link.js" */
import { Connection } from "./connection.js";
import { Emitter } from "./emitter.js";
import { randomHex } from "./encoding.js";
import { toBase64 } from "./encoding.js";
import { EstocError, PASSING } from "./errors.js";
import { Feed } from "./feed.js";
import { Table } from "./table.js";

/**
 * A request's own fields.
 * @template Request
 * @typedef {Omit<Request, "type" | "id" | "session">} Fields
 */

/** Sent twice, these would make a second session, or be refused for what the first one did. */
const SENT_ONCE = new Set(["fork", "delete", "remove_webhook"]);

/**
 * Connect, and say hello. From then on a lost connection mends by itself, until `close`.
 * @param {string | URL} url The server, as `ws://`, `wss://`, `http://` or `https://`.
 * @param {Options} options
 */
export async function connect(url, options) {
  const client = new Client(url, options);
  try {
    await client.request({ type: "ping" });
  } catch (error) {
    client.close();
    throw error;
  }
  return client;
}

/**
 * One connection, for any number of sessions.
 * @extends {Emitter<{ status: Status, session_created: P.SessionInfo }>}
 */
export class Client extends Emitter {
  /** @type {Status} */
  status = "reconnecting";
  /** Why it closed. @type {EstocError | undefined} */
  error;
  /** Who the token says that this is. */
  welcome = /** @type {P.Welcome} */ ({});
  #connection;
  /** @type {Map<string, Feed>} */
  #feeds = new Map();
  /** The sessions told of so far, once following. @type {Set<string> | undefined} */
  #announced;

  /**
   * Use `connect`, which waits for the server's welcome.
   * @param {string | URL} url
   * @param {Options} options
   */
  constructor(url, options) {
    super();
    const address = String(url).replace(/^http/, "ws").replace(/#.*/, "");
    this.#connection = new Connection(address, options, {
      resume: (link, welcome) => this.#resume(link, welcome),
      received: (message) => this.#receive(message),
      changed: (status, cause) => {
        [this.status, this.error] = [status, cause];
        if (cause) for (const feed of this.#feeds.values()) feed.end(cause);
        this.emit("status", status);
      },
    });
  }

  /**
   * Send any request of the protocol, under one id until it is answered.
   * @param {{ type: string, id?: string, [field: string]: unknown }} request
   * @returns {Promise<any>}
   */
  request(request) {
    const once = SENT_ONCE.has(request.type) || (request.type === "create" && !request.external_id);
    return this.#connection.request(request, !once);
  }

  /**
   * @param {Fields<P.Create>} fields
   * @returns {Promise<P.Created>}
   */
  create(fields) {
    return this.request({ type: "create", ...fields });
  }

  /**
   * How a new session of that game would read a roster file.
   * @param {string} ruleset
   * @param {string} filename
   * @param {Uint8Array} content
   * @param {{ mends?: P.Mend[] }} [options]
   * @returns {Promise<P.RosterPreview>}
   */
  async checkRoster(ruleset, filename, content, options) {
    const request = { type: "check_roster", ruleset, filename, content: toBase64(content), ...options };
    return (await this.request(request)).preview;
  }

  /** @returns {Promise<P.RulesetInfo[]>} */
  async rulesets() {
    return (await this.request({ type: "list_rulesets" })).rulesets;
  }

  /**
   * The tenant's sessions, oldest first.
   * @param {{ query?: string, seat?: string, external_id?: string }} [filter]
   * @returns {AsyncGenerator<P.SessionInfo>}
   */
  async *sessions(filter) {
    for (let cursor; ;) {
      /** @type {P.Sessions} */
      const page = await this.request({ type: "list", ...filter, cursor, limit: 500 });
      yield* page.sessions;
      cursor = page.cursor;
      if (!cursor) return;
    }
  }

  /** Emit `session_created` once for every session: those there are, those to come, and those made while away. */
  async follow() {
    this.#announced ??= new Set();
    await this.request({ type: "follow" });
    for await (const info of this.sessions()) this.#announce(info);
  }

  /**
   * A seat's token.
   * @param {string} session
   * @param {Fields<P.Invite>} fields
   * @returns {Promise<string>}
   */
  async invite(session, fields) {
    return (await this.request({ type: "invite", session, ...fields })).token;
  }

  /**
   * A fresh copy of this client's token, if it was made with `renews`.
   * @param {string} session
   * @returns {Promise<string>}
   */
  async renew(session) {
    return (await this.request({ type: "renew", session })).token;
  }

  /**
   * A session's fights, oldest first.
   * @param {string} session
   * @param {Fields<P.ListFights>} [fields]
   * @returns {Promise<P.PastFight[]>}
   */
  async fights(session, fields) {
    return (await this.request({ type: "list_fights", session, ...fields })).fights;
  }

  /**
   * Erase a seat's personal text from all the tenant's sessions, or from one. Gives what it was.
   * @param {string} seat
   * @param {{ session?: string, dry_run?: boolean }} [options]
   */
  async erase(seat, options) {
    /** @type {P.SeatInSession[]} */
    const found = [];
    for (let cursor; ;) {
      /** @type {P.Erased} */
      const page = await this.request({ type: "erase", seat, cursor, ...options });
      found.push(...page.sessions);
      cursor = page.cursor;
      if (!cursor) return found;
    }
  }

  /**
   * @param {string} [tenant] Another than the token's, for a token with `manages_quotas`.
   * @returns {Promise<P.TenantUsage>}
   */
  async usage(tenant) {
    return (await this.request({ type: "ask_usage", tenant })).usage;
  }

  /**
   * Replace a tenant's quota. What is left out has no cap.
   * @param {Fields<P.SetQuota>} fields
   * @returns {Promise<P.TenantUsage>}
   */
  async setQuota(fields) {
    return (await this.request({ type: "set_quota", ...fields })).usage;
  }

  /**
   * @param {Fields<P.AddWebhook>} fields
   * @returns {Promise<P.WebhookAdded>}
   */
  addWebhook(fields) {
    return this.request({ type: "add_webhook", ...fields });
  }

  /** @returns {Promise<P.WebhookInfo[]>} */
  async webhooks() {
    return (await this.request({ type: "list_webhooks" })).webhooks;
  }

  /**
   * @param {string} webhook
   * @param {{ url?: string, secret?: string }} changes
   */
  async updateWebhook(webhook, changes) {
    await this.request({ type: "update_webhook", webhook, ...changes });
  }

  /** @param {string} webhook */
  async retryWebhook(webhook) {
    await this.request({ type: "retry_webhook", webhook });
  }

  /** @param {string} webhook */
  async removeWebhook(webhook) {
    await this.request({ type: "remove_webhook", webhook });
  }

  /** @param {string} session */
  async delete(session) {
    await this.request({ type: "delete", session });
  }

  /**
   * Follow a session: by default the token's own. With `after`, pass `onUpdate` too, to be given the commits
   * that were missed, and `onReset`, to be told if the log lacks that receipt: both may come before this resolves.
   * At a table with `witnessed_dice`, a player is a witness unless `witness` is false.
   * @param {string} [session]
   * @param {Fields<P.Join> & { witness?: boolean, receipts?: P.Receipt[], signedReceipts?: P.SignedReceipt[], onUpdate?: (update: P.Update) => void, onReset?: (joined: P.Joined) => void }} [options]
   */
  async join(
    session = this.welcome.session ?? "",
    { receipts = [], signedReceipts = [], onUpdate, onReset, ...fields } = {},
  ) {
    if (this.#feeds.has(session)) {
      throw new EstocError({ code: "conflict", message: "this connection has already joined that session" });
    }
    const feed = new Feed(this, { session, entropy: randomHex(16), ...fields }, receipts);
    feed.signedReceipts = signedReceipts;
    if (onUpdate) feed.on("update", onUpdate);
    if (onReset) feed.on("reset", onReset);
    feed.on("end", () => this.#feeds.delete(session));
    this.#feeds.set(session, feed);
    await feed.start();
    return new Table(this, feed);
  }

  /**
   * An HTTP request with this client's token, to a `path` such as "v1/sessions". It throws the server's refusal.
   * @param {string} path
   * @param {RequestInit} [init]
   */
  fetch(path, init) {
    return this.#connection.fetch(path, init);
  }

  close() {
    this.#connection.close(new EstocError({ code: "closed", message: "the client was closed" }));
  }

  /**
   * @param {Link} link
   * @param {P.Welcome} welcome
   */
  async #resume(link, welcome) {
    this.welcome = welcome;
    await Promise.all([...this.#feeds.values()].map((feed) => feed.resume(link)));
    // If this fails for a passing cause, the link is lost again, and the next one tries anew.
    if (this.#announced) this.follow().catch(({ code }) => PASSING.has(code) && link.drop());
  }

  /** @param {any} message */
  #receive(message) {
    if (message.type === "session_created") this.#announce(message.info);
    else this.#feeds.get(message.session)?.receive(message);
  }

  /** @param {P.SessionInfo} info */
  #announce(info) {
    // A session that is deleted and made again under its external id has the same id.
    const key = `${info.session} ${info.created_at}`;
    if (this.#announced?.has(key)) return;
    this.#announced?.add(key);
    this.emit("session_created", info);
  }
}

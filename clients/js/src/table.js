/** @import * as P from "../protocol.js" */
/** @import { Client, Fields } from "./client.js" */
/** @import { Feed } from "./feed.js" */
import { fromBase64, toBase64 } from "./encoding.js";
import { EstocError } from "./errors.js";
import { commandFor } from "./views.js";

/** What can be played in an imported log. @type {P.Action[]} */
const NONE = [];

/** A joined session, kept up to date. Get one from `Client.join`. */
export class Table {
  #client;
  #feed;

  /**
   * @param {Client} client
   * @param {Feed} feed
   */
  constructor(client, feed) {
    this.#client = client;
    this.#feed = feed;
    this.session = feed.session;
    /** @type {Feed["on"]} */
    this.on = feed.on.bind(feed);
  }

  get seat() {
    return this.#feed.state.seat;
  }
  get role() {
    return this.#feed.state.role;
  }
  get seq() {
    return this.#feed.state.seq;
  }
  get hash() {
    return this.#feed.state.hash;
  }
  get view() {
    return this.#feed.state.view;
  }
  get actions() {
    return this.readOnly ? NONE : this.#feed.state.actions;
  }
  get tools() {
    return this.readOnly ? NONE : this.#feed.state.tools;
  }
  get readOnly() {
    return this.#feed.state.read_only ?? false;
  }
  /** The log's format. In format 2, secret notes stay shut through a disclosure. */
  get format() {
    return this.#feed.state.format ?? 1;
  }
  get presence() {
    return this.#feed.presence;
  }

  /** The hashes that this seat was given, to hold the log to later. */
  get receipts() {
    return this.#feed.receipts;
  }

  /** The receipts for commits that the server no longer has, including the `after` of `join`. */
  get lost() {
    return this.#feed.lost;
  }

  /** What this client found of the latest commits' dice, by `seq`, at a table with `witnessed_dice`. */
  get diceChecks() {
    return this.#feed.dice.checks;
  }

  /** Each time that the server did not keep to the rules of witnessed dice. */
  get diceWarnings() {
    return this.#feed.dice.warnings;
  }

  /** Whether the table's dice wait for a secret from this client. */
  get isWitness() {
    return this.#feed.dice.witness?.stands ?? false;
  }

  /** Those that came with the end of a fight or the close, and those that were asked for. */
  get signedReceipts() {
    return this.#feed.signedReceipts;
  }

  /** Those of them that failed their check. */
  get falseReceipts() {
    return this.#feed.falseReceipts;
  }

  /**
   * The server's signature over the hash of a commit, by default the last.
   * @param {Fields<P.AskReceipt>} [fields]
   * @returns {Promise<P.SignedReceipt>}
   */
  async signedReceipt(fields) {
    const { receipt } = await this.#ask("ask_receipt", fields);
    await this.#feed.keep(receipt, fields?.seq ?? undefined);
    return receipt;
  }

  /** Why the feed ended, if it has. */
  get error() {
    return this.#feed.error;
  }

  /**
   * Wait until `condition` gives something, and return that.
   * @template T
   * @param {(table: Table) => T} condition
   * @returns {Promise<NonNullable<T>>}
   */
  async until(condition) {
    for (;;) {
      const result = condition(this);
      if (result) return result;
      if (this.error) throw this.error;
      await new Promise((resolve) => {
        const stop = this.on("change", () => resolve(stop()));
      });
    }
  }

  /**
   * Play a command. It is applied once, however often the connection is lost.
   * @param {Record<string, unknown>} command
   * @param {{ id?: string, seat?: string }} [options] `seat` is whom a service acts for.
   * @returns {Promise<P.Update>}
   */
  send(command, options) {
    return this.#commit("command", { command, ...options });
  }

  /**
   * Take one of `actions` or `tools`, with values for its fields.
   * @param {P.Action} action
   * @param {Record<string, unknown>} [values]
   */
  take(action, values) {
    return this.send(commandFor(action, values));
  }

  /**
   * @param {Fields<P.Seek>} [fields]
   * @returns {Promise<P.Moment>}
   */
  seek(fields) {
    return this.#ask("seek", fields);
  }

  /**
   * @param {Fields<P.ReadHistory>} [fields]
   * @returns {Promise<P.History>}
   */
  history(fields) {
    return this.#ask("read_history", fields);
  }

  /**
   * The lines of the log file, as this seat may read it.
   * @returns {AsyncGenerator<string>}
   */
  async *export() {
    for (let after = 0, head; head === undefined || after < head;) {
      /** @type {P.Page} */
      const page = await this.#ask("export", { after, head });
      yield* page.lines;
      [after, head] = [page.last, page.head];
    }
  }

  /**
   * @param {Fields<P.Fork>} fields
   * @returns {Promise<P.Created>}
   */
  fork(fields) {
    return this.#ask("fork", fields);
  }

  /**
   * This seat's token for one of `view.table.forks`.
   * @param {string} fork
   * @returns {Promise<string>}
   */
  async enterFork(fork) {
    return (await this.#ask("enter_fork", { fork })).token;
  }

  /** @param {Fields<P.Invite>} fields */
  invite(fields) {
    return this.#client.invite(this.session, fields);
  }

  /** A fresh copy of this client's token, if it was made with `renews`. */
  renew() {
    return this.#client.renew(this.session);
  }

  /**
   * Leave a `split` field out of the command to get a row for each of its values.
   * @param {Record<string, unknown>} command
   * @param {{ seat?: string }} [options]
   * @returns {Promise<P.OddsRow[]>}
   */
  async odds(command, options) {
    return (await this.#ask("ask_odds", { command, ...options })).rows;
  }

  /**
   * What a command would cost, and the refusal that it would get. It changes nothing.
   * @param {Record<string, unknown>} command
   * @param {{ seat?: string }} [options]
   * @returns {Promise<P.Preview>}
   */
  preview(command, options) {
    return this.#ask("ask_preview", { command, ...options });
  }

  /**
   * A combatant's own forms for a tool that `has_forms`.
   * @param {string} tool The type of the tool's command.
   * @param {string} who
   * @param {{ seat?: string }} [options]
   * @returns {Promise<P.Action[]>}
   */
  async forms(tool, who, options) {
    return (await this.#ask("ask_forms", { tool, who, ...options })).forms;
  }

  /**
   * @param {Fields<P.AskAudit>} [fields]
   * @returns {Promise<P.AuditReport>}
   */
  async audit(fields) {
    return (await this.#ask("ask_audit", fields)).report;
  }

  /**
   * @param {Fields<P.AskStats>} [fields]
   * @returns {Promise<P.Statistics>}
   */
  async stats(fields) {
    return (await this.#ask("ask_stats", fields)).statistics;
  }

  /**
   * What the GM's next undo and redo would do, each with the command that does it.
   * @returns {Promise<P.Rewinds>}
   */
  rewinds() {
    return this.#ask("ask_rewinds");
  }

  /**
   * @param {string} filename Its ending tells the format.
   * @param {Uint8Array} content
   * @param {Omit<Fields<P.ImportRoster>, "filename" | "content"> & { id?: string }} [options]
   */
  importRoster(filename, content, options) {
    return this.#commit("import_roster", { filename, content: toBase64(content), ...options });
  }

  /**
   * How `importRoster` would read the file, with its faults and warnings. It changes nothing.
   * @param {string} filename
   * @param {Uint8Array} content
   * @param {Omit<Fields<P.PreviewRoster>, "filename" | "content">} [options]
   * @returns {Promise<P.RosterPreview>}
   */
  async previewRoster(filename, content, options) {
    return (await this.#ask("preview_roster", { filename, content: toBase64(content), ...options })).preview;
  }

  /** @param {Fields<P.ExportRoster>} [fields] */
  async exportRoster(fields) {
    /** @type {P.File} */
    const file = await this.#ask("export_roster", fields);
    return { filename: file.filename, content: fromBase64(file.content) };
  }

  /**
   * A page of the library and the reserve (GM).
   * @param {Fields<P.SearchCampaign>} [fields]
   * @returns {Promise<P.Found>}
   */
  searchCampaign(fields) {
    return this.#ask("search_campaign", fields);
  }

  /**
   * All the items of the library and the reserve that match (GM).
   * @param {{ kinds?: string[], query?: string }} [fields]
   * @returns {Promise<P.KeptItem[]>}
   */
  async campaign(fields) {
    /** @type {P.KeptItem[]} */
    const items = [];
    for (;;) {
      const page = await this.searchCampaign({ ...fields, offset: items.length, limit: 500 });
      items.push(...page.items);
      if (!page.items.length || items.length >= page.total) return items;
    }
  }

  /** The library, as a file for another session's `importRoster`. @param {Fields<P.ExportLibrary>} [fields] */
  async exportLibrary(fields) {
    /** @type {P.File} */
    const file = await this.#ask("export_library", fields);
    return { filename: file.filename, content: fromBase64(file.content) };
  }

  /**
   * How hard a prepared encounter is for the party: the figures so far, until the last is `done`.
   * @param {string} encounter
   * @param {{ fights?: number }} [options]
   * @returns {AsyncGenerator<P.Difficulty>}
   */
  async *difficulty(encounter, options) {
    for (let so_far, done = false; !done;) {
      /** @type {P.Difficulty} */
      const step = await this.#ask("ask_difficulty", { encounter, so_far, ...options });
      [so_far, done] = [step.trials, step.done];
      yield step;
    }
  }

  /** @param {Fields<P.ListFights>} [fields] */
  fights(fields) {
    return this.#client.fights(this.session, fields);
  }

  /**
   * Store a PNG, JPEG or WebP image with the session (GM). Its `image` is the hash that `set_map` takes.
   * @param {Blob | Uint8Array<ArrayBuffer>} body
   * @returns {Promise<{ image: string, media_type: string, width: number, height: number, bytes: number }>}
   */
  async uploadImage(body) {
    const response = await this.#client.fetch(`v1/sessions/${this.session}/images`, { method: "POST", body });
    return /** @type {any} */ (response.json());
  }

  /** @param {string} hash */
  async image(hash) {
    return (
      await this.#client.fetch(`v1/sessions/${this.session}/images/${encodeURIComponent(hash)}`)
    ).blob();
  }

  async leave() {
    // The session may have been joined again since, and `leave` would end that feed.
    if (this.error) return;
    this.#feed.end(new EstocError({ code: "closed", message: "the session was left" }));
    await this.#ask("leave");
  }

  /**
   * The answer, once `view` shows it: after a reconnection it can overtake the feed.
   * @param {string} type
   * @param {object} fields
   * @returns {Promise<P.Update>}
   */
  async #commit(type, fields) {
    const update = await this.#ask(type, fields);
    await this.until(() => this.seq >= update.seq || this.error);
    return update;
  }

  /**
   * @param {string} type
   * @param {object} [fields]
   */
  #ask(type, fields) {
    return this.#client.request({ type, session: this.session, ...fields });
  }
}

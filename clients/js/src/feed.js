/** @import * as P from "../protocol.js" */
/** @import { Client } from "./client.js" */
/** @import { Link } from "./link.js" */
import { backoffMs } from "./connection.js";
import { DiceWatch } from "./dice-watch.js";
import { Emitter } from "./emitter.js";
import { EstocError, PASSING } from "./errors.js";
import { isGenuine } from "./receipts.js";
import { patched } from "./views.js";

/**
 * @typedef {object} Events
 * @property {P.Update} update Each commit, once and in order.
 * @property {P.Joined} reset The server no longer has the last commit seen, and gave a fresh view.
 * @property {P.Presence} presence
 * @property {import("./witness.js").DiceWarning} dice_warning The server broke the rules of witnessed dice.
 * @property {P.SignedReceipt} false_receipt Its signature is false, or it is not for the commit that was given.
 * @property {undefined} change After any of the others.
 * @property {EstocError} end No more will come.
 */

/**
 * @typedef {Pick<P.Joined, "seat" | "role" | "seq" | "hash" | "view" | "actions" | "tools" | "read_only" | "format">} State
 */

const RECEIPTS_MAX = 2000;

/**
 * A session's commits, folded into its latest state, across any number of links.
 * @extends {Emitter<Events>}
 */
export class Feed extends Emitter {
  state = /** @type {State} */ ({});
  /** @type {Pick<P.Presence, "seats" | "spectators">} */
  presence = { seats: [] };
  /** @type {EstocError | undefined} */
  error;
  /** @type {P.SignedReceipt[]} */
  signedReceipts = [];
  /** @type {P.SignedReceipt[]} */
  falseReceipts = [];
  /** @type {P.Receipt[]} */
  lost = [];
  #client;
  #fields;
  #started = false;
  /** The server has ended the feed, so the answer to a command may not follow on from `state`. */
  #cut = false;
  #setbacks = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #retry;

  /**
   * @param {Client} client
   * @param {Omit<P.Join, "type" | "id"> & { witness?: boolean }} fields
   * @param {P.Receipt[]} receipts
   */
  constructor(client, { witness = true, ...fields }, receipts) {
    super();
    this.#client = client;
    this.#fields = fields;
    this.session = fields.session;
    this.receipts = [...receipts];
    this.dice = new DiceWatch(
      this,
      (request) => client.request(request),
      witness,
      (warning) => this.emit("dice_warning", warning),
    );
  }

  async start() {
    try {
      await this.#client.request(this.#join());
      await this.dice.loading;
    } catch (error) {
      this.end(/** @type {EstocError} */ (error));
      throw error;
    }
  }

  /** @param {Link} link */
  async resume(link) {
    if (!this.#started) return;
    clearTimeout(this.#retry);
    await link.ask(this.#join()).catch((error) => link.lost || this.#interrupted(error));
  }

  /** @param {P.Joined | P.Update | P.Presence | P.Witnessing | P.Error} message */
  receive(message) {
    if (message.type === "joined") this.#joined(message);
    else if (message.type === "update") this.#updated(message);
    else if (message.type === "witnessing") this.dice.witness?.noteLogged(message);
    else if (message.type === "presence") {
      this.presence = message;
      this.emit("presence", message);
    } else if (message.type === "error" && !message.id) this.#interrupted(new EstocError(message));
    this.dice.act();
    this.emit("change", undefined);
  }

  /** @param {EstocError} cause */
  end(cause) {
    if (this.error) return;
    this.error = cause;
    clearTimeout(this.#retry);
    this.emit("end", cause);
    this.emit("change", undefined);
  }

  /** The receipt to go on from: at first the program's own, if it gave one. */
  #held() {
    const { seq, hash } = this.state;
    return this.#started ? { seq, hash } : this.#fields.after;
  }

  #join() {
    return { type: "join", ...this.#fields, after: this.#held() };
  }

  /** @param {P.Joined} joined */
  #joined(joined) {
    this.#cut = false;
    // A second join may have been on its way while the first one's updates came.
    if (joined.resume === "resumed" && joined.seq < this.state.seq) return;
    const lost = joined.resume === "resumed" ? undefined : this.#held();
    if (lost) this.lost = [...this.lost, lost];
    const { seat, role, seq, hash, view, actions, tools, read_only, format } = joined;
    this.#started = true;
    this.#advance({ seat, role, seq, hash, view, actions, tools, read_only, format });
    this.dice.joined(joined, Boolean(lost));
    if (lost) this.emit("reset", joined);
  }

  /** @param {P.Update} update */
  #updated(update) {
    const { state } = this;
    // The answer to a command that was sent again may be for a commit that the feed gives apart.
    if (this.#cut || update.seq !== state.seq + 1) return;
    this.#setbacks = 0;
    this.#advance({
      ...state,
      seq: update.seq,
      hash: update.hash,
      view: update.view ? patched(state.view, update.view) : state.view,
      actions: update.actions ?? state.actions,
      tools: update.tools ?? state.tools,
    });
    this.dice.updated(update, state);
    if (update.signed) this.keep(update.signed, update.seq);
    this.emit("update", update);
  }

  /**
   * Keep a signed receipt at once, then check it.
   * @param {P.SignedReceipt} receipt
   * @param {number} [seq] The commit that it must be for.
   */
  async keep(receipt, seq = receipt.seq) {
    const isAsTold =
      receipt.session === this.session &&
      receipt.seq === seq &&
      this.receipts.every((told) => told.seq !== seq || told.hash === receipt.hash);
    if (!this.signedReceipts.some(({ signature }) => signature === receipt.signature))
      this.signedReceipts = [...this.signedReceipts.slice(1 - RECEIPTS_MAX), receipt];
    if (isAsTold && (await isGenuine(receipt)) !== false) return;
    this.falseReceipts = [...this.falseReceipts.slice(1 - RECEIPTS_MAX), receipt];
    this.emit("false_receipt", receipt);
    this.emit("change", undefined);
  }

  /** @param {State} state */
  #advance(state) {
    this.state = state;
    if (this.receipts.at(-1)?.hash !== state.hash) this.receipts.push({ seq: state.seq, hash: state.hash });
    if (this.receipts.length > RECEIPTS_MAX) this.receipts = thinned(this.receipts);
  }

  /** @param {EstocError} cause */
  #interrupted(cause) {
    const { code, id } = cause;
    // As news, these end the feed and not the session: after a lost tail, or a bug in one update.
    const sessionGoesOn = !id && (code === "stale" || code === "internal");
    if (!PASSING.has(code) && code !== "limit" && !sessionGoesOn) return this.end(cause);
    this.#cut = true;
    clearTimeout(this.#retry);
    if (this.error) return;
    const rejoin = () => this.#client.request(this.#join()).catch((error) => this.#interrupted(error));
    this.#retry = setTimeout(rejoin, backoffMs(this.#setbacks++));
  }
}

/**
 * Every other receipt, since each pins those before it; and any that the log then went back on.
 * @param {P.Receipt[]} receipts
 */
const thinned = (receipts) =>
  receipts.filter(({ seq }, index) => index % 2 === 1 || !(receipts[index + 1]?.seq > seq));

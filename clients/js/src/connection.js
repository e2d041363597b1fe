/** @import { Welcome } from "../protocol.js" */
/** @import { SocketClass } from "./link.js" */
import { randomHex } from "./encoding.js";
import { EstocError, INCONCLUSIVE, PASSING } from "./errors.js";
import { fetchFrom } from "./http.js";
import { Link } from "./link.js";

/**
 * @typedef {object} Options
 * @property {string | (() => string | Promise<string>)} token A function is called at each connection.
 * @property {"en" | "fr"} [lang]
 * @property {SocketClass} [WebSocket]
 * @property {number} [patienceMs] How long a request, or the first connection, keeps being tried. 60 s.
 * @property {number} [quietMs] The silence after which the server is pinged, then given up on. 15 s.
 */

/** @typedef {"open" | "reconnecting" | "closed"} Status */

/**
 * @typedef {object} Handlers
 * @property {(link: Link, welcome: Welcome) => Promise<void>} resume Runs before any request is sent again.
 * @property {(message: any) => void} received
 * @property {(status: Status, cause?: EstocError) => void} changed
 */

const COMMANDS = new Set(["command", "import_roster"]);
const BACKOFF_MS_MIN = 100;
const BACKOFF_MS_MAX = 3000;

/** With jitter, or every client of a restarted server would come back at once. @param {number} attempt */
export const backoffMs = (attempt) =>
  Math.min(BACKOFF_MS_MAX, BACKOFF_MS_MIN * 2 ** attempt) * (0.5 + Math.random() / 2);

/** Keeps a link up, and sends each request until it has its answer. */
export class Connection {
  #url;
  #options;
  #handlers;
  /** @type {Link | undefined} */
  #link;
  #ready = false;
  #wasWelcomed = false;
  #failures = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #redial;
  /** @type {EstocError | undefined} */
  #end;
  /** The requests that wait to be sent, in order. @type {Set<() => void>} */
  #waiting = new Set();
  /** @type {Map<string, (cause: EstocError) => void>} */
  #pending = new Map();

  /**
   * @param {string} url
   * @param {Options} options
   * @param {Handlers} handlers
   */
  constructor(url, options, handlers) {
    this.#url = url;
    this.#options = { WebSocket: globalThis.WebSocket, patienceMs: 60_000, quietMs: 15_000, ...options };
    this.#handlers = handlers;
    this.#dial();
  }

  /**
   * @param {{ type: string, id?: string }} request
   * @param {boolean} repeatable Whether it is harmless to send it again when its outcome is unknown.
   * @returns {Promise<any>}
   */
  request({ id = randomHex(12), ...request }, repeatable) {
    if (this.#end) return Promise.reject(this.#end);
    // An answer that does not name its request reaches no one. The server cannot name every bad id,
    // and one with half of an emoji would be mended on its way out.
    if (typeof id !== "string" || !/^\P{Cs}{1,64}$/u.test(id)) {
      const message = "an id is a string of 1 to 64 characters";
      return Promise.reject(new EstocError({ code: "invalid", message, path: "id" }));
    }
    if (this.#pending.has(id)) {
      return Promise.reject(new EstocError({ code: "conflict", message: `request ${id} is under way`, id }));
    }
    const { patienceMs } = this.#options;
    /** @type {ReturnType<typeof setTimeout>[]} */
    const timers = [];
    let [attempts, settled, unknown] = [0, false, false];
    let send = () => {};
    return new Promise((resolve, reject) => {
      const giveUp = (/** @type {EstocError} */ { code, message }) =>
        reject(new EstocError({ code: unknown ? "outcome_unknown" : code, message, id }));
      send = () => {
        if (!this.#ready || !this.#link) return void this.#waiting.add(send);
        const [link, wasUnknown] = [this.#link, unknown];
        unknown = true;
        link.ask({ id, ...request }).then(resolve, (error) => {
          unknown = wasUnknown || error.code === "outcome_unknown";
          if (unknown && INCONCLUSIVE.has(error.code) && COMMANDS.has(request.type)) giveUp(error);
          else if (settled || !PASSING.has(error.code) || (unknown && !repeatable)) reject(error);
          else if (link.lost) send();
          else timers[1] = setTimeout(send, backoffMs(attempts++));
        });
      };
      this.#pending.set(id, giveUp);
      if (Number.isFinite(patienceMs)) timers[0] = setTimeout(() => giveUp(timedOut(patienceMs)), patienceMs);
      send();
    }).finally(() => {
      settled = true;
      timers.forEach(clearTimeout);
      this.#waiting.delete(send);
      this.#pending.delete(id);
    });
  }

  /** @param {string} path @param {RequestInit} [init] */
  fetch(path, init) {
    return fetchFrom(this.#url, this.#options, path, init);
  }

  /** @param {EstocError} cause */
  close(cause) {
    if (this.#end) return;
    this.#end = cause;
    clearTimeout(this.#redial);
    for (const giveUp of this.#pending.values()) giveUp(cause);
    this.#link?.drop();
    this.#handlers.changed("closed", cause);
  }

  #dial() {
    const link = new Link(this.#options.WebSocket, this.#url, this.#options.quietMs, {
      opened: () => this.#greet(link),
      received: this.#handlers.received,
      lost: () => this.#lost(),
    });
    this.#link = link;
  }

  /** @param {Link} link */
  async #greet(link) {
    const { token, lang } = this.#options;
    try {
      const hello = { type: "hello", token: typeof token === "function" ? await token() : token, lang };
      await this.#handlers.resume(link, await link.ask(hello));
    } catch (error) {
      // Until the server notices their loss, this client's old sockets count against its seat's limit.
      const passes = (/** @type {string} */ code) =>
        PASSING.has(code) || (code === "limit" && this.#wasWelcomed);
      if (error instanceof EstocError && !passes(error.code)) this.close(error);
      return link.drop();
    }
    if (link.lost) return;
    [this.#ready, this.#wasWelcomed, this.#failures] = [true, true, 0];
    const waiting = [...this.#waiting];
    this.#waiting.clear();
    for (const send of waiting) send();
    this.#handlers.changed("open");
  }

  #lost() {
    const wasReady = this.#ready;
    this.#ready = false;
    if (this.#end) return;
    this.#redial = setTimeout(() => this.#dial(), backoffMs(this.#failures++));
    if (wasReady) this.#handlers.changed("reconnecting");
  }
}

/** @param {number} ms */
const timedOut = (ms) =>
  new EstocError({ code: "unavailable", message: `no answer from the server in ${ms} ms` });

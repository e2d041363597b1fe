import { randomHex } from "./encoding.js";
import { EstocError } from "./errors.js";

/**
 * What is used of a WebSocket class: the browser's, or that of the `ws` package.
 * @typedef {new (url: string, protocol: string) => {
 *   send(text: string): void, close(): void, terminate?(): void,
 *   onopen: any, onmessage: any, onclose: any, onerror: any,
 * }} SocketClass
 */

const SUBPROTOCOL = "estoc.v1";
const TOO_BIG = 1009;

/** Half of an emoji, as `slice` can leave, would make the frame unreadable. @type {(key: string, value: unknown) => unknown} */
const wellFormed = (_, value) => (typeof value === "string" ? value.replace(/\p{Cs}/gu, "\ufffd") : value);

/** One socket, from its opening to its loss. */
export class Link {
  #socket;
  #onLost;
  #quietMs;
  #lost = false;
  /** @type {Map<string, { resolve: (message: any) => void, reject: (error: EstocError) => void, size: number }>} */
  #asked = new Map();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #watchdog;

  /**
   * @param {SocketClass} Socket
   * @param {string} url
   * @param {number} quietMs How long the server may be silent before it is pinged, then given up on.
   * @param {{ opened(): void, received(message: any): void, lost(): void }} handlers
   */
  constructor(Socket, url, quietMs, { opened, received, lost }) {
    this.#onLost = lost;
    this.#quietMs = quietMs;
    this.#socket = new Socket(url, SUBPROTOCOL);
    this.#socket.onopen = opened;
    this.#socket.onclose = this.#socket.onerror = (/** @type {{ code?: number }} */ { code }) => {
      if (code === TOO_BIG) this.#refuseLargest();
      this.drop();
    };
    this.#socket.onmessage = (/** @type {{ data: string }} */ { data }) => {
      if (this.#lost) return;
      this.#watch();
      const message = JSON.parse(data);
      received(message);
      this.#answer(message);
    };
    this.#watchdog = setTimeout(() => this.drop(), quietMs);
  }

  get lost() {
    return this.#lost;
  }

  /**
   * Send a request once. It fails with `outcome_unknown` if the socket is lost before the answer.
   * @param {{ type: string, id?: string }} request
   * @returns {Promise<any>}
   */
  ask({ id = randomHex(12), ...request }) {
    return new Promise((resolve, reject) => {
      if (this.#lost) return reject(unanswered(id));
      const frame = JSON.stringify({ id, ...request }, wellFormed);
      this.#socket.send(frame);
      this.#asked.set(id, { resolve, reject, size: frame.length });
    });
  }

  drop() {
    if (this.#lost) return;
    this.#lost = true;
    clearTimeout(this.#watchdog);
    this.#socket.close();
    // `ws` would wait half a minute for a dead server to agree.
    this.#socket.terminate?.();
    for (const [id, { reject }] of this.#asked) reject(unanswered(id));
    this.#asked.clear();
    this.#onLost();
  }

  /** @param {any} message */
  #answer(message) {
    const asked = this.#asked.get(message.id);
    this.#asked.delete(message.id);
    if (message.type === "error") asked?.reject(new EstocError(message));
    else asked?.resolve(message);
  }

  // Sent again, that frame would end each new connection too.
  #refuseLargest() {
    const [[id] = []] = [...this.#asked].sort(([, one], [, other]) => other.size - one.size);
    this.#answer({
      type: "error",
      id,
      code: "limit",
      message: "the request is larger than the server takes",
    });
  }

  // A page cannot see WebSocket pings, and a phone that changes network is never told that its socket died.
  #watch() {
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(() => {
      this.#watchdog = setTimeout(() => this.drop(), this.#quietMs);
      this.ask({ type: "ping" }).catch(() => {});
    }, this.#quietMs);
  }
}

/** @param {string} id */
const unanswered = (id) =>
  new EstocError({ code: "outcome_unknown", message: "the connection was lost before the answer came", id });

// Commands are kept in the browser until they have their answer, so that a reload loses none.
import { EstocError } from "estoc";

import { browser } from "../storage.js";

/**
 * `draft` is the key of what the command was made from, which whichever page sees it played forgets.
 * @typedef {{ id: string, at: number, command: P.Values, draft?: string }} Queued
 */

/** A move names its turn or prompt, so the server knows when it is too late. Other commands last this long. */
const PATIENCE_MS = 3_600_000;

/** The answers that this page is waiting for, by id. @type {Map<string, Promise<P.Update>>} */
const awaited = new Map();

/** Where this browser keeps something for one seat of one session. @param {P.Table} table @param {string} what */
export const keyOfSeat = (table, what) => `seat.${table.session}.${table.seat}.${what}`;

/** @param {P.Table} table @returns {Queued[]} */
const queued = (table) => browser.read(keyOfSeat(table, "outbox")) ?? [];

/** @param {P.Table} table @param {Queued[]} entries */
const keep = (table, entries) =>
  browser.write(keyOfSeat(table, "outbox"), entries.length ? entries : undefined);

/**
 * @param {P.Client} client
 * @param {P.Table} table
 * @param {P.Values} command
 * @param {string} [draft]
 */
export function send(client, table, command, draft) {
  const entry = { id: crypto.getRandomValues(new Uint32Array(3)).join("-"), at: Date.now(), command, draft };
  keep(table, [...queued(table), entry]);
  return deliver(client, table, entry);
}

/**
 * Send what an earlier page left unanswered. Each keeps its id, so the server plays it once.
 * @param {P.Client} client
 * @param {P.Table} table
 */
export const resend = (client, table) =>
  Promise.all(
    queued(table)
      .filter(({ id }) => !awaited.has(id))
      .map((entry) => deliver(client, table, entry)),
  );

/** The answer to come, if that draft is on its way. @param {P.Table} table @param {string} draft */
export const answerTo = (table, draft) =>
  awaited.get(queued(table).find((entry) => entry.draft === draft)?.id ?? "");

/**
 * @param {P.Client} client
 * @param {P.Table} table
 * @param {Queued} entry
 */
async function deliver(client, table, { id, at, command, draft }) {
  try {
    if (!("turn" in command || "prompt" in command) && Date.now() - at > PATIENCE_MS) {
      throw new EstocError({ code: "stale", message: "the command waited too long to be sent" });
    }
    const answer = table.send(command, { id });
    awaited.set(id, answer);
    const update = await answer;
    if (draft) browser.write(draft, undefined);
    return update;
  } finally {
    awaited.delete(id);
    if (client.status !== "closed")
      keep(
        table,
        queued(table).filter((entry) => entry.id !== id),
      );
  }
}

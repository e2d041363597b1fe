/** @import { Fault, Error as ErrorMessage } from "../protocol.js" */

/** A refusal by the server, or the end of the connection. Only after `outcome_unknown` may anything have changed. */
export class EstocError extends Error {
  /** @param {{ code: ErrorMessage["code"], message: string, path?: string, faults?: Fault[], id?: string | null }} refusal */
  constructor({ code, message, path = "", faults = [], id }) {
    super(message);
    this.name = "EstocError";
    this.code = code;
    /** The field at fault. */
    this.path = path;
    this.faults = faults;
    /** The request's id, under which a command can safely be sent again. */
    this.id = id ?? undefined;
  }
}

/** Refusals that say nothing of the request itself, so that it is worth sending again. */
export const PASSING = new Set(["unavailable", "outcome_unknown", "rate_limited"]);

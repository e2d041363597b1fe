// A link's token is put away once it is known to be good, so that a shared screen does not show it.
import { browser, tab } from "./storage.js";

const LOBBY = "token.lobby";
const LOBBY_TENANT = "tenant";
const LAST_SESSION = "lastSession";

/** @param {string} session */
const seatKeys = (session) => [`token.${session}.gm`, `token.${session}.player`];

/** The keys that may open a session, the most able first. @param {string | undefined} session */
const keysFor = (session) =>
  session ? [...seatKeys(session), LOBBY, `token.${session}.spectator`] : [LOBBY];

/** @returns {string | undefined} */
export const lobbyToken = () => browser.read(LOBBY);

/**
 * @param {string} token
 * @param {P.Welcome} welcome
 * @returns {boolean} Whether a reload will find it.
 */
export function keepToken(token, { session, role, tenant }) {
  browser.write(session ? `token.${session}.${role}` : LOBBY, token);
  if (!session) browser.write(LOBBY_TENANT, tenant);
  // Watching one table does not make the bare address forget a seat at another.
  else if (role !== "spectator" || !browser.read(LAST_SESSION)) browser.write(LAST_SESSION, session);
  return tab.write("token", { token, session });
}

/**
 * A tab stays in its own seat, whichever the browser's other tabs have taken since.
 * @param {string | undefined} session None for the bare address: the lobby, or else the latest seat.
 * @returns {string | undefined}
 */
export function keptToken(session) {
  const own = tab.read("token");
  if (own && (!own.session || own.session === session)) return own.token;
  if (!session)
    return lobbyToken() ?? own?.token ?? keysFor(browser.read(LAST_SESSION)).map(browser.read).find(Boolean);
  return keysFor(session).map(browser.read).find(Boolean);
}

/**
 * The token of a seat that this browser holds at the table that a spectator's link opens.
 * @param {P.Welcome} welcome
 * @returns {string | undefined}
 */
export function seatedToken({ session, role, tenant }) {
  if (!session || role !== "spectator") return undefined;
  const seats = seatKeys(session).map(browser.read);
  if (browser.read(LOBBY_TENANT) === tenant) seats.push(lobbyToken());
  // Of several seats, the one that this tab was in.
  return seats.find((token) => token && token === tab.read("token")?.token) ?? seats.find(Boolean);
}

/**
 * Forget every link, with its renewals, drafts and waiting moves.
 * One session's would not do: the lobby opens them all, and a seat leads to its forks.
 */
export function forgetTokens() {
  for (const prefix of ["token", "renewed.", "seat.", LAST_SESSION])
    for (const shelf of [browser, tab]) shelf.forgetAll(prefix);
}

// A link's token is put away once it is known to be good, so that a shared screen does not show it.
import { browser, tab } from "./storage.js";

const LOBBY = "token.lobby";

/** The keys that may open a session, the most able first. @param {string | undefined} session */
const keysFor = (session) =>
  session ? [`token.${session}.gm`, `token.${session}.player`, LOBBY, `token.${session}.spectator`] : [LOBBY];

/**
 * @param {string} token
 * @param {P.Welcome} welcome
 * @returns {boolean} Whether a reload will find it.
 */
export function keepToken(token, { session, role }) {
  browser.write(session ? `token.${session}.${role}` : LOBBY, token);
  return tab.write("token", { token, session });
}

/**
 * A tab stays in its own seat, whichever the browser's other tabs have taken since.
 * @param {string | undefined} session None for the lobby.
 * @returns {string | undefined}
 */
export function keptToken(session) {
  const own = tab.read("token");
  if (own && (!own.session || own.session === session)) return own.token;
  return keysFor(session).map(browser.read).find(Boolean);
}

/** @param {string | undefined} session */
export function forgetTokens(session) {
  tab.write("token", undefined);
  for (const key of keysFor(session)) browser.write(key, undefined);
}

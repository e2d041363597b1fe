// A link that is in use renews itself. The browser knows it by its first token, and connects with its latest.
import { useEffect } from "preact/hooks";

import { browser } from "./storage.js";

const RENEWAL_MS_MAX = 6 * 3_600_000;

/** @param {string} token */
const keyOf = (token) => `renewed.${token.split(".").pop()}`;

/** @param {string} token @returns {string} */
export const latestToken = (token) => browser.read(keyOf(token)) ?? token;

/** How long each copy of a token lasts, in seconds, if it renews. @param {string} token @returns {number | undefined} */
function lifetimeOf(token) {
  try {
    return JSON.parse(atob(token.split(".")[1].replaceAll("-", "+").replaceAll("_", "/"))).renews;
  } catch {
    return undefined;
  }
}

/** @param {P.Client} client @param {string} token */
export function useRenewal(client, token) {
  const { session } = client.welcome;
  useEffect(() => {
    const seconds = lifetimeOf(token);
    if (!session || !seconds) return undefined;
    // A refusal here also ends the table's feed, which says why.
    const renew = () =>
      client.renew(session).then(
        (fresh) => browser.write(keyOf(token), fresh),
        () => {},
      );
    renew();
    const timer = setInterval(renew, Math.min(RENEWAL_MS_MAX, (seconds * 1000) / 3));
    return () => clearInterval(timer);
  }, [session]);
}

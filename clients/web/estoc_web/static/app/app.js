import { Client } from "estoc";
import { useEffect, useMemo } from "preact/hooks";

import { attemptsSettled, useAnswer, useRedraw } from "./hooks.js";
import { html } from "./html.js";
import { latestToken, useRenewal } from "./renewal.js";
import { amendRoute, fragment, useRoute } from "./route.js";
import { Session } from "./session.js";
import { browser } from "./storage.js";
import { forgetTokens, keepToken, keptToken, seatedToken } from "./tokens.js";
import { Frame, Page } from "./ui/page.js";
import { DeadEnd, Waiting } from "./ui/notices.js";
import { lang, setLang } from "./words.js";

export function App() {
  const route = useRoute();
  const redraw = useRedraw();
  const token = route.token ?? keptToken(route.session);
  const frame = {
    async switchLang() {
      const other = lang === "fr" ? "en" : "fr";
      // The switch ends the connection, and would take with it a move that waits to be sent.
      await attemptsSettled();
      setLang(other);
      browser.write("lang", lang);
      redraw();
    },
    signOut: token && signOut,
  };
  function signOut() {
    forgetTokens();
    location.replace(location.pathname);
  }
  // The server narrates in the language of the connection, so each language has its own.
  return html`<${Frame.Provider} value=${frame}>
    ${token ? html`<${Connected} key=${lang + token} token=${token} route=${route} />` : html`<${Page}><${DeadEnd} /><//>`}
  <//>`;
}

/**
 * Whether a kept token still opens a session: it may have expired, or its seat been removed.
 * @param {string | undefined} token
 * @param {string | undefined} session
 */
async function opens(token, session) {
  if (!token) return false;
  const client = new Client(new URL(".", location.href), { token: latestToken(token) });
  try {
    return !!(await client.request({ type: "seek", session }));
  } catch {
    return false;
  } finally {
    client.close();
  }
}

/** @param {{ token: string, route: import("./route.js").Route }} props */
function Connected({ token, route }) {
  const redraw = useRedraw();
  const client = useMemo(() => {
    const made = new Client(new URL(".", location.href), {
      token: () => latestToken(token),
      lang,
      patienceMs: Infinity,
      quietMs: 8000,
    });
    made.on("status", redraw);
    return made;
  }, []);
  useEffect(() => () => client.close(), []);

  useRenewal(client, token);

  const { role } = client.welcome;
  const session = client.welcome.session ?? route.session;
  useEffect(() => {
    if (!role) return;
    // A link to a moment only watches. Whoever has a seat at that table sees the moment from their seat.
    const seated = route.token && route.at ? seatedToken(client.welcome) : undefined;
    opens(seated, session).then((isSeated) => {
      if (isSeated) location.replace(fragment({ token: seated, session, at: route.at }));
      else if (keepToken(token, client.welcome)) amendRoute({ token: undefined, session });
    });
  }, [role, route]);

  if (client.error) return html`<${Page}><${DeadEnd} error=${client.error} /><//>`;
  if (!role) return html`<${Page}><${Waiting} /><//>`;
  if (!session) return html`<${Lobby} client=${client} />`;
  return html`<${Session} key=${session} client=${client} token=${latestToken(token)} session=${session} route=${route} />`;
}

/** Fetched only by those who come to it, which players do not. @param {{ client: P.Client }} props */
function Lobby({ client }) {
  const { value: lobby, error } = useAnswer(() => import("./lobby/lobby.js"), []);
  if (lobby) return html`<${lobby.Lobby} client=${client} />`;
  return html`<${Page}>${error ? html`<${DeadEnd} error=${error} />` : html`<${Waiting} />`}<//>`;
}

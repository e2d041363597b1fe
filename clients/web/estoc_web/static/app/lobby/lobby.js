import { useAnswer } from "../hooks.js";
import { html } from "../html.js";
import { Refusal } from "../ui/notices.js";
import { Page } from "../ui/page.js";
import { say } from "../words.js";
import { NewSession } from "./new-session.js";
import { SessionList } from "./session-list.js";

/** @param {{ client: P.Client }} props */
export function Lobby({ client }) {
  const { value: games, error } = useAnswer(() => client.rulesets(), []);
  return html`<${Page} title=${say("lobby")} offline=${client.status !== "open"}>
    <main class="lobby">
      <${Refusal} error=${error} />
      ${games && html`<${NewSession} client=${client} games=${games} /><${SessionList} client=${client} games=${games} />`}
    </main>
  <//>`;
}

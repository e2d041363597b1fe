import { useState } from "preact/hooks";

import { useAttempt } from "../hooks.js";
import { html } from "../html.js";
import { fragment, linkTo } from "../route.js";
import { Dialog } from "../ui/dialog.js";
import { Icon } from "../ui/icon.js";
import { Refusal } from "../ui/notices.js";
import { Share } from "../ui/share.js";
import { say } from "../words.js";
import { OwnCheck } from "./own-check.js";
import { Player } from "./player.js";

const TITLE_KEPT = 90;

/** The replay of a session on the server. @param {{ table: P.Table, token: string, route: import("../route.js").Route }} props */
export function ServedReplay({ table, token, route }) {
  const [link, setLink] = useState("");
  const { error, run } = useAttempt();
  const { role, session } = table;

  /** A link never carries a seat that can play. @param {number} seq */
  async function share(seq) {
    const watcher = role === "gm" ? await table.invite({ seat: "spectator", role: "spectator" }) : token;
    setLink(linkTo({ ...(role === "player" ? { session } : { token: watcher }), at: String(seq) }));
  }
  /** @param {number} seq */
  async function fork(seq) {
    const title = say("forkTitle", { title: [...table.view.table.title].slice(0, TITLE_KEPT).join(""), seq });
    location.hash = fragment({ token: (await table.fork({ seq, title })).gm_token });
  }
  const buttons = (/** @type {number} */ seq) => html`
    <div class="chips">
      <button class="small" onClick=${() => run(() => share(seq))}><${Icon} name="link" />${say("linkHere")}</button>
      ${role === "gm" && html`<button class="small" onClick=${() => run(() => fork(seq))}><${Icon} name="fork" />${say("forkHere")}</button>`}
    </div>
    <${Refusal} error=${error} />
  `;
  const source = {
    seek: table.seek.bind(table),
    history: table.history.bind(table),
    stats: () => table.stats(),
    audit: () => table.audit({ head: table.hash }),
  };
  return html`
    <${Player} key=${table.view.table.disclosed_through} source=${source} head=${table.seq} route=${route} buttons=${buttons}
      auditNote=${say("auditServer")} check=${html`<${OwnCheck} table=${table} />`} />
    ${
      link &&
      html`<${Dialog} title=${say("linkHere")} onClose=${() => setLink("")}>
      <p>${say(role === "player" ? "linkSeated" : "linkWatches")}</p>
      <${Share} link=${link} />
    <//>`
    }
  `;
}

// The players' changes that wait for the GM: each with its difference, and the ways to settle it.
import { useState } from "preact/hooks";

import { ownerName } from "../board/seating.js";
import { addStylesheet } from "../board/use-map.js";
import { useAttempt } from "../hooks.js";
import { html, once, withValue } from "../html.js";
import { Refusal } from "../ui/notices.js";
import { say } from "./words.js";

/** @typedef {import("../live/desk.js").Desk} Desk */

addStylesheet("app/character/character.css");

/** @param {{ desk: Desk }} props */
export function PendingEdits({ desk }) {
  const { view, role, readOnly } = desk.table;
  if (!view.pending_edits?.length || view.table.closed || readOnly) return null;
  const title = say(role === "gm" ? "toApprove" : "waiting");
  return html`<section class="panel pending" aria-label=${title}>
    <h2 aria-live="polite">${title}</h2>
    <ul>${view.pending_edits.map((edit) => html`<${PendingEdit} key=${edit.id} desk=${desk} edit=${edit} />`)}</ul>
  </section>`;
}

/** @param {{ desk: Desk, edit: P.PendingEditView }} props */
function PendingEdit({ desk: { table, send }, edit }) {
  const { error, run } = useAttempt();
  const [reason, setReason] = useState("");
  const isGm = table.role === "gm";
  const settling = (/** @type {P.Values} */ command) =>
    once(() => run(() => send({ ...command, edit: edit.id })));
  return html`<li>
    <h3>${isGm && `${ownerName(table.view, edit.seat)} · `}${edit.title}</h3>
    <ul class="changes">${edit.changes?.map((change) => html`<li>${change}</li>`)}</ul>
    <${Refusal} error=${error} />
    <div class="row">
      ${
        isGm
          ? html`<button class="small primary" onClick=${settling({ type: "accept_edit" })}>${say("accept")}</button>
            <button class="small" onClick=${settling({ type: "refuse_edit", reason })}>${say("refuse")}</button>
            <input aria-label=${say("reason")} placeholder=${say("reason")} maxlength="2000" value=${reason} onInput=${withValue(setReason)} />`
          : html`<button class="small" onClick=${settling({ type: "withdraw_edit" })}>${say("withdraw")}</button>`
      }
    </div>
  </li>`;
}

import { useState } from "preact/hooks";

import { Checkbox } from "../forms/inputs.js";
import { useAttempt } from "../hooks.js";
import { html, once } from "../html.js";
import { openTool, toolFor } from "../live/tools.js";
import { Dialog } from "../ui/dialog.js";
import { Icon } from "../ui/icon.js";
import { Refusal } from "../ui/notices.js";
import { say as sayCommon } from "../words.js";
import { Difficulty } from "./difficulty.js";
import { EncounterDialog } from "./encounter-form.js";
import { Row, useItems } from "./kept.js";
import { say } from "./words.js";

/** The first few encounters are simulated at once, and the others when the GM asks. */
const WEIGHED_UNASKED = 4;

/** @param {{ desk: import("../live/desk.js").Desk }} props */
export function ReserveDialog({ desk }) {
  const { table, send, open } = desk;
  const [editing, setEditing] = useState(/** @type {{ item?: P.KeptItem } | undefined} */ (undefined));
  const [hidden, setHidden] = useState(false);
  const [keep, setKeep] = useState(false);
  const [encounters, members] = [useItems(table, "encounters"), useItems(table, "reserve")];
  const { error, run } = useAttempt();
  if (editing)
    return html`<${EncounterDialog} desk=${desk} item=${editing.item} onDone=${() => setEditing(undefined)} />`;

  const play = (/** @type {P.Values} */ command) => run(() => send(command));
  const encounter = (/** @type {P.KeptItem} */ item, /** @type {number} */ index) => {
    const command = {
      type: "bring_on",
      encounter: item.name,
      keep,
      visibility: hidden ? "hidden" : undefined,
    };
    const use = () => run(() => send(command).then(() => open()));
    return html`<${Row} key=${item.name} item=${item} play=${play} main=${{ label: say("bringOn"), use }} onEdit=${() => setEditing({ item })}>
      <${Difficulty} key=${JSON.stringify(item.data)} table=${table} encounter=${item.name} unasked=${index < WEIGHED_UNASKED} />
    <//>`;
  };
  const member = (/** @type {P.KeptItem} */ item) =>
    html`<${Row} key=${item.id} item=${item} play=${play}
      main=${{ label: say("bringOn"), use: once(() => play({ type: "bring_on", members: [item.id] })) }} />`;
  const setAside = toolFor(table, "set_aside");
  return html`<${Dialog} title=${sayCommon("reserve")} wide reading onClose=${() => open()}>
    <${Refusal} error=${error ?? encounters.error ?? members.error} />
    <div class="row finding">
      <h3 class="grow">${say("encounters")}</h3>
      <button onClick=${() => open("import", { toReserve: true })}>${sayCommon("importRoster")}</button>
      <button class="primary" onClick=${() => setEditing({})}><${Icon} name="plus" />${say("prepare")}</button>
    </div>
    <ul class="rows kept">${encounters.items?.map(encounter)}</ul>
    ${encounters.items?.length === 0 && html`<p class="empty">${say("noEncounter")}</p>`}
    ${encounters.more}
    ${
      !!encounters.items?.length &&
      html`<div class="fields">
        <${Checkbox} label=${say("hidden")} value=${hidden} onChange=${setHidden} />
        <${Checkbox} label=${say("keep")} value=${keep} onChange=${setKeep} />
      </div>`
    }
    <div class="row finding">
      <h3 class="grow">${say("inReserve")}</h3>
      ${setAside && table.view.combatants.length > 0 && html`<button onClick=${() => openTool(desk, setAside)}>${setAside.label}</button>`}
    </div>
    <ul class="rows kept">${members.items?.map(member)}</ul>
    ${members.items?.length === 0 && html`<p class="empty">${say("noOne")}</p>`}
    ${members.more}
    <small class="quiet"><${Icon} name="lock" /> ${say("secret")}</small>
  <//>`;
}

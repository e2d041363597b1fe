import { useEffect } from "preact/hooks";

import { Condition } from "../board/roster.js";
import { html } from "../html.js";
import { Dialog } from "../ui/dialog.js";
import { say } from "../words.js";
import { SheetDialog } from "./sheet.js";
import { isSubject, maySetUp, ToolDialog } from "./tools.js";

/** A combatant's sheet, and the tools that can be used on it. @param {{ desk: import("./screen.js").Desk, id: string }} props */
export function CombatantDialog({ desk: { table, open }, id }) {
  const combatant = table.view.combatants.find((candidate) => candidate.id === id);
  const sheet = table.view.sheets.find((candidate) => candidate.id === id);
  useEffect(() => void (combatant || open()), [combatant]);
  if (!combatant) return null;

  const commanded = table.role === "gm" || combatant.owner === table.seat;
  const tool = (/** @type {P.Action} */ action) => {
    const field = action.fields?.find(isSubject);
    if (!field) return null;
    const preset = { [field.name]: field.kind === "combatants" ? [id] : id };
    return html`<button class="small" onClick=${() => open(ToolDialog, { action, preset })}>${action.label}</button>`;
  };
  return html`<${Dialog} title=${combatant.name} wide onClose=${() => open()}>
    ${combatant.out && html`<p><span class="badge bad">${combatant.out.label}</span></p>`}
    <${Condition} combatant=${combatant} />
    ${
      sheet
        ? html`<dl class="stats">${sheet.stats.map(([label, value]) => html`<div><dt>${label}</dt><dd>${value}</dd></div>`)}</dl>`
        : html`<p class="quiet">${say("secretSheet")}</p>`
    }
    ${
      commanded &&
      html`<div class="chips">
      ${sheet && maySetUp(table) && html`<button class="small primary" onClick=${() => open(SheetDialog, { sheet, name: combatant.name })}>${say("editSheet")}</button>`}
      ${table.tools.map(tool)}
    </div>`
    }
  <//>`;
}

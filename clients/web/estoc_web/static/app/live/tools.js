import { ActionForm } from "../forms/action-form.js";
import { useAttempt } from "../hooks.js";
import { html } from "../html.js";
import { Dialog } from "../ui/dialog.js";
import { Refusal } from "../ui/notices.js";
import { say } from "../words.js";
import { ExportDialog, ImportDialog } from "./files.js";
import { OptionsDialog, SheetDialog } from "./sheet.js";
import { grouped } from "./turn.js";

/** @typedef {import("./screen.js").Desk} Desk */

/** @param {P.Field} field Whether it names those whom a tool is used on. */
export const isSubject = ({ name }) => name === "who" || name === "members";

/** Whether the seat may add and edit sheets now. @param {P.Table} table */
export const maySetUp = ({ role, view, readOnly }) =>
  !view.table.closed && !readOnly && (role === "gm" || (role === "player" && view.turn.phase === "idle"));

/** Every tool is in sight, and one click opens its form. @param {{ desk: Desk }} props */
export function Tools({ desk }) {
  const { table, open } = desk;
  const button = (/** @type {string} */ label, /** @type {() => void} */ onClick) =>
    html`<button class="small" onClick=${onClick}>${label}</button>`;
  const tool = (/** @type {P.Action} */ action) =>
    button(action.label, () =>
      open(action.command.type === "set_options" ? OptionsDialog : ToolDialog, { action }),
    );
  const group = (/** @type {string} */ label, /** @type {P.Children} */ buttons) =>
    html`<div class="toolset" key=${label}><h3 class="caption">${label}</h3><div class="chips">${buttons}</div></div>`;
  return html`<section class="panel stack tools" aria-label=${say("tools")}>
    <h2>${say(table.role === "gm" ? "gmScreen" : "tools")}</h2>
    ${grouped(table.tools, (action) => action.group ?? "").map(([label, some]) => group(label, some.map(tool)))}
    ${group(say("sheetsAndFiles"), [
      maySetUp(table) && button(say("newSheet"), () => open(SheetDialog)),
      maySetUp(table) && button(say("importRoster"), () => open(ImportDialog)),
      button(say("export"), () => open(ExportDialog)),
    ])}
  </section>`;
}

/** @param {{ desk: Desk, action: P.Action, preset?: P.Values }} props */
export function ToolDialog({ desk: { table, open }, action, preset }) {
  const { error, run } = useAttempt();
  const own = table.view.combatants.filter(({ owner }) => owner === table.seat).map(({ id }) => id);
  const fields = action.fields?.map((field) =>
    table.role !== "gm" && isSubject(field) ? { among: own, ...field } : field,
  );
  const final = ["disclose", "close", "remove_seat"].includes(String(action.command.type));
  return html`<${Dialog} title=${action.label} onClose=${() => open()}>
    ${final && html`<p>${say("noUndo")}</p>`}
    <${ActionForm} table=${table} action=${{ ...action, fields }} preset=${preset}
      onSubmit=${(/** @type {P.Values} */ command) => run(() => table.send(command).then(() => open()))} />
    <${Refusal} error=${error} />
  <//>`;
}

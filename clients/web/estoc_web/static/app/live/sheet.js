import { useState } from "preact/hooks";

import { Select, TextInput } from "../forms/inputs.js";
import { changesTo, SchemaFields } from "../forms/schema.js";
import { useAnswer, useAttempt } from "../hooks.js";
import { html, submitting } from "../html.js";
import { Dialog } from "../ui/dialog.js";
import { Refusal } from "../ui/notices.js";
import { say } from "../words.js";

/** @typedef {import("./screen.js").Desk} Desk */

/**
 * @param {{ desk: Desk, title: string, schema: "sheet_schema" | "options_schema", start: P.Values, children?: P.Children,
 *   commandFor: (changes: P.Values) => P.Values }} props
 */
function SchemaDialog({ desk: { client, table, open }, title, schema, start, children, commandFor }) {
  const rulesets = useAnswer(() => client.rulesets(), []);
  const game = rulesets.value?.find(({ name }) => name === table.view.table.ruleset);
  // What others change meanwhile is left alone: only the differences from this copy are sent.
  const [before] = useState(start);
  const [value, setValue] = useState(start);
  const { error, run } = useAttempt();
  const save = (more = {}) =>
    game &&
    run(() =>
      table.send({ ...commandFor(changesTo(game[schema], before, value)), ...more }).then(() => open()),
    );
  return html`<${Dialog} title=${title} wide onClose=${() => open()}>
    <form class="stack" onSubmit=${submitting(save)}>
      ${children}
      ${game && html`<${SchemaFields} schema=${game[schema]} labels=${game.labels} value=${value} onChange=${setValue} />`}
      <${Refusal} error=${error ?? rulesets.error} onAdmit=${table.role === "gm" && (() => save({ admit: true }))} />
      <button class="primary">${say("save")}</button>
    </form>
  <//>`;
}

/** Edits `sheet`, or makes a new one. @param {{ desk: Desk, sheet?: P.SheetView, name?: string }} props */
export function SheetDialog({ desk, sheet, name }) {
  const [entry, setEntry] = useState(/** @type {P.Values} */ ({ side: "heroes" }));
  const input = (/** @type {string} */ key) => ({
    value: entry[key],
    onChange: (/** @type {unknown} */ value) => setEntry({ ...entry, [key]: value }),
  });
  const players = desk.table.view.table.seats.filter(({ role }) => role === "player");
  const owners = [
    ...players.map((seat) => ({ value: seat.id, label: seat.name })),
    { value: "bot", label: say("bot") },
  ];
  const sides = /** @type {const} */ (["heroes", "foes"]).map((value) => ({ value, label: say(value) }));
  const commandFor = (/** @type {P.Values} */ changes) =>
    sheet
      ? { type: "edit_sheet", who: sheet.id, changes }
      : { type: "add", entries: [{ ...entry, sheet: changes }] };
  return html`<${SchemaDialog} desk=${desk} title=${name ?? say("newSheet")} schema="sheet_schema" start=${sheet?.data ?? {}} commandFor=${commandFor}>
    ${
      !sheet &&
      html`<div class="fields">
      <${TextInput} label=${say("name")} required maxLength="120" ...${input("name")} />
      ${
        desk.table.role === "gm" &&
        html`<${Select} label=${say("side")} required options=${sides} ...${input("side")} />
        <${Select} label=${say("playedBy")} blank=${say("gm")} options=${owners} ...${input("owner")} />`
      }
    </div>`
    }
  <//>`;
}

/** @param {{ desk: Desk, action: P.Action }} props */
export const OptionsDialog = ({ desk, action }) =>
  html`<${SchemaDialog} desk=${desk} title=${action.label} schema="options_schema" start=${desk.table.view.table.options}
    commandFor=${(/** @type {P.Values} */ options) => ({ ...action.command, options })} />`;

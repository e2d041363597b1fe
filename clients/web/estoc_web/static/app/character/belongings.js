// A character's counters, inventory and notes, under its sheet.
import { useState } from "preact/hooks";

import { NumberInput, TextInput } from "../forms/inputs.js";
import { useAttempt, useKept } from "../hooks.js";
import { html, once, submitting, withValue } from "../html.js";
import { keyOfSeat } from "../live/outbox.js";
import { browser } from "../storage.js";
import { IconButton } from "../ui/icon.js";
import { Refusal } from "../ui/notices.js";
import { PendingEdits } from "./pending-edits.js";
import { say } from "./words.js";

/**
 * @typedef {import("../live/desk.js").Desk} Desk
 * @typedef {(command: P.Values, done?: () => void) => void} Play
 * @typedef {{ table: P.Table, sheet: P.SheetView, play?: Play }} Props With no `play`, it is only read.
 */

/** @param {{ desk: Desk, sheet: P.SheetView, editable: boolean }} props */
export function Belongings({ desk, sheet, editable }) {
  const { table, send } = desk;
  const { error, run } = useAttempt();
  /** @type {Play} */
  const play = (command, done) => void run(() => send({ ...command, who: sheet.id }).then(done));
  const props = { table, sheet, play: editable ? play : undefined };
  const part = (
    /** @type {Parameters<typeof say>[0]} */ key,
    /** @type {unknown} */ filled,
    /** @type {Function} */ Part,
  ) =>
    (editable || !!filled) &&
    html`<details class="section" open=${!!filled || undefined}><summary>${say(key)}</summary><${Part} ...${props} /></details>`;
  return html`<div class="belongings">
    ${part("counters", sheet.counters?.length, Counters)}
    ${part("inventory", sheet.inventory?.length, Inventory)}
    ${part("notes", sheet.character_notes, Notes)}
    <${Refusal} error=${error} />
    ${editable && table.role !== "gm" && html`<${PendingEdits} desk=${desk} />`}
  </div>`;
}

/** @param {Props} props */
function Counters({ sheet, play }) {
  const row = (/** @type {P.CounterView} */ { name, value, max }) => html`<li key=${name}>
    <span class="grow">${name}</span><b>${value}${max ? ` / ${max}` : ""}</b>
    ${
      play &&
      html`<${IconButton} icon="minus" label=${say("spend", { name })} disabled=${!value} onClick=${() => play({ type: "spend_counter", counter: name })} />
        <${IconButton} icon="plus" label=${say("regain", { name })} disabled=${value === max} onClick=${() => play({ type: "set_counter", counter: name, value: value + 1 })} />
        <${IconButton} icon="close" label=${say("remove", { name })} onClick=${once(() => play({ type: "remove_counter", counter: name }))} />`
    }
  </li>`;
  const fields = (/** @type {Bind} */ bind) => html`
    <${TextInput} label=${say("counter")} placeholder=${say("counterExample")} required maxLength="120" ...${bind("counter")} />
    <${NumberInput} label=${say("value")} required min="0" ...${bind("value")} />
    <${NumberInput} label=${say("max")} min="1" ...${bind("max")} />`;
  return html`<ul class="rows">${sheet.counters?.map(row)}</ul>
    ${play && html`<${Adding} type="set_counter" label=${say("addCounter")} fields=${fields} play=${play} />`}`;
}

/** @param {Props} props */
function Inventory({ sheet, play }) {
  const row = (/** @type {string} */ item) => html`<li>
    <span class="grow">${item}</span>
    ${play && html`<${IconButton} icon="close" label=${say("remove", { name: item })} onClick=${once(() => play({ type: "drop_item", item }))} />`}
  </li>`;
  const fields = (/** @type {Bind} */ bind) =>
    html`<${TextInput} label=${say("item")} required maxLength="120" ...${bind("item")} />`;
  return html`<ul class="rows">${sheet.inventory?.map(row)}</ul>
    ${play && html`<${Adding} type="gain_item" label=${say("addItem")} fields=${fields} play=${play} />`}`;
}

/** @typedef {(name: string) => object} Bind Gives an input its value and its `onChange`. */

/** A form of one row, emptied once its command is played. @param {{ type: string, label: string, fields: (bind: Bind) => P.Children, play: Play }} props */
function Adding({ type, label, fields, play }) {
  const [values, setValues] = useState(/** @type {P.Values} */ ({}));
  const [added, setAdded] = useState(0);
  /** @type {Bind} */
  const bind = (name) => ({
    value: values[name],
    onChange: (/** @type {unknown} */ value) => setValues((now) => ({ ...now, [name]: value })),
  });
  function empty() {
    setValues({});
    setAdded(added + 1);
  }
  return html`<form class="adding" key=${added} onSubmit=${submitting(() => play({ type, ...values }, empty))}>
    ${fields(bind)}<button class="small">${label}</button>
  </form>`;
}

/** What is typed is kept in the browser until it is saved. @param {Props} props */
function Notes({ table, sheet, play }) {
  const key = keyOfSeat(table, `notes.${sheet.id}`);
  /** @type {ReturnType<typeof useKept<string>>} */
  const [draft, keep] = useKept(browser, key);
  const saved = sheet.character_notes ?? "";
  if (!play) return html`<p class="notes">${saved}</p>`;
  const text = draft ?? saved;
  // A draft that changes nothing would hide what others write later.
  const edit = (/** @type {string} */ typed) => keep(typed === saved ? undefined : typed);
  // What was typed while the answer was on its way is still to be saved.
  const settle = () => (browser.read(key) ?? text) === text && keep(undefined);
  return html`<form class="stack" onSubmit=${submitting(() => play({ type: "write_notes", text }, settle))}>
    <textarea rows="4" maxlength="4000" aria-label=${say("notes")} value=${text} onInput=${withValue(edit)} />
    <div class="heading">
      <p class="quiet small">${say("notesAreShared")}</p>
      <button class="small" disabled=${text === saved}>${say("saveNotes")}</button>
    </div>
  </form>`;
}

import { useEffect, useLayoutEffect, useState } from "preact/hooks";

import { FieldInput } from "../forms/fields.js";
import { Figures, usePreview } from "../forms/preview.js";
import { changesTo, SchemaFields } from "../forms/schema.js";
import { Sections } from "../forms/sections.js";
import { useAnswer, useAttempt, useKept } from "../hooks.js";
import { html, submitting } from "../html.js";
import { browser } from "../storage.js";
import { Dialog } from "../ui/dialog.js";
import { FieldPath, fieldPathOf } from "../ui/faults.js";
import { Refusal } from "../ui/notices.js";
import { say } from "../words.js";
import { answerTo, keyOfSeat } from "./outbox.js";

const FAULTS_NAMED_MAX = 3;

/**
 * @typedef {import("./desk.js").Desk} Desk
 *
 * Only the differences between `value` and `before` are sent, so what others change meanwhile is left alone.
 * @typedef {{ entry: P.Values, before: P.Values, value: P.Values }} Draft
 */

/** @param {Desk} desk */
export function useGame({ client, table }) {
  async function read() {
    const game = (await client.rulesets()).find(({ name }) => name === table.view.table.ruleset);
    if (!game || table.role !== "gm") return game;
    return (await import("../campaign/own-names.js")).withOwnNames(table, game);
  }
  const { value: game, error } = useAnswer(read, []);
  return { game, error };
}

/** Edits the sheet of the combatant `id`, or makes a new one. The draft is kept until it is saved. @param {{ desk: Desk, id?: string }} props */
export function SheetDialog({ desk, id }) {
  const { table, send, open } = desk;
  const { game, error: unread } = useGame(desk);
  const isGm = table.role === "gm";
  const data = /** @type {P.Values} */ (table.view.sheets.find((sheet) => sheet.id === id)?.data ?? {});
  const draftKey = keyOfSeat(table, `sheet.${id ?? ""}`);
  /** @type {ReturnType<typeof useKept<Draft>>} */
  const [kept, keep] = useKept(browser, draftKey);
  const [resumed, setResumed] = useState(!!kept);
  const [blank, setBlank] = useState(/** @type {Draft} */ ({ entry: {}, before: data, value: data }));
  const draft = kept ?? blank;
  const { busy, error, run, dismiss } = useAttempt();
  const changes = game && changesTo(game.sheet_schema, draft.before, draft.value);
  const commandWith = (/** @type {P.Values} */ entry) =>
    id ? { type: "edit_sheet", who: id, changes } : { type: "add", entries: [{ ...entry, sheet: changes }] };
  // The name is asked for when the sheet is saved, and would hide whether the rest is legal.
  const preview = usePreview(table, game && commandWith({ ...draft.entry, name: draft.entry.name ?? "?" }));
  const faults = faultsSoFar(preview.value?.refusal, draft.value);
  const [figures, setFigures] = useState(preview.value?.figures);
  // A list's new, empty item makes the sheet unreadable for a moment: the last figures stay.
  const isUnread = preview.value?.refusal?.code === "invalid" && !preview.value.figures;
  useEffect(() => void (isUnread || setFigures(preview.value?.figures)), [preview.value]);

  /** @param {Draft} edited */
  function edit(edited) {
    keep(edited);
    dismiss();
  }
  const save = (more = {}) =>
    game && run(() => send({ ...commandWith(draft.entry), ...more }, draftKey).then(() => open()));
  // A draft that was saved before a reload, or before its dialog was closed, must not be sent a second time.
  useLayoutEffect(() => {
    const answer = answerTo(table, draftKey);
    if (answer) run(() => answer.then(() => open()));
  }, []);
  function discard() {
    keep(undefined);
    setResumed(false);
    setBlank({ entry: {}, before: data, value: data });
  }
  const input = (/** @type {string} */ key) => ({
    value: draft.entry[key],
    onChange: (/** @type {unknown} */ value) => edit({ ...draft, entry: { ...draft.entry, [key]: value } }),
  });
  const entryField = (/** @type {P.Field} */ field) =>
    html`<${FieldPath.Provider} value=${field.name}><${FieldInput} field=${field} view=${table.view} ...${input(field.name)} /><//>`;
  const title = id ? table.view.combatants.find((combatant) => combatant.id === id)?.name : undefined;
  return html`<${Dialog} title=${title ?? say("newSheet")} wide error=${error ?? { faults, isForecast: true }} onClose=${() => open()}>
    ${resumed && html`<p class="heading quiet">${say("draftKept")}<button class="small" disabled=${busy} onClick=${discard}>${say("startOver")}</button></p>`}
    <form class="stack" key=${blank} onSubmit=${submitting(save)}>
      ${
        !id &&
        html`<div class="fields">
          ${entryField({ name: "name", label: say("name"), kind: "text", max: 120 })}
          ${isGm && entryFields().map(entryField)}
        </div>`
      }
      ${
        game &&
        html`<${Sections} schema=${game.sheet_schema} sections=${game.sheet_sections} labels=${game.labels} isGm=${isGm}
          value=${draft.value} onChange=${(/** @type {P.Values} */ value) => edit({ ...draft, value })} />`
      }
      <${Refusal} error=${error ?? unread} onAdmit=${isGm && (() => save({ admit: true }))} />
      <div class="pinned stack">
        <${Figures} figures=${figures} stale=${preview.stale || isUnread} />
        ${
          !error &&
          faults.length > 0 &&
          html`<p class="fault" role="status">${say("toMend")}${say("colon")}${faults
            .slice(0, FAULTS_NAMED_MAX)
            .map(({ label }) => label)
            .join(", ")}</p>`
        }
        <button class="primary">${say(!isGm && /** @type {P.Values} */ (table.view.table.options).lock_sheets ? "sendToGm" : "save")}</button>
      </div>
    </form>
  <//>`;
}

/**
 * The faults of a sheet that is being filled in, less those of fields that are only not filled in yet.
 * @param {P.Preview["refusal"]} refusal
 * @param {P.Values} sheet
 */
function faultsSoFar(refusal, sheet) {
  const valueAt = (/** @type {string} */ path) =>
    fieldPathOf(path)
      .match(/[^.[\]]+/g)
      ?.reduce((part, step) => part?.[step], sheet);
  return (refusal?.faults ?? []).filter(
    ({ path }) => refusal?.code === "illegal_sheet" || valueAt(path) !== undefined,
  );
}

/** What the GM says of a new combatant besides its sheet. @returns {P.Field[]} */
function entryFields() {
  const options = (/** @type {Parameters<typeof say>[0][]} */ ...values) =>
    values.map((value) => ({ value, label: say(value) }));
  return [
    { name: "owner", label: say("playedBy"), kind: "seat", options: options("bot"), optional: true },
    { name: "side", label: say("side"), kind: "choice", options: options("heroes", "foes"), optional: true },
    {
      name: "visibility",
      label: say("visibility"),
      kind: "choice",
      options: options("open", "veiled", "hidden"),
      optional: true,
    },
  ];
}

/** @param {{ desk: Desk, action: P.Action }} props */
export function OptionsDialog({ desk, action }) {
  const { table, send, open } = desk;
  const { game, error: unread } = useGame(desk);
  const [before] = useState(/** @type {P.Values} */ (table.view.table.options));
  const [value, setValue] = useState(before);
  const { error, run } = useAttempt();
  const save = () =>
    game &&
    run(() =>
      send({ ...action.command, options: changesTo(game.options_schema, before, value) }).then(() => open()),
    );
  return html`<${Dialog} title=${action.label} wide error=${error} onClose=${() => open()}>
    <form class="stack options" onSubmit=${submitting(save)}>
      ${game && html`<${SchemaFields} schema=${game.options_schema} labels=${game.labels} value=${value} onChange=${setValue} />`}
      <${Refusal} error=${error ?? unread} />
      <button class="primary pinned">${say("save")}</button>
    </form>
  <//>`;
}

import { useState } from "preact/hooks";

import { ActionForm } from "../forms/action-form.js";
import { Checkbox, SomeOf } from "../forms/inputs.js";
import { classes, html } from "../html.js";
import { Icon } from "../ui/icon.js";
import { say } from "../words.js";

/** The same for two combatants who could both do it. @param {P.Action} action */
const kindOf = ({ command }) => JSON.stringify({ ...command, who: undefined, turn: undefined });

/** @param {P.Action} action */
const keyOf = (action) => kindOf(action) + action.label;

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => string} keyOf
 */
export function grouped(items, keyOf) {
  /** @type {Map<string, Item[]>} */
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return [...groups];
}

/**
 * What each combatant may do. The GM is offered the players' too, but only on asking.
 * @param {{ table: P.Table, actions: P.Action[], play: (command: P.Values) => void }} props
 */
export function Turns({ table, actions, play }) {
  const [picked, pick] = useState("");
  const actors = table.view.combatants.flatMap((combatant) => {
    const own = actions.filter(({ who }) => who === combatant.id);
    return own.length ? [{ ...combatant, actions: own, awaited: own[0].awaited }] : [];
  });
  const actor = actors.find(({ id }) => id === picked) ?? actors.find(({ awaited }) => awaited);
  const row = (/** @type {string} */ label, /** @type {typeof actors} */ some) =>
    html`<div class="chips actors" role="group" aria-label=${label}>
      <span class="caption">${label}</span>
      ${some.map(({ id, name }) => html`<button class="chip" aria-pressed=${id === actor?.id} onClick=${() => pick(id)}>${name}</button>`)}
    </div>`;
  const [mine, others] = [actors.filter(({ awaited }) => awaited), actors.filter(({ awaited }) => !awaited)];
  return html`
    ${(mine.length > 1 || (mine.length > 0 && others.length > 0)) && row(say("yours"), mine)}
    ${others.length > 0 && row(say("actFor"), others)}
    ${actor && html`<${Turn} key=${actor.id + actor.actions[0].command.turn} table=${table} actor=${actor} peers=${mine} play=${play} />`}
  `;
}

/**
 * @typedef {P.CombatantView & { actions: P.Action[] }} Actor
 * @param {{ table: P.Table, actor: Actor, peers: Actor[], play: (command: P.Values) => void }} props
 */
function Turn({ table, actor, peers, play }) {
  const usual = actor.actions.find(({ command }) => command.type === "confirm");
  const choices = actor.actions.filter((action) => action !== usual);
  const [picked, pick] = useState("");
  const [also, setAlso] = useState(/** @type {string[]} */ ([]));
  const [repeat, setRepeat] = useState(false);
  const [likeliest] = choices.toSorted((a, b) => (b.weight ?? 1) - (a.weight ?? 1));
  const action = choices.find((choice) => keyOf(choice) === picked) ?? likeliest;
  const alike = peers.filter(
    ({ id, actions }) =>
      action && id !== actor.id && actions.some((other) => kindOf(other) === kindOf(action)),
  );
  const joined = also.filter((id) => alike.some((peer) => peer.id === id));

  const chip = (/** @type {P.Action} */ choice) =>
    html`<button class="chip" aria-pressed=${choice === action} onClick=${() => pick(keyOf(choice))}>${choice.label}</button>`;
  const submit = (/** @type {P.Values} */ command) =>
    play({ ...command, ...(joined.length ? { also: joined } : {}), ...(repeat && { repeat }) });
  return html`<div class="turn stack">
    <div class="heading">
      <h3>${actor.name}</h3>
      ${usual && html`<button class=${classes("usual", !action && "primary")} onClick=${() => play(usual.command)}><${Icon} name="check" />${usual.label}</button>`}
    </div>
    ${grouped(choices, (choice) => choice.group ?? "").map(
      ([group, some]) => html`<div class="chips" role="group" aria-label=${group || say("actions")}>
        ${group && html`<span class="caption">${group}</span>`}${some.map(chip)}
      </div>`,
    )}
    ${
      action &&
      html`<${ActionForm} key=${keyOf(action)} table=${table} action=${action} onSubmit=${submit} />
      <details class="extras" open=${repeat || joined.length > 0 || undefined}>
        <summary>${say(alike.length ? "repeatOrGroup" : "repeatOnly")}</summary>
        <div class="fields">
          <${Checkbox} label=${say("repeat")} value=${repeat} onChange=${setRepeat} />
          ${alike.length > 0 && html`<${SomeOf} label=${say("sameFor")} value=${joined} onChange=${setAlso} options=${alike.map(({ id, name }) => ({ value: id, label: name }))} />`}
        </div>
      </details>`
    }
  </div>`;
}

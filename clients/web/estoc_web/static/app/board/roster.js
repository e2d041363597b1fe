import { useEffect, useRef } from "preact/hooks";

import { classes, html } from "../html.js";
import { Icon } from "../ui/icon.js";
import { say } from "../words.js";
import { Gauge } from "./gauges.js";

/** @param {string} side */
export const sideClass = (side) => (side === "heroes" || side === "foes" ? side : "others");

/** @param {string} name */
export function initials(name) {
  const words = name.match(/\p{L}+|\p{N}+/gu) ?? ["?"];
  const last = words.length > 1 ? (words.at(-1) ?? "") : "";
  return ([...words[0]][0] + (/^\d+$/.test(last) ? last.slice(-2) : ([...last][0] ?? ""))).toUpperCase();
}

/** @param {P.TurnView} turn */
function phaseOf({ phase, paused, winner }) {
  if (paused) return say("paused");
  if (phase !== "idle") return say(`phase_${phase}`);
  if (!winner) return say("phase_idle");
  return winner === "heroes" || winner === "foes" ? say(`won_${winner}`) : say("won", { side: winner });
}

/**
 * The combatants in their order of play.
 * @param {{ view: P.View, seat?: string, present?: string[], onOpen?: (id: string) => void }} props
 */
export function Roster({ view, ...rest }) {
  const { turn, order, combatants, zones } = view;
  const list = useRef(/** @type {HTMLElement | null} */ (null));
  const places = new Map(order.map((place, index) => [place.id, { ...place, index }]));
  const sorted = combatants.toSorted(
    (a, b) => (places.get(a.id)?.index ?? 0) - (places.get(b.id)?.index ?? 0),
  );
  useEffect(() => {
    // Only in a column that scrolls by itself: on a phone, the page would jump.
    const pane = list.current?.parentElement;
    if (!pane || pane.scrollHeight <= pane.clientHeight) return;
    if (turn.active) pane.querySelector(".active")?.scrollIntoView({ block: "nearest" });
    else if (turn.phase !== "act") pane.scrollTop = 0;
  }, [turn.active, turn.phase]);
  return html`
    <div class="heading">
      <h2>${turn.round ? say("round", { n: turn.round }) : say("combatants")}</h2>
      <span class="phase">${phaseOf(turn)}</span>
    </div>
    ${zones.length > 0 && html`<div class="condition zones" role="group" aria-label=${say("zones")}>${zones.map(effectTag)}</div>`}
    <ol class="cards" ref=${list}>
      ${sorted.map((combatant) => html`<${Card} key=${combatant.id} combatant=${combatant} initiative=${places.get(combatant.id)?.initiative} view=${view} ...${rest} />`)}
    </ol>
    ${!combatants.length && html`<p class="empty">${say("noCombatants")}</p>`}
  `;
}

/**
 * @param {{ combatant: P.CombatantView, initiative?: number, view: P.View, seat?: string, present?: string[],
 *   onOpen?: (id: string) => void }} props
 */
function Card({ combatant, initiative, view, seat, present, onOpen }) {
  const { id, name, side, owner, out, visibility = "open" } = combatant;
  const { active, awaited, phase, prompts } = view.turn;
  const declared = view.declarations.find(({ who }) => who === id);
  const waiting =
    awaited?.includes(id) && say(prompts?.length ? "answering" : phase === "declare" ? "toDeclare" : "toAct");
  const player = view.table.seats.find((taken) => taken.id === owner);
  const ownerName =
    owner === seat ? say("you") : owner === "bot" ? say("bot") : (player?.name ?? say("invited"));
  return html`<li class=${classes("card", sideClass(side), id === active && "active", out && "out", visibility)} aria-current=${id === active || undefined}>
    <div class="portrait">
      <span class="avatar" aria-hidden="true">${initials(name)}</span>
      ${typeof initiative === "number" && html`<small title=${say("initiative")}>${initiative}</small>`}
    </div>
    <div class="facts">
      <div class="who">
        <h3>${onOpen ? html`<button class="name" onClick=${() => onOpen(id)}>${name}</button>` : name}</h3>
        ${owner && html`<span class=${classes("owner", player && present && (present.includes(owner) ? "online" : "away"))}>${ownerName}</span>`}
        ${visibility === "hidden" && html`<span class="badge"><${Icon} name="eye" />${say("hidden")}</span>`}
        ${out ? html`<span class="badge bad end">${out.label}</span>` : waiting && html`<span class="badge accent end">${waiting}</span>`}
      </div>
      ${!out && html`<${Condition} combatant=${combatant} />`}
      ${declared && !out && html`<p class="declared">${declared.text}${declared.repeat && ` (${say("repeated")})`}</p>`}
    </div>
  </li>`;
}

/** @param {{ combatant: P.CombatantView }} props */
export const Condition = ({ combatant: { gauges, states = [], effects = [] } }) =>
  html`<div class="condition">
    ${gauges.map((gauge, index) => (!index || gauge.max !== 0) && html`<${Gauge} gauge=${gauge} main=${!index} />`)}
    ${states.map(({ label }) => !effects.some((effect) => effect.label === label) && html`<p class="tag">${label}</p>`)}
    ${effects.map(effectTag)}
  </div>`;

/** @param {P.EffectView} effect */
const effectTag = ({ label, until, summary }) =>
  html`<p class="tag effect"><b>${label}</b>${summary && summary !== label && ` ${summary}`} <span>· ${until}</span></p>`;

import { useMemo } from "preact/hooks";

import { sideClass } from "../board/roster.js";
import { html } from "../html.js";
import { decimal, say } from "../words.js";

const WIDTH = 300;
const DEVIATIONS_SHOWN = 4;

/**
 * The fight in sight, however many the log holds. Each combatant has a scale of its own, so that a dragon's
 * life does not flatten a goblin's.
 * @param {{ statistics: P.Statistics, seq: number, view: P.View }} props
 */
export function Wounds({ statistics: { combatants, rounds, commits, redacted }, seq, view }) {
  const byId = useMemo(() => new Map(combatants.map((combatant) => [combatant.id, combatant])), [combatants]);
  const starts = useMemo(() => rounds.filter(([, round]) => round === 1).map(([start]) => start), [rounds]);
  const fight = Math.max(
    0,
    starts.findLastIndex((start) => start <= seq),
  );
  const [from, to] = [(starts[fight] ?? 2) - 1, starts[fight + 1] ?? commits + 1];
  const place = (/** @type {number} */ at) => Math.min(1, Math.max(0, (at - from) / (to - from)));
  const rows = view.combatants
    .flatMap(({ id }) => byId.get(id) ?? [])
    .map((combatant) => row(combatant, place, to));
  return html`<section class="panel stack">
    <h2>${say("woundsOverTime")}</h2>
    <table class="chart" style=${{ "--now": `${place(seq) * 100}%` }}>
      <thead>
        <tr>${[say("name"), say("timeline"), say("dealt"), say("taken"), say("hits")].map((label) => html`<th scope="col">${label}</th>`)}</tr>
      </thead>
      <tbody>${rows}</tbody>
    </table>
    ${starts.length > 1 && html`<p class="quiet small">${say("fightOf", { n: fight + 1, of: starts.length })}</p>`}
    ${!!redacted && html`<p class="quiet small">${say("redacted", { n: redacted })}</p>`}
  </section>`;
}

/**
 * @param {P.CombatantStats} combatant
 * @param {(seq: number) => number} place From 0 to 1, along the chart.
 * @param {number} end
 */
function row({ name, side, dealt, taken, hits, attacks, life: whole = [] }, place, end) {
  const life = whole.filter(([seq]) => seq < end);
  const top = life.reduce((most, [, value]) => Math.max(most, value), 1);
  // One step for each point of the width, however long the fight.
  const steps = new Map(
    life.map(([seq, value]) => [Math.round(place(seq) * WIDTH), Math.max(0, value) / top]),
  );
  const [start] = steps.keys();
  const outline = [...steps].map(([x, share]) => `H${x}V${(1 - share).toFixed(3)}`).join("");
  return html`<tr class=${sideClass(side)}>
    <th scope="row">${name}</th>
    <td class="life">
      <div>
        ${
          life.length > 0 &&
          html`<svg viewBox="0 0 ${WIDTH} 1" preserveAspectRatio="none" role="img" aria-label="${life[0][1]} → ${life.at(-1)?.[1]}">
          <path d="M${start} 1${outline}H${WIDTH}V1z" />
        </svg>`
        }
      </div>
    </td>
    <td>${dealt}</td>
    <td>${taken}</td>
    <td>${hits}/${attacks}</td>
  </tr>`;
}

/** @param {{ luck: P.Luck[] }} props */
export function Luck({ luck }) {
  const line = (/** @type {P.Luck} */ { name, tests, successes, expected, deviations, remark }) => {
    const reach = Math.min(1, Math.abs(deviations) / DEVIATIONS_SHOWN) * 50;
    const bar = { width: `${reach}%`, left: `${deviations < 0 ? 50 - reach : 50}%` };
    return html`<li>
      <div class="heading"><strong>${name}</strong><span class="small">${say("luckCount", { successes, tests, expected: decimal(expected) })}</span></div>
      <div class="deviation" role="img" aria-label="${decimal(deviations)} σ"><i class=${deviations < 0 ? "under" : "over"} style=${bar} /></div>
      <p class="quiet small">${remark}</p>
    </li>`;
  };
  if (!luck.length) return null;
  return html`<section class="panel stack">
    <h2>${say("luck")}</h2>
    <ul class="stack luck">${luck.map(line)}</ul>
    <p class="quiet small">${say("luckScale")}</p>
  </section>`;
}

import { html } from "../html.js";
import { Refusal } from "../ui/notices.js";
import { say } from "../words.js";

const TONES = {
  sound: "good",
  consistent: "good",
  passed: "good",
  incomplete: "accent",
  tampered: "bad",
  unreadable: "bad",
  failed: "bad",
};
const OVERRIDES_SHOWN = 200;

/** @param {{ verdict: keyof typeof TONES }} props */
export const Verdict = ({ verdict }) => html`<span class="badge ${TONES[verdict]}">${say(verdict)}</span>`;

/** @param {{ report?: P.AuditReport, error?: P.EstocError, note: string, seek: (seq: number) => void }} props */
export function Audit({ report, error, note, seek }) {
  const { overrides = [], notes = [] } = report ?? {};
  const check = (/** @type {"chain" | "dice" | "rules"} */ name) =>
    report &&
    html`<li><span class="grow"><strong>${say(name)}</strong><small lang="en">${report[name].detail}</small></span><${Verdict} verdict=${report[name].status} /></li>`;
  const override = (/** @type {P.OverrideEntry} */ { seq, text }) =>
    html`<li><button class="small" onClick=${() => seek(seq)}>${seq}</button><span class="grow" lang="en">${text}</span></li>`;
  return html`<section class="panel stack" aria-label=${say("audit")}>
    <div class="heading"><h2>${say("audit")}</h2>${report && html`<${Verdict} verdict=${report.verdict} />`}</div>
    <${Refusal} error=${error} />
    ${!report && !error && html`<p class="quiet"><span class="spinner" /> ${say("auditing")}</p>`}
    ${
      report &&
      html`<ul class="rows">${check("chain")}${check("dice")}${check("rules")}</ul>
      ${
        overrides.length > 0 &&
        html`<details class="extras">
        <summary>${say("overrides", { n: overrides.length })}</summary>
        <ul class="rows">${overrides.slice(-OVERRIDES_SHOWN).map(override)}</ul>
      </details>`
      }
      ${notes.map((text) => html`<p class="quiet small" lang="en">${text}</p>`)}
      <p class="quiet small">${note}</p>`
    }
  </section>`;
}

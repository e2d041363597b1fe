import { useEffect, useState } from "preact/hooks";

import { useMoment } from "../board/moment.js";
import { Roster } from "../board/roster.js";
import { isSilent, Story } from "../board/story.js";
import { useAnswer } from "../hooks.js";
import { html } from "../html.js";
import { amendRoute, currentRoute } from "../route.js";
import { Refusal } from "../ui/notices.js";
import { Panes } from "../ui/panes.js";
import { say } from "../words.js";
import { Luck, Wounds } from "./charts.js";
import { Timeline } from "./timeline.js";
import { Audit } from "./verdicts.js";

/** @typedef {import("../board/moment.js").Source & { stats(): Promise<P.Statistics>, audit(): Promise<P.AuditReport> }} Source */

const STEP_MS = 1600;
// Browsers refuse to have the address changed many times a second.
const ADDRESS_DELAY_MS = 300;

/**
 * A replay. `buttons` are drawn for the commit in sight; `check` for after the audit.
 * @param {{ source: Source, head: number, route: import("../route.js").Route, auditNote: string,
 *   buttons?: (seq: number) => P.Children, check?: P.Children }} props
 */
export function Player({ source, head, route, auditNote, buttons, check }) {
  const within = (/** @type {number} */ seq) => Math.min(head, Math.max(1, seq));
  const asked = () => within(Math.trunc(Number(currentRoute().at ?? route.at)) || head);
  const [seq, setSeq] = useState(asked);
  const [speed, setSpeed] = useState(1);
  const [playing, setPlaying] = useState(false);
  const { moment, error } = useMoment(source, seq);
  // These two read the whole log, so they wait until the first moment is drawn, and then take turns.
  const [opened, setOpened] = useState(false);
  const stats = useAnswer(() => (opened ? source.stats() : undefined), [opened]);
  const counted = !!(stats.value ?? stats.error);
  const audit = useAnswer(() => (counted ? source.audit() : undefined), [counted]);

  useEffect(() => setSeq(asked()), [route]);
  useEffect(() => void (moment && setOpened(true)), [moment]);
  useEffect(() => {
    // The address changes before the page does: one who has just left must not be sent back to a replay.
    const { at } = currentRoute();
    const timer = setTimeout(
      () => currentRoute().at === at && amendRoute({ at: String(seq) }),
      ADDRESS_DELAY_MS,
    );
    return () => clearTimeout(timer);
  }, [seq]);
  useEffect(() => {
    if (!playing || moment?.seq !== seq) return undefined;
    if (seq >= head) return setPlaying(false);
    const timer = setTimeout(
      () => setSeq(seq + 1),
      moment.commits.slice(-1).every(isSilent) ? 0 : STEP_MS / speed,
    );
    return () => clearTimeout(timer);
  }, [playing, moment, seq, speed]);

  const seek = (/** @type {number} */ to) => setSeq(within(to));
  function toggle() {
    if (!playing && seq >= head) setSeq(1);
    setPlaying(!playing);
  }
  const lead = html`<section class="panel stack" aria-label=${say("timeline")} data-shown-seq=${moment?.seq}>
    <${Timeline} ...${{ seq, head, playing, speed, seek, toggle, setSpeed }} rounds=${stats.value?.rounds ?? []} />
    <${Refusal} error=${error} />
    ${buttons?.(seq)}
  </section>`;
  const more = html`
    <${Refusal} error=${stats.error} />
    ${
      stats.value && moment
        ? html`<${Wounds} statistics=${stats.value} seq=${moment.seq} view=${moment.view} /><${Luck} luck=${stats.value.luck} />`
        : !stats.error && html`<p class="panel quiet"><span class="spinner" /> ${say("counting")}</p>`
    }
    <${Audit} report=${audit.value} error=${audit.error} note=${auditNote} seek=${seek} />
    ${(audit.value ?? audit.error) && check}
  `;
  return html`<${Panes} lead=${lead} more=${more} moreLabel=${say("figures")}
    roster=${moment && html`<${Roster} view=${moment.view} />`}
    story=${moment && html`<${Story} commits=${moment.commits} current=${moment.seq} />`} />`;
}

import { html, withValue } from "../html.js";
import { IconButton } from "../ui/icon.js";
import { say } from "../words.js";

const ROUNDS_SHOWN = 12;
const TICKS_MAX = 100;
const SPEEDS = [0.5, 1, 2, 4];

/**
 * @param {{ seq: number, head: number, rounds: P.Statistics["rounds"], playing: boolean, speed: number,
 *   seek: (seq: number) => void, toggle: () => void, setSpeed: (speed: number) => void }} props
 */
export function Timeline({ seq, head, rounds, playing, speed, seek, toggle, setSpeed }) {
  const current = rounds.findLastIndex(([start]) => start <= seq);
  const first = Math.max(0, Math.min(current - ROUNDS_SHOWN / 2, rounds.length - ROUNDS_SHOWN));
  const place = say("commitOf", { seq, head });
  const ticks = rounds.length > TICKS_MAX ? "" : rounds.map(([start]) => `M${start - 1} 0v1`).join("");
  return html`
    <div class="heading">
      <h2>${current < 0 ? say("beforeFight") : say("round", { n: rounds[current][1] })}</h2>
      <span class="quiet small">${place}</span>
    </div>
    <div class="scrubber">
      <input type="range" min="1" max=${head} value=${seq} aria-label=${say("timeline")} aria-valuetext=${place} onInput=${withValue((to) => seek(Number(to)))} />
      <svg viewBox="0 0 ${Math.max(1, head - 1)} 1" preserveAspectRatio="none" aria-hidden="true"><path d=${ticks} /></svg>
    </div>
    <div class="transport">
      <${IconButton} icon="first" label=${say("toStart")} onClick=${() => seek(1)} />
      <${IconButton} icon="back" label=${say("stepBack")} onClick=${() => seek(seq - 1)} />
      <${IconButton} class="primary round" icon=${playing ? "pause" : "play"} label=${say(playing ? "pause" : "play")} onClick=${toggle} />
      <${IconButton} icon="next" label=${say("stepOn")} onClick=${() => seek(seq + 1)} />
      <${IconButton} icon="last" label=${say("toEnd")} onClick=${() => seek(head)} />
      <select aria-label=${say("speed")} value=${speed} onChange=${withValue((to) => setSpeed(Number(to)))}>
        ${SPEEDS.map((value) => html`<option value=${value}>×${value}</option>`)}
      </select>
    </div>
    <div class="chips rounds" role="group" aria-label=${say("rounds")}>
      ${rounds.length > 0 && html`<span class="caption">${say("rounds")}</span>`}
      ${rounds
        .slice(first, first + ROUNDS_SHOWN)
        .map(
          ([start, n], index) =>
            html`<button key=${first + index} class="chip" aria-label=${say("round", { n })} aria-pressed=${first + index === current} onClick=${() => seek(start)}>${n}</button>`,
        )}
    </div>
  `;
}

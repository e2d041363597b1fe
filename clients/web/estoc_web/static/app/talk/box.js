// The box under the story: talk to the table, whisper to some seats, or roll with `/r 2d6+3`.
import { useId, useState } from "preact/hooks";

import { addStylesheet } from "../board/use-map.js";
import { SomeOf } from "../forms/inputs.js";
import { useKept } from "../hooks.js";
import { html, submitting, withValue } from "../html.js";
import { keyOfSeat } from "../live/outbox.js";
import { tab } from "../storage.js";
import { Icon } from "../ui/icon.js";
import { Refusal } from "../ui/notices.js";
import { listed } from "../words.js";
import { say } from "./words.js";

export { Unheard } from "./unheard.js";

addStylesheet("app/talk/talk.css");

const ROLL = /^\/r(?:oll)?(?![a-z])\s*(.+)/is;

/**
 * Nothing for any other line that starts with a slash: `/w Bob …` must not be said aloud.
 * @param {string} line
 * @param {string[]} to
 */
function commandOf(line, to) {
  const expression = ROLL.exec(line)?.[1];
  if (expression) return { type: "roll", expression, secrecy: to.length ? "gm" : "public" };
  return line.startsWith("/") ? undefined : { type: "say", text: line, to };
}

/** @param {{ desk: import("../live/desk.js").Desk }} props */
export function TalkBox({ desk: { client, table, send } }) {
  /** @type {ReturnType<typeof useKept<{ text: string, to: string[] }>>} */
  const [draft = { text: "", to: [] }, keep] = useKept(tab, keyOfSeat(table, "talk"));
  const { text, to } = draft;
  const [choosing, setChoosing] = useState(false);
  const [fault, setFault] = useState(/** @type {{ error?: P.EstocError, hint?: string }} */ ({}));
  const chooser = useId();
  const { seats, invited = [] } = table.view.table;
  const others = [...seats, ...invited].filter(({ id, role }) => id !== table.seat && role !== "spectator");
  const nameOf = (/** @type {string} */ id) => others.find((seat) => seat.id === id)?.name ?? id;
  // A seat that has gone stays ticked, so that a whisper never turns into talk by itself.
  const options = [...new Set([...others.map(({ id }) => id), ...to])].map((id) => ({
    value: id,
    label: nameOf(id),
  }));

  function submit() {
    const command = commandOf(text.trim(), to);
    if (!command) return setFault({ hint: say("onlyRoll") });
    setFault({});
    setChoosing(false);
    // The box is free at once, since the answer may wait for a draw. A refused line comes back.
    keep({ text: "", to });
    send(command).catch((error) => {
      // The line was not refused: it is still in the outbox, and the next connection says it.
      if (client.status === "closed") return;
      const since = tab.read(keyOfSeat(table, "talk"));
      // A whisper that was begun meanwhile must not turn into talk.
      keep({ text: since?.text ? `${text} ${since.text}` : text, to: to.length ? to : (since?.to ?? to) });
      setFault({ error });
    });
  }
  const label = to.length ? say("whisperTo", { names: listed(to.map(nameOf)) }) : say("talk");
  return html`<form class="talk" onSubmit=${submitting(() => text.trim() && submit())}>
    <${Refusal} error=${fault.error} />
    ${fault.hint && html`<p class="fault" role="alert">${fault.hint}</p>`}
    <div id=${chooser} hidden=${!choosing}>
      ${choosing && html`<${SomeOf} label=${say("listeners")} options=${options} value=${to} onChange=${(/** @type {string[]} */ ids) => keep({ text, to: ids })} />`}
    </div>
    ${to.length > 0 && html`<p class="quiet small">${label}. ${say(table.role === "gm" ? "secretRoll" : "gmReads")} ${table.format === 1 && say("openedByDisclosure")}</p>`}
    <div class="row">
      ${
        options.length > 0 &&
        html`<button type="button" class=${to.length ? "whispering" : ""} aria-expanded=${choosing} aria-controls=${chooser}
          aria-label=${say("whisper")} title=${say("whisper")} onClick=${() => setChoosing(!choosing)}><${Icon} name="lock" /></button>`
      }
      <input aria-label=${label} placeholder=${to.length ? label : say("placeholder")} maxlength="2000" autocomplete="off" enterkeyhint="send"
        value=${text} onInput=${withValue((typed) => keep({ text: typed, to }))} />
      <button>${say("send")}</button>
    </div>
  </form>`;
}

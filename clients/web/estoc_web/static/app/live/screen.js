import { useState } from "preact/hooks";

import { useMoment } from "../board/moment.js";
import { Roster } from "../board/roster.js";
import { Story } from "../board/story.js";
import { html } from "../html.js";
import { Urgent } from "../ui/dialog.js";
import { Icon } from "../ui/icon.js";
import { Refusal } from "../ui/notices.js";
import { Page } from "../ui/page.js";
import { Panes } from "../ui/panes.js";
import { say } from "../words.js";
import { CombatantDialog } from "./combatant.js";
import { Moves } from "./moves.js";
import { isPrompt } from "./prompt.js";
import { Seats } from "./seats.js";
import { Tools } from "./tools.js";
import { useStory } from "./use-story.js";

/**
 * What every part of the live screen is given. `open` shows a dialog, and with no argument closes it.
 * @typedef {{ client: P.Client, table: P.Table, open: (dialog?: (props: any) => any, props?: object) => void }} Desk
 */

/** @param {{ client: P.Client, table: P.Table, page: { offline: boolean } }} props */
export function LiveScreen({ client, table, page }) {
  const [shown, setShown] = useState(/** @type {{ dialog?: unknown, props?: object }} */ ({}));
  const [eyes, setEyes] = useState(/** @type {P.SeatView | undefined} */ (undefined));
  const story = useStory(table);
  const borrowed = useMoment(table, eyes && table.seq, eyes?.id);
  /** @type {Desk} */
  const desk = { client, table, open: (dialog, props) => setShown({ dialog, props }) };
  const present = table.presence.seats;
  const prompt = table.actions.find((action) => action.awaited && isPrompt(action));

  const own = () => ({
    lead: html`<${Moves} desk=${desk} commits=${story.commits} />`,
    roster: html`<${Roster} view=${table.view} seat=${table.seat} present=${present}
      onOpen=${(/** @type {string} */ id) => desk.open(CombatantDialog, { id })} />`,
    story: html`<${Story} ...${story} />`,
    more: html`<${Tools} desk=${desk} />`,
  });
  const through = (/** @type {P.SeatView} */ seat) => ({
    lead: html`<section class="panel stack borrowed">
      <h2><${Icon} name="eye" /> ${say("seeingAs", { name: seat.name })}</h2>
      ${borrowed.moment?.view.turn.prompts?.map(({ text }) => html`<p>${text}</p>`)}
      <${Refusal} error=${borrowed.error} />
      <button class="primary" onClick=${() => setEyes(undefined)}>${say("backToGm")}</button>
    </section>`,
    roster:
      borrowed.moment && html`<${Roster} view=${borrowed.moment.view} seat=${seat.id} present=${present} />`,
    story: borrowed.moment && html`<${Story} commits=${borrowed.moment.commits} />`,
  });

  return html`<${Page} ...${page} extras=${html`<${Seats} desk=${desk} onSeeAs=${setEyes} />`}>
    <${Panes} moreLabel=${say("tools")} ...${eyes ? through(eyes) : own()} />
    <${Urgent.Provider} value=${page.offline ? say("offline") : (prompt?.label ?? "")}>
      ${shown.dialog && html`<${shown.dialog} desk=${desk} ...${shown.props} />`}
    <//>
  <//>`;
}

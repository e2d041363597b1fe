import { useEffect, useState } from "preact/hooks";

import { useMoment } from "../board/moment.js";
import { Roster } from "../board/roster.js";
import { Story } from "../board/story.js";
import { hasMap, useMap } from "../board/use-map.js";
import { useAnswer } from "../hooks.js";
import { html } from "../html.js";
import { Urgent } from "../ui/dialog.js";
import { Icon } from "../ui/icon.js";
import { Refusal } from "../ui/notices.js";
import { Page } from "../ui/page.js";
import { Panes } from "../ui/panes.js";
import { Toast } from "../ui/toast.js";
import { say } from "../words.js";
import { cardTools } from "./card-tools.js";
import { ShownDialog, useShownDialog } from "./desk.js";
import { Faces } from "./faces.js";
import { ForkNotice } from "./fork-notice.js";
import { Moves } from "./moves.js";
import { resend, send } from "./outbox.js";
import { OwnCombatant } from "./own-combatant.js";
import { isPrompt } from "./prompt.js";
import { Toolbar } from "./toolbar.js";
import { toolFor } from "./tools.js";
import { useStory } from "./use-story.js";

/** @typedef {import("./desk.js").Desk} Desk */

/** @param {{ client: P.Client, table: P.Table, page: { offline: boolean } }} props */
export function LiveScreen({ client, table, page }) {
  const [shown, setShown] = useShownDialog(table);
  const [eyes, setEyes] = useState(/** @type {P.SeatView | undefined} */ (undefined));
  const [refusal, setRefusal] = useState(/** @type {P.EstocError | undefined} */ (undefined));
  const story = useStory(table);
  const borrowed = useMoment(table, eyes && table.seq, eyes?.id);
  const map = useMap(hasMap(table.view), () => import("../map/live.js"));
  const mayTalk = !table.readOnly && !!toolFor(table, "say");
  const talk = useAnswer(() => (mayTalk ? import("../talk/box.js") : undefined), [mayTalk]).value;
  const hasEdits = !!table.view.pending_edits?.length;
  const edits = useAnswer(
    () => (hasEdits ? import("../character/pending-edits.js") : undefined),
    [hasEdits],
  ).value;
  /** @type {Desk} */
  const desk = {
    client,
    table,
    send: (command, draft) => send(client, table, command, draft),
    play: (command) => desk.send(command).catch(setRefusal),
    open: (name, props) => setShown({ name, props }),
    seeAs: setEyes,
  };
  useEffect(() => void resend(client, table).catch(setRefusal), []);
  const present = table.presence.seats;
  const prompt = table.actions.find((action) => action.awaited && isPrompt(action));

  const own = () => ({
    map: map && html`<${map.LiveMap} desk=${desk} />`,
    pinned: html`<${OwnCombatant} desk=${desk} />`,
    lead: html`<${ForkNotice} table=${table} /><${Moves} desk=${desk} commits=${story.commits} />
      ${edits && html`<${edits.PendingEdits} desk=${desk} />`}`,
    roster: html`<${Roster} view=${table.view} seat=${table.seat} present=${present} extras=${cardTools(desk)}
      onOpen=${(/** @type {string} */ id) => desk.open("combatant", { id })} />`,
    story: html`<${Story} ...${story} />${talk && html`<${talk.TalkBox} desk=${desk} />`}`,
    more: html`<${Toolbar} desk=${desk} />`,
  });
  const through = (/** @type {P.SeatView} */ seat) => ({
    map: map && borrowed.moment && html`<${map.LiveMap} desk=${desk} borrowed=${borrowed.moment.view} />`,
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

  return html`<${Page} ...${page} extras=${html`<${Faces} desk=${desk} />`}>
    <${Panes} moreLabel=${say("tools")} ...${eyes ? through(eyes) : own()} />
    <${Urgent.Provider} value=${page.offline ? say("offline") : (prompt?.label ?? "")}>
      ${shown.name && html`<${ShownDialog} key=${shown} desk=${desk} shown=${shown} setShown=${setShown} />`}
    <//>
    ${talk && html`<${talk.Unheard} table=${table} />`}
    <${Toast} error=${refusal} seq=${table.seq} onDismiss=${() => setRefusal(undefined)} />
  <//>`;
}

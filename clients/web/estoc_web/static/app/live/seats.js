import { useState } from "preact/hooks";

import { initials } from "../board/roster.js";
import { OneOf, SomeOf, TextInput } from "../forms/inputs.js";
import { useAttempt } from "../hooks.js";
import { html, submitting } from "../html.js";
import { linkTo } from "../route.js";
import { Dialog } from "../ui/dialog.js";
import { Icon, IconButton } from "../ui/icon.js";
import { Refusal } from "../ui/notices.js";
import { Share } from "../ui/share.js";
import { say } from "../words.js";

/** @typedef {import("./screen.js").Desk} Desk */

const FACES_MAX = 6;

/** @param {P.Table} table @param {P.SeatView} seat */
const presenceOf = (table, { id }) => (table.presence.seats.includes(id) ? "online" : "away");

/** Who is here, in the page's header. @param {{ desk: Desk, onSeeAs: (seat: P.SeatView) => void }} props */
export function Seats({ desk: { table, open }, onSeeAs }) {
  const { seats } = table.view.table;
  const here = seats.filter((seat) => presenceOf(table, seat) === "online").length;
  const label = say("connected", { n: here, of: seats.length });
  return html`<div class="row end">
    <button class="bare faces" title=${label} onClick=${() => open(SeatsDialog, { onSeeAs })}>
      <span class="unseen">${label}</span>
      ${seats.slice(0, FACES_MAX).map((seat) => html`<span class="face ${presenceOf(table, seat)}" aria-hidden="true">${initials(seat.name)}</span>`)}
    </button>
    ${table.role === "gm" && html`<button class="small" onClick=${() => open(InviteDialog)}><${Icon} name="plus" />${say("invite")}</button>`}
  </div>`;
}

/** @param {{ desk: Desk, onSeeAs: (seat: P.SeatView) => void }} props */
function SeatsDialog({ desk: { table, open }, onSeeAs }) {
  const { spectators } = table.presence;
  const row = (/** @type {P.SeatView} */ seat) => {
    const seeAs = () => {
      open();
      onSeeAs(seat);
    };
    const traits = [say(seat.role), say(presenceOf(table, seat)), seat.physical_dice && say("ownDice")];
    return html`<li>
      <span class="face ${presenceOf(table, seat)}" aria-hidden="true">${initials(seat.name)}</span>
      <span class="grow"><strong>${seat.name}</strong><small>${traits.filter(Boolean).join(" · ")}</small></span>
      ${table.role === "gm" && seat.role === "player" && html`<button class="small" onClick=${seeAs}><${Icon} name="eye" />${say("seeAs", { name: seat.name })}</button>`}
      ${table.role === "gm" && html`<${IconButton} icon="link" label=${say("newLink", { name: seat.name })} onClick=${() => open(InviteDialog, { seat })} />`}
    </li>`;
  };
  return html`<${Dialog} title=${say("seats")} onClose=${() => open()}>
    <ul class="rows">${table.view.table.seats.map(row)}</ul>
    ${!!spectators && html`<p class="quiet">${say("spectators", { n: spectators })}</p>`}
  <//>`;
}

/** The ids that are reserved, or were given out by this page and may not have been taken yet. */
const given = new Set(["gm", "bot", "server", "spectator"]);

/**
 * A new seat and its token. The story calls a seat by its id until it is taken, so the id is the name if it can be.
 * @param {P.Table} table
 * @param {{ name: string, role: P.SeatView["role"] }} guest
 */
async function newSeat(table, guest) {
  const { view } = table;
  const known = [...view.table.seats.map(({ id }) => id), ...view.combatants.map(({ owner }) => owner)];
  const stem =
    guest.name
      .normalize("NFD")
      .replace(/[^A-Za-z0-9]/g, "")
      .slice(0, 40) || "seat";
  for (let n = 1; ; n++) {
    const seat = n > 1 ? `${stem}-${n}` : stem;
    if (known.includes(seat) || given.has(seat)) continue;
    given.add(seat);
    try {
      return { seat, token: await table.invite({ seat, ...guest }) };
    } catch (error) {
      if (/** @type {P.EstocError} */ (error).code !== "seat_removed") throw error;
    }
  }
}

/** @param {{ desk: Desk, seat?: P.SeatView }} props With `seat`, a new link for someone who has one. */
function InviteDialog({ desk: { table, open }, seat }) {
  const [name, setName] = useState(seat?.name ?? "");
  const [role, setRole] = useState(seat?.role ?? "player");
  const [played, setPlayed] = useState(/** @type {string[]} */ ([]));
  const [link, setLink] = useState("");
  const { error, run } = useAttempt();
  const guest = name || say(role);
  async function invite() {
    const { seat: owner, token } = seat
      ? { seat: seat.id, token: await table.invite({ seat: seat.id, role, name }) }
      : await newSeat(table, { role, name: guest });
    for (const who of role === "player" ? played : []) await table.send({ type: "hand_over", who, owner });
    setLink(linkTo({ token }));
  }
  function again() {
    setLink("");
    setName("");
    setPlayed([]);
  }
  const roles = /** @type {const} */ (["player", "spectator", "gm"]).map((value) => ({
    value,
    label: say(value),
  }));
  const playable = table.view.combatants
    .toSorted((a, b) => Number(a.side !== "heroes") - Number(b.side !== "heroes"))
    .map(({ id, name: label }) => ({ value: id, label }));
  const form = html`<form class="stack" onSubmit=${submitting(() => run(invite))}>
    <div class="fields">
      ${
        !seat &&
        html`<${TextInput} label=${say("name")} required=${role !== "spectator"} maxLength="120" value=${name} onChange=${setName} />
        <${OneOf} label=${say("role")} required options=${roles} value=${role} onChange=${setRole} />`
      }
      ${role === "player" && playable.length > 0 && html`<${SomeOf} label=${say("plays")} options=${playable} value=${played} onChange=${setPlayed} />`}
    </div>
    <${Refusal} error=${error} />
    <button class="primary">${say("makeLink")}</button>
  </form>`;
  return html`<${Dialog} title=${link || seat ? say("linkFor", { name: guest }) : say("invite")} onClose=${() => open()}>
    ${link ? html`<${Share} link=${link} />${!seat && html`<button onClick=${again}>${say("inviteAnother")}</button>`}` : form}
  <//>`;
}

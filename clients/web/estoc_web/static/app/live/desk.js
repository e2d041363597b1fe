// What the parts of the live screen share: the table, a way to send it commands, and one dialog at a time.
import { useEffect, useState } from "preact/hooks";

import { withMapStyles } from "../board/use-map.js";
import { useAnswer } from "../hooks.js";
import { html } from "../html.js";
import { tab } from "../storage.js";
import { Dialog } from "../ui/dialog.js";
import { say } from "../words.js";
import { CombatantDialog } from "./combatant.js";
import { keyOfSeat } from "./outbox.js";
import { SearchDialog } from "./search.js";
import { ToolDialog } from "./tool-dialog.js";

/**
 * @typedef {object} Desk
 * @property {P.Client} client
 * @property {P.Table} table
 * @property {(command: P.Values, draft?: string) => Promise<unknown>} send Plays a command, even across a reload,
 *   then forgets what the browser keeps under the key `draft`.
 * @property {(command: P.Values) => void} play Sends it, and shows its refusal over the page.
 * @property {(dialog?: DialogName, props?: object) => void} open Shows a dialog. With no argument, closes it.
 * @property {(seat: P.SeatView) => void} seeAs
 *
 * @typedef {keyof typeof DIALOGS} DialogName
 * @typedef {{ name?: DialogName, props?: object }} Shown
 */

// Those that a fight needs are at hand even when the connection is lost. The others are fetched when opened.
const DIALOGS = {
  tool: () => ToolDialog,
  combatant: () => CombatantDialog,
  search: () => SearchDialog,
  sheet: async () => (await import("./sheet.js")).SheetDialog,
  options: async () => (await import("./sheet.js")).OptionsDialog,
  import: async () => (await import("../import/dialog.js")).ImportDialog,
  links: async () => (await import("../import/dialog.js")).LinksDialog,
  export: async () => (await import("./files.js")).ExportDialog,
  seats: async () => (await import("./seats.js")).SeatsDialog,
  invite: async () => (await import("./invite.js")).InviteDialog,
  library: async () => (await import("../campaign/library.js")).LibraryDialog,
  reserve: async () => (await import("../campaign/reserve.js")).ReserveDialog,
  bots: async () => (await import("./bots.js")).BotsDialog,
  map: async () => (await withMapStyles(import("../map/setup.js"))).MapDialog,
};

/** Those that are open again after a reload. */
const LASTING = ["sheet", "bots"];

/** Have a dialog open when this tab next shows the table. @param {P.Table} table @param {Shown} [shown] */
export const openOnArrival = (table, shown) => tab.write(keyOfSeat(table, "dialog"), shown);

/** @param {P.Table} table */
export function useShownDialog(table) {
  const state = useState(/** @returns {Shown} */ () => tab.read(keyOfSeat(table, "dialog")) ?? {});
  const [shown] = state;
  useEffect(() => void openOnArrival(table, LASTING.includes(shown.name ?? "") ? shown : undefined), [shown]);
  return state;
}

/**
 * @param {{ desk: Desk, shown: Shown & { name: DialogName },
 *   setShown: (change: (now: Shown) => Shown) => void }} props
 */
export function ShownDialog({ desk, shown, setShown }) {
  const [found] = useState(/** @returns {Function | Promise<Function>} */ () => DIALOGS[shown.name]());
  const fetched = useAnswer(() => (found instanceof Promise ? found : undefined), []);
  const dialog = found instanceof Promise ? fetched.value : found;
  // An answer that comes after this dialog was left must not close the one that is open by then.
  /** @type {Desk["open"]} */
  const open = (name, props) => setShown((now) => (now === shown ? { name, props } : now));
  if (fetched.error) {
    return html`<${Dialog} title=${say("cannotOpen")} onClose=${() => open()}><p>${say("reloadOnline")}</p><//>`;
  }
  return dialog && html`<${dialog} desk=${{ ...desk, open }} ...${shown.props} />`;
}

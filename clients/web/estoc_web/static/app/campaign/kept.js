// What the library and the reserve share: reading their items, and a row for each.
import { useEffect, useState } from "preact/hooks";

import { addStylesheet } from "../board/use-map.js";
import { html } from "../html.js";
import { IconButton } from "../ui/icon.js";
import { say } from "./words.js";

addStylesheet("app/campaign/campaign.css");

const PAGE_ITEMS = 30;
const TYPING_MS = 150;

/**
 * The items that match, read again whenever a commit changes them or the server loses commits.
 * The earlier ones stay in sight meanwhile.
 * @param {P.Table} table
 * @param {string} kind
 */
export function useItems(table, kind, query = "") {
  const [found, setFound] = useState(
    /** @type {{ kind?: string, items?: P.KeptItem[], total?: number, error?: P.EstocError }} */ ({}),
  );
  const [changes, setChanges] = useState(0);
  const [wanted, setWanted] = useState(PAGE_ITEMS);
  useEffect(() => {
    const reread = () => setChanges((n) => n + 1);
    const stops = [
      table.on("reset", reread),
      table.on("update", ({ events = [] }) => {
        const types = events.map((event) => /** @type {P.Values} */ (event).type);
        if (types.includes("campaign_changed") || types.includes("restored")) reread();
      }),
    ];
    return () => stops.forEach((stop) => stop());
  }, []);
  useEffect(() => {
    let isCurrent = true;
    async function read() {
      /** @type {P.KeptItem[]} */
      const items = [];
      for (;;) {
        const page = await table.searchCampaign({
          kinds: [kind],
          query,
          offset: items.length,
          limit: PAGE_ITEMS,
        });
        items.push(...page.items);
        if (!page.items.length || items.length >= Math.min(wanted, page.total))
          return { kind, items, total: page.total };
      }
    }
    const show = (/** @type {typeof found} */ answer) => isCurrent && setFound(answer);
    const timer = setTimeout(() => read().then(show, (error) => show({ error })), query ? TYPING_MS : 0);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [kind, query, changes, wanted]);
  const items = found.kind === kind ? found.items : undefined;
  const left = items ? (found.total ?? 0) - items.length : 0;
  const more =
    left > 0 &&
    html`<button onClick=${() => setWanted(wanted + PAGE_ITEMS)}>${say("more", { n: left })}</button>`;
  return { items, more, error: found.error };
}

/**
 * `main` is its first button, and `children` go under its summary.
 * @param {{ item: P.KeptItem, main?: { label: string, use: (event: MouseEvent) => void }, onEdit?: () => void,
 *   play: (command: P.Values) => void, children?: P.Children }} props
 */
export function Row({ item: { kind, id, name, summary }, main, onEdit, play, children }) {
  const drop = () => confirm(say("dropSure", { name })) && play({ type: "forget", kind, name: id ?? name });
  return html`<li>
    <div class="grow"><strong>${name}</strong>${summary && html`<small>${summary}</small>`}${children}</div>
    <div class="buttons">
      ${main && html`<button class="small" aria-label="${main.label}: ${name}" onClick=${main.use}>${main.label}</button>`}
      ${onEdit && html`<${IconButton} icon="pen" label="${say("edit")}: ${name}" onClick=${onEdit} />`}
      <${IconButton} icon="bin" label="${say("drop")}: ${name}" onClick=${drop} />
    </div>
  </li>`;
}

/** @param {{ onCancel: () => void }} props */
export const SaveOrCancel = ({ onCancel }) =>
  html`<div class="row pinned">
    <button type="button" onClick=${onCancel}>${say("cancel")}</button>
    <button class="primary">${say("save")}</button>
  </div>`;

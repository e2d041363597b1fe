import { createContext } from "preact";
import { useContext, useId, useLayoutEffect, useRef } from "preact/hooks";

import { classes, html } from "../html.js";
import { say } from "../words.js";
import { Faults } from "./faults.js";
import { IconButton } from "./icon.js";

/** What a dialog must not hide, such as a prompt behind it. */
export const Urgent = createContext("");

/**
 * Its first field takes the focus, unless it is for `reading`: on a phone, the keyboard would cover it.
 * The causes of `error` are shown at their fields.
 * @param {{ title: string, wide?: boolean, reading?: boolean, error?: P.EstocError, onClose: () => void, children: P.Children }} props
 */
export function Dialog({ title, wide, reading, error, onClose, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const [id, urgent] = [useId(), useContext(Urgent)];
  useLayoutEffect(() => {
    const [shown, opener] = [dialog.current, /** @type {HTMLElement | null} */ (document.activeElement)];
    shown?.showModal();
    const first = reading ? null : shown?.querySelector("form :is(input, select, textarea, button)");
    if (first instanceof HTMLElement) first.focus();
    return () => {
      shown?.close();
      opener?.focus();
    };
  }, []);
  // A file picker that is dismissed sends a `cancel` too, which bubbles.
  const cancel = (/** @type {Event} */ event) => event.target === dialog.current && onClose();
  return html`<dialog ref=${dialog} class=${classes(wide && "wide")} aria-labelledby=${id} onCancel=${cancel}>
    <div class="head">
      <h2 id=${id}>${title}</h2>
      <${IconButton} icon="close" label=${say("close")} onClick=${onClose} />
    </div>
    ${urgent && html`<p class="banner accent" role="alert">${urgent}</p>`}
    <div class="body"><${Faults} error=${error}>${children}<//></div>
  </dialog>`;
}

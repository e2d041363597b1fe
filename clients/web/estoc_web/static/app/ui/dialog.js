import { createContext } from "preact";
import { useContext, useId, useLayoutEffect, useRef } from "preact/hooks";

import { classes, html } from "../html.js";
import { say } from "../words.js";
import { IconButton } from "./icon.js";

/** What a dialog must not hide, such as a prompt behind it. */
export const Urgent = createContext("");

/** @param {{ title: string, wide?: boolean, onClose: () => void, children: P.Children }} props */
export function Dialog({ title, wide, onClose, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const [id, urgent] = [useId(), useContext(Urgent)];
  useLayoutEffect(() => {
    const [shown, opener] = [dialog.current, /** @type {HTMLElement | null} */ (document.activeElement)];
    shown?.showModal();
    /** @type {HTMLElement | null | undefined} */ (
      shown?.querySelector("form :is(input, select, textarea, button)")
    )?.focus();
    return () => {
      shown?.close();
      opener?.focus();
    };
  }, []);
  return html`<dialog ref=${dialog} class=${classes(wide && "wide")} aria-labelledby=${id} onCancel=${onClose}>
    <div class="head">
      <h2 id=${id}>${title}</h2>
      <${IconButton} icon="close" label=${say("close")} onClick=${onClose} />
    </div>
    ${urgent && html`<p class="banner accent" role="alert">${urgent}</p>`}
    <div class="body">${children}</div>
  </dialog>`;
}

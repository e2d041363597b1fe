import { useState } from "preact/hooks";

import { classes, html } from "../html.js";
import { say } from "../words.js";
import { Icon } from "./icon.js";

/**
 * @param {string} filename
 * @param {BlobPart[]} parts
 */
export function download(filename, parts) {
  const href = URL.createObjectURL(new Blob(parts));
  Object.assign(document.createElement("a"), { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {P.Table} table
 * @param {File} file
 * @param {boolean} admit
 */
export const importFile = async (table, file, admit) =>
  table.importRoster(file.name, new Uint8Array(await file.arrayBuffer()), { admit });

// The server's own limit. Far past it, the frame would cost the connection instead of getting a refusal.
const FILE_MIB_MAX = 2;

/** @param {{ file?: File, onChange: (file?: File) => void }} props */
export function RosterDrop({ file, onChange }) {
  const [over, setOver] = useState(false);
  /** The input covers the whole zone, so the browser itself takes the drop. @param {Event} event */
  function chosen(event) {
    const input = /** @type {HTMLInputElement} */ (event.currentTarget);
    const [picked] = input.files ?? [];
    // Or the same file, once mended, could not be chosen again.
    input.value = "";
    setOver(false);
    if (picked?.size > FILE_MIB_MAX * 2 ** 20) alert(say("fileTooLarge", { n: FILE_MIB_MAX }));
    else onChange(picked);
  }
  return html`<label class=${classes("drop", (over || file) && "on")}>
    <${Icon} name="file" />
    <span><strong>${file?.name ?? say("dropRoster")}</strong><small>JSON, YAML, CSV, xlsx</small></span>
    <input type="file" accept=".json,.yaml,.yml,.csv,.tsv,.xlsx" onChange=${chosen}
      onDragEnter=${() => setOver(true)} onDragLeave=${() => setOver(false)} />
  </label>`;
}

import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { encode } from "uqr";

import { html } from "../html.js";
import { say } from "../words.js";

const LOCAL = /^(localhost|127\.[\d.]+|\[::1\])$/;

/** A link, to copy or to scan. @param {{ link: string }} props */
export function Share({ link }) {
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  const [copied, setCopied] = useState("");
  useEffect(() => input.current?.focus(), [link]);
  async function copy() {
    input.current?.select();
    // A plain-HTTP address on a LAN has no `clipboard`.
    const done = await navigator.clipboard?.writeText(link).then(
      () => true,
      () => false,
    );
    if (done || document.execCommand("copy")) setCopied(link);
  }
  return html`<div class="share">
    <${QrCode} text=${link} />
    <div class="row">
      <input ref=${input} readonly value=${link} aria-label=${say("link")} onFocus=${() => input.current?.select()} />
      <button type="button" class="primary" aria-live="polite" onClick=${copy}>${say(copied === link ? "copied" : "copy")}</button>
    </div>
    ${LOCAL.test(location.hostname) && html`<p class="quiet small">${say("localOnly")} <code>estoc serve --host 0.0.0.0</code></p>`}
  </div>`;
}

/** @param {{ text: string }} props */
function QrCode({ text }) {
  const { size, data } = useMemo(() => encode(text, { border: 4 }), [text]);
  const squares = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")));
  return html`<svg class="qr" viewBox="0 0 ${size} ${size}" role="img" aria-label=${say("qrCode")}>
    <path d=${squares.join("")} />
  </svg>`;
}

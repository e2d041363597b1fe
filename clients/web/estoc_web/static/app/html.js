import htm from "htm";
import { h } from "preact";

/** Every `${value}` becomes a text node or a property, never markup. */
export const html = /** @type {(strings: TemplateStringsArray, ...values: unknown[]) => any} */ (
  /** @type {any} */ (htm).bind(h)
);

/**
 * A listener that is given its input's value.
 * @param {(value: string) => void} listener
 */
export const withValue = (listener) => (/** @type {Event} */ event) =>
  listener(/** @type {HTMLInputElement} */ (event.currentTarget).value);

/**
 * A form's listener, which keeps the browser from loading another page.
 * @param {() => void} listener
 */
export const submitting = (listener) => (/** @type {Event} */ event) => {
  event.preventDefault();
  listener();
};

/**
 * The listener of a button whose row goes away. The second half of a double click would land on the next row's.
 * @param {() => unknown} listener
 */
export const once = (listener) => (/** @type {MouseEvent} */ event) => event.detail < 2 && listener();

/** @param {unknown[]} names */
export const classes = (...names) => names.filter(Boolean).join(" ");

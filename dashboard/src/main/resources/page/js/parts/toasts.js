/** Brief word of what an action did. A failure stays until it is dismissed. */

import { messageOf } from "../core/api.js";
import { html, repeat } from "../core/html.js";
import { redraw } from "../core/redraw.js";
import { iconButton } from "./controls.js";
import { notice } from "./notice.js";

const SHOWN_MILLIS = 4000;
const MOST_SHOWN = 3;

/** @typedef {{ message: string, failure: boolean }} Toast */

/** @type {Toast[]} */
let shown = [];
/** @type {Set<string>} */
const underway = new Set();

/** @param {Toast} toast */
function show(toast) {
  shown = [...shown.filter(({ message }) => message !== toast.message), toast].slice(-MOST_SHOWN);
  redraw();
}

/** @param {Toast} toast */
function dismiss(toast) {
  shown = shown.filter((other) => other !== toast);
  redraw();
}

/** @param {string} message */
export function tellDone(message) {
  const toast = { message, failure: false };
  show(toast);
  setTimeout(() => dismiss(toast), SHOWN_MILLIS);
}

/** @param {string} message */
export const tellFailure = (message) => show({ message, failure: true });

export function toasts() {
  return html`<div class="toasts" role="status" aria-atomic="false">
    ${repeat(
      shown,
      (toast) => toast,
      (toast) =>
        toast.failure
          ? notice(
              "bad",
              "alert",
              toast.message,
              iconButton("close", "Dismiss", () => dismiss(toast)),
            )
          : notice("good", "check", toast.message),
    )}
  </div>`;
}

/**
 * A click's handler that makes a change and tells how it went. The second click of a double click
 * does nothing, since another row may be under the pointer by then. Nor does any click until the same
 * change has been answered.
 * @param {string} done what to say afterwards
 * @param {() => Promise<unknown>} change
 */
export const reported = (done, change) => async (/** @type {Event | void} */ event) => {
  if (underway.has(done) || (event instanceof MouseEvent && event.detail > 1)) return;
  underway.add(done);
  try {
    await change();
    tellDone(done);
  } catch (failure) {
    tellFailure(messageOf(failure));
  }
  underway.delete(done);
};

/** Modal dialogs. The browser's own element traps focus, closes on Escape and returns focus. */

import { messageOf, missedSome } from "../core/api.js";
import { html, render } from "../core/html.js";
import { button, iconButton } from "./controls.js";
import { byLabel, filledIn, submitTo } from "./fields.js";
import { notice } from "./notice.js";
import { tellFailure } from "./toasts.js";

/**
 * @param {object} options
 * @param {string} options.title
 * @param {(values: Record<string, string>) => unknown} options.body drawn again as the user types
 * @param {string} options.action the words on the main button
 * @param {(values: Record<string, string>) => unknown} options.onSubmit what it throws is shown in the dialog
 */
export function openDialog({ title, body, action, onSubmit }) {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  const close = () => dialog.close();
  let error = "";
  let busy = false;

  /** @param {Record<string, string>} values */
  async function submit(values) {
    if (busy) return;
    busy = true;
    try {
      await onSubmit(values);
      close();
    } catch (failure) {
      error = byLabel(messageOf(failure), dialog);
      // Sending it again would repeat the change on the instances that took it.
      if (missedSome(failure)) close();
      if (!dialog.open) tellFailure(error);
    }
    busy = false;
    draw();
    dialog.querySelector("[role=alert]")?.scrollIntoView({ block: "center" });
  }

  function draw() {
    const form = dialog.querySelector("form");
    render(
      html`<form @submit=${submitTo(submit)} @input=${draw} @change=${draw}>
        <div class="card-head">
          <h2 class="grow">${title}</h2>
          ${iconButton("close", "Close", close)}
        </div>
        <div class="card-body stack">
          ${body(form ? filledIn(form) : {})}
          ${error && html`<div role="alert">${notice("bad", "alert", error)}</div>`}
        </div>
        <div class="card-foot row">
          ${button({ label: "Cancel", onClick: close })}
          <button class="button primary">${action}</button>
        </div>
      </form>`,
      dialog,
    );
  }

  dialog.ariaLabel = title;
  dialog.addEventListener("close", () => dialog.remove());
  // The first drawing makes the fields, and the second follows what they hold.
  draw();
  draw();
  dialog.showModal();
  dialog.querySelector(/** @type {"input"} */ ("input, select"))?.focus();
}

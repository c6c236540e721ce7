import { html } from "../core/html.js";
import { icon } from "./icon.js";

/** @import { Tone } from "../core/model.js" */
/** @import { IconName } from "./icon.js" */

/**
 * A tinted message.
 * @param {Tone} tone
 * @param {IconName} picture
 * @param {unknown} message
 * @param {unknown} [action]
 */
export function notice(tone, picture, message, action) {
  return html`<div class="notice ${tone}">
    ${icon(picture)}
    <p class="grow">${message}</p>
    ${action}
  </div>`;
}

/**
 * Says why there is nothing here, and what would fill it.
 * @param {IconName} picture
 * @param {string} title
 * @param {unknown} advice
 */
export function empty(picture, title, advice) {
  return html`<div class="empty">
    ${icon(picture)}<strong>${title}</strong>
    <p>${advice}</p>
  </div>`;
}

/** Buttons and inputs that several views share. */

import { html, live } from "../core/html.js";
import { amend, param } from "../core/route.js";
import { icon } from "./icon.js";

/** @import { Tone } from "../core/model.js" */
/** @import { IconName } from "./icon.js" */

/**
 * A button with a picture for its face.
 * @param {IconName} picture
 * @param {string} label
 * @param {() => unknown} onClick
 * @param {string} [lock] why it cannot be used now
 */
export function iconButton(picture, label, onClick, lock = "") {
  return html`<button
    type="button"
    class="button quiet square compact"
    aria-label=${label}
    title=${lock || label}
    ?disabled=${lock !== ""}
    @click=${onClick}
  >
    ${icon(picture)}
  </button>`;
}

/**
 * @param {object} options
 * @param {string} options.label
 * @param {() => unknown} options.onClick
 * @param {IconName} [options.icon]
 * @param {string} [options.look] any of `primary`, `quiet` and `compact`
 * @param {string} [options.lock] why it cannot be used now
 * @param {string} [options.about] what it acts on, for those who cannot see its row
 */
export function button({ label, onClick, icon: picture, look = "", lock = "", about }) {
  return html`<button
    type="button"
    class="button ${look}"
    title=${lock}
    aria-label=${about ? `${label}: ${about}` : label}
    ?disabled=${lock !== ""}
    @click=${onClick}
  >
    ${picture && icon(picture)}${label}
  </button>`;
}

/**
 * An on-off switch.
 * @param {{ label: string, on: boolean, tone: Tone, lock: string, onFlip: () => unknown }} options
 */
export function toggle({ label, on, tone, lock, onFlip }) {
  return html`<button
    type="button"
    role="switch"
    class="switch ${tone}"
    aria-checked=${on}
    aria-label=${label}
    title=${lock || label}
    ?disabled=${lock !== ""}
    @click=${onFlip}
  ></button>`;
}

/**
 * One choice among a few, kept in the link.
 * @param {string} label
 * @param {string} name the link's parameter
 * @param {[value: string, text: string][]} choices the default has the value ""
 */
export function segments(label, name, choices) {
  const chosen = choices.find(([value]) => value === param(name))?.[0] ?? "";
  return html`<div class="segments" role="group" aria-label=${label}>
    ${choices.map(
      ([value, text]) =>
        html`<button
          type="button"
          aria-pressed=${value === chosen}
          @click=${() => amend({ [name]: value })}
        >
          ${text}
        </button>`,
    )}
  </div>`;
}

/**
 * The view's search, kept in the link. The `/` key focuses it.
 * @param {string} label
 */
export function searchBox(label) {
  const search = (/** @type {Event} */ event) =>
    amend({ q: /** @type {HTMLInputElement} */ (event.target).value });
  return html`<span class="search push"
    >${icon("search")}<input
      type="search"
      aria-label=${label}
      aria-keyshortcuts="/"
      placeholder=${label}
      spellcheck="false"
      .value=${live(param("q"))}
      @input=${search}
  /></span>`;
}

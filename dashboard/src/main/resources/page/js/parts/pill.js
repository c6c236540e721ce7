import { html } from "../core/html.js";
import { icon } from "./icon.js";

/** @import { Tone } from "../core/model.js" */
/** @import { IconName } from "./icon.js" */

/**
 * A state, told by a word and a shape as well as by colour.
 * @param {{ tone: Tone, icon: IconName, label: string }} state
 */
export function pill(state) {
  return html`<span class="pill ${state.tone}">${icon(state.icon)}${state.label}</span>`;
}

/**
 * A legend's patch of colour.
 * @param {string} colour a property of the theme, such as `--good`
 */
export function swatch(colour) {
  return html`<span class="swatch" .style=${`--tone:var(${colour})`}></span>`;
}

import { guardOf } from "../core/guards.js";
import { html } from "../core/html.js";
import { lookOf } from "../core/kinds.js";
import { segments, shortName } from "../core/names.js";
import { targetLink } from "../core/route.js";
import { state } from "../core/state.js";
import { icon } from "./icon.js";

const FEW = 3;

/**
 * The tile that shows what kind of thing a target is.
 * @param {string} name
 */
export const kindTile = (name) => html`<span class="kind">${icon(lookOf(name).icon)}</span>`;

/**
 * A target's short name, as a link to its view; a pattern is plain text.
 * @param {string} name
 */
export function targetName(name) {
  const text = segments(name).map((part, i) => (i > 0 ? html`<wbr />${part}` : part));
  return state.targets.has(name)
    ? html`<a class="name" href=${targetLink(name)} title=${name}>${text}</a>`
    : html`<span class="name" title=${name}>${text}</span>`;
}

/**
 * The first few of some targets, and how many more there are.
 * @param {string[]} names
 * @param {(name: string) => unknown} [remark] what follows a name
 */
export function targetNames(names, remark = () => "") {
  const rest = names.slice(FEW);
  return [
    names.slice(0, FEW).map((name, i) => [i > 0 ? ", " : "", targetName(name), remark(name)]),
    rest.length > 0
      ? html` <span title=${rest.map(shortName).join(", ")}>+${rest.length}</span>`
      : "",
  ];
}

/**
 * A chip has room for the last word of a guard's title: "breaker" for "Circuit breaker".
 * @param {string[]} guards sections of the settings
 */
export function guardChips(guards) {
  const labels = new Set(
    guards.map((section) => guardOf(section).title.toLowerCase().split(" ").at(-1)),
  );
  return html`<span class="chips"
    >${[...labels].map((label) => html`<span class="chip">${label}</span> `)}</span
  >`;
}

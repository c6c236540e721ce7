import { guardOf } from "../core/guards.js";
import { html } from "../core/html.js";
import { kindOf, shortName } from "../core/names.js";
import { targetLink } from "../core/route.js";
import { state } from "../core/state.js";
import { icon } from "./icon.js";

/** @type {Record<import("../core/model.js").Kind, import("./icon.js").IconName>} */
const PICTURES = {
  METHOD: "method",
  ROUTE: "arrow",
  HTTP: "globe",
  JDBC: "database",
  REDIS: "layers",
  GRPC: "server",
  TCP: "plug",
};

/**
 * The tile that shows what kind of thing a target is.
 * @param {string} name
 */
export const kindTile = (name) => html`<span class="kind">${icon(PICTURES[kindOf(name)])}</span>`;

/**
 * A target's short name, as a link to its view; a pattern is plain text.
 * @param {string} name
 */
export function targetName(name) {
  return state.targets.has(name)
    ? html`<a class="name" href=${targetLink(name)} title=${name}>${shortName(name)}</a>`
    : html`<span class="name" title=${name}>${shortName(name)}</span>`;
}

/** @param {string[]} names */
export const targetNames = (names) => names.map((name, i) => [i > 0 ? ", " : "", targetName(name)]);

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

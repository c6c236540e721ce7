/** Targets' names, shortened for reading. */

import { kindOf } from "./kinds.js";

/**
 * A method without its package; a route as its request line; anything else as it is.
 * @param {string} name
 */
export function shortName(name) {
  // A gateway's routes have ids, which would not read as routes without the prefix.
  if (/^route:[A-Z]+ /.test(name)) return name.slice("route:".length);
  const hash = name.indexOf("#");
  if (hash < 0 || kindOf(name) !== "METHOD") return name;
  const type = name.slice(name.lastIndexOf(".", hash) + 1);
  return /^[*#]/.test(type) ? name : type;
}

/**
 * The parts of a short name, between which it may wrap.
 * @param {string} name
 */
export const segments = (name) => shortName(name).split(/(?<=[^ ])(?=[/#][^*])/);

/**
 * Whether the text holds each word of a search.
 * @param {string} text
 * @param {string} search
 */
export function matchesSearch(text, search) {
  const lower = text.toLowerCase();
  return search
    .toLowerCase()
    .split(/[\s*]+/)
    .every((word) => lower.includes(word));
}

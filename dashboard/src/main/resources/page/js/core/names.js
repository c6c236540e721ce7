/** Targets' names, shortened for reading. */

/** @import { Kind } from "./model.js" */

/**
 * @param {string} name a target's name, or a pattern
 * @returns {Kind}
 */
export function kindOf(name) {
  const prefix = /^(http|jdbc|redis|grpc|tcp):/i.exec(name.trim())?.[1];
  return /** @type {Kind} */ (prefix?.toUpperCase() ?? "METHOD");
}

/**
 * A method without its package; a dependency as it is.
 * @param {string} name
 */
export function shortName(name) {
  const hash = name.indexOf("#");
  if (hash < 0 || kindOf(name) !== "METHOD") return name;
  const type = name.slice(name.lastIndexOf(".", hash) + 1);
  return /^[*#]/.test(type) ? name : type;
}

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

/** Who uses this browser: their name, and the header that keeps their faults and switches to their own requests. */

import { redraw } from "./redraw.js";

const HEADER = "fusebox.whenHeader";
const NAME = "fusebox.name";

/** `NAME=VALUE`, or undefined when faults hit every request. */
export const ownHeader = () => localStorage.getItem(HEADER) || undefined;

/** It signs the changes that have no note. */
export const ownName = () => localStorage.getItem(NAME) || undefined;

/**
 * @param {string} name
 * @param {string} header
 */
export function identify(name, header) {
  localStorage.setItem(NAME, name);
  localStorage.setItem(HEADER, header);
  redraw();
}

/**
 * Letter case matters in a header's value, and not in its name.
 * @param {string | null | undefined} one
 * @param {string | null | undefined} other
 */
export function sameHeader(one, other) {
  const [a, b] = [one, other].map((header) =>
    header?.replace(/^[^=]*/, (name) => name.toLowerCase()),
  );
  return a === b;
}

/** The header to which this browser holds its faults, so that one tester does not break another's run. */

import { redraw } from "./redraw.js";

const KEY = "fusebox.whenHeader";

/** `NAME=VALUE`, or undefined when faults hit every request. */
export const ownHeader = () => localStorage.getItem(KEY) || undefined;

/** @param {string} header */
export function setOwnHeader(header) {
  localStorage.setItem(KEY, header);
  redraw();
}

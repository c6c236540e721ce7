/** Everything that the page can change. Each function settles once the change is in force. */

import { call, read } from "./api.js";
import { redraw } from "./redraw.js";
import { ownHeader } from "./scope.js";
import { state } from "./state.js";
import { frames } from "./stream.js";

/** @import { FaultSpec } from "./model.js" */

/** @typedef {{ for?: string, note?: string }} Terms how long a change lasts, and why it is made */

const PATHS = {
  faults: "faults",
  switches: "switches",
  liveSettings: "settings/live",
  drills: "drills",
};

/**
 * Shows a change at once, with no wait for the next frame.
 * @param {Promise<Response>} change
 * @param {keyof typeof PATHS} [part] the part of the state that it alters
 */
async function shown(change, part) {
  try {
    await change;
  } finally {
    // If this read fails, the next frame brings the same.
    if (part) state[part] = await read(PATHS[part], { everywhere: true }).catch(() => state[part]);
    frames.dispatchEvent(new Event("frame"));
    redraw();
  }
}

/** @param {Record<string, unknown>} spec */
export const addFault = (spec) => shown(call("POST", "faults", { body: spec }), "faults");

/**
 * Adds a one-click fault, held to this browser's header if it has one.
 * @param {string} target
 * @param {Omit<FaultSpec, "target">} effect
 */
export const addUsualFault = (target, effect) =>
  addFault({ target, ...effect, whenHeader: ownHeader() });

/**
 * @param {string} id
 * @param {boolean} [everywhere]
 */
export const endFault = (id, everywhere) =>
  shown(call("DELETE", `faults/${id}`, { everywhere }), "faults");

/** @param {string} id */
export const renewFault = (id) =>
  shown(call("POST", `faults/${id}/renew`, { everywhere: true }), "faults");

export const stopAll = () => shown(call("DELETE", "faults", { everywhere: true }), "faults");

/**
 * @param {string} target
 * @param {Record<string, string>} values
 * @param {Terms} [terms]
 */
export const set = (target, values, terms) =>
  shown(call("POST", "settings", { body: { target, values, ...terms } }), "liveSettings");

/**
 * Undoes one live change, and leaves any other for the same key.
 * @param {import("./model.js").Setting} change under the pattern that it was made for
 */
export function unset({ target, key, remainingMillis }) {
  const query = { target, key, layer: remainingMillis == null ? "LASTING" : "TIMED" };
  return shown(call("DELETE", "settings", { query }), "liveSettings");
}

/**
 * @param {string} feature
 * @param {boolean} on
 * @param {Terms} [terms]
 */
export const switchFeature = (feature, on, terms) =>
  shown(call("POST", "switches", { body: { feature, on, ...terms } }), "switches");

/**
 * @param {string} level
 * @param {number} percent 0 ends the shedding
 * @param {Terms & { lasting?: boolean }} [terms] without them, it keeps its end and its note
 */
export const shed = (level, percent, terms) =>
  shown(call("POST", "shedding", { body: { level, percent, ...terms } }), "switches");

/**
 * @param {string} target
 * @param {"OPEN" | "CLOSE" | "RESET"} action
 */
export const changeBreaker = (target, action) =>
  shown(call("POST", "breakers", { body: { target, action } }));

/** @param {object} request */
export const startDrill = (request) => shown(call("POST", "drills", { body: request }), "drills");

/** @param {string} id */
export const cancelDrill = (id) =>
  shown(call("DELETE", `drills/${id}`, { everywhere: true }), "drills");

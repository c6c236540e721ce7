/** Everything that the page can change. Each function settles once the change is in force. */

import { call, read } from "./api.js";
import { redraw } from "./redraw.js";
import { chosenInstances } from "./route.js";
import { ownHeader, ownName } from "./scope.js";
import { state, takeChanges } from "./state.js";
import { frames } from "./stream.js";

/** @import { FaultSpec, LiveChange } from "./model.js" */

/** @typedef {{ for?: string, note?: string, whenHeader?: string }} Terms how long a change lasts, why it is made, and for whom */

/**
 * Shows a change at once, with no wait for the next frame.
 * @param {Promise<unknown>} change
 */
async function shown(change) {
  try {
    await change;
  } finally {
    // If a read fails, the next frame brings the same.
    await Promise.allSettled([
      read("changes", { everywhere: true }).then(takeChanges),
      read("drills", { everywhere: true }).then((drills) => (state.drills = drills)),
    ]);
    frames.dispatchEvent(new Event("frame"));
    redraw();
  }
}

/**
 * Makes a change that others will see in the list, signed with the user's name unless it has a note.
 * @param {string} path
 * @param {Record<string, unknown>} body
 */
const make = (path, body) =>
  shown(call("POST", path, { body: { ...body, note: body.note ?? ownName() } }));

/** @param {Record<string, unknown>} spec */
export const addFault = (spec) => make("faults", spec);

/**
 * Adds a one-click fault, held to this browser's header if it has one.
 * @param {string} target
 * @param {Omit<FaultSpec, "target">} effect
 */
export const addUsualFault = (target, effect) =>
  addFault({ target, ...effect, whenHeader: ownHeader() });

/**
 * Ends faults on the chosen instances.
 * @param {{ id: string }[]} faults
 */
export const endFaults = (faults) =>
  shown(Promise.all(faults.map(({ id }) => call("DELETE", `faults/${id}`))));

export const stopAll = () => shown(call("DELETE", "faults", { everywhere: true }));

/**
 * Ends some changes and drills, on every instance.
 * @param {LiveChange[]} changes
 * @param {{ id: string }[]} drills
 */
export const stopThese = (changes, drills) =>
  shown(
    Promise.all([
      ...drills.map(({ id }) => call("DELETE", `drills/${id}`, { everywhere: true })),
      ...changes.map(({ id }) => call("DELETE", "changes", { query: { id }, everywhere: true })),
    ]),
  );

/**
 * A change in the list may be on none of the chosen instances, and is then meant where it is.
 * @param {LiveChange} change
 */
const outsideChoice = ({ instances }) => !instances.some((id) => chosenInstances().includes(id));

/** @param {LiveChange} change */
export const undo = (change) =>
  shown(call("DELETE", "changes", { query: { id: change.id }, everywhere: outsideChoice(change) }));

/**
 * @param {LiveChange} change
 * @param {string} by a duration
 */
export const extend = (change, by) =>
  shown(
    call("POST", "changes/extend", {
      query: { id: change.id, by },
      everywhere: outsideChoice(change),
    }),
  );

/**
 * Brings a member of a fleet in line with what was asked for.
 * @param {string} id
 */
export const align = (id) =>
  shown(call("POST", "changes/align", { query: { instances: id }, everywhere: true }));

/**
 * @param {string} target
 * @param {Record<string, string>} values
 * @param {Terms} [terms]
 */
export const set = (target, values, terms) => make("settings", { target, values, ...terms });

/**
 * @param {string} feature
 * @param {boolean} on
 * @param {Terms} [terms]
 */
export const switchFeature = (feature, on, terms) => make("switches", { feature, on, ...terms });

/**
 * @param {string} level
 * @param {number} percent 0 ends the shedding
 * @param {Terms & { lasting?: boolean }} [terms] without them, it keeps its end
 */
export const shed = (level, percent, terms) => make("shedding", { level, percent, ...terms });

/**
 * @param {string} target
 * @param {"OPEN" | "CLOSE" | "RESET"} action
 */
export const changeBreaker = (target, action) => make("breakers", { target, action });

/** @param {object} request */
export const startDrill = (request) =>
  shown(call("POST", "drills", { body: { ...request, tester: ownHeader() } }));

/** @param {string} id */
export const cancelDrill = (id) => shown(call("DELETE", `drills/${id}`, { everywhere: true }));

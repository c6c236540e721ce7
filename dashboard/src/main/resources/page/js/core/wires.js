/** Follows calls from target to target. */

import { handlesRecords } from "./kinds.js";
import { state } from "./state.js";

/** @import { Summary } from "./targets.js" */

/** From here on, a caller is said to call something several times over. */
export const SEVERAL = 1.5;

/**
 * The calls that one call of a target makes to another, on average, or null if it is not known.
 * @param {Pick<Summary, "wires">} caller
 * @param {string} called
 */
export function callsEach({ wires }, called) {
  const counted = wires.filter(({ to, callerCalls }) => to === called && callerCalls > 0);
  // A request's calls are all counted, and the others only in a sample.
  const wire = counted.find(({ source }) => source === "REQUEST") ?? counted[0];
  return wire ? wire.calls / wire.callerCalls : null;
}

/**
 * All that a target calls, directly or through others, each with the path that leads to it. Of two
 * paths, it gives the one that names more of the way.
 * @param {string} name
 */
export function pathsFrom(name) {
  /** @type {Map<string, string[]>} */
  const paths = new Map([[name, []]]);
  for (const [caller, path] of paths) {
    if (caller !== name && handlesRecords(caller)) continue;
    for (const called of state.targets.get(caller)?.dependencies ?? []) {
      const known = paths.get(called);
      const longer = known && known.length <= path.length && !path.includes(called);
      if (called !== name && (!known || longer)) paths.set(called, [...path, called]);
    }
  }
  paths.delete(name);
  return paths;
}

/** The kinds of guard, as the agent describes them. */

import { read } from "./api.js";
import { words } from "./format.js";
import { kindOf } from "./kinds.js";
import { state } from "./state.js";

/** @param {AbortSignal} signal */
export async function learnGuards(signal) {
  // A fleet may have no member that answers yet, and the page must still open to say so.
  state.guards = await read("guards", { signal, everywhere: true }).catch(() => []);
}

/**
 * @param {string} name of a section of the settings, or of a setting
 * @returns {import("./model.js").Guard}
 */
export function guardOf(name) {
  const [key] = name.split(".");
  const unknown = { key, title: words(key), attributes: [], modes: [] };
  return state.guards.find((guard) => guard.key === key) ?? unknown;
}

/**
 * A guard's title, with its number if it is not the method's first of that kind.
 * @param {string} section
 */
export const titleOf = (section) =>
  [guardOf(section).title, ...section.split(".").slice(1)].join(" ");

/**
 * The guards that work on a target, each with only the attributes that do.
 * @param {string} target
 */
export const guardsFor = (target) =>
  state.guards
    .map((guard) => ({
      ...guard,
      attributes: guard.attributes.filter(({ targets }) => targets.includes(kindOf(target))),
    }))
    .filter(({ attributes }) => attributes.length > 0);

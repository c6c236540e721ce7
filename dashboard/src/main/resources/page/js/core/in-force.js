/** What is not as deployed: faults, forced breakers, features that are off, shedding and settings. */

import { describe } from "./faults.js";
import { shortName } from "./names.js";
import { chosenInstances } from "./route.js";
import { sameHeader } from "./scope.js";
import { state } from "./state.js";

/** @import { LiveChange } from "./model.js" */

/** Only targets with a priority are ever shed. */
export const SHED_LEVELS = {
  LOW: "low-priority calls",
  NORMAL: "low- and normal-priority calls",
  CRITICAL: "all calls that have a priority",
};

/**
 * The changes on any of the chosen instances.
 * @param {LiveChange["kind"]} [kind]
 */
export function inForce(kind) {
  const chosen = chosenInstances();
  return state.changes.filter(
    (change) =>
      change.kind === (kind ?? change.kind) &&
      (chosen.length === 0 || change.instances.some((id) => chosen.includes(id))),
  );
}

/**
 * The changes of one kind that are held to a header; with none, those that act on everybody.
 * @param {LiveChange["kind"]} kind
 * @param {string | undefined} header
 */
export const heldTo = (kind, header) =>
  inForce(kind).filter(({ whenHeader }) => sameHeader(whenHeader, header));

/**
 * What a change does, and the target or pattern that it does it to, if it has one.
 * @param {LiveChange} change
 * @returns {{ effect: string, on?: string }}
 */
export function wording({ kind, subject, key, value, fault }) {
  if (fault) return { effect: describe(fault), on: subject };
  if (kind === "BREAKER") return { effect: `Breaker forced ${value.toLowerCase()}`, on: subject };
  if (kind === "FEATURE") return { effect: `Feature ${subject} off` };
  if (kind === "SHEDDING") {
    return { effect: `Refusing ${value}% of ${Reflect.get(SHED_LEVELS, subject)}` };
  }
  return { effect: `${key} = ${value || "none"}`, on: subject };
}

/** @param {LiveChange} change */
export function summary(change) {
  const { effect, on } = wording(change);
  const what = on ? `${effect} on ${shortName(on)}` : effect;
  return change.whenHeader ? `${what} for ${change.whenHeader}` : what;
}

/**
 * Which of a fleet have a change, or "" for one agent.
 * @param {LiveChange} change
 */
export function whereabouts({ instances }) {
  const members = state.status?.members ?? [];
  if (members.length === 0) return "";
  const without = members.map(({ id }) => id).filter((id) => !instances.includes(id));
  const silent = members.filter(({ id, error }) => error && instances.includes(id));
  const some =
    without.length < instances.length
      ? `; not on ${without.join(", ")}`
      : `: ${instances.join(", ")}`;
  return [
    `on ${instances.length} of ${members.length}`,
    without.length > 0 ? some : "",
    silent.length > 0 ? `; last known on ${silent.map(({ id }) => id).join(", ")}` : "",
  ].join("");
}

/** The order of the table's rows. */

import { covers } from "../core/faults.js";
import { health } from "../core/health.js";
import { shortName } from "../core/names.js";
import { state } from "../core/state.js";
import { steadyOrder } from "../parts/steady.js";

/** @import { Summary } from "../core/targets.js" */

/** @param {Summary} target */
export function trouble(target) {
  const faulted = state.faults.some((fault) => covers(fault, target.name));
  return Math.max(health(target).trouble, faulted ? 5 : 0);
}

/** @type {Set<string>} the methods with a breaker, and what they call */
let protectedNames = new Set();

/** @type {Record<string, (target: Summary) => number>} the highest comes first */
const RANKS = {
  "": (target) =>
    8 * trouble(target) +
    4 * Number(target.calls > 0) +
    2 * Number(target.kind === "ROUTE") +
    Number(protectedNames.has(target.name)),
  name: () => 0,
  rate: ({ recent }) => recent.rate,
  p50: ({ recent }) => recent.latency.p50 ?? -1,
  p99: ({ recent }) => recent.latency.p99 ?? -1,
  sent: ({ sent }) => sent,
};

const steady = steadyOrder(".targets tbody");

/**
 * @param {Summary[]} targets
 * @param {string} sort the name of a column, or "" for trouble first
 */
export function ordered(targets, sort) {
  protectedNames = new Set(
    targets
      .filter(({ breaker }) => breaker)
      .flatMap(({ name, dependencies }) => [name, ...dependencies]),
  );
  const rank = RANKS[Object.hasOwn(RANKS, sort) ? sort : ""];
  const sorted = targets
    .map((target) => ({ target, rank: rank(target), label: shortName(target.name).toLowerCase() }))
    .sort((a, b) => b.rank - a.rank || (a.label < b.label ? -1 : Number(a.label > b.label)))
    .map(({ target }) => target);
  return steady(sorted);
}

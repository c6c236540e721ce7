/** Places targets in columns, so that calls run from left to right. */

import { handlesRecords, roleOf } from "../core/kinds.js";
import { state } from "../core/state.js";
import { callsEach, SEVERAL } from "../core/wires.js";

/** @import { Summary } from "../core/targets.js" */

/**
 * @typedef {{ target: Summary, column: number, row: number }} Place
 * @typedef {{ from: Place, to: Place, byFallback: boolean }} Wire
 */

/**
 * What a target's wires lead to. A route knows every dependency of its requests, but needs no wire
 * of its own to one that it reaches through a method, unless it calls it several times over.
 * @param {Summary} target
 */
export function calledBy(target) {
  const all = [...new Set([...target.dependencies, ...target.fallbackDependencies])];
  if (target.kind !== "ROUTE" && !handlesRecords(target.name)) return all;
  const direct = new Set(
    target.wires.filter(({ source }) => source !== "REQUEST").map(({ to }) => to),
  );
  const reached = new Set(direct);
  for (const name of reached)
    if (!handlesRecords(name))
      state.targets.get(name)?.dependencies.forEach((next) => reached.add(next));
  return all.filter(
    (name) => direct.has(name) || !reached.has(name) || (callsEach(target, name) ?? 0) >= SEVERAL,
  );
}

/**
 * Routes stand first, and dependencies that call nothing last. Anything else stands one column
 * after its deepest caller.
 * @param {Summary[]} targets
 */
function columnsOf(targets) {
  /** @type {Map<string, number>} */
  const depths = new Map();
  /** @param {Summary} target */
  function depthOf({ name, kind }) {
    if (!depths.has(name)) {
      // A target that is met again on the way to its own depth is in a cycle, which ends there.
      depths.set(name, 0);
      const callers = targets.filter(
        (other) => other.name !== name && calledBy(other).includes(name),
      );
      if (kind !== "ROUTE") depths.set(name, 1 + Math.max(0, ...callers.map(depthOf)));
    }
    return depths.get(name) ?? 0;
  }
  const last = Math.max(...targets.map(depthOf));
  const columns = Map.groupBy(targets, (target) =>
    roleOf(target.name) === "dependency" && calledBy(target).length === 0 ? last : depthOf(target),
  );
  return [...columns].sort(([a], [b]) => a - b).map(([, column]) => column);
}

/** @param {Summary[]} targets */
export function layOut(targets) {
  const columns = columnsOf(targets);
  /** @type {Map<string, Place>} */
  const places = new Map();
  columns.forEach((members, column) => {
    // Each stands as near as it can to the middle of its callers, which keeps crossings few.
    const wishes = members.map((target) => {
      const rows = [...places.values()]
        .filter((place) => calledBy(place.target).includes(target.name))
        .map(({ row }) => row);

      return { target, row: rows.length > 0 ? rows.reduce((a, b) => a + b) / rows.length : 0 };
    });
    const later = new Set(
      columns
        .slice(column + 1)
        .flat()
        .map(({ name }) => name),
    );
    const passing = [...places.values()].filter(({ target }) =>
      calledBy(target).some((name) => later.has(name)),
    );
    let free = 0;
    for (const wish of wishes.sort(
      (a, b) => a.row - b.row || a.target.name.localeCompare(b.target.name),
    )) {
      let row = Math.max(free, Math.round(wish.row));
      // A wire to a later column runs straight from its start, and must not pass behind a box.
      while (passing.some((start) => start.row === row)) row++;
      places.set(wish.target.name, { target: wish.target, column, row });
      free = row + 1;
    }
  });
  /** @type {Wire[]} */
  const wires = [...places.values()].flatMap((from) =>
    calledBy(from.target).flatMap((name) => {
      const to = places.get(name);
      return to && to !== from
        ? [{ from, to, byFallback: !from.target.dependencies.includes(name) }]
        : [];
    }),
  );
  const rows = Math.max(...[...places.values()].map(({ row }) => row + 1));
  return { places: [...places.values()], wires, columns: columns.length, rows };
}

/** Places targets in columns, so that calls run from left to right. */

/** @import { Summary } from "../core/targets.js" */

/**
 * @typedef {{ target: Summary, column: number, row: number }} Place
 * @typedef {{ from: Place, to: Place, byFallback: boolean }} Wire
 */

const MOST_COLUMNS = 4;

/** @param {Summary} target */
export const calledBy = (target) => [
  ...new Set([...target.dependencies, ...target.fallbackDependencies]),
];

/**
 * Each method stands one column after its deepest caller, and dependencies stand last. The bound on
 * the passes also ends cycles.
 * @param {Summary[]} targets
 */
function columnsOf(targets) {
  const methods = targets.filter(({ kind }) => kind === "METHOD");
  let depths = new Map(methods.map(({ name }) => [name, 0]));
  for (let depth = 1; depth < MOST_COLUMNS - 1; depth++) {
    const callers = methods.filter(({ name }) => depths.get(name) === depth - 1);
    const deeper = new Set(
      callers.flatMap((caller) => calledBy(caller).filter((name) => name !== caller.name)),
    );
    depths = new Map([...depths].map(([name, old]) => [name, deeper.has(name) ? depth : old]));
  }
  const columns = Map.groupBy(targets, ({ name }) => depths.get(name) ?? MOST_COLUMNS);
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

/** What the page knows of the agent. The stream writes it, and the views read it. */

import { chosenInstances } from "./route.js";

/** @import { Drill, Fault, Feature, Guard, Insight, LiveChange, LogEvent, Status, Tester } from "./model.js" */
/** @import { Summary } from "./targets.js" */

/** @typedef {"connecting" | "live" | "stale" | "lost" | "locked"} Connection */

export const state = {
  /** @type {Connection} */
  connection: "connecting",
  /** Why the connection is not live. */
  trouble: "",
  /** The server's time in the last frame. */
  now: 0,
  /** When that frame came, by this browser's clock. */
  heardAt: 0,
  session: { canWrite: false, fleet: false },
  /** @type {Status | null} null until the first frame */
  status: null,
  /** @type {Map<string, Summary>} of the chosen instances */
  targets: new Map(),
  /** @type {LiveChange[]} all that is not as deployed, on any instance */
  changes: [],
  /** @type {Fault[]} the faults among them */
  faults: [],
  /** @type {Record<string, string>} each fault as a command, by its id */
  commands: {},
  /** @type {Feature[]} */
  features: [],
  /** @type {Tester[]} */
  testers: [],
  /** @type {Record<string, { all: number, open: number }>} of each member of a fleet */
  breakers: {},
  /** @type {Guard[]} the kinds of guard that the agent has */
  guards: [],
  /** @type {Insight[]} */
  insights: [],
  /** @type {LogEvent[]} oldest first */
  events: [],
  /** @type {Drill[]} newest first */
  drills: [],
};

/** A frame this late makes the figures old. */
export const STALE_MILLIS = 3000;

/** Whether what is on screen may no longer be so, as when a tab comes back and nobody answers. */
export const isOld = () =>
  state.status !== null &&
  (state.connection === "connecting"
    ? Date.now() - state.heardAt > STALE_MILLIS
    : state.connection !== "live");

/** @param {LiveChange[]} changes */
export function takeChanges(changes) {
  state.changes = changes;
  state.faults = changes.flatMap(({ fault, instances }) =>
    fault ? [{ ...fault, instances }] : [],
  );
}

/** Whether this is a fleet, and none of the chosen members answers. */
export function nobodyAnswers() {
  const chosen = chosenInstances();
  const members =
    state.status?.members.filter(({ id }) => chosen.length === 0 || chosen.includes(id)) ?? [];
  return members.length > 0 && members.every(({ error }) => error);
}

/** Why nothing can be changed now, or "" if it can. */
export function changeLock() {
  if (!state.session.canWrite) return "This token can only read";
  return state.connection === "lost" ? "Not connected" : "";
}

/** Why no fault can be added now, or "" if one can. */
export const faultLock = () =>
  changeLock() || (state.status?.faultsAllowed ? "" : "Faults are off in this JVM");

/** What the page knows of the agent. The stream writes it, and the views read it. */

/** @import { Drill, Fault, Guard, Insight, LogEvent, Setting, Status, Switches } from "./model.js" */
/** @import { Summary } from "./targets.js" */

/** @typedef {"connecting" | "live" | "stale" | "lost" | "locked"} Connection */

export const state = {
  /** @type {Connection} */
  connection: "connecting",
  /** Why the connection is not live. */
  trouble: "",
  /** The server's time in the last frame. */
  now: 0,
  session: { canWrite: false, fleet: false },
  /** @type {Status | null} null until the first frame */
  status: null,
  /** @type {Map<string, Summary>} of the chosen instances */
  targets: new Map(),
  /** @type {Fault[]} */
  faults: [],
  /** @type {Record<string, string>} each fault as a command, by its id */
  commands: {},
  /** @type {Switches} */
  switches: { features: [], shedding: null },
  /** @type {Guard[]} the kinds of guard that the agent has */
  guards: [],
  /** @type {Setting[]} */
  liveSettings: [],
  /** @type {Insight[]} */
  insights: [],
  /** @type {LogEvent[]} oldest first */
  events: [],
  /** @type {Drill[]} newest first */
  drills: [],
};

/** Why nothing can be changed now, or "" if it can. */
export function changeLock() {
  if (!state.session.canWrite) return "This token can only read";
  return state.connection === "lost" ? "Not connected" : "";
}

/** Why no fault can be added now, or "" if one can. */
export const faultLock = () =>
  changeLock() || (state.status?.faultsAllowed ? "" : "Faults are off in this JVM");

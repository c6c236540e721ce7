/** One verdict on a target, which both labels it and sorts it. */

import { failed, refused, total } from "./outcomes.js";
import { state } from "./state.js";

/** @import { Breaker, Tone } from "./model.js" */
/** @import { IconName } from "../parts/icon.js" */

/**
 * @typedef {object} Health
 * @property {string} label
 * @property {Tone} tone
 * @property {IconName} icon
 * @property {number} trouble 0 for none; the higher, the worse
 */

/** A share of recent calls below this is noise, not trouble. */
const NOTICEABLE = 0.01;
/** As long as the recent figures, and the few seconds by which a failure's time may lag. */
const RECENT_MILLIS = 15_000;

/** @satisfies {Record<string, Health>} */
const VERDICTS = {
  open: { label: "Open", tone: "bad", icon: "open", trouble: 6 },
  forcedOpen: { label: "Forced open", tone: "bad", icon: "open", trouble: 6 },
  halfOpen: { label: "Half-open", tone: "warn", icon: "halfOpen", trouble: 6 },
  hanging: { label: "Hanging", tone: "bad", icon: "clock", trouble: 4 },
  failing: { label: "Failing", tone: "bad", icon: "alert", trouble: 4 },
  refusing: { label: "Refusing", tone: "warn", icon: "shield", trouble: 3 },
  degraded: { label: "Degraded", tone: "info", icon: "layers", trouble: 2 },
  forcedClosed: { label: "Forced closed", tone: "warn", icon: "closed", trouble: 1 },
  closed: { label: "Closed", tone: "good", icon: "closed", trouble: 0 },
  healthy: { label: "Healthy", tone: "good", icon: "check", trouble: 0 },
  idle: { label: "Idle", tone: "plain", icon: "pause", trouble: 0 },
  uncalled: { label: "No calls yet", tone: "plain", icon: "clock", trouble: 0 },
};

/**
 * @param {Pick<Breaker, "state" | "forced">} breaker
 * @returns {Health}
 */
export function breakerHealth({ state: position, forced }) {
  if (position === "HALF_OPEN") return VERDICTS.halfOpen;
  if (position === "OPEN") return forced ? VERDICTS.forcedOpen : VERDICTS.open;
  return forced ? VERDICTS.forcedClosed : VERDICTS.closed;
}

/**
 * @param {import("./targets.js").Figures} target
 * @returns {Health}
 */
export function health({ breaker, calls, recent, failures }) {
  if (breaker && breaker.state !== "CLOSED") return breakerHealth(breaker);
  const noticeable = Math.max(1, NOTICEABLE * total(recent.outcomes));
  if (failed(recent.outcomes) >= noticeable) return VERDICTS.failing;
  const hangs = failures.filter(({ cause }) => ["HANGING", "ABANDONED"].includes(cause.kind));
  if (hangs.some(({ last }) => last > state.now - RECENT_MILLIS)) return VERDICTS.hanging;
  // Calls may be rare, or take long to fail. A target has not recovered until one succeeds.
  if (failures.length > 0 && total(recent.outcomes) === recent.outcomes.cancelled) {
    return hangs.length === failures.length ? VERDICTS.hanging : VERDICTS.failing;
  }
  if (refused(recent.outcomes) >= noticeable) return VERDICTS.refusing;
  if (recent.fallbacks >= noticeable) return VERDICTS.degraded;
  if (breaker?.forced) return VERDICTS.forcedClosed;
  if (calls === 0) return VERDICTS.uncalled;
  return total(recent.outcomes) === 0 ? VERDICTS.idle : VERDICTS.healthy;
}

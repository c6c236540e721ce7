import { clock, span } from "../core/format.js";
import { isOld, state } from "../core/state.js";

/**
 * How long a change still lasts. While the figures are old, it does not seem to count down.
 * @param {number | null} remainingMillis
 */
export function timeLeft(remainingMillis) {
  if (remainingMillis == null) return "until undone";
  return isOld()
    ? `was to end at ${clock(state.now + remainingMillis)}`
    : `${span(remainingMillis)} left`;
}

/**
 * How long a change still lasts, and its note.
 * @param {import("../core/model.js").Lease} lease
 */
export const leaseText = ({ remainingMillis, note }) =>
  [timeLeft(remainingMillis), note].filter(Boolean).join(" · ");

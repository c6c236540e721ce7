import { span } from "../core/format.js";

/**
 * How long a change still lasts, and its note.
 * @param {import("../core/model.js").Lease} lease
 */
export function leaseText({ remainingMillis, note }) {
  const time = remainingMillis == null ? "until undone" : `${span(remainingMillis)} left`;
  return note ? `${time} · ${note}` : time;
}

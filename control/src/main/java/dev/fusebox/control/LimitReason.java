package dev.fusebox.control;

/** Why an adaptive bulkhead's limit last moved. */
public enum LimitReason {
  /** Too few calls have ended to say anything, so the limit is the ceiling. */
  STARTING,
  /** The load is light or has dropped, so the limit leaves room above it. */
  DEMAND,
  /** Calls were refused although latency left room for more. */
  LATENCY_LOW,
  /** Calls took longer than the baseline allows. */
  LATENCY_HIGH,
  /** Most calls timed out. */
  TIMEOUTS,
  /** No call had ended for a long time, so one more was let in. */
  STALLED,
  /** The limit is lower for a moment, to see whether latency falls with it. */
  PROBING,
  /** A probe has ended, and the baseline still holds or was too high. */
  PROBED,
  /**
   * A probe showed that calls have become slower whatever the load, so that is the baseline now.
   */
  SLOWER
}

package dev.fusebox.control;

import org.jspecify.annotations.Nullable;

/**
 * A run of like failures of one target. A run ends once a minute has passed without such a failure,
 * or ten seconds in which another call succeeded.
 *
 * @param dependency for a route or a method, the dependency or method beneath it that failed first
 * @param count the failures in the run; for {@code HANGING}, 1 for each instance
 * @param since when the first failure came, or the hanging call began, in epoch milliseconds
 * @param last when the latest failure came
 * @param testers whether these are the failures of testers' requests, which form runs of their own
 */
public record FailureStats(
    FailureCause cause,
    @Nullable String dependency,
    long count,
    long since,
    long last,
    boolean testers) {
  /** The most runs that a target lists. */
  public static final int MAX_LISTED = 12;

  /** This run together with another instance's run of the same failure. */
  public FailureStats plus(FailureStats other) {
    return new FailureStats(
        cause,
        dependency,
        count + other.count,
        Math.min(since, other.since),
        Math.max(last, other.last),
        testers);
  }
}

package dev.fusebox.control;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One target's past, oldest step first. Steps in which nothing happened may be left out.
 *
 * @param fine steps of 100 ms for the last 30 s, with no latencies
 * @param seconds steps of 1 s for the last 10 minutes
 */
public record History(List<Step> fine, List<Step> seconds) {
  public static final int FINE_MILLIS = 100;
  public static final int SECOND_MILLIS = 1000;

  /**
   * What was counted in one step.
   *
   * @param time when it began
   * @param breaker the state at its end, or null if there is no breaker
   * @param latency a histogram, so that a fleet can merge it; it may be coarser than the totals'
   * @param limit the size of an adaptive bulkhead at its end, or null if there is none
   */
  public record Step(
      long time,
      Outcomes outcomes,
      long fallbacks,
      long retries,
      long injected,
      long attempts,
      long sent,
      @Nullable BreakerState breaker,
      EncodedHistogram latency,
      @Nullable Long limit) {
    /** A step of a target that has no adaptive bulkhead. */
    public Step(
        long time,
        Outcomes outcomes,
        long fallbacks,
        long retries,
        long injected,
        long attempts,
        long sent,
        @Nullable BreakerState breaker,
        EncodedHistogram latency) {
      this(time, outcomes, fallbacks, retries, injected, attempts, sent, breaker, latency, null);
    }
  }
}

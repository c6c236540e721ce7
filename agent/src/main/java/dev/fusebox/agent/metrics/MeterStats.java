package dev.fusebox.agent.metrics;

import dev.fusebox.control.Latency;
import dev.fusebox.control.Outcomes;
import dev.fusebox.control.TargetStats;

/** A meter at one moment. The fields mean what they do in {@link TargetStats}. */
public record MeterStats(
    Outcomes outcomes,
    long fallbacks,
    long stale,
    long retries,
    long injected,
    long attempts,
    long sent,
    long wouldRefuse,
    Latency latency,
    TargetStats.Recent recent) {
  public static final MeterStats UNUSED =
      new MeterStats(Outcomes.NONE, 0, 0, 0, 0, 0, 0, 0, Latency.NONE, TargetStats.Recent.IDLE);
}

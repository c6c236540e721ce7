package dev.fusebox.dashboard;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.BreakerStats;
import dev.fusebox.control.BulkheadStats;
import dev.fusebox.control.EncodedHistogram;
import dev.fusebox.control.FailureStats;
import dev.fusebox.control.Latency;
import dev.fusebox.control.LimitReason;
import dev.fusebox.control.LimiterStats;
import dev.fusebox.control.Outcome;
import dev.fusebox.control.Outcomes;
import dev.fusebox.control.TargetKind;
import dev.fusebox.control.TargetStats;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** Builds a target's figures, all of them recent. */
final class SampleTarget {
  private final String name;
  private final Map<Outcome, Long> outcomes = new EnumMap<>(Outcome.class);
  private Latency latency = Latency.NONE;
  private final List<FailureStats> failures = new ArrayList<>();
  private long retries;
  private long injected;
  private BreakerStats breaker;
  private List<LimiterStats> limiters = List.of();
  private List<String> dependencies = List.of();
  private List<String> fallbackDependencies = List.of();

  SampleTarget(String name) {
    this.name = name;
  }

  SampleTarget ok(long calls) {
    return with(Outcome.OK, calls);
  }

  SampleTarget with(Outcome outcome, long calls) {
    outcomes.put(outcome, calls);
    return this;
  }

  /** So many calls that each took the same time. */
  static EncodedHistogram histogram(long nanos, long calls) {
    Histogram histogram = new Histogram(2);
    histogram.recordValueWithCount(nanos, calls);
    return EncodedHistogram.of(histogram);
  }

  SampleTarget latency(EncodedHistogram values) {
    latency = values.summary();
    return this;
  }

  SampleTarget retries(long count) {
    retries = count;
    return this;
  }

  SampleTarget injected(long count) {
    injected = count;
    return this;
  }

  SampleTarget breaker(BreakerState state, long calls, double failureRate) {
    breaker =
        new BreakerStats(
            state, false, calls, 10, failureRate, 0, state == BreakerState.OPEN ? 3_200 : 0);
    return this;
  }

  SampleTarget limit(String rate, String algorithm, boolean shared) {
    limiters = List.of(new LimiterStats(rate, algorithm, shared, null, 0, 0));
    return this;
  }

  SampleTarget calling(String fromBody, String fromFallback) {
    dependencies = List.of(fromBody);
    fallbackDependencies = List.of(fromFallback);
    return this;
  }

  SampleTarget failing(FailureStats run) {
    failures.add(run);
    return this;
  }

  TargetStats build() {
    Outcomes counts =
        Outcomes.of(
            Arrays.stream(Outcome.values())
                .mapToLong(outcome -> outcomes.getOrDefault(outcome, 0L))
                .toArray());
    long attempts = counts.total() - counts.refused() + retries;
    return new TargetStats(
        name,
        TargetKind.of(name),
        name,
        counts.total(),
        counts,
        0,
        0,
        retries,
        injected,
        attempts,
        attempts,
        0,
        latency,
        new TargetStats.Recent(counts.total() / 10.0, counts, 0, retries, injected, latency),
        List.of(),
        breaker,
        limiters,
        new BulkheadStats(
            4,
            1,
            0,
            new BulkheadStats.Adaptive(
                50,
                LimitReason.LATENCY_HIGH,
                31.0,
                25.0,
                List.of(new BulkheadStats.Move(1, 20, 4, LimitReason.LATENCY_HIGH, 80, 25)))),
        dependencies,
        fallbackDependencies,
        List.of(),
        List.copyOf(failures),
        List.of());
  }
}

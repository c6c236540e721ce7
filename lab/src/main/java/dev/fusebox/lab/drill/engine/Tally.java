package dev.fusebox.lab.drill.engine;

import static java.util.stream.Collectors.joining;

import dev.fusebox.control.EncodedHistogram;
import dev.fusebox.lab.drill.result.Amounts;
import dev.fusebox.lab.load.Load;
import dev.fusebox.lab.load.LoadRequest;
import dev.fusebox.lab.load.LoadResult;
import dev.fusebox.lab.load.TransportFailure;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.PackedHistogram;

/** Counts requests and their answers as the client saw them. Thread-safe. */
public final class Tally implements Load.Listener {
  /** A request that leaves later than this was not sent on schedule. */
  private static final long LATE_NANOS = 100_000_000;

  private static final double MAX_LATE_SHARE = 0.1;

  private final Function<LoadResult, ClientOutcome> reading;
  private final Map<ClientOutcome, Histogram> latencies = new EnumMap<>(ClientOutcome.class);
  private final Map<ClientOutcome, Histogram> withoutLag = new EnumMap<>(ClientOutcome.class);
  private final Map<String, Long> endings = new TreeMap<>();
  private long sent;
  private long late;
  private long worstLag;
  private long exhausted;

  public Tally(Function<LoadResult, ClientOutcome> reading) {
    this.reading = reading;
  }

  @Override
  public synchronized void sent(LoadRequest request, long lagNanos) {
    sent++;
    late += lagNanos > LATE_NANOS ? 1 : 0;
    worstLag = Math.max(worstLag, lagNanos);
  }

  @Override
  public synchronized void answered(LoadResult answer) {
    ClientOutcome seen = reading.apply(answer);
    record(latencies, seen, answer.latencyNanos());
    record(withoutLag, seen, answer.latencyNanos() - answer.lagNanos());
    TransportFailure failure = answer.failure();
    endings.merge(
        failure == null ? "status " + answer.status() : failure.toString(), 1L, Long::sum);
    exhausted += failure == TransportFailure.EXHAUSTED ? 1 : 0;
  }

  public synchronized long requests() {
    return sent;
  }

  /** The answers of these kinds; all answers if none is given. */
  public synchronized long count(ClientOutcome... kinds) {
    return select(latencies, kinds).mapToLong(Histogram::getTotalCount).sum();
  }

  /** The share of all answers that are of these kinds; 0 if there are none. */
  public synchronized double share(ClientOutcome... kinds) {
    return (double) count(kinds) / Math.max(1, count());
  }

  /** The requests that are still on their way. */
  public synchronized long pending() {
    return sent - count();
  }

  /** The latencies of answers of these kinds; of all if none is given. */
  public synchronized Histogram latency(ClientOutcome... kinds) {
    return merge(latencies, kinds);
  }

  /**
   * A percentile that is about to be held against a limit.
   *
   * @throws CouldNotRun if it is over the limit only because the generator was late
   */
  public synchronized long percentile(double percent, long limitNanos, ClientOutcome... kinds) {
    long nanos = latency(kinds).getValueAtPercentile(percent);
    if (nanos > limitNanos
        && merge(withoutLag, kinds).getValueAtPercentile(percent) <= limitNanos) {
      throw fellBehind();
    }
    return nanos;
  }

  /** Whether the generator failed to offer the load that was asked of it. */
  public synchronized boolean isBehind() {
    return exhausted > 0 || (late > 2 && late > MAX_LATE_SHARE * sent);
  }

  /** The longest that a request left after it was due. */
  public synchronized long worstLag() {
    return worstLag;
  }

  /** The exception that ends a drill whose load generator could not keep up. */
  public synchronized CouldNotRun fellBehind() {
    return new CouldNotRun(
        exhausted > 0
            ? "The load generator ran out of sockets or memory. Lower the rate, or raise ulimit -n."
            : "The load generator fell behind its schedule, by up to "
                + Amounts.nanos((double) worstLag)
                + ", so the figures are not the application's. Lower the rate, or run the drill"
                + " on a machine with idle cores.");
  }

  /** The counts by kind, leaving out those that did not occur. */
  public synchronized Map<String, Long> counts() {
    Map<String, Long> counts = new LinkedHashMap<>();
    latencies.forEach((seen, histogram) -> counts.put(seen.toString(), histogram.getTotalCount()));
    return counts;
  }

  /** Such as "95 × status 200, 5 × connection refused". */
  public synchronized String endings() {
    return endings.isEmpty()
        ? "no answers"
        : endings.entrySet().stream()
            .map(e -> e.getValue() + " × " + e.getKey())
            .collect(joining(", "));
  }

  private static void record(
      Map<ClientOutcome, Histogram> histograms, ClientOutcome seen, long nanos) {
    histograms
        .computeIfAbsent(seen, key -> new PackedHistogram(EncodedHistogram.SIGNIFICANT_DIGITS))
        .recordValue(Math.max(0, nanos));
  }

  private static Histogram merge(Map<ClientOutcome, Histogram> histograms, ClientOutcome... kinds) {
    Histogram sum = new Histogram(EncodedHistogram.SIGNIFICANT_DIGITS);
    select(histograms, kinds).forEach(sum::add);
    return sum;
  }

  private static Stream<Histogram> select(
      Map<ClientOutcome, Histogram> histograms, ClientOutcome... kinds) {
    return kinds.length == 0
        ? histograms.values().stream()
        : Arrays.stream(kinds).filter(histograms::containsKey).map(histograms::get);
  }
}

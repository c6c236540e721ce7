package dev.fusebox.lab.plan.input;

import dev.fusebox.control.History;
import dev.fusebox.control.Instance;
import dev.fusebox.control.TargetStats;
import dev.fusebox.control.text.Numbers;
import dev.fusebox.control.text.ShortNames;
import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.lab.report.Digits;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Measures a plan's inputs from the history that running agents keep: their last ten minutes. */
public final class LiveTraffic {
  /** Long enough that one lucky second is not taken for the peak. */
  private static final int WINDOW_SECONDS = 10;

  /** With fewer calls in a window, a single retry would pass for a storm. */
  private static final int FEWEST_CALLS = 20;

  private LiveTraffic() {}

  /**
   * The peak; the retry amplification, if anything was retried; and the database accesses for each
   * request, if there were any.
   *
   * @param requests the methods that requests enter by, each request through one of them
   * @param database the targets whose calls are database accesses
   */
  public static List<MeasuredInput> measure(
      Instance agents, TargetPattern requests, TargetPattern database) {
    for (var member : agents.status().members()) {
      if (member.error() != null) {
        throw new IllegalArgumentException(
            member.id() + " does not answer, so the peak would be too low: " + member.error());
      }
    }
    List<History.Step> entered = new ArrayList<>();
    List<History.Step> accessed = new ArrayList<>();
    List<List<History.Step>> retried = new ArrayList<>();
    List<TargetStats> targets = agents.targets();
    List<String> signatures = targets.stream().map(TargetStats::signature).toList();
    TargetPattern entries = ShortNames.among(requests, signatures);
    TargetPattern databases = ShortNames.among(database, signatures);
    for (TargetStats target : targets) {
      boolean isEntry = entries.matches(target.signature());
      boolean isDatabase = databases.matches(target.signature());
      if (isEntry || isDatabase || target.retries() > 0) {
        List<History.Step> steps = agents.history(target.name(), 0).seconds();
        if (isEntry) {
          entered.addAll(steps);
        } else if (isDatabase) {
          accessed.addAll(steps);
        }
        retried.add(steps);
      }
    }
    if (total(entered, step -> step.outcomes().total()) == 0) {
      throw new IllegalArgumentException(
          "nothing that matches '" + requests + "' was called in the last ten minutes");
    }
    return Stream.of(
            Optional.of(peak(entered)), amplification(retried), accesses(entered, accessed))
        .flatMap(Optional::stream)
        .toList();
  }

  public static MeasuredInput peak(List<History.Step> steps) {
    NavigableMap<Long, Long> calls = bySecond(steps, step -> step.outcomes().total());
    calls.values().removeIf(count -> count == 0);
    long seconds = Math.min(WINDOW_SECONDS, calls.lastKey() - calls.firstKey() + 1);
    long busiest =
        calls.keySet().stream().mapToLong(start -> window(calls, start)).max().orElseThrow();
    return new MeasuredInput(
        "traffic.peak",
        busiest + "/" + seconds + "s",
        count(busiest) + " calls in the busiest " + seconds + " s");
  }

  /**
   * The highest retry amplification of any one target in any window. It is empty if nothing was
   * retried, since healthy traffic says nothing about retries during a failure.
   */
  public static Optional<MeasuredInput> amplification(List<List<History.Step>> targets) {
    long worstCalls = 1;
    long worstRetries = 0;
    for (List<History.Step> steps : targets) {
      NavigableMap<Long, Long> calls = bySecond(steps, step -> step.attempts() - step.retries());
      NavigableMap<Long, Long> retries = bySecond(steps, History.Step::retries);
      for (long start : calls.keySet()) {
        long called = window(calls, start);
        long retried = window(retries, start);
        if (called >= FEWEST_CALLS
            && (double) retried / called > (double) worstRetries / worstCalls) {
          worstCalls = called;
          worstRetries = retried;
        }
      }
    }
    return worstRetries == 0
        ? Optional.empty()
        : Optional.of(
            new MeasuredInput(
                MeasuredInput.AMPLIFICATION,
                quotient(worstCalls + worstRetries, worstCalls),
                count(worstRetries) + " retries of " + count(worstCalls) + " calls, at the worst"));
  }

  public static Optional<MeasuredInput> accesses(
      List<History.Step> entered, List<History.Step> accessed) {
    long served = total(entered, step -> step.outcomes().total() - step.outcomes().refused());
    long first = entered.stream().mapToLong(History.Step::time).min().orElseThrow();
    long accesses = total(accessed, step -> step.time() >= first ? step.sent() : 0);
    return served == 0 || accesses == 0
        ? Optional.empty()
        : Optional.of(
            new MeasuredInput(
                "traffic.accessesPerRequest",
                quotient(accesses, served),
                count(accesses) + " accesses for " + count(served) + " requests"));
  }

  private static String count(long count) {
    return Digits.grouped(BigDecimal.valueOf(count), 0);
  }

  private static String quotient(long dividend, long divisor) {
    return Numbers.format(
        BigDecimal.valueOf(dividend).divide(BigDecimal.valueOf(divisor), 4, RoundingMode.UP));
  }

  private static long total(List<History.Step> steps, ToLongFunction<History.Step> count) {
    return steps.stream().mapToLong(count).sum();
  }

  private static NavigableMap<Long, Long> bySecond(
      List<History.Step> steps, ToLongFunction<History.Step> count) {
    NavigableMap<Long, Long> counts = new TreeMap<>();
    steps.forEach(step -> counts.merge(step.time() / 1000, count.applyAsLong(step), Long::sum));
    return counts;
  }

  private static long window(NavigableMap<Long, Long> counts, long start) {
    return counts.subMap(start, start + WINDOW_SECONDS).values().stream().reduce(0L, Long::sum);
  }
}

package dev.fusebox.dashboard.why;

import dev.fusebox.control.History;
import dev.fusebox.control.History.Step;
import dev.fusebox.control.LimiterStats;
import dev.fusebox.control.TargetStats;
import dev.fusebox.control.text.Rate;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Notices when a fixed window has admitted the end of one window and the start of the next
 * together.
 */
final class WindowEdgeRule {
  private static final double NOTABLE_RATIO = 1.5;

  /** An edge gives twice the rate at most. Far more was admitted under an earlier, higher limit. */
  private static final double IMPOSSIBLE_RATIO = 2.5;

  private static final long FINE_SPAN_MILLIS = 30_000;

  /** Longer periods are judged in steps of a second. */
  private static final long LONGEST_FINE_PERIOD_MILLIS = 10_000;

  private WindowEdgeRule() {}

  static boolean applies(TargetStats target) {
    return target.wouldRefuse() == 0
        && target.recent().outcomes().total() > 0
        && fixedWindow(target) != null;
  }

  /** From when its history is needed. */
  static long since(TargetStats target, long now) {
    return now - Math.max(FINE_SPAN_MILLIS, 2 * periodMillis(rate(target)));
  }

  /** Judges each member's history by itself, since each has its own window. */
  static Optional<Insight> explain(TargetStats target, Collection<History> histories) {
    Rate rate = rate(target);
    long period = periodMillis(rate);
    long busiest =
        histories.stream()
            .mapToLong(
                history ->
                    period <= LONGEST_FINE_PERIOD_MILLIS
                        ? busiest(history.fine(), period - History.FINE_MILLIS)
                        : busiest(history.seconds(), period - History.SECOND_MILLIS))
            .max()
            .orElse(0);
    double ratio = (double) busiest / rate.permits();
    // One call above the limit can be a slow call that ended in a later step.
    if (ratio < NOTABLE_RATIO || ratio > IMPOSSIBLE_RATIO || busiest <= rate.permits() + 1) {
      return Optional.empty();
    }
    return Optional.of(
        new Insight(
            "fixedWindowEdge",
            Insight.Severity.WARNING,
            target.name(),
            null,
            "This fixed window let "
                + Words.number(ratio)
                + " times its rate through at its edge: "
                + busiest
                + " calls within one period of "
                + rate
                + ". A sliding window would not."));
  }

  /** The most attempts in steps that begin no more than the span apart. */
  private static long busiest(List<Step> steps, long span) {
    long most = 0;
    long inSpan = 0;
    int oldest = 0;
    for (Step step : steps) {
      inSpan += step.attempts();
      while (oldest < steps.size() && step.time() - steps.get(oldest).time() > span) {
        inSpan -= steps.get(oldest++).attempts();
      }
      most = Math.max(most, inSpan);
    }
    return most;
  }

  private static @Nullable LimiterStats fixedWindow(TargetStats target) {
    for (LimiterStats limiter : target.limiters()) {
      if (limiter.algorithm().equals("FIXED_WINDOW") && limiter.per() == null) {
        return limiter;
      }
    }
    return null;
  }

  private static Rate rate(TargetStats target) {
    return Rate.parse(Objects.requireNonNull(fixedWindow(target)).rate());
  }

  private static long periodMillis(Rate rate) {
    return TimeUnit.NANOSECONDS.toMillis(rate.periodNanos());
  }
}

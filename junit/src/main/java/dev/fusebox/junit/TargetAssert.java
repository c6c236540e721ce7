package dev.fusebox.junit;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.BreakerStats;
import dev.fusebox.control.Event;
import dev.fusebox.control.Instance;
import dev.fusebox.control.Outcome;
import dev.fusebox.control.TargetStats;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * Assertions on the targets that match a pattern. Counts are summed over them, from the start of
 * the test's body or from {@link Agent#startCounting}. Each assertion reads the agent anew.
 */
public final class TargetAssert {
  private final Instance instance;
  private final String pattern;
  private final Baseline baseline;

  TargetAssert(Instance instance, String pattern, Baseline baseline) {
    this.instance = instance;
    this.pattern = pattern;
    this.baseline = baseline;
  }

  /** The breaker has opened, whatever it has done since. */
  public TargetAssert breakerOpened() {
    List<TargetStats> guarded = withBreakers();
    List<String> names = guarded.stream().map(TargetStats::name).toList();
    if (instance.events(baseline.lastEvent()).stream()
        .filter(event -> event.type() == Event.Type.BREAKER_OPENED)
        .noneMatch(event -> event.target() != null && names.contains(event.target()))) {
      fail("The breaker of " + pattern + " did not open: " + describe(guarded.get(0)));
    }
    return this;
  }

  /** The breaker is in this state now. */
  public TargetAssert breakerIs(BreakerState state) {
    for (TargetStats target : withBreakers()) {
      assertEquals(
          state, requireNonNull(target.breaker()).state(), "The breaker of " + target.name());
    }
    return this;
  }

  /**
   * No attempt set out for the method's body or for the dependency. One that a fault or a refused
   * connection stopped on its way fails this too, since it would otherwise have arrived.
   */
  public TargetAssert receivedNothing() {
    // An attempt is counted at its end, but one that a fault is still holding shows as a hit.
    return attempted(0).injected(0);
  }

  /** So many attempts set out, retries included and refusals not, whether or not they arrived. */
  public TargetAssert attempted(long attempts) {
    return counted(attempts, "Attempts that set out for", TargetStats::attempts);
  }

  /**
   * So many attempts reached the method's body, or went out to the dependency. Those that a fault
   * answered in its place did not. For 0, this is {@link #receivedNothing}.
   */
  public TargetAssert received(long attempts) {
    return attempts == 0
        ? receivedNothing()
        : counted(attempts, "Attempts received by", TargetStats::sent);
  }

  /** It was called so many times, refusals included and retries not. */
  public TargetAssert called(long calls) {
    return counted(calls, "Calls of", TargetStats::calls);
  }

  /** So many calls ended in this way. */
  public TargetAssert ended(Outcome outcome, long calls) {
    return counted(
        calls,
        "Calls that ended as " + outcome.key() + " in",
        target -> target.outcomes().get(outcome));
  }

  /** So many calls were answered by a fallback or a stale value. */
  public TargetAssert fellBack(long calls) {
    return counted(calls, "Fallbacks of", TargetStats::fallbacks);
  }

  /** It was retried so many times. */
  public TargetAssert retried(long retries) {
    return counted(retries, "Retries of", TargetStats::retries);
  }

  /** Faults hit so many attempts. */
  public TargetAssert injected(long attempts) {
    return counted(attempts, "Injected faults in", TargetStats::injected);
  }

  private TargetAssert counted(long expected, String what, ToLongFunction<TargetStats> count) {
    long actual = matching().stream().mapToLong(target -> baseline.rise(target, count)).sum();
    assertEquals(expected, actual, what + " " + pattern);
    return this;
  }

  private List<TargetStats> matching() {
    List<TargetStats> matching = instance.targets(pattern);
    if (matching.isEmpty()) {
      fail(
          "No target matches %s. A dependency is listed after its first call. The targets are %s"
              .formatted(pattern, names(instance)));
    }
    return matching;
  }

  private List<TargetStats> withBreakers() {
    List<TargetStats> guarded = matching().stream().filter(each -> each.breaker() != null).toList();
    if (guarded.isEmpty()) {
      fail(pattern + " has no circuit breaker");
    }
    return guarded;
  }

  /** The agent's targets, for the message about a pattern that matches none of them. */
  static List<String> names(Instance instance) {
    return instance.targets().stream().map(TargetStats::name).toList();
  }

  private static String describe(TargetStats target) {
    BreakerStats breaker = requireNonNull(target.breaker());
    return "it is %s, its window has %d calls (it needs %d), and %.0f%% of them failed"
        .formatted(breaker.state(), breaker.calls(), breaker.minCalls(), breaker.failureRate());
  }
}

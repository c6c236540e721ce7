package dev.fusebox.core.call;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.BreakerStats;
import dev.fusebox.control.BulkheadStats;
import dev.fusebox.control.LimiterStats;
import dev.fusebox.core.invoke.ExceptionFilter;
import dev.fusebox.core.invoke.Links;
import dev.fusebox.core.target.GuardView;
import dev.fusebox.core.target.Target;
import dev.fusebox.core.time.Timer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The guards in force on one method, outermost first. It is immutable: a change of settings makes a
 * new chain over the old state, and calls in flight finish on the chain on which they began.
 */
public final class Chain implements GuardView {
  public final Target target;
  public final Timer timer;
  public final Links links;

  /** Where each call starts. */
  public final Admission entry;

  /** Whether a call cannot be admitted without its arguments. */
  public final boolean readsArguments;

  final @Nullable Recovery recovery;

  private final Guard[] guards;
  private final List<ExceptionFilter> ignoring;
  private final List<String> kinds;

  /**
   * Makes a chain.
   *
   * @param ignoring an exception that one of these ignores is counted as {@code ignored}
   * @param kinds the kinds of guard that are turned on, by their names in settings
   */
  public Chain(
      Target target,
      Timer timer,
      Links links,
      List<Guard> guards,
      @Nullable Recovery recovery,
      List<ExceptionFilter> ignoring,
      List<String> kinds) {
    this.target = target;
    this.timer = timer;
    this.links = links;
    this.guards = guards.toArray(new Guard[0]);
    this.entry = new Admission(this.guards);
    this.recovery = recovery;
    this.ignoring = ignoring;
    this.kinds = kinds;
    boolean reads = false;
    for (Guard guard : guards) {
      reads |= guard.readsArguments();
    }
    this.readsArguments = reads;
  }

  /** The chain of a method that has no settings. */
  public static Chain empty(Target target, Timer timer) {
    return new Chain(target, timer, Links.NONE, List.of(), null, List.of(), List.of());
  }

  /** Whether calls are only recorded. */
  public boolean onlyObserves() {
    return guards.length == 0 && recovery == null;
  }

  /** The chain's guard of a class, if it has one. */
  public <G extends Guard> @Nullable G find(Class<G> type) {
    for (Guard guard : guards) {
      if (type.isInstance(guard)) {
        return type.cast(guard);
      }
    }
    return null;
  }

  boolean refusesAll(long now) {
    return Arrays.stream(guards).anyMatch(guard -> guard.refusesAll(now));
  }

  boolean ignores(Throwable thrown) {
    for (ExceptionFilter filter : ignoring) {
      if (filter.ignores(thrown)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public List<String> sections() {
    return kinds;
  }

  @Override
  public @Nullable BreakerState breakerState(long now) {
    BreakerState state = null;
    for (int i = 0; i < guards.length && state == null; i++) {
      state = guards[i].breakerState(now);
    }
    return state;
  }

  @Override
  public @Nullable BreakerStats breaker(long now) {
    return first(guard -> guard.breaker(now));
  }

  @Override
  public List<LimiterStats> limiters(long now) {
    return Arrays.stream(guards).flatMap(guard -> guard.limiters(now).stream()).toList();
  }

  @Override
  public @Nullable BulkheadStats bulkhead() {
    return first(Guard::bulkhead);
  }

  private <T> @Nullable T first(Function<Guard, @Nullable T> view) {
    return Arrays.stream(guards).map(view).filter(Objects::nonNull).findFirst().orElse(null);
  }
}

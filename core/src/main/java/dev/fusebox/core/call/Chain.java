package dev.fusebox.core.call;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.BreakerStats;
import dev.fusebox.control.BulkheadStats;
import dev.fusebox.control.LimiterStats;
import dev.fusebox.core.invoke.ExceptionFilter;
import dev.fusebox.core.invoke.Invocation;
import dev.fusebox.core.invoke.MemberRefs;
import dev.fusebox.core.metrics.Meter;
import dev.fusebox.core.target.GuardView;
import dev.fusebox.core.target.Target;
import dev.fusebox.core.tester.MarkedRequest;
import dev.fusebox.core.tester.Tester;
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
  /** Makes the chains of testers, whose calls have some guards to themselves. */
  public interface PerTester {
    Chain chainOf(Tester tester, Chain shared);
  }

  public final Target target;
  public final Timer timer;
  public final MemberRefs links;

  /** Where calls are counted. */
  public final Meter meter;

  /** Where each call starts. */
  public final Admission entry;

  /** Whether a call cannot be admitted without its arguments. */
  public final boolean readsArguments;

  /** Whether it needs them for that, to run the body for each subscriber, or to suspend. */
  public final boolean needsInvocation;

  final @Nullable Recovery recovery;

  private final Guard[] guards;
  private final List<ExceptionFilter> ignoring;
  private final List<String> kinds;
  private final @Nullable PerTester perTester;

  /** This chain, or the one of which this is a tester's copy. */
  private final Chain shared;

  /** An unsynchronised cache of {@link #forAdmittedWork}. */
  private @Nullable Chain admittedWork;

  /**
   * Makes a chain.
   *
   * @param ignoring an exception that one of these ignores is counted as {@code ignored}
   * @param kinds the kinds of guard that are turned on, by their names in settings
   */
  public Chain(
      Target target,
      Timer timer,
      MemberRefs links,
      List<Guard> guards,
      @Nullable Recovery recovery,
      List<ExceptionFilter> ignoring,
      List<String> kinds,
      @Nullable PerTester perTester) {
    this(target, target.meter(), timer, links, guards, recovery, ignoring, kinds, perTester, null);
  }

  private Chain(
      Target target,
      Meter meter,
      Timer timer,
      MemberRefs links,
      List<Guard> guards,
      @Nullable Recovery recovery,
      List<ExceptionFilter> ignoring,
      List<String> kinds,
      @Nullable PerTester perTester,
      @Nullable Chain shared) {
    this.target = target;
    this.meter = meter;
    this.shared = shared == null ? this : shared;
    this.perTester = perTester;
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
    this.needsInvocation = reads || links.isLazy() || links.returns() == MemberRefs.Returns.SUSPEND;
  }

  /** The chain of a method that has no settings. */
  public static Chain empty(Target target, Timer timer) {
    return new Chain(target, timer, MemberRefs.NONE, List.of(), null, List.of(), List.of(), null);
  }

  /** The chain for the request that this thread works for, which may be a tester's. */
  public Chain forCurrentRequest() {
    MarkedRequest request = MarkedRequest.current();
    return request == null ? this : seenBy(request.tester());
  }

  /** The chain of the requests that are no tester's. */
  public Chain shared() {
    return shared;
  }

  public boolean isTesters() {
    return shared != this;
  }

  @Override
  public Chain seenBy(Tester tester) {
    return perTester == null ? this : perTester.chainOf(tester, this);
  }

  /** This chain with other guards, counting its calls as a tester's. */
  public Chain copyFor(Tester tester, List<Guard> testersGuards) {
    return new Chain(
        target,
        tester.meter(meter),
        timer,
        links,
        testersGuards,
        recovery,
        ignoring,
        kinds,
        null,
        this);
  }

  /** The guards that {@linkplain Guard#followsAdmittedWork follow admitted work}. None refuses. */
  public Chain forAdmittedWork() {
    Chain known = admittedWork;
    if (known == null) {
      List<Guard> following =
          Arrays.stream(guards).filter(Guard::followsAdmittedWork).map(Chain::lenient).toList();
      known =
          new Chain(target, meter, timer, links, following, null, ignoring, kinds, null, shared);
      admittedWork = known;
    }
    return known;
  }

  private static Guard lenient(Guard guard) {
    return new Guard() {
      @Override
      public Decision enter(@Nullable Invocation invocation, long now) {
        Decision decision = guard.enter(invocation, now);
        return decision instanceof Refusal ? Permit.FREE : decision;
      }
    };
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

  /** As {@link Guard#refuses}, for any of the guards. */
  public boolean refuses(@Nullable Invocation invocation, long now) {
    return Arrays.stream(guards).anyMatch(guard -> guard.refuses(invocation, now));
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

  @Override
  public int adaptiveLimit() {
    int limit = 0;
    for (int i = 0; i < guards.length && limit == 0; i++) {
      limit = guards[i].adaptiveLimit();
    }
    return limit;
  }

  private <T> @Nullable T first(Function<Guard, @Nullable T> view) {
    return Arrays.stream(guards).map(view).filter(Objects::nonNull).findFirst().orElse(null);
  }
}

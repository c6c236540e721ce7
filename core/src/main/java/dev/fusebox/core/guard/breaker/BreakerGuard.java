package dev.fusebox.core.guard.breaker;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.BreakerStats;
import dev.fusebox.control.Outcome;
import dev.fusebox.core.call.Call;
import dev.fusebox.core.call.Chain;
import dev.fusebox.core.call.Decision;
import dev.fusebox.core.call.Deferred;
import dev.fusebox.core.call.Guard;
import dev.fusebox.core.call.Permit;
import dev.fusebox.core.call.Refusal;
import dev.fusebox.core.invoke.Causes;
import dev.fusebox.core.invoke.ExceptionFilter;
import dev.fusebox.core.invoke.Invocation;
import dev.fusebox.core.kind.Attribute;
import dev.fusebox.core.kind.Attributes;
import dev.fusebox.core.target.Target;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Connects one method to its circuit breaker: asks for a permit before each attempt, and reports
 * the outcome.
 */
public final class BreakerGuard extends Guard {
  private final Breaker breaker;
  private final ExceptionFilter filter;
  private final boolean observeOnly;
  private final long slowCallNanos;
  private final long timeoutNanos;
  private final String failWhen;
  private final Target target;

  /** The last one given. An unsynchronised cache. */
  private Refusal open;

  /** The decision for the closed phase that was seen last. An unsynchronised cache. */
  private @Nullable Reporting whileClosed;

  BreakerGuard(Breaker breaker, Attributes guard, long timeoutNanos, Target target) {
    this.breaker = breaker;
    this.filter = guard.filter();
    this.observeOnly = guard.get(Attribute.OBSERVE_ONLY);
    this.slowCallNanos = guard.get(BreakerKind.SLOW_CALL);
    this.timeoutNanos = timeoutNanos;
    this.failWhen = guard.get(BreakerKind.FAIL_WHEN);
    this.target = target;
    this.open =
        new Refusal(
            Outcome.OPEN,
            target.name() + " is not being called, because its circuit breaker is open",
            0);
  }

  /** The breaker that judges a chain's calls, if it has one. */
  public static @Nullable Breaker breakerOf(Chain chain) {
    TesterBreakerGuard testers = chain.find(TesterBreakerGuard.class);
    BreakerGuard guard = testers != null ? testers.own : chain.find(BreakerGuard.class);
    return guard == null ? null : guard.breaker;
  }

  Breaker breaker() {
    return breaker;
  }

  @Override
  public Decision enter(@Nullable Invocation invocation, long now) {
    BreakerPermit permit = breaker.tryAcquire(timeoutNanos, now);
    Reporting last = whileClosed;
    return last != null && last.permit == permit ? last : decide(permit, now);
  }

  private Decision decide(@Nullable BreakerPermit permit, long now) {
    if (permit == null) {
      return refuse(now);
    } else if (slowCallNanos > 0 || !failWhen.isEmpty()) {
      // Judging a success then takes the call's duration or its result.
      return new Deferred() {
        @Override
        public Decision resume(Call call) {
          return new Reporting(permit, false);
        }
      };
    }
    Reporting made = new Reporting(permit, permit instanceof Closed);
    if (made.isShared()) {
      whileClosed = made;
    }
    return made;
  }

  /** The decision for a call that the breaker does not admit. */
  Decision refuse(long now) {
    if (observeOnly) {
      target.meter().wouldRefuse(Outcome.OPEN);
      return Permit.FREE;
    }
    Refusal last = open;
    Refusal next = last.after(breaker.retryAfterNanos(now));
    if (next != last) {
      open = next;
    }
    return next;
  }

  @Override
  public List<Guard> forTester(Guard own) {
    return List.of(observeOnly ? own : new TesterBreakerGuard(this, (BreakerGuard) own));
  }

  @Override
  public boolean followsAdmittedWork() {
    return true;
  }

  @Override
  public boolean refusesAll(long now) {
    return !observeOnly && breaker.state(now) == BreakerState.OPEN;
  }

  private final class Reporting extends Permit {
    private final BreakerPermit permit;

    /** Only ever set on a permit that belongs to one call. */
    private @Nullable SlowCallAlarm alarm;

    Reporting(BreakerPermit permit, boolean shared) {
      super(shared);
      this.permit = permit;
    }

    @Override
    public void workBegins(Call call) {
      if (slowCallNanos > 0) {
        alarm = new SlowCallAlarm(permit, call.timer(), call.now() + slowCallNanos);
        call.timer().arm(alarm, call.now() + slowCallNanos);
      }
    }

    @Override
    public void succeeded(long now) {
      permit.succeeded(false, now);
    }

    @Override
    public void unused(Invocation invocation, long takenAt, long now) {
      permit.released();
    }

    @Override
    public void exit(Call call) {
      BreakerPermit reporting = alarm == null ? permit : alarm.end(call.timer());
      Boolean failed = call.hasVerdict() ? hasFailed(call) : null;
      boolean slow =
          slowCallNanos > 0
              && call.now() - call.workStart() > slowCallNanos
              && !call.timer().wasPausedAt(call.workStart() + slowCallNanos);
      if (failed == null) {
        reporting.released();
      } else if (failed) {
        reporting.failed(slow, call.now());
      } else {
        reporting.succeeded(slow, call.now());
      }
    }
  }

  /** Whether an attempt counts against the dependency; null for an error that says neither. */
  private @Nullable Boolean hasFailed(Call call) {
    Throwable thrown = call.failure();
    if (call.outcome() == Outcome.TIMED_OUT) {
      return true;
    } else if (thrown == null) {
      boolean failed = ask(call, call.value(), false, false);
      if (failed) {
        call.countAsFailed();
      }
      return failed;
    }
    Throwable bare = Causes.peel(thrown);
    boolean counts = filter.accepts(thrown);
    return (counts || bare instanceof Exception) ? ask(call, bare, true, counts) : null;
  }

  /** What {@code failWhen} says of a result or an exception, if it says anything. */
  private boolean ask(Call call, @Nullable Object judged, boolean thrown, boolean otherwise) {
    Invocation invocation = call.invocation();
    try {
      return failWhen.isEmpty()
          ? otherwise
          : invocation.handles().test(failWhen, invocation.self, judged, thrown, otherwise);
    } catch (Throwable e) {
      invocation.method.warnOnce("failWhen failed, so the call counts as it would without: " + e);
      return otherwise;
    }
  }

  @Override
  public BreakerState breakerState(long now) {
    return breaker.state(now);
  }

  @Override
  public BreakerStats breaker(long now) {
    BreakerState state = breaker.state(now);
    WindowCounts tally = breaker.tally(now);
    boolean timed = state == BreakerState.OPEN && !breaker.forced();
    return new BreakerStats(
        state,
        breaker.forced(),
        tally.calls(),
        breaker.settings().minCalls(),
        tally.failureRate(),
        tally.slowRate(),
        timed ? TimeUnit.NANOSECONDS.toMillis(breaker.retryAfterNanos(now)) : 0);
  }
}

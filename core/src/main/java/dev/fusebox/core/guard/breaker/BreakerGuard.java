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
import org.jspecify.annotations.Nullable;

/**
 * Connects one method to its circuit breaker: asks for a permit before each attempt, and reports
 * the outcome.
 */
public final class BreakerGuard extends Guard {
  private final Breakers breakers;
  private final Breaker overall;
  private final String per;

  /** The index of the key among a call's; -1 if there is one breaker for all. */
  private final int key;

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

  BreakerGuard(Breakers breakers, Attributes guard, int key, long timeoutNanos, Target target) {
    this.breakers = breakers;
    this.overall = breakers.overall;
    this.per = guard.get(Attribute.PER);
    this.key = key;
    this.filter = guard.filter();
    this.observeOnly = guard.get(Attribute.OBSERVE_ONLY);
    this.slowCallNanos = guard.get(BreakerKind.SLOW_CALL);
    this.timeoutNanos = timeoutNanos;
    this.failWhen = guard.get(Attribute.FAIL_WHEN);
    this.target = target;
    this.open =
        new Refusal(
            Outcome.OPEN,
            target.name()
                + " is not being called, because its circuit breaker is open"
                + (key < 0 ? "" : " for this " + per),
            0);
  }

  /** The breakers that judge a chain's calls, if it has any. */
  public static @Nullable Breakers breakersOf(Chain chain) {
    TesterBreakerGuard testers = chain.find(TesterBreakerGuard.class);
    BreakerGuard guard = testers != null ? testers.own : chain.find(BreakerGuard.class);
    return guard == null ? null : guard.breakers;
  }

  /**
   * The breaker that a call would meet. With no call, the one that all keys meet if it is forced.
   */
  Breaker peek(@Nullable Invocation invocation) {
    return key < 0 || invocation == null ? overall : breakers.peek(Invocation.key(invocation, key));
  }

  @Override
  public boolean readsArguments() {
    return key >= 0;
  }

  @Override
  public Decision enter(@Nullable Invocation invocation, long now) {
    Breaker breaker = key < 0 ? overall : breakers.of(Invocation.key(invocation, key), now);
    BreakerPermit permit = breaker.tryAcquire(timeoutNanos, now);
    Reporting last = whileClosed;
    return last != null && last.permit == permit ? last : decide(breaker, permit, now);
  }

  private Decision decide(Breaker breaker, @Nullable BreakerPermit permit, long now) {
    if (permit == null) {
      return refuse(breaker, now);
    } else if (slowCallNanos > 0 || !failWhen.isEmpty()) {
      // Judging a success then takes the call's duration or its result.
      return new Deferred() {
        @Override
        public Decision resume(Call call) {
          return new Reporting(permit, false);
        }
      };
    }
    // Keys take turns, so to remember the last one's permit would only have threads contend.
    Reporting made = new Reporting(permit, key < 0 && permit instanceof Closed);
    if (made.isShared()) {
      whileClosed = made;
    }
    return made;
  }

  /** The decision for a call that the breaker does not admit. */
  Decision refuse(Breaker breaker, long now) {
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
  public boolean refuses(@Nullable Invocation invocation, long now) {
    return !observeOnly && peek(invocation).state(now) == BreakerState.OPEN;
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
      boolean failed = ask(call, false);
      if (failed) {
        call.countAsFailed();
      }
      return failed;
    }
    Throwable bare = Causes.peel(thrown);
    boolean counts = filter.accepts(thrown);
    return (counts || bare instanceof Exception) ? ask(call, counts) : null;
  }

  /** What {@code failWhen} says of a result or an exception, if it says anything. */
  private boolean ask(Call call, boolean otherwise) {
    Boolean said = call.invocation().ask(failWhen, Boolean.class, call.value(), call.failure());
    return said == null ? otherwise : said;
  }

  @Override
  public BreakerState breakerState(long now) {
    return breakers.state(now);
  }

  @Override
  public BreakerStats breaker(long now) {
    return breakers.stats(per, now);
  }
}

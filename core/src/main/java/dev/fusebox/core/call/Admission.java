package dev.fusebox.core.call;

import dev.fusebox.core.context.SpanEvent;
import dev.fusebox.core.invoke.Invocation;
import dev.fusebox.core.scope.Scope;
import org.jspecify.annotations.Nullable;

/**
 * How far a call has got through a method's guards: an immutable list of their decisions, the
 * latest first. {@link #advance} is the only way in, for every kind of call.
 *
 * <p>Each node remembers the successor that it had last time. While guards give the same permits,
 * as a closed breaker and a limiter with room do, all calls therefore walk along one list and
 * allocate nothing. That memory is an unsynchronised cache: a lost update costs one allocation.
 */
public final class Admission {
  final @Nullable Admission previous;
  final Decision decision;

  private final Guard[] guards;
  private final int passed;

  /** Null once every guard is passed, or if the latest decision is no permit. */
  private final @Nullable Guard nextGuard;

  private final @Nullable Slot slot;
  private final long timeoutNanos;
  private final boolean shared;
  private @Nullable Admission usualNext;

  /** The admission of a call that has met no guard yet. */
  Admission(Guard[] guards) {
    this.previous = null;
    this.decision = Permit.FREE;
    this.guards = guards;
    this.passed = 0;
    this.nextGuard = guards.length == 0 ? null : guards[0];
    this.slot = null;
    this.timeoutNanos = 0;
    this.shared = true;
  }

  private Admission(Admission previous, Decision decision) {
    Permit permit = decision instanceof Permit given ? given : null;
    this.previous = previous;
    this.decision = decision;
    this.guards = previous.guards;
    this.passed = previous.passed + (permit == null ? 0 : 1);
    this.nextGuard = permit != null && passed < guards.length ? guards[passed] : null;
    this.slot = both(previous.slot, permit == null ? null : permit.slot());
    this.timeoutNanos = Math.max(previous.timeoutNanos, permit == null ? 0 : permit.timeoutNanos());
    this.shared = previous.shared && decision.isShared();
  }

  private static @Nullable Slot both(@Nullable Slot outer, @Nullable Slot inner) {
    if (outer == null || inner == null) {
      return outer == null ? inner : outer;
    }
    return () -> {
      inner.release();
      outer.release();
    };
  }

  /** Asks the remaining guards in their order, until one gives something other than a permit. */
  public Admission advance(@Nullable Invocation invocation, long now) {
    Admission reached = this;
    for (Guard guard = nextGuard; guard != null; guard = reached.nextGuard) {
      reached = reached.then(guard.enter(invocation, now));
    }
    return reached;
  }

  /** This admission with one more decision. */
  Admission then(Decision next) {
    Admission usual = usualNext;
    return usual != null && usual.decision == next ? usual : unusual(next);
  }

  private Admission unusual(Decision next) {
    Admission made = new Admission(this, next);
    if (made.shared) {
      usualNext = made;
    }
    return made;
  }

  /** After {@link #advance}: whether every guard has given its permit. */
  public boolean isGranted() {
    return decision instanceof Permit;
  }

  /** The time limit that a permit has set on the attempt; 0 if there is none. */
  public long timeoutNanos() {
    return timeoutNanos;
  }

  /** Whether other calls may get this same object. */
  public boolean isShared() {
    return shared;
  }

  /** The capacity that the permits hold for the call's work. */
  public @Nullable Slot slot() {
    return slot;
  }

  /** The innermost permit's {@link Permit#latencyListener}, if any has one. */
  public @Nullable LatencyListener latencyListener() {
    LatencyListener own = decision instanceof Permit permit ? permit.latencyListener() : null;
    return own != null || previous == null ? own : previous.latencyListener();
  }

  /** Opens the permits' scopes on this thread. Closing the one that is returned closes all. */
  public @Nullable Scope openScopes() {
    Scope outer = previous == null ? null : previous.openScopes();
    Scope own = decision instanceof Permit permit ? permit.openScope() : null;
    return outer != null ? outer : own;
  }

  /**
   * Ends and records a call that a guard refused at once. Refusals come in floods, so they do
   * without a {@link Call}.
   *
   * @return null if the call was not refused
   */
  public @Nullable Failure refused(Chain chain, Invocation invocation, long now) {
    if (!(decision instanceof Refusal refusal)) {
      return null;
    }
    if (slot != null) {
      slot.release();
    }
    for (Admission node = previous; node != null; node = node.previous) {
      ((Permit) node.decision).unused(invocation, now, now);
    }
    chain.meter.record(refusal.outcome, 0);
    SpanEvent.REFUSAL.add(invocation.owner(), chain.target.name(), refusal.outcome.key());
    return new Failure(chain, chain.recovery, null, refusal, false, false, now);
  }

  /** Ends the permits of a call that needed no {@link Call}, and has returned a result. */
  @SuppressWarnings("NullAway") // The loop ends before the node that has no predecessor.
  public void succeeded(long now) {
    for (Admission node = this; node.previous != null; node = node.previous) {
      ((Permit) node.decision).succeeded(now);
    }
  }
}

package dev.fusebox.core.site;

import dev.fusebox.core.call.Admission;
import dev.fusebox.core.call.Call;
import dev.fusebox.core.call.Slot;
import dev.fusebox.core.context.CallerContext;
import dev.fusebox.core.invoke.Invocation;
import dev.fusebox.core.request.SampledCall;
import dev.fusebox.core.scope.Deadline;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.core.time.Alarm;
import dev.fusebox.core.time.Timer;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A run of a method's body that may outlast its call, because it is asynchronous or runs in a
 * bulkhead's thread pool. It holds the attempt's bulkhead slot until the work has stopped, even if
 * the caller has had a timeout.
 *
 * <p>What has happened is a set of bits, and whichever thread completes a condition acts on it. The
 * call goes on once the body has both returned and given a result, so never under the body's own
 * time limit; or else when it is woken.
 */
abstract class DetachedBody extends Alarm implements Caller.Listener {
  private static final int RETURNED = 1;
  private static final int RESULT = 2;
  private static final int WOKEN = 4;
  private static final int CANCELLED = 8;
  private static final int RELEASED = 16;
  private static final int DUE = 32;
  private static final int ABANDONED = 64;
  private static final int LINGERS = 128;
  private static final AtomicIntegerFieldUpdater<DetachedBody> STATE =
      AtomicIntegerFieldUpdater.newUpdater(DetachedBody.class, "state");

  private final Timer timer;
  private final Executor timeouts;
  private final Admission admission;
  private final @Nullable Caller caller;
  private final @Nullable Slot slot;
  private final boolean pooled;
  private final boolean timed;
  private final long timeoutNanos;
  private final long deadline;

  /** How long past the deadline a retry waits for the body, to see what it does in its overrun. */
  final long graceNanos;

  private volatile int state;
  private volatile LingeringSlots.@Nullable Lingering lingering;
  private volatile @Nullable Alarm graceAlarm;
  private volatile @Nullable TimeLimit running;

  /** Only the body's thread uses it. */
  private @Nullable Runnable lastStart;

  // Each is written before its bit is set.
  private @Nullable Runnable cancelWork;
  private @Nullable Invocation abandonedBy;
  private @Nullable LingeringSlots lingeringSlots;
  @Nullable Object value;
  @Nullable Throwable failure;

  /**
   * Prepares a call's attempt.
   *
   * @param caller null for a blocking method, whose caller keeps the time itself
   */
  DetachedBody(Site site, Call call, @Nullable Caller caller) {
    this.admission = call.admission();
    this.timer = call.timer();
    this.timeouts = site.timeouts;
    this.caller = caller;
    this.pooled = call.isIsolated();
    this.timed = call.hasDeadline();
    this.timeoutNanos = call.timeoutNanos();
    this.graceNanos = timed && call.hasAttemptsLeft() ? Deadline.GRACE_NANOS : 0;
    this.deadline = call.now() + call.timeLeft();
    this.slot = call.takeSlot();
  }

  /** Runs the method's own code. */
  abstract @Nullable Object body() throws Throwable;

  /** Lets the call go on, in its caller's context. This comes once. */
  abstract void goOn();

  /** Runs the body, here or in the pool. */
  final void start(CallerContext context) {
    if (caller != null) {
      caller.whenGivenUp(this::wake);
    }
    if (timed && caller != null) {
      timer.arm(this, deadline);
    }
    if (!pooled) {
      runHere();
      return;
    }
    try {
      // The bulkhead bounds these threads, and a body that has its slot must never queue.
      timer.lane(1).execute(() -> context.run(this::runHere));
    } catch (RuntimeException | OutOfMemoryError noThread) {
      finished(null, noThread);
      note(RETURNED);
    }
  }

  private void runHere() {
    TimeLimit limit = timed || pooled ? new TimeLimit(timer, deadline) : null;
    if (limit != null) {
      running = limit;
      if (has(state, CANCELLED)) {
        interrupt();
      }
    }
    try (Scope unusedSample = SampledCall.enter(caller == null ? null : caller.sampled);
        Scope unused = admission.openScopes()) {
      Object returned = body();
      if (caller == null) {
        finished(returned, null);
      } else {
        cancelWork = caller.follow(returned, this);
      }
    } catch (Throwable thrown) {
      finished(null, thrown);
    } finally {
      if (limit != null) {
        limit.end();
      }
    }
    note(RETURNED);
    if (lastStart != null) {
      lastStart.run();
    }
  }

  @Override
  public boolean isTimed() {
    return timed;
  }

  @Override
  public void startLast(Runnable start) {
    lastStart = start;
  }

  @Override
  public void result(@Nullable Object value, @Nullable Throwable failure) {
    if (!has(state, RESULT)) {
      this.value = value;
      this.failure = failure;
      if (caller != null && failure != null && has(state, RETURNED)) {
        caller.failedElsewhere = true;
      }
      note(RESULT);
    }
  }

  @Override
  public void ended() {
    if (slot != null && !has(set(RELEASED), RELEASED)) {
      slot.release();
      forgetLingering();
    }
  }

  @Override
  public void ring(long now) {
    if (graceNanos > 0 && !has(state, RETURNED)) {
      graceAlarm = timer.after(graceNanos, () -> timeouts.execute(this::wake));
      timeouts.execute(() -> note(DUE));
    } else {
      timeouts.execute(this::wake);
    }
  }

  /** Makes the call go on without a result. */
  private void wake() {
    note(WOKEN);
  }

  /** Whether there is a {@link #value} or a {@link #failure} to judge. */
  boolean hasResult() {
    return has(state, RETURNED | RESULT);
  }

  /**
   * The call will not use the result, so one that the body opened is closed whenever it comes.
   * Returns the way to ask whether the body may be run again.
   */
  BooleanSupplier abandon(Invocation invocation) {
    abandonedBy = invocation;
    boolean succeeded = hasResult() && failure == null;
    note(ABANDONED);
    TimeLimit limit = running;
    return () -> limit == null || limit.tryRepeat(succeeded);
  }

  /** The caller has given up. A body in the pool is stopped as its deadline would stop it. */
  void cancel() {
    note(CANCELLED);
    interrupt();
  }

  /**
   * The deadline has passed. Cancelling a plain future would free the slot while its work runs on,
   * so one that holds a slot is left to finish, for a while.
   */
  void expire(LingeringSlots slots) {
    if (slot == null || caller == null || caller.cancellingStopsWork()) {
      note(CANCELLED);
    } else {
      lingeringSlots = slots;
      note(LINGERS);
    }
  }

  private void linger() {
    lingering = Objects.requireNonNull(lingeringSlots).add(timer, timeoutNanos, this::ended);
    if (has(state, RELEASED)) {
      forgetLingering();
    }
  }

  private void forgetLingering() {
    LingeringSlots.Lingering listed = lingering;
    if (listed != null) {
      listed.release();
    }
  }

  private void interrupt() {
    TimeLimit limit = running;
    if (pooled && limit != null) {
      limit.ring(deadline);
    }
  }

  private void note(int bit) {
    int before = set(bit);
    int after = before | bit;
    if (completes(before, after, RETURNED | CANCELLED) && cancelWork != null) {
      cancelWork.run();
    }
    if (completes(before, after, RETURNED | LINGERS)) {
      linger();
    }
    TimeLimit limit = running;
    if (completes(before, after, RETURNED | RESULT | ABANDONED)
        && limit != null
        && abandonedBy != null) {
      limit.discard(value, abandonedBy.owner(), abandonedBy.self);
    }
    if (letsCallGoOn(after) && !letsCallGoOn(before)) {
      timer.disarm(this);
      Alarm grace = graceAlarm;
      if (grace != null) {
        timer.disarm(grace);
      }
      // The thread that ran the body is still in the caller's context.
      if (bit == RETURNED || caller == null) {
        goOn();
      } else {
        caller.context.run(this::goOn);
      }
    }
  }

  private static boolean letsCallGoOn(int bits) {
    return has(bits, WOKEN) || has(bits, RETURNED | RESULT) || has(bits, RETURNED | DUE);
  }

  private static boolean completes(int before, int after, int wanted) {
    return has(after, wanted) && !has(before, wanted);
  }

  /** Returns the bits that were set before. */
  private int set(int bit) {
    return STATE.getAndAccumulate(this, bit, (bits, added) -> bits | added);
  }

  private static boolean has(int bits, int wanted) {
    return (bits & wanted) == wanted;
  }
}

package dev.fusebox.agent.pipeline;

import dev.fusebox.agent.guard.bulkhead.Slot;
import dev.fusebox.agent.time.Alarm;
import dev.fusebox.agent.time.Timer;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * One attempt's body, where the call may walk away from it: an asynchronous body, or one in a
 * bulkhead's pool. It takes over the attempt's slot, and holds it until the work is really over.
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
  private static final AtomicIntegerFieldUpdater<DetachedBody> STATE =
      AtomicIntegerFieldUpdater.newUpdater(DetachedBody.class, "state");

  private final Timer timer;
  private final @Nullable Caller caller;
  private final @Nullable Slot slot;
  private final boolean pooled;
  private final boolean timed;
  private final long deadline;
  private volatile int state;
  private volatile @Nullable TimeLimit running;

  // Each is written before its bit is set.
  private @Nullable Runnable cancelWork;
  @Nullable Object value;
  @Nullable Throwable failure;

  /**
   * Prepares a call's attempt.
   *
   * @param caller null for a blocking method, whose caller keeps the time itself
   */
  DetachedBody(Call call, @Nullable Caller caller) {
    this.timer = call.site.timer;
    this.caller = caller;
    this.pooled = call.chain.bulkhead != null && call.chain.bulkhead.pooled;
    this.timed = call.chain.timeoutNanos > 0;
    this.deadline = call.now + call.timeLeft();
    this.slot = call.slot;
    call.slot = null;
  }

  /** Prepares the attempt of a call that was admitted at once, and so has no deadline. */
  DetachedBody(Pass pass, Caller caller) {
    this.timer = pass.site.timer;
    this.caller = caller;
    this.pooled = false;
    this.timed = false;
    this.deadline = 0;
    this.slot = pass.slot;
  }

  /** Runs the method's own code. */
  abstract @Nullable Object body() throws Throwable;

  /** Lets the call go on. This comes once. */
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
      timer.execute(() -> context.run(this::runHere));
    } catch (RuntimeException | OutOfMemoryError noThread) {
      finished(null, noThread);
      note(RETURNED);
    }
  }

  private void runHere() {
    TimeLimit limit = timed || pooled ? new TimeLimit(timer, deadline) : null;
    if (pooled) {
      running = limit;
      if (has(state, CANCELLED)) {
        interrupt();
      }
    }
    try {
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
  }

  @Override
  public void result(@Nullable Object value, @Nullable Throwable failure) {
    if (!has(state, RESULT)) {
      this.value = value;
      this.failure = failure;
      note(RESULT);
    }
  }

  @Override
  public void ended() {
    if (slot != null && !has(set(RELEASED), RELEASED)) {
      slot.release();
    }
  }

  @Override
  public void ring(long now) {
    timer.execute(this::wake);
  }

  /** Makes the call go on without a result. */
  private void wake() {
    note(WOKEN);
  }

  /** Whether there is a {@link #value} or a {@link #failure} to judge. */
  boolean hasResult() {
    return has(state, RETURNED | RESULT);
  }

  /** The caller has given up. A body in the pool is stopped as its deadline would stop it. */
  void cancel() {
    note(CANCELLED);
    interrupt();
  }

  /**
   * The deadline has passed. Cancelling a plain future would free the slot while its work runs on,
   * so one that holds a slot is left to finish.
   */
  void expire() {
    if (slot == null || caller == null || caller.cancellingStopsWork()) {
      note(CANCELLED);
    }
  }

  private void interrupt() {
    TimeLimit limit = running;
    if (limit != null) {
      limit.ring(deadline);
    }
  }

  private void note(int bit) {
    int before = set(bit);
    int after = before | bit;
    if (has(after, RETURNED | CANCELLED) && !has(before, RETURNED | CANCELLED)) {
      if (cancelWork != null) {
        cancelWork.run();
      }
    }
    if (letsCallGoOn(after) && !letsCallGoOn(before)) {
      timer.disarm(this);
      goOn();
    }
  }

  private static boolean letsCallGoOn(int bits) {
    return has(bits, WOKEN) || has(bits, RETURNED | RESULT);
  }

  /** Returns the bits that were set before. */
  private int set(int bit) {
    return STATE.getAndAccumulate(this, bit, (bits, added) -> bits | added);
  }

  private static boolean has(int bits, int wanted) {
    return (bits & wanted) == wanted;
  }
}

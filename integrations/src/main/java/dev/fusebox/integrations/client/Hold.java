package dev.fusebox.integrations.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fusebox.core.fault.Injection;
import dev.fusebox.core.scope.Deadline;
import dev.fusebox.core.tester.SharedSlots;
import dev.fusebox.core.time.Clock;
import java.io.IOException;
import java.net.SocketException;
import java.util.function.BooleanSupplier;

/**
 * An injected delay that a thread waits out as it would wait for a slow server. The delay starts at
 * the first wait, and goes on after a wait that timed out.
 */
public final class Hold {
  /** Why a wait ended. */
  public enum Wake {
    /** The delay has passed, the fault has ended, or the hold was released. */
    PASSED,
    /** The client's own timeout came first. */
    TIMED_OUT,
    /** The caller's condition came true, or the thread's deadline passed. */
    ABORTED
  }

  private static final long MIN_POLL_NANOS = MILLISECONDS.toNanos(5);
  private static final long MAX_POLL_NANOS = MILLISECONDS.toNanos(500);

  private final Injection injection;
  private final Clock clock;
  private volatile long since;
  private volatile boolean started;
  private volatile boolean released;

  public Hold(Injection injection, Clock clock) {
    this.injection = injection;
    this.clock = clock;
  }

  /**
   * Waits. As with a socket, an interrupt alone does not end the wait, and stays set.
   *
   * @param timeoutNanos the client's own timeout; 0 for none
   * @param aborted whether the call was cancelled or its socket closed. Clients offer no callback
   *     for that, so it is asked after an interrupt and at each 2% of the time waited
   */
  public Wake await(long timeoutNanos, BooleanSupplier aborted) {
    start();
    if (isOver(clock.nanoTime())) {
      return Wake.PASSED;
    }
    SharedSlots.Pause pause = injection.pause();
    try {
      return await(timeoutNanos, aborted, pause);
    } finally {
      pause.end();
    }
  }

  private Wake await(long timeoutNanos, BooleanSupplier aborted, SharedSlots.Pause pause) {
    long start = clock.nanoTime();
    Deadline deadline = Deadline.current();
    for (long now = start; !isOver(now) || !pause.tryEnd(); now = clock.nanoTime()) {
      long waited = now - start;
      if (aborted.getAsBoolean() || (deadline != null && deadline.forbidsIo())) {
        return Wake.ABORTED;
      }
      if (timeoutNanos > 0 && waited >= timeoutNanos) {
        return Wake.TIMED_OUT;
      }
      long poll = Math.max(MIN_POLL_NANOS, Math.min(MAX_POLL_NANOS, waited / 50));
      long left = Math.min(poll, injection.delayNanos() - (now - since));
      sleep(timeoutNanos > 0 ? Math.min(left, timeoutNanos - waited) : left);
    }
    return Wake.PASSED;
  }

  /** What a read throws when its wait was {@link Wake#ABORTED}. Call it on the reader's thread. */
  public static IOException abortedRead() {
    Deadline deadline = Deadline.current();
    if (deadline != null && deadline.forbidsIo()) {
      deadline.activity().cutShort();
      return WireErrors.deadlinePassed();
    }
    return new SocketException(
        isInterruptedVirtualThread() ? "Closed by interrupt" : "Socket closed");
  }

  /** Whether an interrupt closes a socket that this thread waits on, as it does a virtual one's. */
  public static boolean isClosedByInterrupt() {
    return Thread.currentThread().getClass().getName().endsWith("VirtualThread");
  }

  public static boolean isInterruptedVirtualThread() {
    return Thread.currentThread().isInterrupted() && isClosedByInterrupt();
  }

  /** What is left of a timeout, in any unit. It is 0, which stands for none, only if that was. */
  public static long timeLeft(long timeout, long waited) {
    return timeout == 0 ? 0 : Math.max(1, timeout - waited);
  }

  /** Starts the delay, unless it has started. */
  public void start() {
    if (!started) {
      since = clock.nanoTime();
      started = true;
    }
  }

  private void sleep(long nanos) {
    boolean interrupted = Thread.interrupted();
    try {
      if (isOver(clock.nanoTime())) {
        // The delay is over, and the call waits for its slot in a bulkhead.
        NANOSECONDS.sleep(SharedSlots.RETRY_NANOS);
      } else {
        injection.await(nanos);
      }
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Ends the delay early, from any thread, as cancelling a slow query would. */
  public void release() {
    released = true;
  }

  /** Whether a wait has begun. If none has by the end of a call, its reply came by no socket. */
  public boolean hasStarted() {
    return started;
  }

  /** Whether a wait would return at once. */
  public boolean isOver() {
    return isOver(clock.nanoTime());
  }

  private boolean isOver(long now) {
    return released
        || injection.hasEnded()
        || (started ? now - since : 0) >= injection.delayNanos();
  }

  /** Whether the connection is reset once the delay has passed. */
  public boolean resets() {
    return injection.reset();
  }
}

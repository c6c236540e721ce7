package dev.fusebox.core.time;

import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * The agent's clock, alarms and background threads. As an executor it runs work that may block or
 * call the application, on daemon threads that come and go.
 */
public interface Timer extends Clock, Executor {
  /** Rings the alarm at {@code due}, a reading of this clock. */
  void arm(Alarm alarm, long due);

  /** Forgets an alarm. Harmless if it has rung or was never armed. */
  void disarm(Alarm alarm);

  /**
   * An executor with a queue of its own, so that its tasks neither wait for others nor hold them
   * up.
   *
   * @param threads how many it can always have; it borrows more while there are any
   */
  default Executor lane(int threads) {
    return this;
  }

  /** Blocks until a future is done, in whatever way, or for a time. */
  default void await(Future<?> wake, long nanos) throws InterruptedException {
    try {
      wake.get(nanos, TimeUnit.NANOSECONDS);
    } catch (ExecutionException | CancellationException | TimeoutException over) {
      // The caller reads the future and the clock.
    }
  }

  /** Runs a task on the executor after a delay, unless the returned alarm is disarmed. */
  default Alarm after(long delayNanos, Runnable task) {
    Alarm alarm =
        new Alarm() {
          @Override
          public void ring(long now) {
            execute(task);
          }
        };
    // Half the range, so that the due time still compares as later than now.
    arm(alarm, nanoTime() + Math.min(delayNanos, Long.MAX_VALUE / 2));
    return alarm;
  }
}

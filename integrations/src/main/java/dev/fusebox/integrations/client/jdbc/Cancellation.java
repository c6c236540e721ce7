package dev.fusebox.integrations.client.jdbc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fusebox.core.scope.Blocker;
import dev.fusebox.core.scope.Deadline;
import dev.fusebox.core.time.Alarm;
import dev.fusebox.core.time.Timer;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Ends a statement at a deadline by cancelling it. A closed socket would leave the query running,
 * to commit later, and would lose the connection that the method needs for its rollback. So the
 * socket is closed only if the server does not react in time.
 */
final class Cancellation {
  private static final long GRACE_NANOS = MILLISECONDS.toNanos(250);
  private static final long REPEAT_NANOS = MILLISECONDS.toNanos(20);

  private final Statement statement;
  private final Timer timer;
  private final CountDownLatch ended = new CountDownLatch(1);

  /** Held while a cancel is on its way, which must not hit the connection's next statement. */
  private final ReentrantLock cancelling = new ReentrantLock();

  private final Blocker shield;
  private volatile boolean gaveUp;

  Cancellation(Deadline deadline, Statement statement, Timer timer) {
    this.statement = statement;
    this.timer = timer;
    // The lock publishes the shield to an abort that starts before this constructor ends.
    cancelling.lock();
    try {
      shield = deadline.block(Blocker.Kind.SHIELD, this::abort);
    } finally {
      cancelling.unlock();
    }
  }

  /** Runs on a thread of the agent. The cancel has a deadline too, as it needs the same server. */
  private void abort() {
    Deadline grace = new Deadline(timer, timer.nanoTime() + GRACE_NANOS);
    Alarm alarm =
        timer.after(
            GRACE_NANOS,
            () -> {
              grace.expire();
              giveUp();
            });
    grace.open();
    try {
      // A driver ignores a cancel that comes just before it has sent the statement.
      do {
        cancel();
      } while (!ended.await(REPEAT_NANOS, NANOSECONDS));
      timer.disarm(alarm);
    } catch (InterruptedException graceIsOver) {
      // The alarm has closed the socket.
    } finally {
      grace.end();
    }
  }

  private void cancel() {
    cancelling.lock();
    try {
      if (ended.getCount() > 0) {
        statement.cancel();
      }
    } catch (SQLException unsupported) {
      giveUp();
    } finally {
      cancelling.unlock();
    }
  }

  private void giveUp() {
    if (ended.getCount() > 0) {
      gaveUp = true;
    }
    shield.abortInner();
  }

  /** Whether the cancel did not end the statement, so that its socket was closed. */
  boolean gaveUp() {
    return gaveUp;
  }

  /** Called on the statement's own thread, once it has returned. */
  void end() {
    ended.countDown();
    try {
      // Bounded, since a driver's cancel may be waiting for a monitor that this thread holds.
      if (cancelling.tryLock() || cancelling.tryLock(GRACE_NANOS, NANOSECONDS)) {
        cancelling.unlock();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      shield.close();
    }
  }
}

package dev.fusebox.agent.scope;

import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * The time limit on the body that a thread is running. Expiring it interrupts the thread and aborts
 * whatever the thread has said that it is blocked in.
 *
 * <p>One CAS decides the race between expiry and the end of the call. If expiry wins, {@link #end}
 * waits until the interrupt has been sent and then clears it, so it never reaches later code.
 */
public final class Deadline extends Scope {
  private static final int RUNNING = 0;
  private static final int ENDED = 1;
  private static final int EXPIRING = 2;
  private static final int EXPIRED = 3;
  private static final AtomicIntegerFieldUpdater<Deadline> STATE =
      AtomicIntegerFieldUpdater.newUpdater(Deadline.class, "state");

  private final Thread thread = Thread.currentThread();
  private volatile int state;
  private volatile @Nullable Blocker blocker;
  private boolean interrupted;

  /** The innermost deadline of this thread. */
  public static @Nullable Deadline current() {
    return find(Deadline.class);
  }

  /** Whether this deadline, or one around it, has passed. */
  public boolean expired() {
    for (Scope scope = this; scope != null; scope = scope.outer()) {
      if (scope instanceof Deadline deadline && deadline.state >= EXPIRING) {
        return true;
      }
    }
    return false;
  }

  /**
   * Says that this thread is about to block, until it closes the result. Check {@link #expired}
   * afterwards: a deadline that has already passed aborts nothing.
   *
   * <p>Blockers nest. At expiry only the outermost is aborted, because it knows most: a JDBC
   * statement can cancel its query and then decide about the socket beneath it, with {@link
   * Blocker#abortInner}.
   *
   * @param abort ends the wait; runs at most once, on a thread of the agent, and may block
   */
  public Blocker blockOn(Runnable abort) {
    Blocker added = new Blocker(this, abort);
    for (Scope scope = this; scope != null; scope = scope.outer()) {
      if (scope instanceof Deadline deadline) {
        if (deadline.blocker == null) {
          deadline.blocker = added;
        } else if (scope == this) {
          deadline.blocker.nest(added);
        }
      }
    }
    return added;
  }

  void unblock(Blocker ended) {
    for (Scope scope = this; scope != null; scope = scope.outer()) {
      if (scope instanceof Deadline deadline && deadline.blocker == ended) {
        deadline.blocker = null;
      }
    }
  }

  /** Stops the body, unless it has ended. Called from any thread. */
  public void expire(Executor aborts) {
    if (!STATE.compareAndSet(this, RUNNING, EXPIRING)) {
      return;
    }
    try {
      Blocker blocked = blocker;
      // An interrupt that is already pending is somebody else's, and must survive the call.
      interrupted = !thread.isInterrupted();
      thread.interrupt();
      if (blocked != null) {
        aborts.execute(blocked::abort);
      }
    } finally {
      state = EXPIRED;
    }
  }

  /** Leaves the scope, on its own thread, and says whether it expired. */
  public boolean end() {
    close();
    if (STATE.compareAndSet(this, RUNNING, ENDED)) {
      return false;
    }
    while (state == EXPIRING) {
      Thread.yield();
    }
    if (interrupted) {
      Thread.interrupted();
    }
    Deadline enclosing = current();
    if (enclosing != null && enclosing.expired()) {
      thread.interrupt();
    }
    return true;
  }
}

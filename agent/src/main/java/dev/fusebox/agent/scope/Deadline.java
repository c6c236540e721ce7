package dev.fusebox.agent.scope;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The time limit on the body that a thread is running. Expiring it interrupts the thread and aborts
 * whatever the thread has said that it is blocked in.
 *
 * <p>One CAS decides the race between expiry and the end of the call. If expiry wins, {@link #end}
 * waits until the interrupt has been sent and then clears it, so it never reaches later code. The
 * thread writes its blocker and then reads the state, and expiry does the reverse, so at least one
 * of them sees the other.
 */
public final class Deadline extends Scope {
  private static final int RUNNING = 0;
  private static final int ENDED = 1;
  private static final int EXPIRING = 2;
  private static final int EXPIRED = 3;
  private static final AtomicIntegerFieldUpdater<Deadline> STATE =
      AtomicIntegerFieldUpdater.newUpdater(Deadline.class, "state");

  private final Thread thread = Thread.currentThread();
  private final long due;
  private volatile int state;

  /** The outermost of the blockers that were opened inside this deadline. */
  private volatile @Nullable Blocker blocker;

  /** The innermost of them, which only the thread itself reads. */
  private @Nullable Blocker innermostBlocker;

  private volatile @Nullable Queue<Future<?>> requests;
  private boolean ownsInterrupt;

  /** A deadline for this thread, which its owner will {@link #expire} at this clock reading. */
  public Deadline(long due) {
    this.due = due;
  }

  /** The innermost deadline of this thread. */
  public static @Nullable Deadline current() {
    return find(Deadline.class);
  }

  /** Whether this deadline, or one around it, has passed. */
  public boolean expired() {
    for (Deadline deadline = this; deadline != null; deadline = deadline.enclosing()) {
      if (deadline.state >= EXPIRING) {
        return true;
      }
    }
    return false;
  }

  /** Whether this deadline, or one around it, has passed and was due no later than {@code time}. */
  public boolean expiredBefore(long time) {
    for (Deadline deadline = this; deadline != null; deadline = deadline.enclosing()) {
      if (deadline.state >= EXPIRING && deadline.due - time <= 0) {
        return true;
      }
    }
    return false;
  }

  /** Whether this thread must do no more I/O: a deadline has passed, and no shield is up in it. */
  public boolean forbidsIo() {
    for (Deadline deadline = this; deadline != null; deadline = deadline.enclosing()) {
      if (deadline.state >= EXPIRING && !isShield(deadline.blocker)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Says that this thread is about to block, until it closes the result. Check {@link #forbidsIo}
   * afterwards: a deadline that has already passed aborts nothing.
   *
   * <p>Blockers nest. At expiry only the outermost is aborted, because it knows most: a JDBC
   * statement can cancel its query and then decide about the socket beneath it, with {@link
   * Blocker#abortInner}.
   *
   * @param abort ends the wait; runs at most once, on a thread of the agent, and may block
   */
  public Blocker blockOn(Runnable abort) {
    return block(abort, false);
  }

  /**
   * As {@link #blockOn}, for work that has a gentler end than an interrupt and a closed socket, or
   * that must get through after the deadline, as a rollback must. Until the result is closed, the
   * deadline's interrupt is held back and I/O is allowed. Check {@link #expired} afterwards, and
   * bound the wait with {@link Blocker#abortInner}.
   */
  public Blocker shield(Runnable abort) {
    Blocker shield = block(abort, true);
    for (Deadline deadline = this; deadline != null; deadline = deadline.enclosing()) {
      if (deadline.blocker == shield && deadline.awaitExpiry() && deadline.ownsInterrupt) {
        Thread.interrupted();
      }
    }
    return shield;
  }

  /**
   * Notes a request that this thread has started and may wait for with {@code join()}, which no
   * interrupt ends. It is cancelled if the thread is waiting for a future at expiry.
   */
  public void mayAwait(Future<?> request) {
    for (Deadline deadline = this; deadline != null; deadline = deadline.enclosing()) {
      Queue<Future<?>> started = deadline.requests;
      if (started == null) {
        started = new ConcurrentLinkedQueue<>();
        deadline.requests = started;
      }
      for (Future<?> old = started.peek(); old != null && old.isDone(); old = started.peek()) {
        started.remove();
      }
      started.add(request);
    }
  }

  private Blocker block(Runnable abort, boolean shielding) {
    Blocker outer = null;
    for (Deadline deadline = this; deadline != null; deadline = deadline.enclosing()) {
      outer = outer == null ? deadline.innermostBlocker : outer;
    }
    Blocker added = new Blocker(this, outer, abort, shielding);
    innermostBlocker = added;
    for (Deadline deadline = this; deadline != null; deadline = deadline.enclosing()) {
      if (deadline.blocker == null) {
        deadline.blocker = added;
      }
    }
    return added;
  }

  void unblock(Blocker ended) {
    innermostBlocker = blocker == ended ? null : ended.outer;
    for (Deadline deadline = this; deadline != null; deadline = deadline.enclosing()) {
      if (deadline.blocker == ended) {
        deadline.blocker = null;
        if (ended.isShield() && deadline.awaitExpiry()) {
          thread.interrupt();
        }
      }
    }
  }

  /** Stops the body, unless it has ended. Called from any thread. */
  public void expire(Executor aborts) {
    if (!STATE.compareAndSet(this, RUNNING, EXPIRING)) {
      return;
    }
    Blocker blocked = blocker;
    Queue<Future<?>> awaited =
        LockSupport.getBlocker(thread) instanceof ForkJoinPool.ManagedBlocker ? requests : null;
    try {
      // An interrupt that is already pending is somebody else's, and must survive the call.
      ownsInterrupt = !thread.isInterrupted();
      if (!isShield(blocked)) {
        thread.interrupt();
      }
    } finally {
      state = EXPIRED;
    }
    if (blocked != null) {
      aborts.execute(blocked::abort);
    }
    if (awaited != null) {
      aborts.execute(() -> awaited.forEach(request -> request.cancel(true)));
    }
  }

  /** Leaves the scope, on its own thread, and says whether it expired. */
  public boolean end() {
    close();
    if (STATE.compareAndSet(this, RUNNING, ENDED) || !awaitExpiry()) {
      return false;
    }
    if (ownsInterrupt) {
      Thread.interrupted();
    }
    Deadline enclosing = enclosing();
    if (enclosing != null && enclosing.forbidsIo()) {
      thread.interrupt();
    }
    return true;
  }

  /** Waits out an expiry that has begun, and says whether this very deadline has expired. */
  @SuppressWarnings("ThreadPriorityCheck") // The wait is for one interrupt to be sent.
  private boolean awaitExpiry() {
    int seen = state;
    for (; seen == EXPIRING; seen = state) {
      Thread.yield();
    }
    return seen == EXPIRED;
  }

  private static boolean isShield(@Nullable Blocker blocker) {
    return blocker != null && blocker.shielding();
  }

  private @Nullable Deadline enclosing() {
    Scope scope = outer();
    while (scope != null && !(scope instanceof Deadline)) {
      scope = scope.outer();
    }
    return (Deadline) scope;
  }
}

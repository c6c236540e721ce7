package dev.fusebox.core.scope;

import org.jspecify.annotations.Nullable;

/**
 * A blocking operation, such as a socket read, that a thread is in under a {@link Deadline},
 * together with the action that aborts it. It is opened and closed on that thread, innermost first.
 *
 * <p>A blocker may hold the deadline's interrupt back until it closes, and may shield the I/O
 * inside it, which is then allowed although the deadline has passed.
 */
public final class Blocker implements AutoCloseable {
  private final Deadline deadline;
  private final Runnable abort;
  final @Nullable Blocker outer;
  private volatile @Nullable Blocker inner;
  volatile boolean holdsInterrupt;
  volatile boolean shielding;

  /** Whether the wait may go on past the deadline, until the grace for clean-up is over. */
  private final boolean cleansUp;

  private boolean closed;
  private boolean aborted;

  Blocker(Deadline deadline, @Nullable Blocker outer, Runnable abort, Kind kind) {
    this.deadline = deadline;
    this.outer = outer;
    this.abort = abort;
    this.holdsInterrupt = kind != Kind.INTERRUPTIBLE;
    this.shielding = kind == Kind.SHIELD || kind == Kind.CLEAN_UP;
    this.cleansUp = kind == Kind.CLEAN_UP;
    if (outer != null) {
      outer.inner = this;
    }
  }

  /** What a deadline does to the wait. */
  public enum Kind {
    /** The thread is interrupted, and the abort runs. */
    INTERRUPTIBLE,
    /** The abort runs. The interrupt, which would close a channel, comes after the wait. */
    UNINTERRUPTIBLE,
    /**
     * As {@link #UNINTERRUPTIBLE}, and I/O stays allowed, for work that has a gentler end than a
     * closed socket. The abort must bound the wait with {@link #abortInner}.
     */
    SHIELD,
    /** Nothing, until the grace is over. Then the I/O inside is aborted, and the abort runs. */
    CLEAN_UP
  }

  /**
   * Gives up on a gentle end, from any thread: the shield drops, so the I/O that the thread is
   * blocked in here is aborted, and further I/O is refused. Does nothing once this is closed.
   */
  public void abortInner() {
    synchronized (this) {
      if (closed) {
        return;
      }
      shielding = false;
    }
    Blocker next = inner;
    if (next != null) {
      next.abort();
    }
  }

  /** Whether the abort has begun. After {@link #close} the answer no longer changes. */
  public synchronized boolean aborted() {
    return aborted;
  }

  /** Whether this, or a blocker inside it, holds the interrupt back. */
  boolean anyHoldsInterrupt() {
    Blocker next = inner;
    return holdsInterrupt || (next != null && next.anyHoldsInterrupt());
  }

  void abort() {
    if (cleansUp && deadline.useGrace()) {
      return;
    }
    synchronized (this) {
      if (closed || aborted) {
        return;
      }
      aborted = true;
    }
    if (cleansUp) {
      holdsInterrupt = false;
      abortInner();
      deadline.deliverInterrupts();
    }
    abort.run();
  }

  /** Says that the thread is no longer blocked here. An abort that has begun still finishes. */
  @Override
  public void close() {
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
    }
    if (outer != null) {
      outer.inner = null;
    }
    deadline.unblock(this);
  }
}

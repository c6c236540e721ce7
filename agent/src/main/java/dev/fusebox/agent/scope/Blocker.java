package dev.fusebox.agent.scope;

import org.jspecify.annotations.Nullable;

/**
 * Something that a thread is blocked in under a {@link Deadline}, and the way to end the wait. It
 * is opened and closed on that thread, innermost first.
 */
public final class Blocker implements AutoCloseable {
  private final Deadline deadline;
  private final Runnable abort;
  final @Nullable Blocker outer;
  private volatile @Nullable Blocker inner;
  private final boolean shield;
  private volatile boolean shielding;
  private boolean closed;
  private boolean aborted;

  Blocker(Deadline deadline, @Nullable Blocker outer, Runnable abort, boolean shielding) {
    this.deadline = deadline;
    this.outer = outer;
    this.abort = abort;
    this.shield = shielding;
    this.shielding = shielding;
    if (outer != null) {
      outer.inner = this;
    }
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

  /** Whether this was opened as a shield, and so may have held an interrupt back. */
  boolean isShield() {
    return shield;
  }

  boolean shielding() {
    return shielding;
  }

  void abort() {
    synchronized (this) {
      if (closed || aborted) {
        return;
      }
      aborted = true;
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

package dev.fusebox.agent.scope;

import org.jspecify.annotations.Nullable;

/** Something that a thread is blocked in under a {@link Deadline}, and the way to end the wait. */
public final class Blocker implements AutoCloseable {
  private final Deadline deadline;
  private @Nullable Runnable abort;
  private @Nullable Blocker outer;
  private volatile @Nullable Blocker inner;

  Blocker(Deadline deadline, Runnable abort) {
    this.deadline = deadline;
    this.abort = abort;
  }

  void nest(Blocker added) {
    Blocker last = this;
    while (last.inner != null) {
      last = last.inner;
    }
    added.outer = last;
    last.inner = added;
  }

  /** Aborts the next blocker inside this one, if the thread is still in one. */
  public void abortInner() {
    Blocker next = inner;
    if (next != null) {
      next.abort();
    }
  }

  void abort() {
    Runnable action;
    synchronized (this) {
      action = abort;
      abort = null;
    }
    if (action != null) {
      action.run();
    }
  }

  /** Says that the thread is no longer blocked here. An abort that has begun still finishes. */
  @Override
  public void close() {
    synchronized (this) {
      abort = null;
    }
    if (outer != null) {
      outer.inner = null;
    }
    deadline.unblock(this);
  }
}

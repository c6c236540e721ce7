package dev.fusebox.core.scope;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fusebox.core.time.Alarm;
import dev.fusebox.core.time.Timer;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The time limit on the body that a thread is running. Expiring it interrupts the thread and aborts
 * whatever the thread has said that it is blocked in. The first I/O after that starts a grace for
 * clean-up, at whose end the same happens once more.
 *
 * <p>One CAS decides the race between expiry and the end of the call. Everything after expiry is
 * done under this object's lock, so {@link #end} clears the last interrupt, which never reaches
 * later code. The thread writes its blocker and then reads the state, and expiry does the reverse,
 * so at least one of them sees the other.
 */
public final class Deadline extends Scope {
  /** How long clean-up may go on after a deadline. */
  public static final long GRACE_NANOS = SECONDS.toNanos(1);

  private static final int RUNNING = 0;
  private static final int ENDED = 1;
  private static final int EXPIRED = 2;
  private static final AtomicIntegerFieldUpdater<Deadline> STATE =
      AtomicIntegerFieldUpdater.newUpdater(Deadline.class, "state");
  private static final AtomicReferenceFieldUpdater<Deadline, Activity> ACTIVITY =
      AtomicReferenceFieldUpdater.newUpdater(Deadline.class, Activity.class, "activity");

  private final Thread thread = Thread.currentThread();
  private final Timer timer;
  private final long due;
  private volatile int state;

  /** The outermost of the blockers that were opened inside this deadline. */
  private volatile @Nullable Blocker blocker;

  /** The innermost of them, which only the thread itself reads. */
  private @Nullable Blocker innermostBlocker;

  private volatile @Nullable Activity activity;

  /** Null until the deadline has expired. */
  private @Nullable Overrun overrun;

  /** The state of a body that has outlasted its deadline. The deadline's lock guards it. */
  private static final class Overrun {
    /** False if somebody else's interrupt was pending, which must survive the call. */
    boolean ownsInterrupt;

    boolean owesInterrupt;
    boolean ended;
    @Nullable Alarm graceAlarm;
    long graceEnd;
    boolean graceOver;
  }

  /** A deadline for this thread, which its owner will {@link #expire} at this clock reading. */
  public Deadline(Timer timer, long due) {
    this.timer = timer;
    this.due = due;
  }

  /** The innermost deadline of this thread. */
  public static @Nullable Deadline current() {
    return find(Deadline.class);
  }

  /** Whether this deadline, or one around it, has passed. */
  public boolean expired() {
    return firstExpired() != null;
  }

  /** When the first of the deadlines that have {@link #expired} was due. */
  public long expiredAt() {
    Deadline first = firstExpired();
    return first == null ? due : first.due;
  }

  private @Nullable Deadline firstExpired() {
    Deadline first = null;
    for (Deadline deadline = this; deadline != null; deadline = deadline.enclosing()) {
      if (deadline.state == EXPIRED && (first == null || deadline.due - first.due < 0)) {
        first = deadline;
      }
    }
    return first;
  }

  /**
   * Whether this deadline, or one around it, fell due within the given time before now. Unlike
   * {@link #expired}, it also holds for an asynchronous body, which has left its thread by then.
   */
  public boolean fellDueWithin(long nanos, long now) {
    for (Deadline deadline = this; deadline != null; deadline = deadline.enclosing()) {
      if (now - deadline.due >= 0 && now - deadline.due < nanos) {
        return true;
      }
    }
    return false;
  }

  /** Tells one timed call from the next. Deadlines that nest have the same. */
  public long callId() {
    Deadline enclosing = enclosing();
    return enclosing == null ? due : enclosing.callId();
  }

  /** Whether I/O is allowed only as clean-up: a deadline has passed, and no shield is up in it. */
  public boolean forbidsIo() {
    for (Deadline deadline = this; deadline != null; deadline = deadline.enclosing()) {
      Blocker blocked = deadline.blocker;
      if (deadline.state == EXPIRED && (blocked == null || !blocked.shielding)) {
        return true;
      }
    }
    return false;
  }

  /** Starts the grace, if a deadline has passed, and says whether any of it is left. */
  public boolean useGrace() {
    return graceLeftNanos() > 0;
  }

  /** Starts the grace, if a deadline has passed, and says how much of it is left. */
  public long graceLeftNanos() {
    long left = GRACE_NANOS;
    for (Deadline deadline = this; deadline != null; deadline = deadline.enclosing()) {
      if (deadline.state == EXPIRED) {
        left = Math.min(left, deadline.ownGraceLeft());
      }
    }
    return left;
  }

  private synchronized long ownGraceLeft() {
    Overrun late = overrun();
    if (late.graceOver || late.ended) {
      return 0;
    }
    if (late.graceAlarm == null) {
      late.graceEnd = timer.nanoTime() + GRACE_NANOS;
      late.graceAlarm = timer.after(GRACE_NANOS, () -> stop(true));
    }
    return Math.max(1, late.graceEnd - timer.nanoTime());
  }

  /** What the body has sent and opened. It is made on demand, since many bodies do no I/O. */
  public Activity activity() {
    Activity known = activity;
    if (known == null) {
      Deadline enclosing = enclosing();
      Activity made = new Activity(this, enclosing == null ? null : enclosing.activity());
      return ACTIVITY.compareAndSet(this, null, made) ? made : activity();
    }
    return known;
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
  public Blocker block(Blocker.Kind kind, Runnable abort) {
    Blocker outer = null;
    for (Deadline deadline = this; deadline != null; deadline = deadline.enclosing()) {
      outer = outer == null ? deadline.innermostBlocker : outer;
    }
    Blocker added = new Blocker(this, outer, abort, kind);
    innermostBlocker = added;
    for (Deadline deadline = this; deadline != null; deadline = deadline.enclosing()) {
      if (deadline.blocker == null) {
        deadline.blocker = added;
      }
      if (added.holdsInterrupt && deadline.state == EXPIRED) {
        deadline.takeInterruptBack();
      }
    }
    if (kind == Blocker.Kind.CLEAN_UP && !useGrace()) {
      added.shielding = false;
    }
    return added;
  }

  /** Holds the interrupt back from work that a deadline must leave alone. */
  public Blocker holdInterrupt() {
    return block(Blocker.Kind.UNINTERRUPTIBLE, () -> {});
  }

  /** Lets work go on past the deadline, for as long as the grace lasts. */
  public Blocker cleanUp() {
    return block(Blocker.Kind.CLEAN_UP, () -> {});
  }

  void unblock(Blocker ended) {
    innermostBlocker = blocker == ended ? null : ended.outer;
    for (Deadline deadline = this; deadline != null; deadline = deadline.enclosing()) {
      if (deadline.blocker == ended) {
        deadline.blocker = null;
      }
    }
    deliverInterrupts();
  }

  private synchronized void takeInterruptBack() {
    Overrun late = overrun();
    if (late.ownsInterrupt && Thread.interrupted()) {
      late.owesInterrupt = true;
    }
  }

  /** Sends the interrupts that were held back, unless a blocker still holds them. */
  void deliverInterrupts() {
    for (Deadline deadline = this; deadline != null; deadline = deadline.enclosing()) {
      if (deadline.state == EXPIRED) {
        deadline.deliverInterrupt();
      }
    }
  }

  private synchronized void deliverInterrupt() {
    Overrun late = overrun();
    Blocker blocked = blocker;
    if (late.owesInterrupt && !late.ended && (blocked == null || !blocked.anyHoldsInterrupt())) {
      late.owesInterrupt = false;
      thread.interrupt();
    }
  }

  private synchronized void interrupt() {
    Overrun late = overrun();
    late.ownsInterrupt |= !thread.isInterrupted();
    late.owesInterrupt = true;
    deliverInterrupt();
  }

  /** Stops the body, unless it has ended. Called from any thread. */
  public void expire() {
    stop(false);
  }

  private void stop(boolean graceIsOver) {
    Blocker blocked;
    Activity awaiting;
    synchronized (this) {
      if (graceIsOver ? overrun().ended : !STATE.compareAndSet(this, RUNNING, EXPIRED)) {
        return;
      }
      overrun().graceOver = graceIsOver;
      blocked = blocker;
      boolean joins = LockSupport.getBlocker(thread) instanceof ForkJoinPool.ManagedBlocker;
      awaiting = joins ? activity : null;
      interrupt();
    }
    if (blocked != null) {
      timer.execute(blocked::abort);
    }
    if (awaiting != null) {
      timer.execute(awaiting::cancelAwaited);
    }
  }

  /** Leaves the scope, on its own thread, and says whether it expired. */
  public boolean end() {
    close();
    if (STATE.compareAndSet(this, RUNNING, ENDED) || state != EXPIRED) {
      return false;
    }
    synchronized (this) {
      Overrun late = overrun();
      late.ended = true;
      if (late.graceAlarm != null) {
        timer.disarm(late.graceAlarm);
      }
      // Only a wait that the interrupt has ended leaves the thread's flag clear.
      if (late.ownsInterrupt && !Thread.interrupted() && !late.owesInterrupt) {
        activity().cutShort();
      }
    }
    Deadline enclosing = enclosing();
    Deadline expired = enclosing == null ? null : enclosing.firstExpired();
    if (expired != null) {
      expired.interrupt();
    }
    return true;
  }

  private Overrun overrun() {
    if (overrun == null) {
      overrun = new Overrun();
    }
    return overrun;
  }

  private @Nullable Deadline enclosing() {
    Scope scope = outer();
    while (scope != null && !(scope instanceof Deadline)) {
      scope = scope.outer();
    }
    return (Deadline) scope;
  }
}

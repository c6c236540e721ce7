package dev.fusebox.core.time;

import dev.fusebox.core.AgentThread;
import dev.fusebox.core.Log;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A timer for alarms that almost never ring: arming one is a CAS into a table, disarming another.
 *
 * <p>One thread sleeps until {@code wakeAt}, scans the table and rings what is due. Arming writes
 * the slot and then reads {@code wakeAt}; the watcher resets {@code wakeAt} and then scans. So one
 * of them sees the other, and no alarm is missed. An alarm that is disarmed leaves {@code wakeAt}
 * as it is, so steady traffic has the table scanned once for each timeout's length, not for each
 * call. Alarms that find no free slot go to an ordinary scheduled executor.
 */
public final class SystemTimer implements Timer, AutoCloseable {
  private static final int SLOTS = 4096;
  private static final int PROBES = 8;

  /** Slots in a cache line: threads start their search this far apart. */
  private static final int LINE = 16;

  private static final long IDLE_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final AtomicReferenceArray<@Nullable Alarm> table = new AtomicReferenceArray<>(SLOTS);
  private final AtomicLong wakeAt = new AtomicLong(System.nanoTime() + IDLE_NANOS);
  private final Pauses pauses = new Pauses(System.nanoTime());
  private final Thread watcher = new AgentThread("timer", this::watch);
  private final ScheduledThreadPoolExecutor overflow;
  private final Workers workers = new Workers();
  private final Executor ownWork = workers.lane(32);
  private volatile boolean closed;

  public SystemTimer() {
    ThreadFactory threads = work -> new AgentThread("worker", work);
    overflow = new ScheduledThreadPoolExecutor(0, threads);
    overflow.setRemoveOnCancelPolicy(true);
    overflow.setKeepAliveTime(1, TimeUnit.SECONDS);
    watcher.start();
  }

  @Override
  public long nanoTime() {
    return System.nanoTime();
  }

  @Override
  public boolean wasPausedAt(long time) {
    return pauses.cover(time, nanoTime());
  }

  @Override
  public void execute(Runnable task) {
    ownWork.execute(task);
  }

  @Override
  public Executor lane(int threads) {
    return workers.lane(threads);
  }

  @Override
  @SuppressWarnings("deprecation") // threadId() needs Java 19.
  public void arm(Alarm alarm, long due) {
    alarm.due = due;
    int first = (int) Thread.currentThread().getId() * LINE;
    for (int i = 0; i < PROBES && !closed; i++) {
      int slot = (first + i) & (SLOTS - 1);
      alarm.slot = slot;
      if (table.get(slot) == null && table.compareAndSet(slot, null, alarm)) {
        if (wakeNoLaterThan(due)) {
          LockSupport.unpark(watcher);
        }
        if (!closed || !table.compareAndSet(slot, alarm, null)) {
          return;
        }
      }
    }
    schedule(alarm);
  }

  private void schedule(Alarm alarm) {
    alarm.overflow =
        overflow.schedule(
            () -> alarm.ring(nanoTime()), alarm.due - nanoTime(), TimeUnit.NANOSECONDS);
  }

  @Override
  public void disarm(Alarm alarm) {
    if (alarm.slot >= 0 && table.compareAndSet(alarm.slot, alarm, null)) {
      return;
    }
    Future<?> scheduled = alarm.overflow;
    if (scheduled != null) {
      scheduled.cancel(false);
    }
  }

  private boolean wakeNoLaterThan(long due) {
    for (long planned = wakeAt.get(); due - planned < 0; planned = wakeAt.get()) {
      if (wakeAt.compareAndSet(planned, due)) {
        return true;
      }
    }
    return false;
  }

  private static void report(Throwable failure) {
    try {
      Log.warn("An alarm failed: " + failure);
    } catch (RuntimeException | Error outOfMemory) {
      // The watcher must go on, or no timeout would ever fire again.
    }
  }

  private void watch() {
    while (!closed) {
      long now = nanoTime();
      pauses.beat(now);
      long sleep = wakeAt.get() - now;
      if (sleep > 0) {
        LockSupport.parkNanos(this, Math.min(sleep, Pauses.BEAT_NANOS));
        Thread.interrupted();
      } else {
        wakeAt.set(now + IDLE_NANOS);
        scan(now);
      }
    }
    for (int slot = 0; slot < SLOTS; slot++) {
      Alarm alarm = table.getAndSet(slot, null);
      if (alarm != null) {
        schedule(alarm);
      }
    }
  }

  private void scan(long now) {
    for (int slot = 0; slot < SLOTS; slot++) {
      Alarm alarm = table.get(slot);
      if (alarm == null) {
        continue;
      }
      if (alarm.due - now > 0) {
        wakeNoLaterThan(alarm.due);
      } else if (table.compareAndSet(slot, alarm, null)) {
        try {
          alarm.ring(now);
        } catch (RuntimeException | Error e) {
          report(e);
        }
      }
    }
  }

  /** Lets every thread end. Calls still in flight keep their alarms, on threads that end after. */
  @Override
  public void close() {
    closed = true;
    LockSupport.unpark(watcher);
    workers.close();
  }
}

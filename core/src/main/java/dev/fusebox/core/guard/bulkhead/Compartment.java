package dev.fusebox.core.guard.bulkhead;

import dev.fusebox.core.call.Slot;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * The slots of one key, and the queue for them.
 *
 * <p>One word counts both the slots in use and the waiters, so a newcomer never overtakes a waiter
 * and a release never misses one. The queue itself is guarded by the monitor, which is not held
 * while a waiter's future completes. A key's compartment retires when that word returns to zero.
 */
final class Compartment implements Slot {
  private static final long WAITER = 1L << 32;
  private static final long RETIRED = -1;
  private static final AtomicLongFieldUpdater<Compartment> STATE =
      AtomicLongFieldUpdater.newUpdater(Compartment.class, "state");

  private final SemaphoreBulkhead bulkhead;
  private final @Nullable Object key;
  private volatile long state;
  private @Nullable Set<Waiter> queue;

  /** A null key makes a compartment that never retires. */
  Compartment(SemaphoreBulkhead bulkhead, @Nullable Object key, int inUse) {
    this.bulkhead = bulkhead;
    this.key = key;
    this.state = inUse;
  }

  /** Takes a slot if fewer than {@code limit} are in use, and nobody waits. */
  boolean tryEnter(int limit) {
    long current;
    do {
      current = state;
      if (current >= limit || current == RETIRED) {
        return false;
      }
    } while (!STATE.compareAndSet(this, current, current + 1));
    return true;
  }

  /** Null if the queue is full, or this compartment has retired. */
  synchronized @Nullable CompletableFuture<Slot> enqueue(int size, int maxWaiters) {
    while (true) {
      long current = state;
      boolean free = current < size;
      if (current == RETIRED || (!free && current / WAITER >= maxWaiters)) {
        return null;
      }
      if (STATE.compareAndSet(this, current, current + (free ? 1 : WAITER))) {
        if (free) {
          return CompletableFuture.completedFuture(this);
        }
        if (queue == null) {
          queue = new LinkedHashSet<>();
        }
        Waiter waiter = new Waiter();
        queue.add(waiter);
        return waiter;
      }
    }
  }

  @Override
  public void release() {
    if (STATE.decrementAndGet(this) >= WAITER) {
      admitWaiters();
    } else {
      retireIfIdle();
    }
  }

  /** Hands free slots to the longest waiters. */
  void admitWaiters() {
    for (Waiter next = seatNext(); next != null; next = seatNext()) {
      if (!next.complete(this)) {
        STATE.decrementAndGet(this);
      }
    }
    retireIfIdle();
  }

  private synchronized @Nullable Waiter seatNext() {
    if (queue == null || queue.isEmpty() || inUse() >= bulkhead.size()) {
      return null;
    }
    Iterator<Waiter> waiters = queue.iterator();
    Waiter longest = waiters.next();
    waiters.remove();
    STATE.addAndGet(this, 1 - WAITER);
    return longest;
  }

  private synchronized void leave(Waiter waiter) {
    if (queue != null && queue.remove(waiter)) {
      STATE.addAndGet(this, -WAITER);
    }
  }

  private void retireIfIdle() {
    if (key != null && STATE.compareAndSet(this, 0, RETIRED)) {
      bulkhead.forget(key, this);
    }
  }

  boolean retired() {
    return state == RETIRED;
  }

  int inUse() {
    return (int) Math.max(0, state);
  }

  int waiting() {
    return (int) (state / WAITER);
  }

  private final class Waiter extends CompletableFuture<Slot> {
    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
      leave(this);
      retireIfIdle();
      return super.cancel(mayInterruptIfRunning);
    }
  }
}

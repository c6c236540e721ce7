package dev.fusebox.core.guard.bulkhead;

import dev.fusebox.core.call.Slot;
import dev.fusebox.core.guard.key.Keys;
import dev.fusebox.core.kind.GuardState;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A limit on calls at once, with a first-come, first-served queue. A key is kept only while one of
 * its calls holds a slot or waits. There is nothing to reset: a slot belongs to running work.
 */
public final class SemaphoreBulkhead implements GuardState {
  private final Compartment whole = new Compartment(this, null, 0);
  private final ConcurrentHashMap<Object, Compartment> byKey = new ConcurrentHashMap<>();
  private volatile BulkheadSettings settings;

  /** The slots in force: the settings' size, or fewer if that is an adaptive one's ceiling. */
  private volatile int size;

  private boolean adaptive;

  public SemaphoreBulkhead(BulkheadSettings settings) {
    this.settings = settings;
    this.size = settings.size();
  }

  /**
   * Takes a slot if one is free and nobody is waiting for it.
   *
   * @param key whose slots; ignored unless the bulkhead is keyed
   * @param reservePercent how many per cent of the slots must be free for this caller
   */
  public @Nullable Slot tryAcquire(@Nullable Object key, int reservePercent) {
    int limit = size;
    if (reservePercent > 0) {
      limit -= (int) (((long) limit * reservePercent - 1) / 100);
    }
    return settings.keyed() ? tryAcquireFor(Keys.of(key), limit) : tryAcquireUnkeyed(limit);
  }

  /** Takes a slot if fewer than so many are in use, whatever the size, and nobody is waiting. */
  @Nullable Slot tryAcquireUnkeyed(int limit) {
    return whole.tryEnter(limit) ? whole : null;
  }

  private @Nullable Slot tryAcquireFor(Object key, int limit) {
    while (true) {
      Compartment compartment = byKey.get(key);
      if (compartment == null) {
        Compartment added = new Compartment(this, key, 1);
        if (byKey.putIfAbsent(key, added) == null) {
          return added;
        }
      } else if (compartment.tryEnter(limit)) {
        return compartment;
      } else if (!compartment.retired()) {
        return null;
      } else {
        forget(key, compartment);
      }
    }
  }

  /**
   * Queues for a slot; null if the queue is full. The future may be complete already, or completes
   * on the thread that frees the slot. To give up, cancel it: if that returns false, the slot has
   * been granted and must be released.
   */
  public @Nullable CompletableFuture<Slot> enqueue(@Nullable Object key) {
    BulkheadSettings current = settings;
    if (!current.keyed()) {
      return enqueueAt(whole, current.maxWaiters());
    }
    Object kept = Keys.of(key);
    while (true) {
      Slot free = tryAcquireFor(kept, size);
      if (free != null) {
        return CompletableFuture.completedFuture(free);
      }
      Compartment compartment = byKey.get(kept);
      if (compartment != null) {
        CompletableFuture<Slot> place = enqueueAt(compartment, current.maxWaiters());
        if (place != null || !compartment.retired()) {
          return place;
        }
      }
    }
  }

  private @Nullable CompletableFuture<Slot> enqueueAt(Compartment compartment, int maxWaiters) {
    int read = size;
    CompletableFuture<Slot> place = compartment.enqueue(read, maxWaiters);
    if (size > read) {
      // An update that added slots may have looked at the queue just before this call joined it.
      compartment.admitWaiters();
    }
    return place;
  }

  void forget(Object key, Compartment retired) {
    byKey.remove(key, retired);
  }

  /** Changes the settings. Running and waiting calls keep their places. */
  public void update(BulkheadSettings changed) {
    update(changed, false);
  }

  /** As {@link #update(BulkheadSettings)}. An adaptive bulkhead keeps its size, if that fits. */
  void update(BulkheadSettings changed, boolean adapts) {
    synchronized (this) {
      settings = changed;
      adaptive = adapts;
      size = adapts ? Math.min(size, changed.size()) : changed.size();
    }
    admitWaiters();
  }

  /**
   * Sets the size, unless the bulkhead has been made fixed since the caller's call began. If it has
   * grown, call {@link #admitWaiters}.
   */
  synchronized void adapt(int found) {
    if (adaptive) {
      size = Math.min(found, settings.size());
    }
  }

  void admitWaiters() {
    whole.admitWaiters();
    for (Compartment compartment : byKey.values()) {
      compartment.admitWaiters();
    }
  }

  public BulkheadSettings settings() {
    return settings;
  }

  int size() {
    return size;
  }

  int inUseUnkeyed() {
    return whole.inUse();
  }

  @Override
  public boolean hasRecovered(long now) {
    return inUse() == 0;
  }

  /** The slots in use, over all keys. */
  public int inUse() {
    return whole.inUse() + byKey.values().stream().mapToInt(Compartment::inUse).sum();
  }

  /** The calls that are waiting, over all keys. */
  public int waiting() {
    return whole.waiting() + byKey.values().stream().mapToInt(Compartment::waiting).sum();
  }

  /** The keys that have a call running or waiting. */
  public int keys() {
    return byKey.size();
  }
}

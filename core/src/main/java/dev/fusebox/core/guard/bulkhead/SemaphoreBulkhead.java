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

  public SemaphoreBulkhead(BulkheadSettings settings) {
    this.settings = settings;
  }

  /**
   * Takes a slot if one is free and nobody is waiting for it.
   *
   * @param key whose slots; ignored unless the bulkhead is keyed
   * @param reservePercent how many per cent of the slots must be free for this caller
   */
  public @Nullable Slot tryAcquire(@Nullable Object key, int reservePercent) {
    BulkheadSettings current = settings;
    int limit = current.size();
    if (reservePercent > 0) {
      limit -= (int) (((long) limit * reservePercent - 1) / 100);
    }
    if (current.keyed()) {
      return tryAcquireFor(Keys.of(key), limit);
    }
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
      return enqueueAt(whole, current);
    }
    Object kept = Keys.of(key);
    while (true) {
      Slot free = tryAcquireFor(kept, current.size());
      if (free != null) {
        return CompletableFuture.completedFuture(free);
      }
      Compartment compartment = byKey.get(kept);
      if (compartment != null) {
        CompletableFuture<Slot> place = enqueueAt(compartment, current);
        if (place != null || !compartment.retired()) {
          return place;
        }
      }
    }
  }

  private @Nullable CompletableFuture<Slot> enqueueAt(
      Compartment compartment, BulkheadSettings read) {
    CompletableFuture<Slot> place = compartment.enqueue(read);
    if (settings.size() > read.size()) {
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
    settings = changed;
    whole.admitWaiters();
    for (Compartment compartment : byKey.values()) {
      compartment.admitWaiters();
    }
  }

  public BulkheadSettings settings() {
    return settings;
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

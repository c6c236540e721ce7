package dev.fusebox.core.guard.limiter;

import dev.fusebox.core.guard.key.Keys;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * A bucket for each key, in bounded memory.
 *
 * <p>A bucket that has refilled is dropped, which gives its key nothing. In a full table {@link
 * Eviction} makes room for a new key. If it cannot, new keys share a fixed set of buckets by their
 * hash; a key that later gets a bucket of its own starts with what its shared one has spent.
 */
final class KeyTable {
  private static final int SHARED_BUCKETS = 4096;
  private static final int KEYS_PER_SWEEP = 200_000;

  /** While there is room, a key in use keeps its refilled bucket, to save making it again. */
  private static final long LINGER_NANOS = 2_000_000_000L;

  private final ConcurrentHashMap<Object, Bucket> own = new ConcurrentHashMap<>();
  private final ConcurrentHashMap<Object, Bucket> shared = new ConcurrentHashMap<>();
  private final Eviction eviction = new Eviction(own);
  private final AtomicInteger size = new AtomicInteger();
  private final LongAdder overflowed = new LongAdder();
  private final Object[] locks = new Object[32];
  private volatile Quota quota;
  private volatile long sweptAt;
  private @Nullable Iterator<Map.Entry<Object, Bucket>> unswept;
  private int sizeAfterSweep;

  KeyTable(Quota quota, long now) {
    this.quota = quota;
    this.sweptAt = now;
    for (int i = 0; i < locks.length; i++) {
      locks[i] = new Object();
    }
  }

  long acquire(@Nullable Object argument, long cost, int reservePercent, long now) {
    if (cost <= 0) {
      return 0;
    }
    Object key = Keys.of(argument);
    Bucket bucket = own.get(key);
    if (bucket != null && bucket.quota == quota) {
      long answer = bucket.acquire(cost, reservePercent, now);
      if (answer != Bucket.RETIRED) {
        return answer;
      }
    }
    // Otherwise two first calls of a key could take one from its own bucket and one from a shared.
    synchronized (locks[sharedPlace(key) % locks.length]) {
      return acquireFromNewBucket(key, cost, reservePercent, now);
    }
  }

  private long acquireFromNewBucket(Object key, long cost, int reservePercent, long now) {
    while (true) {
      Map<Object, Bucket> table = own;
      Object place = key;
      Bucket bucket = own.get(key);
      if (bucket == null) {
        bucket = add(key, cost, now);
      }
      if (bucket == null) {
        table = shared;
        place = sharedPlace(key);
        bucket = shared.get(place);
        if (bucket == null) {
          bucket = newBucket(0, now);
          shared.put(place, bucket);
        }
      }
      long answer =
          bucket.quota == quota ? bucket.acquire(cost, reservePercent, now) : Bucket.RETIRED;
      if (answer != Bucket.RETIRED) {
        if (table == shared) {
          overflowed.increment();
        }
        return answer;
      }
      bringUpToDate(table, place, bucket, now);
    }
  }

  /** Gives the key a bucket, if there is room or room can be made. */
  private @Nullable Bucket add(Object key, long cost, long now) {
    if (!takePlace(cost, now)) {
      return null;
    }
    Bucket before = shared.isEmpty() ? null : shared.get(sharedPlace(key));
    Bucket added = newBucket(before == null ? 0 : before.used(now), now);
    own.put(Keys.toKeep(key), added);
    return added;
  }

  private boolean takePlace(long cost, long now) {
    while (true) {
      int count = size.get();
      if (count >= quota.settings.maxKeys()) {
        int dropped = eviction.dropSome(cost, now);
        if (dropped > 0) {
          // The new key has one of their places, even if maxKeys has been lowered meanwhile.
          size.addAndGet(1 - dropped);
        }
        return dropped > 0;
      }
      if (size.compareAndSet(count, count + 1)) {
        return true;
      }
    }
  }

  /** A dropped bucket was full when it was swept, but may not have been at an earlier reading. */
  private Bucket newBucket(double used, long now) {
    long swept = sweptAt;
    return quota.bucket(used, now - swept < 0 ? swept : now);
  }

  private static int sharedPlace(Object key) {
    return ((key.hashCode() * 0x9E3779B9) >>> 16) % SHARED_BUCKETS;
  }

  /** On return the bucket has the current quota, or is no longer in the table. */
  private void bringUpToDate(Map<Object, Bucket> table, Object key, Bucket bucket, long now) {
    synchronized (bucket) {
      Quota current = quota;
      if (bucket.state != Bucket.RETIRED && bucket.quota != current) {
        table.put(key, bucket.moveTo(current, now));
      }
    }
  }

  void release(@Nullable Object argument, long cost, long acquiredAt, long now) {
    Object key = Keys.of(argument);
    Bucket bucket = own.get(key);
    if (bucket == null) {
      bucket = shared.get(sharedPlace(key));
    }
    if (bucket != null) {
      bucket.release(cost, acquiredAt, now);
    }
  }

  void update(Quota changed, long now) {
    quota = changed;
    own.forEach((key, bucket) -> bringUpToDate(own, key, bucket, now));
    shared.forEach((key, bucket) -> bringUpToDate(shared, key, bucket, now));
  }

  /** Drops refilled buckets. A large table takes several sweeps. One thread at a time. */
  void sweep(long now) {
    sweptAt = now;
    int count = size.get();
    int growth = Math.max(0, count - sizeAfterSweep);
    boolean crowded = !shared.isEmpty() || count + 2L * growth >= quota.settings.maxKeys();
    Iterator<Map.Entry<Object, Bucket>> entries =
        unswept == null ? own.entrySet().iterator() : unswept;
    for (int i = 0; i < KEYS_PER_SWEEP && entries.hasNext(); i++) {
      Map.Entry<Object, Bucket> entry = entries.next();
      if ((crowded || now - entry.getValue().lastUsed() >= LINGER_NANOS)
          && entry.getValue().dropFrom(own, entry.getKey(), 0, now)) {
        size.decrementAndGet();
      }
    }
    unswept = entries.hasNext() ? entries : null;
    sizeAfterSweep = size.get();
    shared.forEach((place, bucket) -> bucket.dropFrom(shared, place, 0, now));
    eviction.resume();
    if (!crowded || sizeAfterSweep == 0) {
      eviction.rewind();
    }
  }

  int size() {
    return size.get();
  }

  long overflowed() {
    return overflowed.sum();
  }
}

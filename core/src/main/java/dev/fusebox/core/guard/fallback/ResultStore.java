package dev.fusebox.core.guard.fallback;

import java.lang.ref.SoftReference;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One method's copied results, oldest first. They are held softly, so the collector takes them
 * before the application would run out of memory. Each sweep touches the reference, which keeps the
 * collector from taking them merely for being idle.
 */
final class ResultStore {
  static final int CAPACITY = 1_000;

  record Entry(@Nullable Object result, long bytes, long time) {}

  private SoftReference<@Nullable Map<CallKey, Entry>> entries = new SoftReference<>(null);
  private long bytes;

  private Map<CallKey, Entry> entries() {
    Map<CallKey, Entry> held = entries.get();
    if (held == null) {
      held = new LinkedHashMap<>();
      entries = new SoftReference<>(held);
      bytes = 0;
    }
    return held;
  }

  /** Returns by how many bytes the store has grown. */
  synchronized long put(CallKey key, Entry entry) {
    Map<CallKey, Entry> held = entries();
    long before = bytes;
    remove(key);
    held.put(key, entry);
    bytes += entry.bytes;
    if (held.size() > CAPACITY) {
      dropOldest();
    }
    return bytes - before;
  }

  /** The results as they are now. They never change, so another store may hold them too. */
  synchronized Map<CallKey, Entry> snapshot() {
    return new LinkedHashMap<>(entries());
  }

  synchronized @Nullable Entry get(CallKey key) {
    return entries().get(key);
  }

  synchronized void remove(CallKey key) {
    Entry removed = entries().remove(key);
    bytes -= removed == null ? 0 : removed.bytes;
  }

  /** Returns the bytes that this freed. */
  synchronized long dropOldest() {
    Iterator<Entry> oldestFirst = entries().values().iterator();
    if (!oldestFirst.hasNext()) {
      return 0;
    }
    long freed = oldestFirst.next().bytes;
    oldestFirst.remove();
    bytes -= freed;
    return freed;
  }

  /** Drops what is too old to serve, and returns whether nothing is left. */
  synchronized boolean sweep(long maxAgeNanos, long now) {
    Map<CallKey, Entry> held = entries();
    while (!held.isEmpty() && now - held.values().iterator().next().time > maxAgeNanos) {
      dropOldest();
    }
    return held.isEmpty();
  }

  synchronized long bytes() {
    return entries.refersTo(null) ? 0 : bytes;
  }

  synchronized void clear() {
    entries.clear();
  }
}

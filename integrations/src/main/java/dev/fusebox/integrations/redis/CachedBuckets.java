package dev.fusebox.integrations.redis;

import dev.fusebox.core.guard.key.Keys;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The {@link CachedBucket} of each key, under one version of a limit's settings. The table is
 * bounded. A key that does not fit is still limited, but each of its calls goes to Redis.
 */
final class CachedBuckets {
  final SharedSettings shared;
  private final @Nullable CachedBucket only;
  private final ConcurrentHashMap<Object, CachedBucket> byKey = new ConcurrentHashMap<>();

  CachedBuckets(SharedSettings shared, long now) {
    this.shared = shared;
    this.only = shared.settings.keyed() ? null : new CachedBucket(now);
  }

  @Nullable CachedBucket find(@Nullable Object key) {
    return only != null ? only : byKey.get(Keys.of(key));
  }

  /** The key's account, made if there is room for it. */
  @Nullable CachedBucket open(@Nullable Object key, long now) {
    CachedBucket known = find(key);
    if (known != null || byKey.size() >= shared.settings.maxKeys()) {
      return known;
    }
    return byKey.computeIfAbsent(Keys.toKeep(Keys.of(key)), unused -> new CachedBucket(now));
  }

  void sweep(long now) {
    byKey.values().removeIf(account -> account.idle(now));
  }

  int size() {
    return byKey.size();
  }
}

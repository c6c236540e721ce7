package dev.fusebox.agent.engine;

import dev.fusebox.control.Event;
import dev.fusebox.control.Status;
import dev.fusebox.core.guard.limiter.LimiterSettings;
import dev.fusebox.core.guard.limiter.SharedLimiter;
import dev.fusebox.core.metrics.EventLog;
import dev.fusebox.core.time.Timer;
import dev.fusebox.integrations.redis.SharedLimits;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Shared limits: in Redis if one is configured, and otherwise for this instance alone. */
final class RedisSharing implements SharedLimiter.Source {
  private final @Nullable SharedLimits redis;
  private final EventLog events;
  private final Set<String> alone = ConcurrentHashMap.newKeySet();

  RedisSharing(@Nullable String url, Timer timer, EventLog events) {
    this.events = events;
    this.redis =
        url == null
            ? null
            : new SharedLimits(
                url, timer, (mode, sentence) -> events.add(null, Event.Type.REDIS, sentence));
  }

  @Override
  public @Nullable SharedLimiter limiter(String name, LimiterSettings settings) {
    if (redis != null) {
      return redis.limiter(name, settings);
    }
    if (alone.add(name)) {
      events.add(
          null,
          Event.Type.REDIS,
          "The shared limit "
              + name
              + " applies to this instance alone, because the agent has no redis option.");
    }
    return null;
  }

  Status.Redis status() {
    return redis == null ? Status.Redis.NONE : redis.status();
  }

  void close() {
    if (redis != null) {
      redis.close();
    }
  }
}

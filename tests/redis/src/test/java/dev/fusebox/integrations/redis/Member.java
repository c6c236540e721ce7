package dev.fusebox.integrations.redis;

import static org.awaitility.Awaitility.await;

import dev.fusebox.RateLimited.Algorithm;
import dev.fusebox.control.Status;
import dev.fusebox.control.Status.Redis.Mode;
import dev.fusebox.control.text.Rate;
import dev.fusebox.core.guard.limiter.LimiterSettings;
import dev.fusebox.core.guard.limiter.SharedLimiter;
import dev.fusebox.core.time.SystemTimer;
import dev.fusebox.harness.Child;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;

/** One instance's shared limits, in the test's own JVM. */
final class Member implements AutoCloseable {
  final List<String> log = new CopyOnWriteArrayList<>();
  final SystemTimer timer = new SystemTimer();
  final SharedLimits limits;

  Member(String url) {
    limits = new SharedLimits(url, timer, (mode, message) -> log.add(mode + ": " + message));
  }

  /** A member whose deadline a busy machine cannot miss, once it is sharing. */
  static Member patient(String url) {
    Member member = new Member(url + (url.contains("?") ? "&" : "?") + "deadline=30s");
    member.awaitMode(Mode.SHARED);
    return member;
  }

  static void eventually(Callable<Boolean> condition) {
    await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(20))
        .atMost(Child.PATIENCE)
        .until(condition);
  }

  /** A token bucket for each key. */
  static LimiterSettings perKey(String rate, long burst) {
    return new LimiterSettings(Rate.parse(rate), Algorithm.TOKEN_BUCKET, burst, 0, true, 1000);
  }

  Limit limit(String name, String rate) {
    return limit(name, perKey(rate, -1));
  }

  Limit limit(String name, LimiterSettings settings) {
    return new Limit(limits.limiter(name, settings));
  }

  Status.Redis status() {
    return limits.status();
  }

  void awaitMode(Mode mode) {
    eventually(() -> status().mode() == mode);
  }

  @Override
  public void close() {
    limits.close();
    timer.close();
  }

  /** Calls a shared limiter as the pipeline does. One thread at a time. */
  static final class Limit {
    final SharedLimiter limiter;

    /** The calls that had to wait for Redis. */
    int asked;

    Limit(SharedLimiter limiter) {
      this.limiter = limiter;
    }

    long acquire(Object key, long cost, int reservePercent) {
      long answer = limiter.tryAcquire(key, cost, reservePercent, System.nanoTime());
      if (answer != SharedLimiter.ASK) {
        return answer;
      }
      asked++;
      return limiter.askAndWait(key, cost, reservePercent);
    }

    int passes(Object key, int calls) {
      int passed = 0;
      for (int i = 0; i < calls; i++) {
        passed += acquire(key, 1, 0) >= 0 ? 1 : 0;
      }
      return passed;
    }
  }
}

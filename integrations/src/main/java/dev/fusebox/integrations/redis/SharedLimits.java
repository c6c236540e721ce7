package dev.fusebox.integrations.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fusebox.RateLimited.Algorithm;
import dev.fusebox.control.Status;
import dev.fusebox.control.Status.Redis.Mode;
import dev.fusebox.control.text.Rate;
import dev.fusebox.core.AgentThread;
import dev.fusebox.core.guard.limiter.LimiterSettings;
import dev.fusebox.core.guard.limiter.SharedLimiter;
import dev.fusebox.core.time.Timer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The limits that this instance shares through one Redis, and the thread that watches it.
 *
 * <p>Other services may use the same Redis, so each limit has its own list of the instances that
 * share it. A list of all instances stands in for a limit that appears during an outage.
 */
public final class SharedLimits implements AutoCloseable {
  private static final long CHECK_MILLIS = 250;
  private static final int CHECKS_BETWEEN_COUNTS = 4;
  private static final long START_MILLIS = 5000;

  private final RedisUrl url;
  private final Timer timer;
  private final long startedAt;
  private final BiConsumer<String, String> onChange;
  private final Servers servers;
  private final String id = UUID.randomUUID().toString();
  private final InstanceRegistry everyone;
  private final Map<RedisLimiter, List<InstanceRegistry>> limiters = new ConcurrentHashMap<>();
  private final CompletableFuture<Void> started = new CompletableFuture<>();
  private final CountDownLatch closing = new CountDownLatch(1);
  private final Thread watcher = new AgentThread("redis", this::watch);
  private volatile int allInstances = 1;
  private @Nullable Mode reported;

  /**
   * Connects, and waits until that has succeeded or failed, for a few seconds at most. Otherwise
   * the first calls of every new instance would be judged as if it were alone.
   *
   * @param onChange hears the name of each new {@link Mode}, and a sentence about it
   * @throws IllegalArgumentException if the URL cannot be used
   */
  public SharedLimits(String url, Timer timer, BiConsumer<String, String> onChange) {
    this.url = new RedisUrl(url);
    this.timer = timer;
    this.startedAt = timer.nanoTime();
    this.onChange = onChange;
    this.servers = new Servers(this.url, timer, this::report);
    this.everyone = roster("instances", count -> allInstances = count);
    watcher.start();
    await(started, START_MILLIS);
  }

  private InstanceRegistry roster(String name, IntConsumer onCount) {
    return new InstanceRegistry(servers, url.keyPrefix() + name, () -> id, onCount);
  }

  /**
   * A limit that all instances share.
   *
   * @param name the same in every instance, and different for every limit
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The limiter hears the count.
  public SharedLimiter limiter(String name, LimiterSettings settings) {
    RedisLimiter limiter = newLimiter(name, settings);
    List<InstanceRegistry> rosters =
        List.of(
            roster("instances:" + name, limiter::counted),
            new InstanceRegistry(
                servers,
                url.keyPrefix() + "settings:" + name,
                limiter::fingerprint,
                limiter::settingsCounted));
    limiters.put(limiter, rosters);
    rosters.forEach(InstanceRegistry::stay);
    return limiter;
  }

  private RedisLimiter newLimiter(String name, LimiterSettings settings) {
    return new RedisLimiter(
        name, settings, url, servers, timer, allInstances, startedAt, limiters::remove);
  }

  public Status.Redis status() {
    String trouble = servers.trouble();
    return new Status.Redis(
        trouble == null ? Mode.SHARED : Mode.LOCAL_SHARE,
        url.toString(),
        // Those that have all its limits are the instances of this service.
        limiters.keySet().stream().mapToInt(RedisLimiter::instances).min().orElse(allInstances),
        trouble == null ? lesserError() : trouble);
  }

  private @Nullable String lesserError() {
    return limiters.keySet().stream()
        .map(RedisLimiter::conflict)
        .filter(Objects::nonNull)
        .findFirst()
        .orElseGet(servers::recentError);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Each limiter hears its own count.
  private void watch() {
    try {
      servers.check();
      await(everyone.stay(), START_MILLIS);
      rehearse();
      started.complete(null);
      report();
      for (long checks = 1; !closing.await(CHECK_MILLIS, MILLISECONDS); checks++) {
        servers.check();
        if (checks % CHECKS_BETWEEN_COUNTS == 0) {
          limiters.values().forEach(rosters -> rosters.forEach(InstanceRegistry::stay));
        }
        await(everyone.stay(), CHECK_MILLIS);
        report();
      }
      limiters.values().forEach(rosters -> rosters.forEach(InstanceRegistry::leave));
      await(everyone.leave(), CHECK_MILLIS);
    } catch (InterruptedException e) {
      // Nothing of the agent's interrupts this thread; whoever did wants it to end.
    } finally {
      started.complete(null);
      servers.close();
    }
  }

  /**
   * Loads the classes of a decision, which could take much of the first caller's deadline. The call
   * is dearer than its window allows, so the script stores nothing.
   */
  private void rehearse() {
    LimiterSettings one =
        new LimiterSettings(new Rate(1, 1000), Algorithm.FIXED_WINDOW, 1, 0, true, 1);
    newLimiter("", one).askAndWait("", 2, 0);
  }

  private static void await(Future<?> future, long millis) {
    try {
      future.get(millis, MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (TimeoutException | ExecutionException e) {
      // The status says what is wrong.
    }
  }

  private synchronized void report() {
    Status.Redis status = status();
    if (status.mode() == reported || !started.isDone() || closing.getCount() == 0) {
      return;
    }
    reported = status.mode();
    onChange.accept(
        status.mode().name(),
        status.mode() == Mode.SHARED
            ? "shared limits are decided by " + url
            : "Redis cannot decide shared limits ("
                + status.error()
                + "), so this instance holds itself to 1/"
                + status.instances()
                + " of each until it can");
  }

  /** Leaves the lists of instances, and ends the threads and connections. */
  @Override
  public void close() {
    closing.countDown();
    try {
      watcher.join(2 * CHECK_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}

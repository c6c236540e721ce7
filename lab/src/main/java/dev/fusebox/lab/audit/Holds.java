package dev.fusebox.lab.audit;

import dev.fusebox.control.TargetKind;
import dev.fusebox.control.TracedCall;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/**
 * Limits the calls that hang at once. Each holds a thread or a connection that other requests need,
 * so a client with a pool is left more than half of its default size.
 */
final class Holds {
  private static final int FEWEST = 4;
  private static final int MOST = 20;

  /** By the start of the client's class name. */
  private static final Map<String, Integer> POOLED_CLIENTS =
      Map.of("org.apache.http.", 1, "org.apache.hc.", 2, "redis.clients.", 3);

  private static final int DATABASE_CONNECTIONS = 4;

  private final Semaphore all = new Semaphore(FEWEST, true);
  private final Map<String, Semaphore> pools = new ConcurrentHashMap<>();
  private volatile int most = FEWEST;

  /** Allows more at once where there are many to get through. Call it before any hold. */
  void allowFor(int hangs) {
    most = Math.max(FEWEST, Math.min(MOST, hangs / 3));
    all.release(most - FEWEST);
  }

  int most() {
    return most;
  }

  /** Runs work that hangs a call, once there is room. */
  <T> T hold(TracedCall call, Supplier<T> work) {
    int size = TargetKind.of(call.target()) == TargetKind.JDBC ? DATABASE_CONNECTIONS : MOST;
    for (Map.Entry<String, Integer> client : POOLED_CLIENTS.entrySet()) {
      size = call.client().startsWith(client.getKey()) ? client.getValue() : size;
    }
    int permits = size;
    String server = call.target().replaceFirst("/.*", "");
    Semaphore pool =
        pools.computeIfAbsent(server + " " + size, unused -> new Semaphore(permits, true));
    return with(pool, 1, () -> with(all, 1, work));
  }

  /** Runs work while no call is held. */
  <T> T withNone(Supplier<T> work) {
    return with(all, most, work);
  }

  private static <T> T with(Semaphore semaphore, int permits, Supplier<T> work) {
    try {
      semaphore.acquire(permits);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Session.stopped();
    }
    try {
      return work.get();
    } finally {
      semaphore.release(permits);
    }
  }
}

package com.example.shop;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fusebox.Observed;

/**
 * Stands in for a database with a real limit: it starts so many queries a second, and the rest
 * queue. Past that rate the queue, and with it latency, grows without end.
 */
final class Database {
  /** A limit with room to spare under the default capacity of 200 queries a second. */
  static final String SAFE_RATE = "140/s";

  static final int BURST = 30;

  private static final long QUERY_NANOS = MILLISECONDS.toNanos(5);

  private final long spacingNanos;
  private long nextStart = System.nanoTime();

  Database(int queriesPerSecond) {
    spacingNanos = SECONDS.toNanos(1) / queriesPerSecond;
  }

  @Observed
  void query() throws InterruptedException {
    NANOSECONDS.sleep(joinQueue() + QUERY_NANOS);
  }

  /** Returns how long the caller must wait for its turn. */
  private synchronized long joinQueue() {
    long now = System.nanoTime();
    long wait = Math.max(0, nextStart - now);
    nextStart = now + wait + spacingNanos;
    return wait;
  }
}

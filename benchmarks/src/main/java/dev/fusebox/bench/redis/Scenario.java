package dev.fusebox.bench.redis;

import java.time.Duration;

/** A limit, and the keys that calls take turns with. */
enum Scenario {
  ADMITTING("one key, under its limit", 100_000_000, Duration.ofSeconds(1), 1),
  REFUSING("one key, over 1,000/s", 1000, Duration.ofSeconds(1), 1),
  REFUSING_FAST("one key, over 100,000/s", 100_000, Duration.ofSeconds(1), 1),
  COLD("100,000 keys, 5/m each", 5, Duration.ofMinutes(1), 100_000);

  final String title;
  final int permits;
  final Duration period;
  final int keys;

  Scenario(String title, int permits, Duration period, int keys) {
    this.title = title;
    this.permits = permits;
    this.period = period;
    this.keys = keys;
  }
}

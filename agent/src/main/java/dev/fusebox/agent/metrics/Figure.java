package dev.fusebox.agent.metrics;

/**
 * The places of a target's counts in an array, and their keys in a step of its history. The first
 * ten are the ordinals of the outcomes.
 */
final class Figure {
  static final int FALLBACKS = 10;
  static final int STALE = 11;
  static final int RETRIES = 12;
  static final int INJECTED = 13;
  static final int WOULD_REFUSE = 14;
  static final int UNSENT = 15;
  static final int ATTEMPTS = 16;
  static final int SENT = 17;
  static final int COUNT = 18;

  /** In a step only: one more than the ordinal of the breaker's state. */
  static final int BREAKER = COUNT;

  /** In a step only: the key of the first latency bucket. */
  static final int LATENCY = BREAKER + 1;

  private Figure() {}

  /** The key of a latency bucket. */
  static int latency(int page, int offset) {
    return LATENCY + page * Counts.PAGE_SIZE + offset;
  }
}

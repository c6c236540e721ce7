package dev.fusebox.core.metrics;

/**
 * The index of each of a meter's totals, both in an array and as a key of {@link SparseCounts}.
 * Indexes 0 to 9 are the ordinals of the outcomes.
 */
public final class CountIndex {
  public static final int FALLBACKS = 10;
  public static final int STALE = 11;
  public static final int RETRIES = 12;
  public static final int INJECTED = 13;
  public static final int WOULD_REFUSE = 14;
  static final int UNSENT = 15;
  public static final int ATTEMPTS = 16;
  public static final int SENT = 17;

  /** Retries that are also counted as calls, and so must not be added to the attempts. */
  static final int RETRY_CALLS = 18;

  static final int COUNT = 19;

  /** In a step of history, the breaker's state: its ordinal plus one, or 0 with no breaker. */
  static final int BREAKER = COUNT;

  /** In a step of history, an adaptive bulkhead's size, or 0 with none. */
  static final int LIMIT = BREAKER + 1;

  /** The key of the first latency bucket. */
  static final int LATENCY = LIMIT + 1;

  private CountIndex() {}

  /** The key of a latency bucket. */
  static int latency(int page, int offset) {
    return LATENCY + page * Counts.PAGE_SIZE + offset;
  }
}

package dev.fusebox.core.call;

/**
 * Stands for a dependency's response that has a {@code Retry-After}: as the attempt's failure if it
 * is a server error, and else as its result. No caller ever sees it.
 */
public final class RetryAfter extends Exception {
  private final long nanos;

  public RetryAfter(long nanos) {
    super(null, null, false, false);
    this.nanos = nanos;
  }

  public long nanos() {
    return nanos;
  }
}

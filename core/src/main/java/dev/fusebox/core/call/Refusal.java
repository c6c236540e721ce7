package dev.fusebox.core.call;

import dev.fusebox.control.Outcome;

/**
 * A guard's decision to reject a call. The exception is created only if the caller or a fallback
 * will see it.
 */
public final class Refusal extends Decision {
  private static final long MILLISECOND = 1_000_000;
  private static final long SECOND = 1_000_000_000L;

  final Outcome outcome;
  final String message;
  final long retryAfterNanos;

  /**
   * Describes a refusal.
   *
   * @param retryAfterNanos when a call could pass again; 0 if the guard cannot tell
   */
  public Refusal(Outcome outcome, String message, long retryAfterNanos) {
    this.outcome = outcome;
    this.message = message;
    this.retryAfterNanos = retryAfterNanos > 0 ? retryAfterNanos : SECOND;
  }

  /**
   * This refusal with another time to retry, rounded up to a millisecond. Refusals come in floods,
   * and those within the same millisecond are one object.
   */
  public Refusal after(long nanos) {
    long rounded =
        nanos > 0
            ? (Math.min(nanos, Deferred.FOREVER) + MILLISECOND - 1) / MILLISECOND * MILLISECOND
            : SECOND;
    return rounded == retryAfterNanos ? this : new Refusal(outcome, message, rounded);
  }

  @Override
  public boolean isShared() {
    return true;
  }
}

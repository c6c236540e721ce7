package dev.fusebox.core.call;

import dev.fusebox.control.Outcome;

/**
 * A guard's decision to reject a call. The exception is created only if the caller or a fallback
 * will see it.
 */
public final class Refusal extends Decision {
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
}

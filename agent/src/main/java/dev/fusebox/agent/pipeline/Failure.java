package dev.fusebox.agent.pipeline;

import dev.fusebox.agent.guard.fallback.LastGood;
import dev.fusebox.control.Outcome;
import org.jspecify.annotations.Nullable;

/** A call that has been counted, and has no result to return. */
final class Failure {
  private static final long SECOND = 1_000_000_000L;

  final Chain chain;
  final long endedAt;

  /** Whether the exception was an injected one. */
  final boolean injected;

  /** Null for a refusal by this method, whose exception is built only if somebody wants it. */
  private final @Nullable Throwable thrown;

  private final Outcome outcome;
  private final long retryAfterNanos;

  /** Whether any attempt reached the body, which may have used up an argument. */
  boolean bodyRan;

  /** Null unless the method keeps its last good results. */
  LastGood.@Nullable Call lastGood;

  /** Whether {@link #answer} gave a fallback method's result. */
  boolean fellBack;

  /**
   * Describes a failure.
   *
   * @param retryAfterNanos for a refusal; 0 if the guard cannot tell
   */
  Failure(
      Chain chain,
      Outcome outcome,
      @Nullable Throwable thrown,
      boolean injected,
      long retryAfterNanos,
      long endedAt) {
    this.chain = chain;
    this.outcome = outcome;
    this.thrown = thrown;
    this.injected = injected;
    this.retryAfterNanos = retryAfterNanos > 0 ? retryAfterNanos : SECOND;
    this.endedAt = endedAt;
  }

  /** Returns or throws what the caller gets. */
  @Nullable Object answer(Invocation invocation) throws Throwable {
    if (chain.recovery == null) {
      throw exception(invocation, true);
    }
    return chain.recovery.answer(invocation, this);
  }

  boolean hasNoExceptionYet() {
    return thrown == null;
  }

  Throwable exception(Invocation invocation, boolean stackTrace) {
    if (thrown != null) {
      return thrown;
    }
    String message = chain.refusalMessage(invocation.site, outcome);
    Binding binding = invocation.binding();
    return stackTrace
        ? binding.rejection(outcome, message, retryAfterNanos, true)
        : binding.quietRejection(outcome, message, retryAfterNanos);
  }
}

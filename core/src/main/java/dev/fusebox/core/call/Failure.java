package dev.fusebox.core.call;

import dev.fusebox.core.context.SpanEvent;
import dev.fusebox.core.invoke.Binding;
import dev.fusebox.core.invoke.Invocation;
import dev.fusebox.core.request.InboundRequest;
import dev.fusebox.core.request.SampledCall;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A call that failed or was refused, after it has been counted. It gives the caller a fallback's
 * result or an exception.
 */
public final class Failure {
  private final Chain chain;
  private final @Nullable Recovery recovery;
  private final @Nullable Throwable thrown;
  private final @Nullable Refusal refusal;
  private final boolean injected;
  private final boolean bodyRan;
  private final long endedAt;
  private boolean fellBack;
  private @Nullable Class<?> owner;
  private @Nullable SampledCall sampledFallback;

  /** Exactly one of {@code thrown} and {@code refusal} is given. */
  Failure(
      Chain chain,
      @Nullable Recovery recovery,
      @Nullable Throwable thrown,
      @Nullable Refusal refusal,
      boolean injected,
      boolean bodyRan,
      long endedAt) {
    this.bodyRan = bodyRan;
    this.chain = chain;
    this.recovery = recovery;
    this.thrown = thrown;
    this.refusal = refusal;
    this.injected = injected;
    this.endedAt = endedAt;
  }

  /** Returns or throws what the caller gets. */
  public @Nullable Object answer(Invocation invocation) throws Throwable {
    if (recovery == null) {
      throw exception(invocation, true);
    }
    owner = invocation.owner();
    return recovery.answer(invocation, this);
  }

  /** What the call threw, or a new exception for a refusal by one of its own guards. */
  public Throwable exception(Invocation invocation, boolean stackTrace) {
    if (refusal == null) {
      return Objects.requireNonNull(thrown);
    }
    Binding binding = invocation.binding();
    return stackTrace
        ? binding.rejection(refusal.outcome, refusal.message, refusal.retryAfterNanos, true)
        : binding.quietRejection(refusal.outcome, refusal.message, refusal.retryAfterNanos);
  }

  /** Whether one of the method's own guards refused the call, so that it has no exception yet. */
  public boolean isOwnRefusal() {
    return refusal != null;
  }

  /** When a refused call could pass; 0 if it was not refused. */
  public long retryAfterNanos() {
    return refusal == null ? 0 : refusal.retryAfterNanos;
  }

  /** Whether a fault ended the last attempt. */
  public boolean wasInjected() {
    return injected;
  }

  /** Whether {@link #answer} gave a fallback method's result, which may itself finish later. */
  public boolean fellBack() {
    return fellBack;
  }

  /**
   * Counts an answer that stands in for the call's own, and marks the request as degraded.
   *
   * @param stale true for a kept result, and false for a fallback method's
   */
  public void answered(boolean stale) {
    fellBack = !stale;
    count(stale);
  }

  /** As {@link #answered}, for a value that a setting gives. */
  public void answeredByValue() {
    count(false);
  }

  private void count(boolean stale) {
    chain.meter.fallback(chain.timer.nanoTime() - endedAt, stale);
    SpanEvent.FALLBACK.add(owner, chain.target.name(), stale ? "stale" : "fallback");
    InboundRequest request = InboundRequest.current();
    if (request != null) {
      request.markDegraded();
    }
  }

  /** Starts the run of a fallback method. Null if it is outside the sample. */
  public @Nullable SampledCall sampleFallback() {
    sampledFallback = SampledCall.ofFallback(chain.target);
    return sampledFallback;
  }

  /** What {@link #sampleFallback} gave, for work that the fallback's result has yet to start. */
  public @Nullable SampledCall sampledFallback() {
    return sampledFallback;
  }

  /** As {@link Call#bodyRan}. */
  public boolean bodyRan() {
    return bodyRan;
  }

  public long endedAt() {
    return endedAt;
  }
}

package dev.fusebox.agent.pipeline;

import dev.fusebox.agent.guard.retry.Backoff;
import dev.fusebox.agent.guard.retry.RetryBudget;
import dev.fusebox.agent.settings.GuardSettings;
import java.util.concurrent.ThreadLocalRandom;

/** A method's retry settings, and its budget. */
final class Retries {
  final RetryBudget budget;
  final ExceptionFilter filter;
  final int attempts;
  private final long backoffNanos;
  private final long maxBackoffNanos;

  Retries(GuardSettings settings, RetryBudget budget) {
    this.budget = budget;
    this.filter = new ExceptionFilter(settings);
    this.attempts = (int) settings.whole("attempts");
    this.backoffNanos = settings.nanos("backoff");
    this.maxBackoffNanos = settings.nanos("maxBackoff");
  }

  /** The pause after this many failed attempts. */
  long pauseNanos(int failed) {
    return Backoff.nanos(backoffNanos, maxBackoffNanos, failed, ThreadLocalRandom.current());
  }
}

package dev.fusebox.agent.pipeline;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What a body, or a fallback, has set going.
 *
 * @param result completes when the work can be judged
 * @param ended completes when the work is over, which for a stream is later
 * @param cancel asks the work to stop
 * @param cancelStopsIt false where cancelling only completes a future, and the work may run on
 */
public record Work(
    CompletableFuture<@Nullable Object> result,
    CompletableFuture<?> ended,
    Runnable cancel,
    boolean cancelStopsIt) {

  /** Work that is over. */
  public static Work ofValue(@Nullable Object value) {
    return over(CompletableFuture.completedFuture(value));
  }

  static Work ofFailure(Throwable failure) {
    return over(CompletableFuture.failedFuture(failure));
  }

  private static Work over(CompletableFuture<@Nullable Object> result) {
    return new Work(result, result, () -> {}, true);
  }
}

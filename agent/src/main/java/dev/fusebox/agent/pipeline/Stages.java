package dev.fusebox.agent.pipeline;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** {@link CompletionStage} and {@link CompletableFuture} as return types. */
@SuppressWarnings("FutureReturnValueIgnored") // The callbacks only complete other futures.
final class Stages {

  private Stages() {}

  /** Whether there is nothing to wait for. A method that returns null has not failed either. */
  static boolean hasSucceeded(@Nullable Object returned) {
    return returned == null
        || (returned.getClass() == CompletableFuture.class
            && returned instanceof CompletableFuture<?> future
            && future.isDone()
            && !future.isCompletedExceptionally());
  }

  static Work follow(@Nullable Object returned) {
    if (!(returned instanceof CompletionStage<?> stage)) {
      return Work.ofValue(null);
    }
    CompletableFuture<@Nullable Object> result = new CompletableFuture<>();
    stage.whenComplete((value, failure) -> complete(result, value, failure));
    return new Work(result, result, () -> cancel(stage), false);
  }

  static void complete(
      CompletableFuture<@Nullable Object> future,
      @Nullable Object value,
      @Nullable Throwable failure) {
    if (failure == null) {
      future.complete(value);
    } else {
      future.completeExceptionally(failure);
    }
  }

  static void cancel(CompletionStage<?> stage) {
    try {
      if (stage instanceof Future<?> future) {
        future.cancel(true);
      }
    } catch (UnsupportedOperationException minimalStage) {
      // It runs to its end, and keeps its slot until then.
    }
  }
}

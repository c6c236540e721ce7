package dev.fusebox.agent.pipeline;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A return type that does nothing until somebody subscribes, and then for each subscriber. */
public interface AsyncType {
  /** Starts one guarded call. */
  interface Launcher {
    /**
     * Returns the call's answer; cancelling it cancels the call.
     *
     * @param subscribe sets going what the body or a fallback returned, which may be null
     */
    CompletableFuture<@Nullable Object> launch(Function<@Nullable Object, Work> subscribe);
  }

  /** The value that the guarded method returns. */
  Object wrap(Launcher launcher);
}

package dev.fusebox.core.context;

import org.jspecify.annotations.Nullable;

/** A request whose framework keeps its Micrometer observation with it, and in no thread-local. */
public interface ObservedRequest {
  /** The application's {@code Observation.Context} for this request, if it has one. */
  @Nullable Object observation();

  void observation(@Nullable Object context);
}

package dev.fusebox.core.invoke;

import org.jspecify.annotations.Nullable;

/** A call of a Kotlin suspend function that has yet to be made, and lacks only its continuation. */
@FunctionalInterface
public interface Suspending {
  /** Makes the call. Returns its result, or Kotlin's mark that it has suspended. */
  @Nullable Object start(Object continuation) throws Throwable;
}

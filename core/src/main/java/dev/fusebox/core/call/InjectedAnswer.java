package dev.fusebox.core.call;

import org.jspecify.annotations.Nullable;

/** Ends an attempt with an injected result or exception, without running the body. */
final class InjectedAnswer extends Decision {
  final @Nullable Object returned;
  final @Nullable Throwable thrown;

  InjectedAnswer(@Nullable Object returned, @Nullable Throwable thrown) {
    this.returned = returned;
    this.thrown = thrown;
  }
}

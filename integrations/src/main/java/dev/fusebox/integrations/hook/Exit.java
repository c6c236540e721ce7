package dev.fusebox.integrations.hook;

import org.jspecify.annotations.Nullable;

/**
 * Runs after a hooked method's body, on the same thread, even if the agent has been detached since.
 * Whatever it throws is reported once, and the caller gets what the body gave.
 */
@FunctionalInterface
public interface Exit {
  /** Returns what the caller gets instead, or null to let the body's result or exception stand. */
  @Nullable Answer exit(@Nullable Object returned, @Nullable Throwable thrown) throws Throwable;

  /** An exit that closes something, and lets the body's result stand. */
  static Exit closing(AutoCloseable held) {
    return (returned, thrown) -> {
      held.close();
      return null;
    };
  }
}

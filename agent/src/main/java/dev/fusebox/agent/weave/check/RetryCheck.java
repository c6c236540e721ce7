package dev.fusebox.agent.weave.check;

import dev.fusebox.agent.settings.GuardSettings;

/** What makes a retry unusable. */
public final class RetryCheck {
  private RetryCheck() {}

  public static void check(GuardSettings guard, Interceptors around) {
    around.requireNoWritingTransaction();
    if (guard.nanos("maxBackoff") < guard.nanos("backoff")) {
      throw new IllegalArgumentException(
          "maxBackoff: it is shorter than backoff; raise it, or leave it out");
    }
  }
}

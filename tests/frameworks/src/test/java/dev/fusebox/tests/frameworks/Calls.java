package dev.fusebox.tests.frameworks;

import dev.fusebox.RateLimitedException;
import java.util.concurrent.Callable;

/** What the forked applications say of their calls. */
public final class Calls {
  private Calls() {}

  /** How many of ten calls a rate limit admits. */
  public static int admitted(Callable<?> call) throws Exception {
    int admitted = 0;
    for (int i = 0; i < 10; i++) {
      try {
        call.call();
        admitted++;
      } catch (RateLimitedException refused) {
        // It is left out of the count.
      }
    }
    return admitted;
  }
}

package dev.fusebox.tests.guard;

import static dev.fusebox.agent.engine.Woven.rig;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fusebox.RateLimited;
import dev.fusebox.Retry;
import dev.fusebox.Timeout;
import dev.fusebox.agent.engine.Woven;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A call earns retry budget in the same way, whichever other guards its method has. */
@ExtendWith(Woven.class)
class RetryBudgetPathsTest {
  @SuppressWarnings("DoNotCallSuggester")
  static class Service {
    @Retry(backoff = "0")
    @RateLimited(value = "1/h", burst = 1, cost = 1)
    static void plain() {
      throw new IllegalStateException();
    }

    @Retry(backoff = "0")
    @RateLimited(value = "1/h", burst = 1, cost = 1)
    @Timeout("30s")
    static void timed() {
      throw new IllegalStateException();
    }
  }

  private static long retriesAfterAFloodOfRefusals(String name, Runnable method) {
    for (int call = 0; call < 5_000; call++) {
      var unused = catchThrowable(method::run);
    }
    rig().set("*$Service#" + name, "rateLimited", "false");
    for (int call = 0; call < 100; call++) {
      var unused = catchThrowable(method::run);
    }
    return rig().target("#" + name).retries();
  }

  @Test
  void refusedCallsEarnNoRetries() {
    assertThat(retriesAfterAFloodOfRefusals("plain", Service::plain))
        .isBetween(15L, 20L)
        .isEqualTo(retriesAfterAFloodOfRefusals("timed", Service::timed));
  }
}

package dev.fusebox.tests.async;

import dev.fusebox.Observed;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

@Tag("async")
class FuturesIT {
  @Nested
  class OfStage extends AsyncSuite {
    @Observed
    CompletableFuture<String> fetch(Work work) {
      return work.start();
    }

    CompletableFuture<String> spare(Work work, Throwable cause) {
      return work.after(cause).start();
    }

    @Override
    protected CompletableFuture<String> call(Work work) {
      return fetch(work);
    }
  }
}

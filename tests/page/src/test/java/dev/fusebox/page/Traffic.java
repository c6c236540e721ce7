package dev.fusebox.page;

import static dev.fusebox.page.Page.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.harness.SampleShop;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Ten requests a second to one path of a shop, one at a time, until it is closed. */
final class Traffic implements AutoCloseable {
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

  Traffic(SampleShop shop, String path) {
    var unused = timer.scheduleWithFixedDelay(() -> shop.get(path), 0, 100, TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    timer.shutdown();
    eventually(() -> assertThat(timer.isTerminated()).isTrue());
  }
}

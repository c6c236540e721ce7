package dev.fusebox.cli;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** On Ctrl-C, has a run lift its faults at once, rather than when their leases end. */
final class StopOnExit implements AutoCloseable {
  /** Long enough to lift the faults and write the reports, which takes a moment. */
  private static final int SHUTDOWN_SECONDS = 5;

  private final CountDownLatch finished = new CountDownLatch(1);

  /** Keeps the JVM from exiting until {@link #close}, after it has run {@code cancel}. */
  StopOnExit(Runnable cancel) {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(cancel), "fusebox-stop"));
  }

  private void stop(Runnable cancel) {
    cancel.run();
    try {
      finished.await(SHUTDOWN_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    finished.countDown();
  }
}

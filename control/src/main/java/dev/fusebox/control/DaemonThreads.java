package dev.fusebox.control;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Makes named daemon threads. They inherit no thread-locals and no context class loader from the
 * application thread that happened to start them.
 */
public final class DaemonThreads implements ThreadFactory {
  private final String job;
  private final AtomicInteger made = new AtomicInteger();

  /** Threads will be named {@code fusebox-JOB-N}. */
  public DaemonThreads(String job) {
    this.job = job;
  }

  @Override
  public Thread newThread(Runnable work) {
    Thread thread =
        new Thread(null, work, "fusebox-" + job + "-" + made.incrementAndGet(), 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(DaemonThreads.class.getClassLoader());
    return thread;
  }
}

package dev.fusebox.tests.api;

import dev.fusebox.Bulkhead;
import dev.fusebox.CircuitBreaker;
import dev.fusebox.Fallback;
import dev.fusebox.Observed;
import dev.fusebox.RateLimited;
import dev.fusebox.Retry;
import dev.fusebox.Switchable;
import dev.fusebox.harness.Puppet;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** The application under the agent. Each test has a method of its own, since they share one JVM. */
public final class Service {
  static final String ODD_FEATURE = "<img src=x> \"tips\" \\ {é}";

  private Service() {}

  public static void main(String[] args) throws Exception {
    Puppet.serve(Service.class);
  }

  @Observed
  static void plain() {}

  @Observed
  static void busy() {}

  @Observed
  static void idle() {}

  @Switchable(ODD_FEATURE)
  @Bulkhead(3)
  @RateLimited("100/s")
  static void tips() {}

  @CircuitBreaker(window = "10", minCalls = 10, openFor = "1h")
  static void slow() throws Exception {
    Thread.sleep(20);
    throw new IOException("down");
  }

  @Retry(attempts = 3, backoff = "1ms")
  @Fallback("instead")
  static String retried() throws IOException {
    return unreachable();
  }

  private static String unreachable() throws IOException {
    throw new IOException("down");
  }

  static String instead() {
    return "fallback";
  }

  /** Calls a method so many times, and tells how many of the calls threw. */
  public static long failures(String method, String times) throws ReflectiveOperationException {
    long failures = 0;
    for (int i = Integer.parseInt(times); i > 0; i--) {
      try {
        Service.class.getDeclaredMethod(method).invoke(null);
      } catch (InvocationTargetException e) {
        failures++;
      }
    }
    return failures;
  }

  public static String busyOnFourThreads() {
    CompletableFuture.allOf(
            IntStream.range(0, 4)
                .mapToObj(
                    thread ->
                        CompletableFuture.runAsync(
                            () -> {
                              for (int i = 0; i < 25_000; i++) {
                                busy();
                              }
                            },
                            work -> new Thread(work).start()))
                .toArray(CompletableFuture<?>[]::new))
        .join();
    return "done";
  }
}

package dev.fusebox.tests.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/**
 * Runs one scenario twice, side by side: with a broker that really misbehaves, and with a fault.
 */
final class Comparison {
  /** A step that a scenario or a comparison takes. */
  @FunctionalInterface
  interface Step {
    void on(Topic topic) throws Exception;
  }

  /** Uses a topic, starts the trouble when it is ready, and says what it saw. */
  @FunctionalInterface
  interface Scenario {
    Seen run(Topic topic, Step trouble) throws Exception;
  }

  /**
   * What the application saw.
   *
   * @param result {@code ok}, or the exception's class
   * @param data the records in the log, or those that were consumed
   */
  record Seen(String result, Duration took, List<String> data) {
    static Seen timing(Callable<?> call, Callable<List<String>> data) throws Exception {
      long start = System.nanoTime();
      Throwable thrown = catchThrowable(call::call);
      Duration took = Duration.ofNanos(System.nanoTime() - start);
      Throwable cause = thrown instanceof ExecutionException ? thrown.getCause() : thrown;
      return new Seen(cause == null ? "ok" : cause.getClass().getSimpleName(), took, data.call());
    }
  }

  private Comparison() {}

  /**
   * Requires the same result and the same data of both, and returns what was seen under the fault.
   * A busy machine can make either take longer, so the times are only held to a floor, and printed.
   */
  static Seen of(String name, Duration atLeast, Scenario scenario, Step real, String... fault)
      throws Exception {
    Future<Seen> really = Topic.THREADS.submit(() -> run(scenario, real));
    Seen injected = run(scenario, topic -> topic.inject(fault));
    System.out.printf("%s%n  real:     %s%n  injected: %s%n", name, really.get(), injected);
    assertThat(injected.result).isEqualTo(really.get().result);
    assertThat(injected.data).isEqualTo(really.get().data);
    // Kafka's clients count their timeouts in whole milliseconds of the wall clock.
    assertThat(List.of(injected.took, really.get().took))
        .allMatch(took -> took.plusMillis(20).compareTo(atLeast) >= 0);
    return injected;
  }

  private static Seen run(Scenario scenario, Step trouble) throws Exception {
    try (Topic topic = new Topic()) {
      return scenario.run(topic, trouble);
    }
  }
}

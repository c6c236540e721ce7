package dev.fusebox.tests.async;

import static dev.fusebox.tests.async.Agent.guard;
import static dev.fusebox.tests.async.Agent.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What also holds for a stream. A subclass has a method {@code numbers(Iterable)} of its kind. */
public abstract class StreamSuite extends AsyncSuite {
  private final String numbers = getClass().getName() + "#numbers";

  /** Waits for at most so many elements of {@code numbers}, and then cancels. */
  protected abstract List<Integer> take(int count, Iterable<Integer> source);

  @Test
  void anEndlessStreamFlowsAndStopsWhenItsSubscriberHasEnough() {
    Iterable<Integer> endless = () -> Stream.iterate(1, n -> n + 1).iterator();
    guard(numbers, "bulkhead=1");
    long before = Agent.target(numbers).outcomes().ok();
    for (int i = 0; i < Agent.PAST_THE_SAMPLE; i++) {
      assertThat(take(3, endless)).containsExactly(1, 2, 3);
    }
    guard(numbers, "timeout=1h");

    assertThat(take(1, endless)).containsExactly(1);
    assertThat(take(1_000, endless)).hasSize(1_000).isSorted();
    assertThat(take(3, List.of())).isEmpty();
    until(() -> Agent.target(numbers).bulkhead().inUse() == 0);
    assertThat(Agent.target(numbers).outcomes().ok() - before).isEqualTo(Agent.PAST_THE_SAMPLE + 3);
  }

  @Test
  void aStreamIsRetriedOnlyBeforeItsFirstElement() {
    guard(numbers, "retry.attempts=5", "retry.backoff=1ms");
    AtomicInteger runs = new AtomicInteger();
    Iterable<Integer> breaksAtOnceAndThenLater =
        () -> {
          int breaksAt = runs.incrementAndGet() == 1 ? 0 : 5;
          return Stream.iterate(0, n -> n + 1).map(n -> n / (breaksAt - n)).iterator();
        };

    assertThatThrownBy(() -> take(9, breaksAtOnceAndThenLater))
        .isInstanceOf(ArithmeticException.class);
    assertThat(runs).hasValue(2);
  }
}

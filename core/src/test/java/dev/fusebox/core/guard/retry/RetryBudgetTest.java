package dev.fusebox.core.guard.retry;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.PriorityQueue;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetryBudgetTest {
  private static final long MILLI = 1_000_000;

  private record Failure(long at, int attempt) {}

  @ParameterizedTest
  @CsvSource({"0, 1", "0, 10", "60, 1", "60, 3", "60, 30"})
  void anOutageAtAThousandCallsASecondAddsAtMostAFifth(int healthySeconds, int outageSeconds) {
    RetryBudget budget = new RetryBudget(20, 0);
    Random random = new Random(1);
    PriorityQueue<Failure> failures = new PriorityQueue<>((a, b) -> Long.compare(a.at(), b.at()));
    int calls = 0;
    int retries = 0;
    for (int millis = 0; millis < (healthySeconds + outageSeconds) * 1000; millis++) {
      long now = millis * MILLI;
      budget.called(now);
      if (millis >= healthySeconds * 1000) {
        calls++;
        failures.add(new Failure(now, 1));
      }
      while (!failures.isEmpty() && failures.peek().at() <= now) {
        int attempt = failures.remove().attempt();
        if (attempt < 3 && budget.tryRetry(now)) {
          retries++;
          long pause = Backoff.nanos(100 * MILLI, 2000 * MILLI, attempt, random);
          failures.add(new Failure(now + pause, attempt + 1));
        }
      }
    }
    assertThat(retries).isBetween(calls * 17 / 100, calls / 5);
  }

  @Test
  void aQuietMethodMayAlwaysRetryTenTimesASecond() {
    RetryBudget budget = new RetryBudget(20, 0);
    for (long now = 0; now < 5000 * MILLI; now += 1000 * MILLI) {
      budget.called(now);
      assertThat(retries(budget, now)).isEqualTo(10);
    }
  }

  @Test
  void aNewShareKeepsTheCountsAndAResetForgetsThem() {
    RetryBudget budget = new RetryBudget(20, 0);
    for (int i = 0; i < 100; i++) {
      budget.called(0);
    }
    assertThat(retries(budget, 0)).isEqualTo(20);
    budget.update(50);
    assertThat(retries(budget, 0)).isEqualTo(30);
    budget.reset(0);
    assertThat(retries(budget, 0)).isEqualTo(10);
  }

  private static int retries(RetryBudget budget, long now) {
    int allowed = 0;
    while (budget.tryRetry(now)) {
      allowed++;
    }
    return allowed;
  }
}

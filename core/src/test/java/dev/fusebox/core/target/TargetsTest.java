package dev.fusebox.core.target;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.History;
import dev.fusebox.control.Json;
import dev.fusebox.control.Latency;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.Outcome;
import dev.fusebox.control.TargetStats;
import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.core.fault.Faults;
import dev.fusebox.core.metrics.EventLog;
import dev.fusebox.core.metrics.Meter;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;

class TargetsTest {
  private static final long MILLI = 1_000_000;

  /** It wraps after a second. */
  private final AtomicLong now = new AtomicLong(Long.MAX_VALUE - 1_000 * MILLI);

  private final Faults faults = new Faults(now::get, new EventLog());
  private final Targets targets = new Targets(now::get, faults);
  private final Target find = targets.method("a.Orders#find", "a.Orders#find(long)");
  private final Meter meter = find.meter();

  private void tick(int steps) {
    for (int i = 0; i < steps; i++) {
      targets.tick(now.addAndGet(100 * MILLI));
    }
  }

  private TargetStats stats(Target target) {
    return targets.stats().stream()
        .filter(stats -> stats.name().equals(target.name()))
        .findFirst()
        .orElseThrow();
  }

  private History history() {
    return targets.history(find.name(), 0);
  }

  @Test
  void aMethodIsListedBeforeItsFirstCallAndUntilItIsRemoved() {
    tick(20);

    assertThat(targets.method("a.Orders#find", "a.Orders#find(long)")).isSameAs(find);
    assertThat(stats(find).latency()).isEqualTo(Latency.NONE);
    assertThat(history().seconds()).isEmpty();
    targets.remove(find);
    assertThatThrownBy(this::history).isInstanceOf(NotFoundException.class);
  }

  @Test
  void refusalsStayOutOfTheLatencies() {
    for (int i = 0; i < 10; i++) {
      meter.record(Outcome.FAILED, 100 * MILLI);
    }
    for (int i = 0; i < 10_000; i++) {
      meter.untimed(Outcome.OPEN);
      meter.fallback(50, i < 7);
    }

    TargetStats stats = stats(find);
    assertThat(List.of(stats.calls(), stats.outcomes().open(), stats.fallbacks(), stats.stale()))
        .containsExactly(10_010L, 10_000L, 10_000L, 7L);
    assertThat(stats.latency().count()).isEqualTo(10);
    assertThat(stats.latency().p50()).isCloseTo(100, withinPercentage(1));
  }

  @Test
  void recentLatencyIsSteadyWhileBusyAndNoDataOnceIdle() throws Exception {
    for (int second = 0; second < 30; second++) {
      meter.record(Outcome.OK, 50 * MILLI);
      for (int poll = 0; poll < 10; poll++) {
        assertThat(stats(find).recent().latency().p99()).isCloseTo(50, withinPercentage(1));
        tick(1);
      }
    }
    assertThat(stats(find).recent().rate()).isCloseTo(1, withinPercentage(20));

    tick(200);

    assertThat(stats(find).recent()).isEqualTo(TargetStats.Recent.IDLE);
    assertThat(stats(find).latency().count()).isEqualTo(30);
    assertThat(Json.mapper().writeValueAsString(stats(find))).doesNotContain("NaN");
  }

  @Test
  void readersTakeNothingFromEachOtherOrFromHistory() {
    List<CompletableFuture<Void>> writers = new ArrayList<>();
    for (int seed = 0; seed < 4; seed++) {
      Random random = new Random(seed);
      writers.add(
          onItsOwnThread(
              () -> {
                for (int i = 0; i < 25_000; i++) {
                  meter.record(Outcome.OK, random.nextLong(4) * random.nextInt(10_000));
                }
              }));
    }
    CompletableFuture<Void> written =
        CompletableFuture.allOf(writers.toArray(CompletableFuture[]::new));
    List<CompletableFuture<Void>> readers =
        List.of(onItsOwnThread(() -> readUntil(written)), onItsOwnThread(() -> readUntil(written)));
    for (int i = 0; i < 5_000 && !written.isDone(); i++) {
      tick(1);
    }
    readers.forEach(CompletableFuture::join);
    tick(20);

    List<History.Step> seconds = history().seconds();
    assertThat(seconds.stream().mapToLong(step -> step.outcomes().ok()).sum()).isEqualTo(100_000);
    assertThat(seconds.stream().mapToLong(step -> step.latency().summary().count()).sum())
        .isEqualTo(100_000);
  }

  private static CompletableFuture<Void> onItsOwnThread(Runnable work) {
    return CompletableFuture.runAsync(work, task -> new Thread(task).start());
  }

  private void readUntil(CompletableFuture<Void> written) {
    long before = 0;
    while (!written.isDone()) {
      TargetStats stats = stats(find);
      Latency latency = stats.latency();
      assertThat(stats.calls()).isGreaterThanOrEqualTo(before);
      if (latency.count() > 0) {
        assertThat(List.of(latency.p50(), latency.p90(), latency.p99(), latency.max())).isSorted();
      }
      before = stats.calls();
    }
    assertThat(stats(find).calls()).isEqualTo(100_000);
  }

  @Test
  void historyKeepsThirtySecondsOfTenthsAndTenMinutesOfSeconds() {
    for (int step = 0; step < 7_000; step++) {
      meter.record(Outcome.OK, MILLI);
      meter.retry();
      tick(1);
    }

    History history = history();
    assertThat(history.fine()).hasSizeBetween(300, 310).allMatch(step -> step.attempts() == 2);
    assertThat(history.seconds()).hasSize(600).allMatch(step -> step.outcomes().ok() == 10);
    long last = history.seconds().get(599).time();
    assertThat(last - history.seconds().get(0).time()).isEqualTo(599_000);
    assertThat(targets.history(find.name(), last - 2_000).seconds()).hasSize(2);
  }

  @Test
  void aSecondOfHistoryKeepsItsChartedPercentilesExactly() {
    Random random = new Random(3);
    for (int i = 0; i < 5_000; i++) {
      meter.record(Outcome.OK, (long) (MILLI * Math.exp(random.nextGaussian())));
    }
    tick(10);

    History.Step step = history().seconds().get(0);
    assertThat(step.latency().summary()).isEqualTo(stats(find).latency());
    assertThat(step.latency().decode().recordedValues()).hasSizeLessThanOrEqualTo(16);
    assertThat(targets.histograms(TargetPattern.parse("a.Orders")).get(0).recent().summary())
        .isEqualTo(stats(find).latency());
  }

  @Test
  void oneReadOfManyTargetsGivesEachTheFiguresOfItsOwnHdrHistogram() {
    Random random = new Random(5);
    List<Histogram> expected = new ArrayList<>();
    for (int i = 0; i < 300; i++) {
      Meter calls = targets.client("http:host:80/" + i).meter();
      Histogram reference = new Histogram(2);
      int lowestPower = i % 46;
      int powers = random.nextInt(1, 47 - lowestPower);
      for (int call = random.nextInt(200); call >= 0; call--) {
        long nanos = (long) Math.pow(2, lowestPower + powers * random.nextDouble()) - 1;
        calls.record(Outcome.OK, nanos);
        reference.recordValue(nanos);
      }
      expected.add(reference);
    }

    TargetPattern clients = TargetPattern.parse("http:*");
    assertThat(targets.stats(clients).stream().map(TargetStats::latency))
        .isEqualTo(expected.stream().map(Latency::of).toList());
    assertThat(targets.histograms(clients).stream().map(found -> found.ok().decode()))
        .isEqualTo(expected);
  }

  @Test
  void aReadOfManyTargetsMakesNoHistogramForEach() {
    for (int i = 0; i < Targets.MAX_CLIENTS; i++) {
      targets.client("http:host:80/" + i).meter().record(Outcome.OK, (1 + i) * MILLI);
    }
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    TargetPattern all = TargetPattern.parse("*");
    targets.histograms(all);
    long before = threads.getCurrentThreadAllocatedBytes();
    targets.stats();
    targets.histograms(all);

    // One decoded histogram of such values takes 15 KB or more.
    assertThat((threads.getCurrentThreadAllocatedBytes() - before) / Targets.MAX_CLIENTS)
        .isLessThan(6_000);
  }

  @Test
  void historyShowsAnOpenBreakerEvenWithNoCalls() {
    AtomicReference<BreakerState> state = new AtomicReference<>(BreakerState.OPEN);
    find.guards(
        new GuardView() {
          @Override
          public BreakerState breakerState(long time) {
            return state.get();
          }
        });
    tick(30);
    state.set(BreakerState.CLOSED);
    tick(100);

    assertThat(history().seconds())
        .extracting(History.Step::breaker)
        .containsExactly(
            BreakerState.OPEN, BreakerState.OPEN, BreakerState.OPEN, BreakerState.CLOSED);
  }

  @Test
  void clientsPastTheLimitShareARowAndCanStillBeGivenFaults() {
    for (int i = 0; i < 2_000; i++) {
      targets.client("http:host:80/" + i).meter().record(Outcome.OK, 1);
    }
    Target kept = targets.client("http:late:80/a");
    faults.add(FaultSpec.on("http:late:80/*").naturalError().build());

    assertThat(targets.all()).hasSize(1 + Targets.MAX_CLIENTS + 1);
    assertThat(stats(targets.find("http:(other)")).calls()).isEqualTo(1_500);
    assertThat(kept.hasFaults()).isTrue();
    assertThat(kept.inject(null)).isNotNull();
    assertThat(targets.client("http:host:80/1999").inject(null)).isNull();
  }
}

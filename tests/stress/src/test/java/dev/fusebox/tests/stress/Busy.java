package dev.fusebox.tests.stress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fusebox.Bulkhead;
import dev.fusebox.BulkheadFullException;
import dev.fusebox.CircuitBreaker;
import dev.fusebox.Fallback;
import dev.fusebox.InjectedFaultException;
import dev.fusebox.RateLimited;
import dev.fusebox.RejectedException;
import dev.fusebox.Retry;
import dev.fusebox.Timeout;
import dev.fusebox.control.TargetStats;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Puppet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;

/**
 * An application whose threads call guarded methods as fast as they can, and count for themselves.
 */
final class Busy {
  static final String BLOCKING = Busy.class.getName() + "#blocking";
  static final String LATER = Busy.class.getName() + "#later";
  static final String PLAIN = Busy.class.getName() + "#plain";

  private static final int THREADS = 8;
  private static final int SLOTS = 3;
  private static final int SPARE = -1;

  private static final ExecutorService threads = Executors.newFixedThreadPool(THREADS);
  private static final List<Future<Void>> callers = new ArrayList<>();
  private static final LongAdder calls = new LongAdder();
  private static final LongAdder spares = new LongAdder();
  private static volatile boolean stop;

  private Busy() {}

  public static void main(String[] args) throws IOException, ReflectiveOperationException {
    Puppet.serve(Busy.class);
  }

  /** Waits until the application has made many more calls. */
  static void awaitProgress(App app) {
    long before = Long.parseLong(app.call("calls"));
    await().atMost(App.PATIENCE).until(() -> Long.parseLong(app.call("calls")) > before + 2000);
  }

  /** Stops the load. Every call must have one outcome, and every slot must be free again. */
  static void assertNothingLost(App app) {
    assertThat(app.call("end")).isEqualTo("null");
    long made = Long.parseLong(app.call("calls"));
    await()
        .atMost(App.PATIENCE)
        .untilAsserted(
            () -> {
              for (String name : List.of(BLOCKING, LATER)) {
                TargetStats target = app.target(name);
                assertThat(target.outcomes().total()).as(name).isEqualTo(made);
                assertThat(target.bulkhead().inUse()).as(name).isZero();
                assertThat(target.bulkhead().waiting()).as(name).isZero();
              }
            });
    assertThat(app.target(BLOCKING).fallbacks()).isEqualTo(Long.parseLong(app.call("spares")));
    assertThat(app.call("freeSlots")).isEqualTo(Integer.toString(SLOTS));
    assertThat(app.err()).doesNotContain("\tat ");
  }

  @RateLimited(value = "200000/s", maxWait = "1ms")
  @CircuitBreaker(openFor = "5ms", slowCall = "2ms")
  @Timeout("3ms")
  @Retry(backoff = "1ms")
  @Bulkhead(value = SLOTS, name = "slots")
  @Fallback("spare")
  static int blocking(int dice) throws IOException, InterruptedException {
    if (dice == 0) {
      Thread.sleep(5);
    }
    if (dice == 1) {
      throw new IOException();
    }
    return dice;
  }

  static int spare() {
    return SPARE;
  }

  @Bulkhead(value = SLOTS, name = "slots")
  @CircuitBreaker(openFor = "5ms")
  @Retry(backoff = "0")
  static CompletableFuture<Integer> later(int dice) {
    return CompletableFuture.supplyAsync(() -> 1 / (dice % 5), ForkJoinPool.commonPool());
  }

  /** Woven only while a fault or a setting names it. */
  static int plain(int dice) {
    return dice * 2;
  }

  /** Takes one slot after another, and counts those that it gets. */
  @Bulkhead(value = SLOTS, name = "slots")
  @SuppressWarnings("InfiniteRecursion") // The bulkhead ends it.
  static int freeSlots() {
    try {
      return 1 + freeSlots();
    } catch (BulkheadFullException e) {
      return 1;
    }
  }

  static void begin() {
    Callable<Void> caller =
        () -> {
          while (!stop) {
            callEach(ThreadLocalRandom.current().nextInt(50));
            calls.increment();
          }
          return null;
        };
    for (int i = 0; i < THREADS; i++) {
      callers.add(threads.submit(caller));
    }
  }

  private static void callEach(int dice) throws IOException, InterruptedException {
    int answer = blocking(dice);
    if (answer == SPARE) {
      spares.increment();
    }
    check(answer == SPARE || answer == dice, "a wrong answer");
    check(!Thread.interrupted(), "a timeout's interrupt outlived its call");

    CompletableFuture<Integer> future = later(dice);
    if (dice == 2) {
      future.cancel(true);
    }
    future.handle((value, failure) -> value).join();

    try {
      check(plain(dice) == dice * 2, "a wrong answer while weaving");
    } catch (InjectedFaultException | RejectedException expected) {
      // A fault or a guard is in force for the moment.
    }
  }

  private static void check(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalStateException(otherwise);
    }
  }

  static long calls() {
    return calls.sum();
  }

  static long spares() {
    return spares.sum();
  }

  static void end() throws InterruptedException, ExecutionException {
    stop = true;
    for (Future<Void> caller : callers) {
      caller.get();
    }
  }
}

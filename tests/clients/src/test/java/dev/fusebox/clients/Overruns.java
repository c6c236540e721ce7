package dev.fusebox.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fusebox.Bulkhead;
import dev.fusebox.TimedOutException;
import dev.fusebox.Timeout;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.DynamicTest;

/** Bodies that outlast their deadlines. */
public final class Overruns {
  /** Work with no result. */
  public interface Work {
    void run() throws Exception;
  }

  private Overruns() {}

  @Timeout("10ms")
  private static Object brief(Callable<?> body) throws Exception {
    return body.call();
  }

  @Timeout("10ms")
  @Bulkhead(value = 50, isolation = Bulkhead.Isolation.THREAD_POOL)
  private static Object pooled(Callable<?> body) throws Exception {
    return body.call();
  }

  /** Runs work on a thread whose deadline has just passed, and whose interrupt is still pending. */
  public static void afterTheDeadline(Work work) {
    Throwable thrown =
        catchThrowable(
            () ->
                brief(
                    () -> {
                      awaitInterrupt();
                      work.run();
                      return null;
                    }));
    assertThat(thrown).isInstanceOf(TimedOutException.class).hasNoCause();
  }

  /** The same, in a bulkhead's pool, where the caller has walked away. */
  public static void afterTheDeadlineInAPool(Work work) throws Exception {
    CompletableFuture<Throwable> failure = new CompletableFuture<>();
    Callable<?> body =
        () -> {
          awaitInterrupt();
          return failure.complete(catchThrowable(work::run));
        };
    assertThat(catchThrowable(() -> pooled(body))).isInstanceOf(TimedOutException.class);
    assertThat(failure.get(1, TimeUnit.MINUTES)).isNull();
  }

  /** Runs a body that must end in its timeout of 400 ms. Returns the body's own exception. */
  public static Throwable timesOut(Callable<?> body) {
    Throwable thrown = catchThrowable(() -> DeadlineSuite.Guarded.call(body));
    assertThat(thrown).isInstanceOf(TimedOutException.class);
    return thrown.getCause();
  }

  /** Returns a result from a body once its deadline has passed, and gives it to the test too. */
  public static <T> T returnedLate(Callable<T> open) {
    List<T> result = new ArrayList<>();
    Throwable thrown =
        timesOut(
            () -> {
              result.add(open.call());
              awaitInterrupt();
              return result.get(0);
            });
    assertThat(thrown).isNull();
    return result.get(0);
  }

  /** Waits as a computation would, which leaves the interrupt pending. */
  public static void awaitInterrupt() {
    while (!Thread.currentThread().isInterrupted()) {
      LockSupport.park();
    }
  }

  /** Once the grace has begun, waits for the interrupt that marks its end. */
  public static void awaitEndOfGrace() {
    Thread.interrupted();
    awaitInterrupt();
  }

  /** A test on a platform thread, and on a virtual one if this JDK has them. */
  public static List<DynamicTest> onEachKindOfThread(Work test)
      throws ReflectiveOperationException {
    List<DynamicTest> tests = new ArrayList<>();
    for (ExecutorService threads : DeadlineSuite.threads()) {
      Callable<?> run =
          () -> {
            test.run();
            return null;
          };
      String name = threads == FidelitySuite.THREADS ? "platform" : "virtual";
      tests.add(DynamicTest.dynamicTest(name, threads.submit(run)::get));
    }
    return tests;
  }
}

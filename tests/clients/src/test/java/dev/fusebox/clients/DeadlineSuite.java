package dev.fusebox.clients;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fusebox.TimedOutException;
import dev.fusebox.Timeout;
import dev.fusebox.control.FaultSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** What every blocking client passes: a {@code @Timeout} really ends its blocked I/O. */
public interface DeadlineSuite extends Subject.Source {
  /** Marks the tests that also run on the newest JDK. */
  String TAG = "deadline";

  /** Runs work under a timeout that is far shorter than {@link Trouble#TOO_SLOW}. */
  final class Guarded {
    public static final long TIMEOUT_MILLIS = 400;

    private Guarded() {}

    @Timeout("400ms")
    public static <T> T call(Callable<T> work) throws Exception {
      return work.call();
    }
  }

  /** Threads of the platform, and virtual ones if this JDK has them. */
  static List<ExecutorService> threads() throws ReflectiveOperationException {
    if (Runtime.version().feature() < 21) {
      return List.of(FidelitySuite.THREADS);
    }
    Object virtual = Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    return List.of(FidelitySuite.THREADS, (ExecutorService) virtual);
  }

  @TestFactory
  @Tag(TAG)
  default List<DynamicTest> aTimeoutEndsTheWaitAndNothingIsSentAgain() throws Exception {
    List<DynamicTest> tests = new ArrayList<>();
    for (ExecutorService threads : threads()) {
      for (boolean tls : List.of(false, true)) {
        Future<?> run = threads.submit(() -> timesOut(tls));
        String name =
            (threads == FidelitySuite.THREADS ? "platform" : "virtual") + (tls ? ", TLS" : "");
        tests.add(DynamicTest.dynamicTest(name, run::get));
      }
    }
    return tests;
  }

  private Void timesOut(boolean tls) throws Exception {
    try (Subject subject = open(tls, FidelitySuite.PATIENT)) {
      String answer = subject.call();
      subject.misbehave(Trouble.TOO_SLOW);
      long start = System.nanoTime();
      Throwable thrown = catchThrowable(() -> Guarded.call(() -> stubbornly(subject)));
      long millis = NANOSECONDS.toMillis(System.nanoTime() - start);
      subject.recover();

      assertThat(thrown).isInstanceOf(TimedOutException.class);
      assertThat(millis).isBetween(Guarded.TIMEOUT_MILLIS, Trouble.TOO_SLOW.delay.toMillis() - 1);
      assertThat(Thread.currentThread().isInterrupted()).isFalse();
      assertThat(subject.call()).isEqualTo(answer);
      assertThat(subject.received()).as("one before, one timed out, one after").isEqualTo(3);
      return null;
    }
  }

  /** A body with a retry loop of its own, which also swallows the interrupt. */
  private static String stubbornly(Subject subject) throws Exception {
    try {
      return subject.call();
    } catch (Exception first) {
      Thread.interrupted();
      return subject.call();
    }
  }

  @Test
  default void aTimeoutEndsAnInjectedHang() throws Exception {
    try (Subject subject = open(false, FidelitySuite.PATIENT)) {
      String answer = subject.call();
      long start = System.nanoTime();
      Throwable thrown =
          catchThrowable(
              () ->
                  Agent.under(
                      FaultSpec.on(subject.target()).hang(true),
                      () -> Guarded.call(subject::call)));

      assertThat(thrown).isInstanceOf(TimedOutException.class);
      assertThat(System.nanoTime() - start).isLessThan(FidelitySuite.PATIENT.toNanos() / 2);
      assertThat(subject.call()).isEqualTo(answer);
    }
  }
}

package dev.fusebox.tests.stress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.Bulkhead;
import dev.fusebox.CircuitBreaker;
import dev.fusebox.Timeout;
import dev.fusebox.control.TargetStats;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Jdk;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.Puppet;
import java.io.IOException;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class VirtualThreadsIT {
  private static final int THREADS = 100_000;

  static final class Crowd {
    private Crowd() {}

    public static void main(String[] args) throws IOException, ReflectiveOperationException {
      Puppet.serve(Crowd.class);
    }

    @Timeout("10m")
    @Bulkhead(THREADS)
    @CircuitBreaker(slowCall = "10m")
    static void meet(CountDownLatch everybody) throws InterruptedException {
      everybody.countDown();
      everybody.await();
    }

    @Bulkhead(value = 10, maxWait = "10m")
    @SuppressWarnings("ThreadPriorityCheck") // It gives up its carrier while it holds a slot.
    static void queue() {
      Thread.yield();
    }

    /** Returns how many threads came through both methods. */
    static int run() throws Exception {
      ExecutorService executor =
          (ExecutorService)
              Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
      CountDownLatch everybody = new CountDownLatch(THREADS);
      Callable<Integer> task =
          () -> {
            meet(everybody);
            queue();
            return 1;
          };
      int done = 0;
      for (Future<Integer> thread : executor.invokeAll(Collections.nCopies(THREADS, task))) {
        done += thread.get();
      }
      return done;
    }
  }

  @Test
  void aHundredThousandAreInsideAtOnceAndThenQueueForTenSlots() {
    try (App app = Jvm.of(Crowd.class).jdk(Jdk.release(25)).start()) {
      assertThat(app.call("run")).isEqualTo(Integer.toString(THREADS));

      assertThat(app.instance().targets("*Crowd#*"))
          .hasSize(2)
          .allSatisfy(VirtualThreadsIT::assertAllCameThrough);
    }
  }

  private static void assertAllCameThrough(TargetStats target) {
    assertThat(target.calls()).isEqualTo(THREADS);
    assertThat(target.outcomes().ok()).isEqualTo(THREADS);
    assertThat(target.bulkhead().inUse()).isZero();
    assertThat(target.bulkhead().waiting()).isZero();
  }
}

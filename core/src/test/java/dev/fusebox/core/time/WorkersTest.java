package dev.fusebox.core.time;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class WorkersTest {
  private final Workers workers = new Workers();

  @AfterEach
  void close() {
    workers.close();
  }

  @Test
  void blockedTasksTakeABoundedNumberOfThreadsAndHoldUpNoOtherLane() throws InterruptedException {
    Executor flooded = workers.lane(1);
    CompletableFuture<Void> release = new CompletableFuture<>();
    CountDownLatch saturated = new CountDownLatch(Workers.SHARED + 1);
    CountDownLatch done = new CountDownLatch(1_000);
    AtomicInteger started = new AtomicInteger();
    for (int i = 0; i < 1_000; i++) {
      flooded.execute(
          () -> {
            started.incrementAndGet();
            saturated.countDown();
            release.join();
            done.countDown();
          });
    }
    saturated.await();

    assertThat(CompletableFuture.supplyAsync(started::get, workers.lane(1)).join())
        .isEqualTo(Workers.SHARED + 1);
    release.complete(null);
    done.await();
  }

  @Test
  void aWorkerInheritsNothingFromTheThreadThatStartedIt() {
    ThreadLocal<String> tenant = new InheritableThreadLocal<>();
    tenant.set("ann");

    assertThat(CompletableFuture.supplyAsync(tenant::get, workers.lane(1)).join()).isNull();
  }
}

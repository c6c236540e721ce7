package dev.fusebox.tests.races;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.fusebox.core.call.Slot;
import dev.fusebox.core.guard.bulkhead.BulkheadSettings;
import dev.fusebox.core.guard.bulkhead.SemaphoreBulkhead;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass(name = "keyed: {0}")
@ValueSource(booleans = {false, true})
class BulkheadRaceTest {
  private final BulkheadSettings oneSlot;

  BulkheadRaceTest(boolean keyed) {
    oneSlot = new BulkheadSettings(1, 1, keyed);
  }

  private static void assertIdle(SemaphoreBulkhead bulkhead) {
    assertEquals(0, bulkhead.inUse());
    assertEquals(0, bulkhead.waiting());
    assertEquals(0, bulkhead.keys());
  }

  @Test
  void noMoreCallsRunThanThereAreSlots() {
    Race.explore(
        () -> {
          SemaphoreBulkhead bulkhead = new SemaphoreBulkhead(oneSlot);
          AtomicInteger running = new AtomicInteger();
          AtomicInteger crowded = new AtomicInteger();
          Runnable call =
              () -> {
                Slot slot = bulkhead.tryAcquire("a", 0);
                if (slot != null) {
                  crowded.addAndGet(running.getAndIncrement());
                  running.decrementAndGet();
                  slot.release();
                }
              };
          Race.together(call, call, call);
          assertEquals(0, crowded.get());
          assertIdle(bulkhead);
        });
  }

  @Test
  void aReleaseNeverMissesAWaiter() {
    Race.explore(
        () -> {
          SemaphoreBulkhead bulkhead = new SemaphoreBulkhead(oneSlot);
          Slot held = bulkhead.tryAcquire("a", 0);
          AtomicReference<CompletableFuture<Slot>> waiter = new AtomicReference<>();
          Race.together(() -> waiter.set(bulkhead.enqueue("a")), held::release);
          assertTrue(waiter.get().isDone());
          waiter.get().join().release();
          assertIdle(bulkhead);
        });
  }

  @Test
  void aWaiterThatGivesUpAsItIsServedLosesNoSlot() {
    Race.explore(
        () -> {
          SemaphoreBulkhead bulkhead = new SemaphoreBulkhead(oneSlot);
          Slot held = bulkhead.tryAcquire("a", 0);
          CompletableFuture<Slot> waiter = bulkhead.enqueue("a");
          Race.together(
              held::release,
              () -> {
                if (!waiter.cancel(false)) {
                  waiter.join().release();
                }
              });
          assertIdle(bulkhead);
        });
  }
}

package dev.fusebox.core.guard.bulkhead;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.fusebox.core.call.Slot;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BulkheadTest {
  private static int fill(SemaphoreBulkhead bulkhead, Object key, int reservePercent) {
    int taken = 0;
    while (bulkhead.tryAcquire(key, reservePercent) != null) {
      taken++;
    }
    return taken;
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void waitersAreServedInOrderAndNobodyOvertakesThem(boolean keyed) {
    SemaphoreBulkhead bulkhead = new SemaphoreBulkhead(new BulkheadSettings(1, 2, keyed));
    Slot running = bulkhead.enqueue("a").join();
    CompletableFuture<Slot> first = bulkhead.enqueue("a");
    CompletableFuture<Slot> second = bulkhead.enqueue("a");
    assertThat(bulkhead.enqueue("a")).isNull();
    running.release();
    assertThat(bulkhead.tryAcquire("a", 0)).isNull();
    assertThat(second).isNotDone();
    assertThat(first.cancel(false)).as("too late to give up").isFalse();
    first.join().release();
    second.getNow(null).release();
    assertThat(List.of(bulkhead.inUse(), bulkhead.waiting(), bulkhead.keys())).containsOnly(0);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void waitersThatGiveUpLeaveNothingBehind(boolean keyed) {
    SemaphoreBulkhead bulkhead = new SemaphoreBulkhead(new BulkheadSettings(1, 10, keyed));
    Slot running = bulkhead.tryAcquire("a", 0);
    List<CompletableFuture<Slot>> waiters =
        Stream.generate(() -> bulkhead.enqueue("a")).limit(10).toList();
    assertThat(bulkhead.waiting()).isEqualTo(10);
    waiters.forEach(waiter -> assertThat(waiter.cancel(false)).isTrue());
    assertThat(bulkhead.waiting()).isZero();
    running.release();
    assertThat(fill(bulkhead, "a", 0)).isOne();
  }

  @Test
  void oneTenantCannotTakeAnothersSlots() {
    SemaphoreBulkhead bulkhead = new SemaphoreBulkhead(new BulkheadSettings(3, 0, true));
    assertThat(fill(bulkhead, "greedy", 0)).isEqualTo(3);
    assertThat(fill(bulkhead, null, 0)).isEqualTo(3);
    for (int tenant = 0; tenant < 1000; tenant++) {
      bulkhead.tryAcquire(tenant, 0).release();
    }
    assertThat(bulkhead.keys()).isEqualTo(2);
  }

  @Test
  void aReserveIsKeptForCallersOfHigherPriority() {
    SemaphoreBulkhead bulkhead = new SemaphoreBulkhead(new BulkheadSettings(20, 0, false));
    assertThat(fill(bulkhead, null, 50)).as("until less than half is free").isEqualTo(11);
    assertThat(fill(bulkhead, null, 10)).as("until less than a tenth is").isEqualTo(8);
    assertThat(fill(bulkhead, null, 0)).isOne();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void growingAdmitsWaitersAndShrinkingLetsRunningCallsFinish(boolean keyed) {
    SemaphoreBulkhead bulkhead = new SemaphoreBulkhead(new BulkheadSettings(1, 1, keyed));
    Slot first = bulkhead.tryAcquire("a", 0);
    CompletableFuture<Slot> second = bulkhead.enqueue("a");
    bulkhead.update(new BulkheadSettings(2, 1, keyed));
    assertThat(second).isDone();
    bulkhead.update(new BulkheadSettings(1, 1, keyed));
    first.release();
    assertThat(fill(bulkhead, "a", 0)).isZero();
    second.join().release();
    assertThat(fill(bulkhead, "a", 0)).isOne();
  }

  @Test
  void aBulkheadWithNoSlotsIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new BulkheadSettings(0, 0, false))
        .withMessageContaining("at least 1");
  }
}

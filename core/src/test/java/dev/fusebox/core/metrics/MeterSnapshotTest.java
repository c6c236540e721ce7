package dev.fusebox.core.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class MeterSnapshotTest {
  private static final int PAGE = 3;

  @Test
  void itGivesEachBucketsRiseHoweverWideTheCountsGrow() {
    Random random = new Random(7);
    MeterSnapshot snapshot = new MeterSnapshot();
    long[] page = new long[Counts.PAGE_SIZE];
    SparseCounts step = new SparseCounts();
    for (int i = 0; i < 5_000; i++) {
      int offset = random.nextInt(page.length);
      long rise = 1 + random.nextLong(2L << (i / 100));
      page[offset] += rise;

      snapshot.addRise(step.clear(), PAGE, page);

      assertThat(step.size()).isOne();
      assertThat(step.key(0)).isEqualTo(CountIndex.latency(PAGE, offset));
      assertThat(step.count(0)).isEqualTo(rise);
      snapshot.add(step);
    }
  }
}

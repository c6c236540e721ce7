package dev.fusebox.core.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class StepLogTest {
  @Test
  void itHoldsWhatAPlainQueueHoldsWhateverTheSizeOfItsSteps() {
    Random random = new Random(7);
    StepLog log = new StepLog();
    Deque<List<Long>> queue = new ArrayDeque<>();
    SparseCounts pairs = new SparseCounts();
    for (long number = 1; number < 20_000; number += 1 + random.nextInt(3)) {
      pairs.clear();
      int size = random.nextInt(20) == 0 ? random.nextInt(600) : random.nextInt(6);
      for (int key = 0; pairs.size() < size; key += 1 + random.nextInt(200)) {
        long large = random.nextLong() >>> (1 + random.nextInt(63));
        pairs.add(key, random.nextBoolean() ? large : random.nextInt(1, 3));
      }
      log.append(number, pairs);
      queue.add(step(number, pairs));

      long limit = number + 1 - random.nextInt(200);
      while (!queue.isEmpty() && queue.peek().get(0) < limit) {
        assertThat(log.dropBefore(limit, pairs)).isTrue();
        assertThat(step(queue.peek().get(0), pairs)).isEqualTo(queue.remove());
      }
      assertThat(log.dropBefore(limit, pairs)).isFalse();
    }

    List<List<Long>> left = new ArrayList<>();
    for (StepLog.Cursor cursor = log.cursor(); cursor.next(Long.MAX_VALUE, pairs); ) {
      left.add(step(cursor.number(), pairs));
    }
    assertThat(left).isNotEmpty().containsExactlyElementsOf(queue);
  }

  private static List<Long> step(long number, SparseCounts pairs) {
    List<Long> step = new ArrayList<>(List.of(number));
    for (int i = 0; i < pairs.size(); i++) {
      step.add((long) pairs.key(i));
      step.add(pairs.count(i));
    }
    return step;
  }
}

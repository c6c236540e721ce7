package dev.fusebox.core.guard.fallback;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The heap that the last good results of all methods may take together. When it is spent, the
 * method that holds the most gives up its oldest results, so large results do not crowd out small.
 */
final class HeapBudget {
  static final HeapBudget OF_THIS_JVM = new HeapBudget(Runtime.getRuntime().maxMemory() / 16);

  private static final long MAX_RESULT_BYTES = 16 << 20;

  private final long maxBytes;
  private final Set<ResultStore> stores = Collections.newSetFromMap(new WeakHashMap<>());

  /** At least what the stores hold. It is counted afresh whenever it passes the budget. */
  private final AtomicLong atMost = new AtomicLong();

  HeapBudget(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  /** What one result may take, with its arguments. */
  GraphSizeLimit allowance() {
    return new GraphSizeLimit(Math.min(maxBytes / 4, MAX_RESULT_BYTES));
  }

  synchronized ResultStore newStore() {
    ResultStore store = new ResultStore();
    stores.add(store);
    return store;
  }

  /** Notes that a store has grown. The caller must not hold that store's lock. */
  void grew(long bytes) {
    if (bytes > 0 && atMost.addAndGet(bytes) > maxBytes) {
      makeRoom();
    }
  }

  private synchronized void makeRoom() {
    long estimate = atMost.get();
    List<ResultStore> all = List.copyOf(stores);
    long held = all.stream().mapToLong(ResultStore::bytes).sum();
    // It frees a tenth more than it must, so that the next results need no such count.
    while (held > maxBytes - maxBytes / 10) {
      long freed = Collections.max(all, Comparator.comparingLong(ResultStore::bytes)).dropOldest();
      if (freed == 0) {
        break;
      }
      held -= freed;
    }
    atMost.addAndGet(held - estimate);
  }
}

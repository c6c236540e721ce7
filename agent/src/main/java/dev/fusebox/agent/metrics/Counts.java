package dev.fusebox.agent.metrics;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;

/**
 * A sparse array of counters that only rise. An increment is one CAS; nothing is ever reset, so no
 * reader takes anything from another.
 *
 * <p>Counters live in pages, which are made when first used. The table of pages has one row, a
 * stripe, until increments keep colliding; then it doubles, and a thread's id chooses its row. A
 * table is never changed, only replaced by CAS, and a page is never replaced. So writers may read
 * the table without ordering: a stale one leads to the same page, or to the slow path.
 *
 * <p>{@code touched} has a bit for each page, so that history need read only what has changed. It
 * is a hint: an increment that races with {@link #takeTouched} may leave its bit clear.
 */
final class Counts {
  static final int PAGE_BITS = 7;
  static final int PAGE_SIZE = 1 << PAGE_BITS;
  private static final int ROW_BITS = 6;
  static final int PAGES = 1 << ROW_BITS;

  /** A thread that is descheduled in mid-increment collides too, so a few collisions are free. */
  private static final int COLLISIONS_BEFORE_STRIPING = 16;

  private static final int MAX_STRIPES =
      Math.min(64, 4 * Integer.highestOneBit(Runtime.getRuntime().availableProcessors()));
  private static final long[][] NO_PAGES = new long[PAGES][];

  private static final VarHandle COUNTER = MethodHandles.arrayElementVarHandle(long[].class);
  private static final VarHandle TABLE;
  private static final VarHandle TOUCHED;

  static {
    try {
      TABLE = MethodHandles.lookup().findVarHandle(Counts.class, "table", long[][].class);
      TOUCHED = MethodHandles.lookup().findVarHandle(Counts.class, "touched", long.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Counts lacks its own fields", e);
    }
  }

  private long[][] table = NO_PAGES;

  @SuppressWarnings("UnusedVariable") // It is used through TOUCHED.
  private long touched;

  /** Since the last {@link #takeTouched}. Racy, which only delays striping. */
  private int collisions;

  void increment(int index) {
    long[][] pages = table;
    int number = index >>> PAGE_BITS;
    long[] page = pages[slot(pages, number)];
    if (page == null) {
      page = addPage(number);
    }
    int offset = index & (PAGE_SIZE - 1);
    long count = page[offset];
    if (!COUNTER.weakCompareAndSetPlain(page, offset, count, count + 1)) {
      collided(page, offset);
    }
    long marks = (long) TOUCHED.getOpaque(this);
    if ((marks & (1L << number)) == 0) {
      touch(number);
    }
  }

  @SuppressWarnings("deprecation") // threadId() needs Java 19.
  private static int slot(long[][] pages, int number) {
    return (((int) Thread.currentThread().getId() << ROW_BITS) | number) & (pages.length - 1);
  }

  private void touch(int number) {
    long unused = (long) TOUCHED.getAndBitwiseOr(this, 1L << number);
  }

  private long[] addPage(int number) {
    while (true) {
      long[][] pages = latestTable();
      int slot = slot(pages, number);
      if (pages[slot] != null) {
        return pages[slot];
      }
      long[][] next = pages.clone();
      next[slot] = new long[PAGE_SIZE];
      if (TABLE.compareAndSet(this, pages, next)) {
        return next[slot];
      }
    }
  }

  private void collided(long[] page, int offset) {
    long unused = (long) COUNTER.getAndAdd(page, offset, 1L);
    long[][] pages = latestTable();
    if (pages.length < MAX_STRIPES * PAGES && ++collisions >= COLLISIONS_BEFORE_STRIPING) {
      collisions = 0;
      boolean unusedWon = TABLE.compareAndSet(this, pages, Arrays.copyOf(pages, pages.length * 2));
    }
  }

  private long[][] latestTable() {
    return (long[][]) TABLE.getVolatile(this);
  }

  /** A bit for each page that was incremented since the last call. For one reader only. */
  long takeTouched() {
    if ((long) TOUCHED.getOpaque(this) == 0) {
      return 0;
    }
    collisions = 0;
    return (long) TOUCHED.getAndSet(this, 0L);
  }

  /** A bit for each page that exists. */
  long usedPages() {
    long[][] pages = latestTable();
    long used = 0;
    for (int slot = 0; pages != NO_PAGES && slot < pages.length; slot++) {
      used |= pages[slot] == null ? 0 : 1L << (slot % PAGES);
    }
    return used;
  }

  /** Adds the first {@code sums.length} counters of a page to {@code sums}. */
  void addTo(long[] sums, int number) {
    long[][] pages = latestTable();
    for (int slot = number; slot < pages.length; slot += PAGES) {
      long[] page = pages[slot];
      for (int i = 0; page != null && i < sums.length; i++) {
        sums[i] += page[i];
      }
    }
  }

  /** The sum of a page's counters. */
  long sum(int number) {
    long[][] pages = latestTable();
    long sum = 0;
    for (int slot = number; slot < pages.length; slot += PAGES) {
      long[] page = pages[slot];
      if (page != null) {
        for (long count : page) {
          sum += count;
        }
      }
    }
    return sum;
  }

  /** The sum of all counters. */
  long sum() {
    long sum = 0;
    for (long pages = usedPages(); pages != 0; pages &= pages - 1) {
      sum += sum(Long.numberOfTrailingZeros(pages));
    }
    return sum;
  }

  int stripes() {
    return latestTable().length / PAGES;
  }
}

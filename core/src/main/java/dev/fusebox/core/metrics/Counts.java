package dev.fusebox.core.metrics;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import java.util.Arrays;

/**
 * A sparse array of counters that only rise. An increment is at most one CAS; nothing is ever
 * reset, so no reader takes anything from another.
 *
 * <p>Counters live in pages, which are made when first used, and the pages in the rows of a table.
 * The first row belongs to the first thread that makes a counter busy, which then needs no CAS: a
 * consumer or a batch job often has a method to itself. The other rows are stripes, chosen by a
 * thread's id. There is one until increments keep colliding, and then they double.
 *
 * <p>A table is never changed, only replaced by CAS, and a page is never replaced. So writers may
 * read the table without ordering: a stale one leads to the same page, or to the slow path.
 *
 * <p>{@code touched} has a bit for each page, so that history need read only what has changed. It
 * is a hint: an increment that races with {@link #takeTouched} may leave its bit clear.
 */
public final class Counts {
  static final int PAGE_BITS = 7;
  static final int PAGE_SIZE = 1 << PAGE_BITS;
  private static final int ROW_BITS = 6;
  static final int PAGES = 1 << ROW_BITS;

  /** A thread that is descheduled in mid-increment collides too, so a few collisions are free. */
  private static final int COLLISIONS_BEFORE_STRIPING = 16;

  /** The count at which a counter is busy. */
  private static final long COUNT_TO_OWN = 1_000;

  private static final int MAX_STRIPES =
      Math.min(64, 4 * Integer.highestOneBit(Runtime.getRuntime().availableProcessors()));
  private static final long[][] NO_PAGES = new long[2 * PAGES][];
  private static final WeakReference<Thread> NOBODY = new WeakReference<>(null);

  private static final VarHandle COUNTER = MethodHandles.arrayElementVarHandle(long[].class);
  private static final VarHandle TABLE;
  private static final VarHandle TOUCHED;
  private static final VarHandle OWNER;

  static {
    try {
      TABLE = MethodHandles.lookup().findVarHandle(Counts.class, "table", long[][].class);
      TOUCHED = MethodHandles.lookup().findVarHandle(Counts.class, "touched", long.class);
      OWNER = MethodHandles.lookup().findVarHandle(Counts.class, "owner", WeakReference.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Counts lacks its own fields", e);
    }
  }

  private long[][] table = NO_PAGES;

  /**
   * The thread that has the first row to itself. It is set once. An id would not do, since a
   * subclass of Thread may report any.
   */
  private WeakReference<Thread> owner = NOBODY;

  @SuppressWarnings("UnusedVariable") // It is used through TOUCHED.
  private long touched;

  /** Since the last {@link #takeTouched}. Racy, which only delays striping. */
  private int collisions;

  Counts() {}

  /** Counts a duration in its bucket. One that is out of range is clamped. */
  public void record(long nanos) {
    increment(Buckets.index(nanos));
  }

  @SuppressWarnings("deprecation") // threadId() needs Java 19.
  void increment(int index) {
    Thread thread = Thread.currentThread();
    boolean owns = thread == owner.get();
    long[][] pages = table;
    int row = owns ? 0 : 1 + ((int) thread.getId() & (stripes(pages) - 1));
    int number = index >>> PAGE_BITS;
    int slot = (row << ROW_BITS) + number;
    long[] page = pages[slot];
    if (page == null) {
      page = addPage(slot);
    }
    int offset = index & (PAGE_SIZE - 1);
    long count = page[offset];
    if (owns) {
      COUNTER.setOpaque(page, offset, count + 1);
    } else if (!COUNTER.weakCompareAndSetPlain(page, offset, count, count + 1)) {
      collided(page, offset);
    } else if (count == COUNT_TO_OWN) {
      claim(thread);
    }
    long marks = (long) TOUCHED.getOpaque(this);
    if ((marks & (1L << number)) == 0) {
      touch(number);
    }
  }

  private void claim(Thread thread) {
    if (NOBODY.equals(owner)) {
      boolean unusedWon = OWNER.compareAndSet(this, NOBODY, new WeakReference<>(thread));
    }
  }

  private void touch(int number) {
    long unused = (long) TOUCHED.getAndBitwiseOr(this, 1L << number);
  }

  private long[] addPage(int slot) {
    while (true) {
      long[][] pages = latestTable();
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
    if (stripes(pages) < MAX_STRIPES && ++collisions >= COLLISIONS_BEFORE_STRIPING) {
      collisions = 0;
      long[][] doubled = Arrays.copyOf(pages, 2 * pages.length - PAGES);
      boolean unusedWon = TABLE.compareAndSet(this, pages, doubled);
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
    return stripes(latestTable());
  }

  private static int stripes(long[][] pages) {
    return (pages.length >>> ROW_BITS) - 1;
  }
}

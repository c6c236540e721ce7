package dev.fusebox.control;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A bulkhead at this moment: its slots (for each key, if it has keys), those taken, and its queue.
 *
 * @param adaptive null if the size is fixed
 */
public record BulkheadStats(int size, int inUse, int waiting, @Nullable Adaptive adaptive) {
  /** A bulkhead whose size is fixed. */
  public BulkheadStats(int size, int inUse, int waiting) {
    this(size, inUse, waiting, null);
  }

  /**
   * How an adaptive bulkhead came by its size. Latencies are means, in milliseconds.
   *
   * @param reason why the size last moved
   * @param latency what the size was last judged by; null until calls have ended
   * @param baseline what calls take when they do not queue; null until calls have ended
   * @param moves the latest large changes, oldest first
   */
  public record Adaptive(
      int ceiling,
      LimitReason reason,
      @Nullable Double latency,
      @Nullable Double baseline,
      List<Move> moves) {}

  /**
   * A large change of an adaptive bulkhead's size, with the latencies that led to it.
   *
   * @param time in milliseconds since the epoch
   */
  public record Move(
      long time, int from, int to, LimitReason reason, double latency, double baseline) {}

  /** Two members' bulkheads as one. The reasons are those of the one that is held down more. */
  public BulkheadStats plus(BulkheadStats other) {
    Adaptive tighter =
        other.adaptive == null || shareOfCeiling() <= other.shareOfCeiling()
            ? adaptive
            : other.adaptive;
    return new BulkheadStats(
        sum(size, other.size),
        inUse + other.inUse,
        waiting + other.waiting,
        tighter == null
            ? null
            : new Adaptive(
                sum(ceiling(), other.ceiling()),
                tighter.reason,
                tighter.latency,
                tighter.baseline,
                tighter.moves));
  }

  private int ceiling() {
    return adaptive == null ? size : adaptive.ceiling;
  }

  private double shareOfCeiling() {
    return adaptive == null ? Double.MAX_VALUE : size / (double) adaptive.ceiling;
  }

  private static int sum(int a, int b) {
    return (int) Math.min(Integer.MAX_VALUE, (long) a + b);
  }
}

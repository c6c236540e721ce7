package dev.fusebox.lab.drill.ready.limiter;

import dev.fusebox.lab.drill.engine.ClientOutcome;
import dev.fusebox.lab.load.Load;
import dev.fusebox.lab.load.LoadResult;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/**
 * Notes which requests each copy of a limit refused, in the order that they were due. There is a
 * copy behind each URL, unless the limit is shared: then one instance may by chance get every
 * request that is refused, with no burst in the whole.
 */
final class RefusalRuns implements Load.Listener {
  private final Function<LoadResult, ClientOutcome> reading;
  private final boolean shared;
  private final Map<Integer, BitSet> refused = new HashMap<>();

  RefusalRuns(Function<LoadResult, ClientOutcome> reading, boolean shared) {
    this.shared = shared;
    this.reading = reading;
  }

  @Override
  public synchronized void answered(LoadResult answer) {
    ClientOutcome seen = reading.apply(answer);
    if (seen == ClientOutcome.REFUSED || seen == ClientOutcome.DEGRADED) {
      int copies = shared ? 1 : answer.request().urls().size();
      refused
          .computeIfAbsent(answer.url() % copies, copy -> new BitSet())
          .set((int) (answer.index() / copies));
    }
  }

  /** The copies of the limit that refused something; at least 1. */
  synchronized int copies() {
    return Math.max(1, refused.size());
  }

  /** The share of refusals that are in unbroken runs of at least this many. */
  synchronized double shareInRunsOf(double length) {
    long all = 0;
    long inLongRuns = 0;
    for (BitSet bits : refused.values()) {
      for (int from = bits.nextSetBit(0); from >= 0; ) {
        int to = bits.nextClearBit(from);
        all += to - from;
        inLongRuns += to - from >= length ? to - from : 0;
        from = bits.nextSetBit(to);
      }
    }
    return (double) inLongRuns / Math.max(1, all);
  }
}

package dev.fusebox.lab.drill.ready;

import dev.fusebox.lab.drill.engine.Seen;
import dev.fusebox.lab.load.Answer;
import dev.fusebox.lab.load.Load;
import dev.fusebox.lab.load.Request;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** Notes which requests were refused, for each URL in the order that they were due. */
final class RefusalRuns implements Load.Listener {
  private final Function<Answer, Seen> reading;
  private final Map<Integer, BitSet> refused = new HashMap<>();

  RefusalRuns(Function<Answer, Seen> reading) {
    this.reading = reading;
  }

  @Override
  public void sent(Request request, long lagNanos) {}

  @Override
  public synchronized void answered(Answer answer) {
    Seen seen = reading.apply(answer);
    if (seen == Seen.REFUSED || seen == Seen.DEGRADED) {
      refused
          .computeIfAbsent(answer.url(), url -> new BitSet())
          .set((int) (answer.index() / answer.request().urls().size()));
    }
  }

  /** The URLs at which something was refused; at least 1. */
  synchronized int urls() {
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

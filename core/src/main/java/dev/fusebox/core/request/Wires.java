package dev.fusebox.core.request;

import dev.fusebox.control.Wire;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts the calls that one part of a target makes, and chooses which of its runs are sampled. */
public final class Wires {
  /** So many runs in a row can be sampled, as a target's first ones are. */
  public static final int SAMPLE_BURST = 100;

  private static final int MAX_SAMPLED_WIRES = 50;

  private final Wire.Source source;
  private @Nullable Map<String, Long> calls;
  private long runs;

  /** It is not synchronised, because a race only adds or loses a sample. */
  private int samplesLeft = SAMPLE_BURST;

  public Wires(Wire.Source source) {
    this.source = source;
  }

  /** Allows more runs to be sampled, up to {@link #SAMPLE_BURST}. */
  public void allowSamples(int more) {
    if (samplesLeft < SAMPLE_BURST) {
      samplesLeft = Math.min(SAMPLE_BURST, samplesLeft + more);
    }
  }

  boolean wantsSample() {
    return samplesLeft > 0;
  }

  boolean takeSample() {
    int left = samplesLeft;
    if (left > 0) {
      samplesLeft = left - 1;
    }
    return left > 0;
  }

  synchronized void countRuns(int more) {
    runs += more;
  }

  /** Counts calls to a target, and says whether they are the first. */
  synchronized boolean countCalls(String to, long count) {
    if (calls == null) {
      calls = new LinkedHashMap<>();
    }
    boolean first = !calls.containsKey(to);
    // The number of dependencies has a limit of its own, so a route's exact counts need none.
    if (first && source != Wire.Source.REQUEST && calls.size() >= MAX_SAMPLED_WIRES) {
      return false;
    }
    calls.merge(to, count, Long::sum);
    return first;
  }

  /** Adds the wires to a list, in the order in which they were first seen. */
  public synchronized void addTo(List<Wire> wires) {
    if (calls != null) {
      for (Map.Entry<String, Long> wire : calls.entrySet()) {
        wires.add(new Wire(wire.getKey(), source, wire.getValue(), runs));
      }
    }
  }
}

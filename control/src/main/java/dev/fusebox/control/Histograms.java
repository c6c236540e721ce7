package dev.fusebox.control;

import java.util.List;
import java.util.function.Function;

/**
 * The latencies of one target. All but {@code recent} are totals since the start.
 *
 * @param ok calls that succeeded
 * @param failed calls with any other outcome but a refusal
 * @param fallback the time that fallbacks took
 * @param recent the calls, ok or not, behind {@link TargetStats.Recent#latency}
 */
public record Histograms(
    String target,
    EncodedHistogram ok,
    EncodedHistogram failed,
    EncodedHistogram fallback,
    EncodedHistogram recent) {
  /** Reads one target by its exact name. If there is no such target, the histograms are empty. */
  public static Histograms read(Instance instance, String target) {
    return sum(
        target,
        instance.histograms(target).stream().filter(found -> found.target.equals(target)).toList());
  }

  /** Adds up what several instances say of one target. */
  public static Histograms sum(String target, List<Histograms> copies) {
    return copies.size() == 1
        ? copies.get(0)
        : new Histograms(
            target,
            sum(copies, Histograms::ok),
            sum(copies, Histograms::failed),
            sum(copies, Histograms::fallback),
            sum(copies, Histograms::recent));
  }

  private static EncodedHistogram sum(
      List<Histograms> copies, Function<Histograms, EncodedHistogram> part) {
    return EncodedHistogram.of(EncodedHistogram.sum(copies.stream().map(part).toList()));
  }

  /** Every call that was not refused. */
  public EncodedHistogram all() {
    return EncodedHistogram.of(EncodedHistogram.sum(List.of(ok, failed)));
  }

  /** The sum, as of two instances. */
  public Histograms plus(Histograms other) {
    return sum(target, List.of(this, other));
  }
}

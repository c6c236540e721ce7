package dev.fusebox.control;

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
    Distribution ok,
    Distribution failed,
    Distribution fallback,
    Distribution recent) {
  /** Every call that was not refused. */
  public Distribution all() {
    return ok.plus(failed);
  }

  /** The sum, as of two instances. */
  public Histograms plus(Histograms other) {
    return new Histograms(
        target,
        ok.plus(other.ok),
        failed.plus(other.failed),
        fallback.plus(other.fallback),
        recent.plus(other.recent));
  }
}

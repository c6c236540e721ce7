package dev.fusebox.lab.drill.result;

import dev.fusebox.control.Latency;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The highest rate at which an application met its targets. Rates are requests a second.
 *
 * @param found false if the targets held at every rate tried, so that the rates are lower bounds
 * @param limitPerInstance the safe rate of one instance times the reserve factor
 * @param sharedLimit the same for all instances together
 * @param steps each rate tried, in the order of trying
 * @param command sets the limit on the request's route; null if there is nothing to set it on
 */
public record Knee(
    boolean found,
    int instances,
    double safeRate,
    double safeRatePerInstance,
    double limitPerInstance,
    double sharedLimit,
    double p99TargetMillis,
    double errorTargetPercent,
    List<Step> steps,
    @Nullable String command) {
  /** The same with the command that sets its limit. */
  public Knee withCommand(@Nullable String text) {
    return new Knee(
        found,
        instances,
        safeRate,
        safeRatePerInstance,
        limitPerInstance,
        sharedLimit,
        p99TargetMillis,
        errorTargetPercent,
        steps,
        text);
  }

  /** One rate, and whether the targets held at it. */
  public record Step(double rate, Latency latency, double errorPercent, boolean held) {}
}

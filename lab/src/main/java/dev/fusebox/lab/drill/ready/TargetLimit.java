package dev.fusebox.lab.drill.ready;

import dev.fusebox.control.text.Rate;
import dev.fusebox.lab.drill.result.Amounts;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One limiter of a target, in calls rather than permits.
 *
 * @param id such as {@code rateLimited.2}
 * @param perSecond what it admits when saturated: on one instance, or on all if it is shared
 * @param capacity the calls that it admits at once after a rest
 * @param period the seconds of its window, or 0 if it is a bucket
 * @param maxWait the seconds for which a call may wait for its permit
 */
public record TargetLimit(
    String id,
    Rate rate,
    String algorithm,
    double perSecond,
    double capacity,
    double period,
    boolean shared,
    boolean keyed,
    double maxWait) {
  /** What makes a limiter, mostly one of Sentinel, admit something other than a plain rate. */
  private static final List<String> CONDITIONS =
      List.of("warmUp", "origin", "relatedTo", "entrance", "cluster");

  /** Why the rate of one of the target's limiters cannot be predicted, if that is so. */
  public static Optional<String> unpredictable(DrilledTarget target, String id) {
    if (target.text(id + ".value").startsWith("0/")) {
      return Optional.of("it admits nothing");
    }
    return CONDITIONS.stream()
        .filter(key -> !target.text(id + "." + key).isEmpty())
        .map(key -> "its " + key + " is " + target.text(id + "." + key))
        .findFirst();
  }

  /**
   * The end of a sentence that tells the user how to get a target's limits out of a drill's way.
   */
  public static String howToLift(DrilledTarget target) {
    return target.isForeign()
        ? "raise it in the application's configuration first."
        : "lift it first: fusebox set "
            + target.shellWord()
            + " rateLimited.observeOnly=true --for 10m";
  }

  /** The target's limiters that are turned on, those in observe-only mode included. */
  public static List<TargetLimit> all(DrilledTarget target) {
    return target.limiters().stream()
        .filter(id -> target.text(id + ".enabled").equals("true"))
        .filter(id -> unpredictable(target, id).isEmpty())
        .map(id -> of(target, id, 1))
        .toList();
  }

  /** The enforced limiter that admits least. */
  public static Optional<TargetLimit> tightest(DrilledTarget target, int instances) {
    return all(target).stream()
        .filter(limit -> target.enforces(limit.id))
        .min(Comparator.comparingDouble(limit -> limit.total(instances)));
  }

  /** As {@link #tightest}, with those of ours that warm up taken at their lowest rate. */
  static Optional<TargetLimit> tightestWhenCold(DrilledTarget target, int instances) {
    Stream<TargetLimit> cold =
        target.limiters().stream()
            .filter(
                id ->
                    !target.isForeign()
                        && target.enforces(id)
                        && target.seconds(id + ".warmUp") > 0)
            .map(id -> of(target, id, 1.0 / 3));
    return Stream.concat(tightest(target, instances).stream(), cold)
        .min(Comparator.comparingDouble(limit -> limit.total(instances)));
  }

  private static TargetLimit of(DrilledTarget target, String id, double share) {
    Rate rate = Rate.parse(target.text(id + ".value"));
    String algorithm = target.text(id + ".algorithm");
    boolean window = algorithm.endsWith("WINDOW");
    // Other libraries have neither a cost nor a burst.
    double cost = target.isForeign() ? 1 : target.number(id + ".cost");
    double burst = target.isForeign() || window ? 1 : target.number(id + ".burst");
    return new TargetLimit(
        id,
        rate,
        algorithm.toLowerCase(Locale.ROOT).replace('_', ' '),
        share * rate.perSecond() / cost,
        (window ? rate.permits() : burst) / cost,
        window ? rate.periodNanos() / 1e9 : 0,
        target.text(id + ".shared").equals("true"),
        !target.text(id + ".per").isEmpty(),
        target.seconds(id + ".maxWait"));
  }

  /** What so many instances admit together. */
  public double total(int instances) {
    return perSecond * copies(instances);
  }

  int copies(int instances) {
    return shared ? 1 : instances;
  }

  public boolean waits() {
    return maxWait > 0;
  }

  public boolean isWindow() {
    return period > 0;
  }

  /**
   * Whether the bucket holds only one call. It then admits less than its rate, since it cannot
   * refill while it is full and waiting for the next call.
   */
  public boolean losesTime() {
    return !isWindow() && capacity < 2 && !waits();
  }

  public String describe() {
    return rate
        + " ("
        + algorithm
        + (waits() ? ", waiting up to " + Amounts.seconds(maxWait) : "")
        + (keyed ? ", for each key" : "")
        + (shared ? ", shared by all instances)" : ", on each instance)");
  }
}

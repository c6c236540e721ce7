package dev.fusebox.lab.drill.ready;

import dev.fusebox.control.text.Rate;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * One limiter of a method, in calls rather than permits.
 *
 * @param id such as {@code rateLimited.2}
 * @param perSecond what it admits when saturated: on one instance, or on all if it is shared
 * @param capacity the calls that it admits at once after a rest
 * @param period the seconds of its window, or 0 if it is a bucket
 */
public record MethodLimit(
    String id,
    Rate rate,
    String algorithm,
    double perSecond,
    double capacity,
    double period,
    boolean shared,
    boolean keyed,
    boolean waits) {

  /** The method's limiters that are turned on, those in observe-only mode included. */
  public static List<MethodLimit> all(DrilledMethod method) {
    return method.limiters().stream()
        .filter(id -> method.text(id + ".enabled").equals("true"))
        .map(id -> of(method, id))
        .toList();
  }

  /** The enforced limiter that admits least. */
  public static Optional<MethodLimit> tightest(DrilledMethod method, int instances) {
    return all(method).stream()
        .filter(limit -> method.enforces(limit.id))
        .min(Comparator.comparingDouble(limit -> limit.total(instances)));
  }

  private static MethodLimit of(DrilledMethod method, String id) {
    Rate rate = Rate.parse(method.text(id + ".value"));
    String algorithm = method.text(id + ".algorithm");
    boolean window = algorithm.endsWith("WINDOW");
    double cost = method.number(id + ".cost");
    return new MethodLimit(
        id,
        rate,
        algorithm.toLowerCase(Locale.ROOT).replace('_', ' '),
        rate.perSecond() / cost,
        (window ? rate.permits() : method.number(id + ".burst")) / cost,
        window ? rate.periodNanos() / 1e9 : 0,
        method.text(id + ".shared").equals("true"),
        !method.text(id + ".per").isEmpty(),
        method.seconds(id + ".maxWait") > 0);
  }

  /** What so many instances admit together. */
  public double total(int instances) {
    return perSecond * copies(instances);
  }

  int copies(int instances) {
    return shared ? 1 : instances;
  }

  public boolean isWindow() {
    return period > 0;
  }

  /**
   * Whether the bucket holds only one call. It then admits less than its rate, since it cannot
   * refill while it is full and waiting for the next call.
   */
  public boolean losesTime() {
    return !isWindow() && capacity < 2 && !waits;
  }

  public String describe() {
    return rate
        + " ("
        + algorithm
        + (keyed ? ", for each key" : "")
        + (shared ? ", shared by all instances)" : ", on each instance)");
  }
}

package dev.fusebox.lab.drill.ready;

import dev.fusebox.control.TargetKind;
import java.util.ArrayList;
import java.util.List;

/**
 * One rule by which a target's breaker opens. Ours and Resilience4j's have one, for both failures
 * and slow calls. A resource of Sentinel may have several, each for one of the two.
 *
 * @param id its section of the settings, such as {@code circuitBreaker.2}
 */
public record BreakerRule(DrilledTarget target, String id) {
  /** The target's rules that are enforced. */
  public static List<BreakerRule> all(DrilledTarget target) {
    return target.guards("circuitBreaker").stream()
        .filter(target::enforces)
        .map(id -> new BreakerRule(target, id))
        .toList();
  }

  /** The longest that the target's breaker stays open after one failed probe; 0 with none. */
  public static double longestOpen(DrilledTarget target) {
    return all(target).stream().mapToDouble(BreakerRule::secondOpenSeconds).max().orElse(0);
  }

  private double secondOpenSeconds() {
    double first = seconds("openFor");
    return Math.max(
        Math.max(first, seconds("nextOpenFor")), Math.min(2 * first, seconds("maxOpenFor")));
  }

  /** An attribute's value; empty if it has none. */
  public String text(String attribute) {
    return target.text(id + "." + attribute);
  }

  /** An attribute's number; 0 if it has none. */
  public double number(String attribute) {
    return text(attribute).isEmpty() ? 0 : target.number(id + "." + attribute);
  }

  /** An attribute's duration; 0 if it has none. */
  public double seconds(String attribute) {
    return target.seconds(id + "." + attribute);
  }

  public boolean countsFailures() {
    return !text("failureRate").isEmpty() || limitsNumberOfFailures();
  }

  /** Whether it opens at a number of failures, and not at a share. */
  public boolean limitsNumberOfFailures() {
    return !text("failures").isEmpty();
  }

  /**
   * Whether it follows Sentinel: it opens only above its threshold, and its window of time empties
   * all at once. The others open at their threshold, and their windows slide.
   */
  public boolean hasFixedWindow() {
    return target.kind() == TargetKind.SENTINEL;
  }

  /** The seconds of a time window, or 0 if the window counts calls. */
  public double windowSeconds() {
    return text("window").matches("[\\d_ ]+") ? 0 : seconds("window");
  }

  /** The fewest calls in a window that can open it. */
  public long fewestCalls() {
    return (long) Math.max(number("minCalls"), number("failures") + 1);
  }

  /** A sentence for the report. */
  public String describe() {
    List<String> thresholds = new ArrayList<>();
    if (countsFailures()) {
      thresholds.add(
          limitsNumberOfFailures()
              ? text("failures") + " failures"
              : text("failureRate") + "% failures");
    }
    if (seconds("slowCall") > 0) {
      thresholds.add(text("slowRate") + "% calls slower than " + text("slowCall"));
    }
    return String.format(
        "The breaker opens %s %s in a window of %s, from %s calls; it stays open for %s%s, then"
            + " sends %s probe%s.",
        hasFixedWindow() ? "above" : "at",
        String.join(" or ", thresholds),
        text("window"),
        text("minCalls"),
        text("openFor"),
        seconds("maxOpenFor") > seconds("openFor")
            ? " (doubling up to " + text("maxOpenFor") + ")"
            : "",
        text("probes"),
        number("probes") == 1 ? "" : "s");
  }
}

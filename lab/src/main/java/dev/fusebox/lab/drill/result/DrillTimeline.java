package dev.fusebox.lab.drill.result;

import dev.fusebox.control.Latency;
import java.util.List;
import java.util.Map;

/** A drill's course, in seconds since it began. */
public record DrillTimeline(List<Step> steps, List<Traffic> targets, List<Interval> breakerOpen) {

  /**
   * The requests that were due in a short stretch of time.
   *
   * @param answers a second, by how they ended
   */
  public record Step(double at, Map<String, Double> answers, Latency latency) {}

  /** What the agents counted for one target. */
  public record Traffic(String name, List<Rates> rates) {}

  /** Each a second. {@code sent} is the attempts that reached the method's body or the wire. */
  public record Rates(double at, double calls, double retries, double sent) {}

  /** A time during which this target's breaker was not closed, on some instance. */
  public record Interval(String target, double from, double to) {}
}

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

  /**
   * Each a second, over a stretch with this middle and length. {@code sent} is the attempts that
   * reached the method's body or the wire.
   */
  public record Rates(double at, double seconds, double calls, double retries, double sent) {}

  /** A time during which this target's breaker was not closed, on some instance. */
  public record Interval(String target, double from, double to, Openness state) {}

  /** What a target's breakers were doing, over all instances. */
  public enum Openness {
    /** Every one was open throughout, so nothing should have been sent. */
    OPEN,
    /** Some were open throughout, and the others let calls through. */
    PARTLY_OPEN,
    /** One let its probes through, and none was open throughout. */
    HALF_OPEN
  }
}

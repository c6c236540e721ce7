package dev.fusebox.integrations.monitoring;

import dev.fusebox.control.metrics.Labels;

/**
 * One series of a metric.
 *
 * @param name with dots and no unit, such as {@code fusebox.call.duration}
 */
public record Series(Type type, String name, String help, Labels labels) {
  /** What a series measures. */
  public enum Type {
    COUNTER,
    GAUGE,
    TIMER
  }
}

package dev.fusebox.control.metrics;

import dev.fusebox.control.EncodedHistogram;
import java.util.Locale;

/** Takes the series of one reading. Names are Prometheus's, without the prefix {@code fusebox_}. */
public interface MetricSink {
  void counter(String name, String help, Labels labels, long value);

  void gauge(String name, String help, Labels labels, double value);

  /** A histogram of nanoseconds, whose name ends with {@code _seconds}. */
  void histogram(String name, String help, Labels labels, EncodedHistogram values);

  /** One series for each state: 1 for the present one and 0 for the rest. */
  default <E extends Enum<E>> void state(
      String name, String help, Labels labels, String label, E present) {
    for (E state : present.getDeclaringClass().getEnumConstants()) {
      gauge(
          name,
          help,
          labels.add(label, state.name().toLowerCase(Locale.ROOT)),
          state.equals(present) ? 1 : 0);
    }
  }
}

package dev.fusebox.integrations.monitoring;

import dev.fusebox.control.EncodedHistogram;
import dev.fusebox.control.metrics.AgentMetrics;
import dev.fusebox.control.metrics.Labels;
import dev.fusebox.control.metrics.MetricSink;
import java.util.HashMap;
import java.util.Map;
import org.HdrHistogram.Histogram;

/**
 * The value of every series at one moment. A counter or timer that is still at zero is left out,
 * since many monitoring systems charge for each series.
 */
final class Reading implements MetricSink {
  /**
   * A series' value.
   *
   * @param amount for a timer, its total in nanoseconds
   * @param count for a timer, how many times it has measured
   */
  record Value(double amount, long count) {}

  final Map<Series, Value> values = new HashMap<>();

  Reading(AgentMetrics metrics) {
    metrics.report(this, Labels.EMPTY);
  }

  @Override
  public void counter(String name, String help, Labels labels, long value) {
    if (value > 0) {
      put(Series.Type.COUNTER, name, help, labels, new Value((double) value, 0));
    }
  }

  @Override
  public void gauge(String name, String help, Labels labels, double value) {
    put(Series.Type.GAUGE, name, help, labels, new Value(value, 0));
  }

  @Override
  public void histogram(String name, String help, Labels labels, EncodedHistogram nanos) {
    if (!nanos.isEmpty()) {
      Histogram decoded = nanos.decode();
      long count = decoded.getTotalCount();
      Value value = new Value(decoded.getMean() * (double) count, count);
      put(Series.Type.TIMER, name.replace("_seconds", ""), help, labels, value);
    }
  }

  private void put(Series.Type type, String name, String help, Labels labels, Value value) {
    values.put(new Series(type, "fusebox." + name.replace('_', '.'), help, labels), value);
  }
}

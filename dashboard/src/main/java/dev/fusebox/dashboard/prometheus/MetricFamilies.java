package dev.fusebox.dashboard.prometheus;

import dev.fusebox.control.EncodedHistogram;
import dev.fusebox.control.metrics.Labels;
import dev.fusebox.control.metrics.MetricSink;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.HashMap;
import java.util.Map;
import org.HdrHistogram.HistogramIterationValue;

/** Gathers samples into their metric families. Every name gets the prefix {@code fusebox_}. */
final class MetricFamilies implements MetricSink {
  private static final String PREFIX = "fusebox_";
  private static final double[] BOUNDS_SECONDS = {
    0.0001,
    0.0005,
    0.001,
    0.0025,
    0.005,
    0.01,
    0.025,
    0.05,
    0.1,
    0.25,
    0.5,
    1,
    2.5,
    5,
    10,
    30,
    Double.POSITIVE_INFINITY
  };

  private final Map<String, CounterSnapshot.Builder> counters = new HashMap<>();
  private final Map<String, GaugeSnapshot.Builder> gauges = new HashMap<>();
  private final Map<String, HistogramSnapshot.Builder> histograms = new HashMap<>();

  @Override
  public void counter(String name, String help, Labels labels, long value) {
    counters
        .computeIfAbsent(name, unused -> CounterSnapshot.builder().name(PREFIX + name).help(help))
        .dataPoint(
            CounterDataPointSnapshot.builder()
                .labels(convert(labels))
                .value((double) value)
                .build());
  }

  @Override
  public void gauge(String name, String help, Labels labels, double value) {
    gauges
        .computeIfAbsent(name, unused -> GaugeSnapshot.builder().name(PREFIX + name).help(help))
        .dataPoint(GaugeDataPointSnapshot.builder().labels(convert(labels)).value(value).build());
  }

  @Override
  public void histogram(String name, String help, Labels labels, EncodedHistogram values) {
    long[] counts = new long[BOUNDS_SECONDS.length];
    double sum = 0;
    int bound = 0;
    for (HistogramIterationValue bucket : values.decode().recordedValues()) {
      double seconds = bucket.getValueIteratedTo() / 1e9;
      while (seconds > BOUNDS_SECONDS[bound]) {
        bound++;
      }
      counts[bound] += bucket.getCountAtValueIteratedTo();
      sum += seconds * bucket.getCountAtValueIteratedTo();
    }
    histograms
        .computeIfAbsent(name, unused -> HistogramSnapshot.builder().name(PREFIX + name).help(help))
        .dataPoint(
            HistogramDataPointSnapshot.builder()
                .labels(convert(labels))
                .classicHistogramBuckets(ClassicHistogramBuckets.of(BOUNDS_SECONDS, counts))
                .sum(sum)
                .build());
  }

  private static io.prometheus.metrics.model.snapshots.Labels convert(Labels labels) {
    return io.prometheus.metrics.model.snapshots.Labels.of(labels.toArray());
  }

  MetricSnapshots snapshots() {
    MetricSnapshots.Builder all = MetricSnapshots.builder();
    counters.values().forEach(family -> all.metricSnapshot(family.build()));
    gauges.values().forEach(family -> all.metricSnapshot(family.build()));
    histograms.values().forEach(family -> all.metricSnapshot(family.build()));
    return all.build();
  }
}
